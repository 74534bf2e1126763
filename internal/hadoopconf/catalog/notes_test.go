package catalog

import (
	"strings"
	"testing"
)

// The workbench shows one setting at a time, and a warning quotes one note, so neither has the row before it.
func TestNotesStandAlone(t *testing.T) {
	for _, topic := range Topics() {
		for _, entry := range topic.Entries {
			leans := strings.HasPrefix(entry.Note, "Likewise") || strings.HasPrefix(entry.Note, "The same")
			switch {
			case entry.IsModelled() && strings.TrimSpace(entry.Note) == "":
				t.Errorf("%s has no note: say what it does", entry.Pattern)
			case leans && entry.Status != NoEffect:
				t.Errorf("the note of %s leans on another row: %q", entry.Pattern, entry.Note)
			}
		}
	}
}
