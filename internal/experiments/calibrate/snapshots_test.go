package calibrate

import (
	"os"
	"path/filepath"
	"testing"

	"yarnsim/internal/files/testfiles"
	"yarnsim/traces"
)

// TestSnapshotsAlone replays each recording from the lists of applications that were saved every 30 seconds, with no log.
func TestSnapshotsAlone(t *testing.T) {
	const limit = 0.15
	dirs, _ := filepath.Glob(filepath.Join(testfiles.Shared(t, "live/recorded"), "modern-*"))
	if pattern := os.Getenv("YARNSIM_RECORDINGS"); pattern != "" {
		dirs, _ = filepath.Glob(pattern)
	}
	var recordings []recording
	for _, dir := range dirs {
		recordings = append(recordings, importRecording(t, dir, "rest"))
	}
	if recordings == nil {
		t.Fatal("there is no recording")
	}
	for _, against := range byConfiguration(recordings) {
		for _, from := range recordings {
			p := predict(t, from, against, asImported)
			for i, other := range against {
				errors := bySeed(p.replays[i], medianDuration)
				first := errors[0]
				t.Logf("%s against %s: %.1f%%, and %.1f%% over ten seeds", from.label(), other.label(), 100*first, 100*median(errors))
				if from.name == other.name && max(first, median(errors)) > limit {
					t.Errorf("%s: the median error in duration is over %.0f%%", from.name, 100*limit)
				}
			}
		}
	}
	for _, app := range recordings[0].workload.Apps {
		if app.Type != traces.Malleable {
			t.Errorf("%s is %s, so its snapshots were not used", app.Name, app.Type)
		}
	}
}
