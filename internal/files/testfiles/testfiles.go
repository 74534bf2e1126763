// Package testfiles finds files for tests: the repository's own, and the corpus kept beside it.
package testfiles

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// Root returns the repository's top folder.
func Root() string {
	dir, err := os.Getwd()
	for err == nil && dir != filepath.Dir(dir) {
		if _, missing := os.Stat(filepath.Join(dir, "go.mod")); missing == nil {
			return dir
		}
		dir = filepath.Dir(dir)
	}
	panic("tests must run inside the repository")
}

// SharedRoot returns the folder that holds the corpus, which may not exist.
func SharedRoot() string { return filepath.Join(filepath.Dir(Root()), "shared") }

// Shared returns the path of a file under SharedRoot, such as "corpus/traces", and skips the test without it.
func Shared(t testing.TB, name string) string {
	t.Helper()
	path := filepath.Join(SharedRoot(), filepath.FromSlash(name))
	if _, err := os.Stat(path); err != nil {
		t.Skipf("needs ../shared/%s, which is not part of the repository", name)
	}
	return path
}

// Tool returns the path of a program, and skips the test without it. Under YARNSIM_REQUIRE_TOOLS=1 it fails instead.
func Tool(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil && os.Getenv("YARNSIM_REQUIRE_TOOLS") == "1" {
		t.Fatal(err)
	} else if err != nil {
		t.Skipf("needs %s, which .ci/run installs", name)
	}
	return path
}

// NeedLarge skips a test that takes minutes or gigabytes, unless YARNSIM_LARGE_TESTS is set.
func NeedLarge(t testing.TB) {
	t.Helper()
	if os.Getenv("YARNSIM_LARGE_TESTS") == "" {
		t.Skip("large; set YARNSIM_LARGE_TESTS=1 to run it")
	}
}
