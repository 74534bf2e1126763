package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"yarnsim/cli"
)

// TestMain puts the test's own program on the path as yarnsim.
func TestMain(m *testing.M) {
	os.Unsetenv("GOGC") // .ci/run sets it, and commands must pace their own collector here, as they do for users
	testscript.Main(m, map[string]func(){
		"yarnsim": func() { os.Exit(cli.Main(os.Args[1:], os.Stdout, os.Stderr)) },
	})
}

func unpacked(t *testing.T, recording string) string {
	t.Helper()
	folder := t.TempDir()
	if err := unpack(recording, folder); err != nil {
		t.Fatal(err)
	}
	return folder
}

func TestAgreesWithHadoop(t *testing.T) {
	recordings, err := filepath.Glob("testdata/*.txtar*")
	if err != nil || len(recordings) == 0 {
		t.Fatalf("no recordings: %v", err)
	}
	for _, recording := range recordings {
		name, _, _ := strings.Cut(filepath.Base(recording), ".txtar")
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			folder := unpacked(t, recording)
			for _, mode := range modes {
				t.Run(mode.name, func(t *testing.T) {
					if err := replay(t.Context(), "yarnsim", folder, mode.flags); err != nil {
						t.Error(err)
					}
				})
			}
		})
	}
}
