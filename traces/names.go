package traces

import (
	"fmt"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// storable replaces what logs and Parquet can hold and a CSV file cannot, so that all that is written can be read.
func storable(text string) string {
	return strings.ToValidUTF8(strings.ReplaceAll(text, "\x00", "\uFFFD"), "\uFFFD")
}

// makeNamesStorable covers the names that go into a result's tables.
func (a *App) makeNamesStorable() {
	for _, name := range []*string{&a.ID, &a.Name, &a.Tags, &a.Queue, &a.User, &a.ParentApp} {
		*name = storable(*name)
	}
	for i, id := range a.AfterApps {
		a.AfterApps[i] = storable(id)
	}
}

// lookalikes warns of the first queue, and the first user, that seems to be spelt in two ways. YARN tells them apart.
func (w *Workload) lookalikes(file string) (warnings []string) {
	for _, column := range []struct {
		name string
		of   func(*App) string
	}{{"queue", func(a *App) string { return a.Queue }}, {"user", func(a *App) string { return a.User }}} {
		seen, spelling := map[string]bool{}, map[string]string{}
		for i := range w.Apps {
			name := column.of(&w.Apps[i])
			if seen[name] {
				continue
			}
			look := strings.TrimRightFunc(strings.ToLower(norm.NFKC.String(name)), unicode.IsPunct)
			if other, found := spelling[look]; found {
				warnings = append(warnings, fmt.Sprintf("%s: %+.80q and %+.80q are two %ss; spell them alike if they are one", file, other, name, column.name))
				break
			}
			seen[name], spelling[look] = true, name
		}
	}
	return warnings
}
