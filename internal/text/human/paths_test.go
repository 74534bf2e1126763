package human

import (
	"strings"
	"testing"
)

func TestShortPaths(t *testing.T) {
	for paths, want := range map[string]string{
		"/etc/a/conf/ /etc/b/conf": "a/conf b/conf",
		"./conf conf/new":          "conf conf/new",
		"runs/ab runs/abc":         "ab abc",
	} {
		if got := strings.Join(ShortPaths(strings.Fields(paths)), " "); got != want {
			t.Errorf("%s: got %s, want %s", paths, got, want)
		}
	}
}
