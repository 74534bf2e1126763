package cli

import (
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"yarnsim/schedulers"
)

func newCompletion() *cobra.Command {
	return &cobra.Command{
		Use:   "completion bash|zsh|fish|powershell",
		Short: "Print the script with which a shell completes commands and flags",
		Long: `Completion prints a script. Load it from the shell's start-up file, as in the examples.
Bash needs the package bash-completion, and zsh needs compinit to have run.`,
		Example: `  source <(yarnsim completion bash)
  source <(yarnsim completion zsh)
  yarnsim completion fish | source
  yarnsim completion powershell | Out-String | Invoke-Expression`,
		ValidArgs: []string{"bash", "zsh", "fish", "powershell"},
		Args:      cobra.MatchAll(cobra.ExactArgs(1), cobra.OnlyValidArgs),
		RunE: func(cmd *cobra.Command, args []string) error {
			root, out := cmd.Root(), cmd.OutOrStdout()
			switch args[0] {
			case "bash":
				return root.GenBashCompletionV2(out, true)
			case "zsh":
				return root.GenZshCompletion(out)
			case "fish":
				return root.GenFishCompletion(out, true)
			default:
				return root.GenPowerShellCompletionWithDesc(out)
			}
		},
	}
}

// completeFlags offers a flag's words, or files where its help names a path, and otherwise nothing.
func completeFlags(cmd *cobra.Command) {
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		var words []string
		if choice, ok := flag.Value.(*choice); ok {
			words = choice.words
		}
		switch value, _ := pflag.UnquoteUsage(flag); {
		case value == "FILE" || value == "DIR" || value == "TRACE":
			return
		case flag.Name == "scheduler":
			words = schedulers.Names()
		}
		// This fails only for a flag that does not exist, or that is registered twice.
		_ = cmd.RegisterFlagCompletionFunc(flag.Name, cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp))
	})
}
