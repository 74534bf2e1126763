package calibrate

import (
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"yarnsim/internal/files/testfiles"
	"yarnsim/traces"
)

// The limits of a prediction: on the median error, by the configuration that is predicted,
// and on any application's error in duration against the nearer real run.
var medianLimits = map[string]float64{"fifo": 0.08, "preemption": 0.15}

const worstLimit = 0.35

// The latencies with which a history is replayed.
const (
	asImported = "imported" // those that the import keeps, and else the defaults
	asFitted   = "fitted"   // those, and the ones that calibrate writes
	asDefault  = "default"  // the defaults alone
)

// A prediction is one recording's history, replayed under a configuration that was recorded twice.
type prediction struct {
	from    recording
	against []recording
	replays [][]Replay // by real run, and then by seed
}

// TestLiveRuns predicts each configuration of a live workload from each recording of it. A recording is a folder
// named WORKLOAD-CONFIGURATION-NUMBER, and YARNSIM_RECORDINGS may hold a pattern for those of another workload.
func TestLiveRuns(t *testing.T) {
	recordings := liveRecordings(t)
	for _, latencies := range []string{asImported, asFitted, asDefault} {
		t.Run(latencies, func(t *testing.T) {
			var predictions []prediction
			for _, against := range byConfiguration(recordings) {
				if len(against) < 2 {
					t.Fatalf("%s is the only recording of its configuration; record it twice", against[0].name)
				}
				for _, from := range recordings {
					predictions = append(predictions, predict(t, from, against, latencies))
				}
			}
			t.Run("errors", func(t *testing.T) { logTable(t, errorTable(predictions)) })
			t.Run("worst", func(t *testing.T) { logTable(t, worstTable(predictions)) })
			t.Run("applications", func(t *testing.T) { logTable(t, applicationTable(predictions)) })
			if latencies != asDefault {
				t.Run("limits", func(t *testing.T) { checkLimits(t, predictions) })
			}
		})
	}
}

func liveRecordings(t *testing.T) (recordings []recording) {
	pattern := os.Getenv("YARNSIM_RECORDINGS")
	if pattern == "" {
		pattern = filepath.Join(testfiles.Shared(t, "live/recorded"), "modern-*")
	}
	dirs, err := filepath.Glob(pattern)
	if err != nil || dirs == nil {
		t.Fatalf("no recording matches %s: %v", pattern, err)
	}
	for _, dir := range dirs {
		recordings = append(recordings, importRecording(t, dir, "rest/apps.json", "spark", "tez", "jhist"))
	}
	return recordings
}

func (r recording) configuration() string {
	words := strings.Split(r.name, "-")
	return words[max(0, len(words)-2)]
}

// label is the name without the workload's.
func (r recording) label() string { return r.name[strings.LastIndex(r.name, r.configuration()):] }

func byConfiguration(recordings []recording) (groups [][]recording) {
	for i, r := range recordings {
		if i == 0 || r.configuration() != recordings[i-1].configuration() {
			groups = append(groups, nil)
		}
		groups[len(groups)-1] = append(groups[len(groups)-1], r)
	}
	return groups
}

// predict replays a history under ten seeds. Nothing of the runs that it is set against reaches the replay but their settings.
func predict(t *testing.T, from recording, against []recording, latencies string) prediction {
	w := from.workload
	var fitted []Latency
	switch latencies {
	case asFitted:
		fitted = from.fit.Latencies
	case asDefault:
		w = withoutLatencies(w)
	}
	runs, err := newReplayer(w, against[0].inputs, Options{Seeds: 10}).run(t.Context(), fitted, nil)
	if err != nil {
		t.Fatal(err)
	}
	p := prediction{from: from, against: against}
	for _, other := range against {
		record := withRecordOf(t, w, other.workload)
		var replays []Replay
		for _, run := range runs {
			replays = append(replays, compare(record, run.Result))
		}
		p.replays = append(p.replays, replays)
	}
	return p
}

func withoutLatencies(w *traces.Workload) *traces.Workload {
	bare := &traces.Workload{Apps: slices.Clone(w.Apps), OriginMs: w.OriginMs}
	for i := range bare.Apps {
		bare.Apps[i].Conf = maps.Clone(bare.Apps[i].Conf)
		for _, meaning := range meanings {
			delete(bare.Apps[i].Conf, string(meaning.latency))
		}
	}
	return bare
}

// withRecordOf returns a workload's applications with what became of them in another run.
func withRecordOf(t *testing.T, w, other *traces.Workload) *traces.Workload {
	if !slices.EqualFunc(w.Apps, other.Apps, func(a, b traces.App) bool { return a.Name == b.Name }) {
		t.Fatal("the recordings are not of the same applications in the same order")
	}
	mixed := &traces.Workload{Apps: slices.Clone(w.Apps)}
	for i, app := range other.Apps {
		mixed.Apps[i].Recorded = app.Shifted(w.Apps[i].SubmitMs - app.SubmitMs).Recorded
	}
	return mixed
}

func medianDuration(r Replay) float64 { return r.Error.MedianDuration }
func medianMemory(r Replay) float64   { return r.Error.MemorySeconds.Median }

// bySeed returns a figure of each replay.
func bySeed(replays []Replay, figure func(Replay) float64) (figures []float64) {
	for _, replay := range replays {
		figures = append(figures, figure(replay))
	}
	return figures
}

// worst returns the application whose duration is furthest from the nearer real run under a seed, and its error.
func (p prediction) worst(seed int) (name string, worst float64) {
	for i, app := range p.replays[0][seed].Apps {
		nearer := math.Inf(1)
		for _, replays := range p.replays {
			nearer = min(nearer, math.Abs(replays[seed].Apps[i].durationError()))
		}
		if nearer > worst {
			name, worst = app.Name, nearer
		}
	}
	return name, worst
}

func (p prediction) worstBySeed() (figures []float64) {
	for seed := range p.replays[0] {
		_, worst := p.worst(seed)
		figures = append(figures, worst)
	}
	return figures
}

// checkLimits holds the median over ten seeds to the limits. One seed is one draw, as one real run is.
func checkLimits(t *testing.T, predictions []prediction) {
	check := func(what string, figures []float64, limit float64) {
		if typical := median(figures); typical > limit {
			t.Errorf("%s is %.1f%% over ten seeds; the limit is %.0f%%", what, 100*typical, 100*limit)
		}
	}
	for _, p := range predictions {
		configuration := p.against[0].configuration()
		for i, other := range p.against {
			pair := p.from.label() + " against " + other.label()
			check(pair+": the median error in duration", bySeed(p.replays[i], medianDuration), medianLimits[configuration])
			check(pair+": the median error in memory-seconds", bySeed(p.replays[i], medianMemory), medianLimits[configuration])
			if unfinished := bySeed(p.replays[i], func(r Replay) float64 { return float64(r.Error.Unfinished) }); slices.Max(unfinished) > 0 {
				t.Errorf("%s: applications did not finish, by seed: %v", pair, unfinished)
			}
		}
		check(p.from.label()+" under "+configuration+": the worst application's error", p.worstBySeed(), worstLimit)
	}
}
