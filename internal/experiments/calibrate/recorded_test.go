package calibrate

import (
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"yarnsim/config"
	"yarnsim/internal/files/testfiles"
	"yarnsim/traces"
	"yarnsim/traces/formats"
)

// A recording is a run on a real cluster, imported from REST and job history.
type recording struct {
	name     string
	workload *traces.Workload
	inputs   config.Inputs
	fit      *Calibration
}

func recorded(t *testing.T, name string) recording {
	dir := testfiles.Shared(t, "corpus/recorded/"+name)
	imported, err := formats.NewImporter().Import(t.Context(), []string{filepath.Join(dir, "rest/apps.json"), filepath.Join(dir, "jhist")})
	if err != nil {
		t.Fatal(err)
	}
	in := config.Inputs{Conf: filepath.Join(dir, "conf"), Cluster: filepath.Join(dir, "nodes.csv")}
	return recording{name, imported.Workload, in, calibrated(t, imported.Workload, in, Options{})}
}

func TestRecordedRunsAreReplayedAndPredicted(t *testing.T) {
	capacity, fair := recorded(t, "mr-capacity"), recorded(t, "mr-fair")
	for _, r := range []recording{capacity, fair} {
		name, c := r.name, r.fit
		t.Logf("%s: median error %.3f by default and %.3f with %v; 90th percentile %.3f; by seed %.3f",
			name, c.Before.MedianDuration, c.Error.MedianDuration, c.Latencies, c.Error.P90Duration, predict(t, r, r))
		if max(c.Before.MedianDuration, c.Error.MedianDuration) > 0.10 || c.Error.Apps != 7 || c.Error.Unfinished > 0 {
			t.Errorf("%s: %+v", name, c.Error)
		}
		if killed := c.Apps[4]; killed.Name != "backfill" || killed.LeftOut != "killed" || !killed.Estimated {
			t.Errorf("%s: %+v", name, killed)
		}
	}

	medians := predict(t, fair, capacity)
	t.Logf("Capacity from Fair's trace, by seed: %.3f", medians)
	if medians[0] > 0.15 || median(medians) > 0.15 {
		t.Error("that is more than 15% off")
	}
	// Under Fair, a heartbeat decides which AM starts first, so this is reported and not required.
	t.Logf("Fair from Capacity's trace, by seed: %.3f", predict(t, capacity, fair))
}

// predict runs one recording's trace and fitted latencies under the other's configuration, and compares
// with the other's record. The fit sees nothing of the other. It returns the median error under ten seeds.
func predict(t *testing.T, from, to recording) []float64 {
	in := to.inputs
	for _, latency := range from.fit.Latencies {
		in = in.With(latency.Setting, strconv.FormatInt(latency.Ms, 10))
	}
	w := &traces.Workload{Apps: slices.Clone(from.workload.Apps)}
	for i, other := range to.workload.Apps {
		if other.Name != w.Apps[i].Name {
			t.Fatalf("%s is not %s", other.Name, w.Apps[i].Name)
		}
		w.Apps[i].Recorded = other.Shifted(w.Apps[i].SubmitMs - other.SubmitMs).Recorded
	}
	return calibrated(t, w, in, Options{NoFit: true, Seeds: 10}).SeedMedians
}
