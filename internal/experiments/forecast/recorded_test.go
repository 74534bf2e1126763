package forecast

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"yarnsim/config"
	"yarnsim/internal/files/testfiles"
	"yarnsim/traces"
	"yarnsim/traces/source"
)

// A record is how some forecasts compare with what then happened.
type record struct {
	errors []float64 // in remaining time, as shares of the real one
	widths []float64 // of the ranges, likewise
	inside int
}

func (r *record) add(remaining Range, realMs float64) {
	r.errors = append(r.errors, math.Abs(remaining.Median-realMs)/realMs)
	r.widths = append(r.widths, (remaining.High-remaining.Low)/realMs)
	if remaining.Low <= realMs && realMs <= remaining.High {
		r.inside++
	}
}

func (r *record) join(other record) {
	r.errors, r.widths, r.inside = append(r.errors, other.errors...), append(r.widths, other.widths...), r.inside+other.inside
}

func (r *record) medianError() float64 { return rangeOf(r.errors).Median }
func (r *record) insideShare() float64 { return float64(r.inside) / float64(len(r.errors)) }

func (r *record) String() string {
	return fmt.Sprintf("%d finishes, median error %.1f%%, %.0f%% in range, median width %.0f%%",
		len(r.errors), 100*r.medianError(), 100*r.insideShare(), 100*rangeOf(r.widths).Median)
}

// TestRecordedSnapshots forecasts from each snapshot of each recording, with each other recording as the history. A recording is a
// folder named WORKLOAD-CONFIGURATION-NUMBER, and YARNSIM_RECORDINGS may hold a pattern for those of another workload.
func TestRecordedSnapshots(t *testing.T) {
	pattern := os.Getenv("YARNSIM_RECORDINGS")
	if pattern == "" {
		pattern = filepath.Join(testfiles.Shared(t, "live/recorded"), "modern-*")
	}
	dirs, _ := filepath.Glob(pattern)
	if len(dirs) < 2 {
		t.Fatalf("fewer than two recordings match %s", pattern)
	}
	configuration := func(dir string) string { return strings.TrimRight(dir, "0123456789") }
	for _, kind := range []struct {
		name  string
		parts []string
		// ofAnyConfiguration says that it must do as well from a history under other settings.
		ofAnyConfiguration bool
		mostError          float64
	}{
		{"logs", []string{"rest/apps.json", "spark", "tez", "jhist"}, true, 0.2},
		{"snapshots", []string{"rest"}, false, 0.2},
		{"totals", []string{"rest/apps.json"}, false, 0.35},
	} {
		t.Run(kind.name, func(t *testing.T) {
			pooled := map[bool]*record{true: {}, false: {}}
			for _, from := range dirs {
				history := readHistory(t, from, kind.parts...)
				for _, dir := range slices.DeleteFunc(slices.Clone(dirs), func(dir string) bool { return dir == from }) {
					isSame := configuration(dir) == configuration(from)
					if !isSame && !kind.ofAnyConfiguration && !testing.Verbose() {
						continue
					}
					r := forecastEachSnapshot(t, dir, history)
					t.Logf("%s by %s: %v", filepath.Base(dir), filepath.Base(from), &r)
					pooled[isSame].join(r)
				}
			}
			for _, isSame := range []bool{true, false} {
				if r := pooled[isSame]; r.errors != nil {
					t.Logf("all, where the history is of the same configuration (%v): %v", isSame, r)
					if isSame || kind.ofAnyConfiguration {
						checkRecord(t, r, kind.mostError)
					}
				}
			}
		})
	}
	t.Run("none", func(t *testing.T) {
		var all record
		for _, dir := range dirs {
			all.join(forecastEachSnapshot(t, dir, nil))
		}
		t.Logf("all: %v", &all)
		if all.insideShare() < 0.8 {
			t.Errorf("without history, the ranges are too narrow: %v", &all)
		}
	})
}

func checkRecord(t *testing.T, r *record, mostError float64) {
	if r.medianError() > mostError || r.insideShare() < 0.8 {
		t.Errorf("%v; want at most %.0f%% error, and at least 80%% in range", r, 100*mostError)
	}
}

func readHistory(t *testing.T, dir string, parts ...string) *traces.Workload {
	var spec source.Spec
	for _, part := range parts {
		if _, err := os.Stat(filepath.Join(dir, part)); err == nil {
			spec.Paths = append(spec.Paths, filepath.Join(dir, part))
		}
	}
	opened, err := spec.Open(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	return opened.Workload
}

func readPresent(t *testing.T, prefix string) *Present {
	apps, err := os.ReadFile(prefix + "apps.json")
	if err != nil {
		t.Fatal(err)
	}
	nodes, _ := os.ReadFile(prefix + "nodes.json")
	present, err := ReadPresent(prefix, apps, nodes, 0)
	if err != nil {
		t.Fatal(err)
	}
	return present
}

func forecastEachSnapshot(t *testing.T, dir string, history *traces.Workload) (r record) {
	finishes := map[string]int64{}
	ended := readPresent(t, filepath.Join(dir, "rest")+"/").ended
	for _, app := range ended.Apps {
		finishes[app.ID] = ended.OriginMs + *app.Recorded.FinishMs
	}
	snapshots, _ := filepath.Glob(filepath.Join(dir, "rest", "busy-*-apps.json"))
	for _, snapshot := range snapshots {
		prefix := strings.TrimSuffix(snapshot, "apps.json")
		inputs := config.Inputs{Conf: filepath.Join(dir, "conf"), Cluster: prefix + "nodes.json"}
		f, err := Question{Present: readPresent(t, prefix), History: history, Inputs: inputs, HorizonMs: DefaultHorizonMs}.Forecast(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		for _, app := range f.Apps {
			r.add(app.Remaining, float64(finishes[app.ID]-f.NowMs))
		}
	}
	return r
}
