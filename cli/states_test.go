package cli_test

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"yarnsim/cli"
	"yarnsim/internal/files/testfiles"
)

var updateStates = flag.Bool("update-states", false, "rewrite the diagrams in docs/states.md")

func TestTheManualDrawsTheStateMachines(t *testing.T) {
	const marker = "<!-- What follows is the output of \"yarnsim states\". -->\n\n"
	var drawn, problems strings.Builder
	if cli.Main([]string{"states"}, &drawn, &problems) != 0 {
		t.Fatal(problems.String())
	}
	path := filepath.Join(testfiles.Root(), "docs", "states.md")
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	switch prose, diagrams, _ := strings.Cut(string(text), marker); {
	case *updateStates:
		if err := os.WriteFile(path, []byte(prose+marker+drawn.String()), 0o666); err != nil {
			t.Fatal(err)
		}
	case diagrams != drawn.String():
		t.Error("docs/states.md is out of date; run: go test ./cli -run Manual -update-states")
	}
}
