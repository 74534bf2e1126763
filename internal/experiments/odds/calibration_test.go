package odds_test

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"yarnsim"
	"yarnsim/config"
	"yarnsim/internal/experiments"
	"yarnsim/internal/experiments/odds"
	"yarnsim/traces"
	"yarnsim/traces/shape"
)

var (
	historyDays = flag.Int("history", 28, "how many days each history of the calibration has")
	histories   = flag.Int("histories", 12, "how many histories of each world")
	firstSeed   = flag.Uint64("first-seed", 1, "the seed of the first history")
)

const (
	minute = 60_000
	hour   = 60 * minute
	day    = 24 * hour
	monday = 1_772_409_600_000
)

// A world is a cluster's true spread. Each figure is the deviation of a logarithm, but for the share of a weekend's queries.
type world struct {
	name                 string
	ownSize, wholeDay    float64
	querySize, onWeekend float64
}

var worlds = []world{
	{"jobs vary by themselves", 0.3, 0, 0.6, 1},
	{"whole days are heavy", 0.15, 0.25, 0.6, 1},
	{"weekends and large queries", 0.3, 0.1, 1.1, 0.3},
}

var targets = []string{
	"name=close*: max(finish) < 06:00 on 90% of days",
	"adhoc: p90(duration) < 10m on 90% of days",
	"name=hourly: mean(duration) < 10m on 90% of days",
}

// history has six loads and what follows them each night, a job every two hours, and queries in office hours.
func (w world) history(t *testing.T, seed uint64, firstDay, days int) *traces.Workload {
	random := rand.New(rand.NewPCG(seed, 7))
	var apps []traces.App
	add := func(name, user, queue string, submitMs int64, tasks int32, taskMs float64, after ...string) string {
		id := fmt.Sprint("a", len(apps))
		apps = append(apps, traces.App{ID: id, Name: name, User: user, Queue: queue, SubmitMs: submitMs, AfterApps: after,
			Tasks: []traces.Tasks{{Count: tasks, MemoryMB: 8192, DurationMs: int64(taskMs)}}})
		return id
	}
	for d := range int64(days) {
		level, begin := math.Exp(w.wholeDay*random.NormFloat64()), monday+d*day
		size := func(mean, deviation float64) float64 { return mean * level * math.Exp(deviation*random.NormFloat64()) }
		for i := range int64(6) {
			add(fmt.Sprintf("load_%c_%d", 'u'+i, d), "etl", "etl", begin+hour+10*i*minute+random.Int64N(minute), 6, size(25*minute, w.ownSize))
		}
		joined := add("join", "etl", "etl", begin+2*hour, 6, size(20*minute, w.ownSize))
		add("close", "etl", "etl", begin+3*hour, 4, size(15*minute, w.ownSize), joined)
		for h := int64(0); h < 24; h += 2 {
			add("hourly", "svc", "etl", begin+h*hour+5*minute, 3, size(6*minute, w.ownSize))
		}
		queries := 50 * level
		if (firstDay+int(d))%7 >= 5 {
			queries *= w.onWeekend
		}
		for range int(distuv.Poisson{Lambda: queries, Src: random}.Rand()) {
			at := begin + 8*hour + random.Int64N(5*hour) + random.Int64N(5*hour)
			add(fmt.Sprint("query-", len(apps)), "hive", "adhoc", at, 1+random.Int32N(5), 8*minute*math.Exp(w.querySize*random.NormFloat64()))
		}
	}
	workload, err := traces.New(apps)
	if err != nil {
		t.Fatal(err)
	}
	return workload
}

var cluster = config.Inputs{Nodes: 2, NodeMemory: 48 << 10, Scheduler: "fifo", Targets: targets}

// freshDays returns each target's figure on new days of the world, in rising order.
func (w world) freshDays(t *testing.T, count int) [][]float64 {
	figures := make([][]float64, len(targets))
	for d := range count {
		workload := w.history(t, uint64(1_000_000+d), d, 1)
		scenario, err := cluster.Resolve(workload)
		if err != nil {
			t.Fatal(err)
		}
		result, err := yarnsim.Run(t.Context(), scenario, workload, yarnsim.Options{})
		if err != nil {
			t.Fatal(err)
		}
		for i, verdict := range result.Summary.Targets {
			figures[i] = append(figures[i], *verdict.Value)
		}
	}
	for _, own := range figures {
		slices.Sort(own)
	}
	return figures
}

// The figure that decides a target on 90% of days is the tightest limit that gets those odds.
func TestLimitsWithOddsOfNineInTenHoldThatOftenOnFreshDays(t *testing.T) {
	const fresh, drawn = 490, 39
	for _, w := range worlds {
		t.Run(w.name, func(t *testing.T) {
			t.Parallel()
			truth, held := w.freshDays(t, fresh), make([]float64, len(targets))
			for seed := range uint64(*histories) {
				workload := w.history(t, *firstSeed+seed, 0, *historyDays)
				history, err := shape.NewHistory(workload)
				if err != nil {
					t.Fatal(err)
				}
				answer, err := odds.Question{Setup: experiments.Setup{Workload: workload, Inputs: cluster, Days: history.Draw(drawn)}}.Run(t.Context())
				if err != nil {
					t.Fatal(err)
				}
				for i, target := range answer.Targets {
					under, _ := slices.BinarySearch(truth[i], *target.Value)
					held[i] += float64(under) / fresh / float64(*histories)
				}
			}
			all := (held[0] + held[1] + held[2]) / 3
			t.Logf("%.3f; by target %.3f", all, held)
			if all < 0.85 || all > 0.95 {
				t.Errorf("limits with odds of 90%% hold on %.1f%% of fresh days", 100*all)
			}
		})
	}
}
