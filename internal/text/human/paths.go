package human

import (
	"path/filepath"
	"slices"
	"strings"
)

// ShortPaths returns the paths without the folders that they all start with.
func ShortPaths(paths []string) []string {
	short := make([]string, len(paths))
	for i, path := range paths {
		short[i] = filepath.ToSlash(filepath.Clean(path))
	}
	for len(short) > 0 {
		folder, _, _ := strings.Cut(short[0], "/")
		if slices.ContainsFunc(short, func(path string) bool { return !strings.HasPrefix(path, folder+"/") }) {
			break
		}
		for i := range short {
			short[i] = short[i][len(folder)+1:]
		}
	}
	return short
}
