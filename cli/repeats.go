package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// overridden warns of each value that a later one replaces, since some flags are repeatable and others are not.
func overridden(cmd *cobra.Command, args []string) (warnings []string) {
	again := pflag.NewFlagSet("", pflag.ContinueOnError)
	again.SetNormalizeFunc(cmd.Flags().GetNormalizeFunc())
	again.AddFlagSet(cmd.Flags())
	earlier := map[string]string{}
	_ = again.ParseAll(args, func(flag *pflag.Flag, value string) error { // they have been parsed once, and this sets nothing
		_, isList := flag.Value.(pflag.SliceValue)
		if old, given := earlier[flag.Name]; given && old != value && !isList && !strings.HasPrefix(flag.Value.Type(), "stringTo") {
			warnings = append(warnings, fmt.Sprintf("%s takes one --%s, so %q replaces %q", cmd.Name(), flag.Name, value, old))
		}
		earlier[flag.Name] = value
		return nil
	})
	return warnings
}
