package cli_test

import (
	"errors"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"yarnsim/cli"
	"yarnsim/internal/files/testfiles"
)

func TestMain(m *testing.M) {
	os.Unsetenv("GOGC") // .ci/run sets it, and commands must pace their own collector here, as they do for users
	testscript.Main(m, map[string]func(){
		"yarnsim": func() { os.Exit(cli.Main(os.Args[1:], os.Stdout, os.Stderr)) },
	})
}

// TestScripts runs testdata/*.txtar against the real command line. A script finds the repository
// in $REPO and the corpus in $SHARED, and starts with "[!shared] skip" if it needs the latter.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Setup: func(env *testscript.Env) error {
			env.Setenv("REPO", testfiles.Root())
			env.Setenv("SHARED", testfiles.SharedRoot())
			return nil
		},
		Condition: func(name string) (bool, error) {
			if name != "shared" {
				return false, errors.New("unknown condition")
			}
			_, err := os.Stat(testfiles.SharedRoot())
			return err == nil, nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"status": expectStatus, "same-number": sameNumber},
	})
}

// expectStatus is "status N yarnsim ARGS...": it runs the command and requires exit status N.
func expectStatus(ts *testscript.TestScript, _ bool, args []string) {
	got := 0
	var exit *exec.ExitError
	if err := ts.Exec(args[1], args[2:]...); errors.As(err, &exit) {
		got = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(got) != args[0] {
		ts.Fatalf("exit status %d, want %s", got, args[0])
	}
}

// sameNumber is "same-number FILE FILE PATTERN": the pattern's group must first match the same text in both.
func sameNumber(ts *testscript.TestScript, _ bool, args []string) {
	pattern := regexp.MustCompile(args[2])
	a, b := pattern.FindStringSubmatch(ts.ReadFile(args[0])), pattern.FindStringSubmatch(ts.ReadFile(args[1]))
	if a == nil || b == nil || a[1] != b[1] {
		ts.Fatalf("%s has %q, and %s has %q", args[0], a, args[1], b)
	}
}
