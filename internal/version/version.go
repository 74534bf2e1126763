// Package version says which yarnsim this is.
package version

import (
	"fmt"
	"runtime"
	"runtime/debug"
)

// Number is the release. Results carry it alone, since the commit and the platform vary where they do not.
const Number = "1.0.0"

// Full returns the release and how it was built, for a bug report.
func Full() string {
	built := fmt.Sprintf("%s, %s/%s", runtime.Version(), runtime.GOOS, runtime.GOARCH)
	if commit := commit(); commit != "" {
		built = commit + ", " + built
	}
	return fmt.Sprintf("%s (%s)", Number, built)
}

// commit is empty outside a git checkout, and in a program of another module, whose commit is not ours.
func commit() string {
	build, ok := debug.ReadBuildInfo()
	if !ok || build.Main.Path != "yarnsim" {
		return ""
	}
	var revision, changes string
	for _, setting := range build.Settings {
		switch {
		case setting.Key == "vcs.revision":
			revision = fmt.Sprintf("commit %.12s", setting.Value)
		case setting.Key == "vcs.modified" && setting.Value == "true":
			changes = " with changes"
		}
	}
	return revision + changes
}
