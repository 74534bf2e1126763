package yarnsim_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"testing"

	"yarnsim"
	"yarnsim/config"
	"yarnsim/internal/files/testfiles"
	"yarnsim/results"
	"yarnsim/traces"
	"yarnsim/traces/generate"
	"yarnsim/traces/rmreport"
	"yarnsim/traces/source"
)

const totalsOriginMs = 1_773_100_800_000

func openTrace(t *testing.T, paths ...string) *traces.Workload {
	t.Helper()
	opened, err := source.Spec{Paths: paths}.Open(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	return opened.Workload
}

func runOnNodes(t *testing.T, w *traces.Workload, in config.Inputs, nodes int, options yarnsim.Options) *results.Result {
	t.Helper()
	in.Nodes, in.Seed = config.Count(nodes), 1
	scenario, err := in.Resolve(w)
	if err != nil {
		t.Fatal(err)
	}
	result, err := yarnsim.Run(t.Context(), scenario, w, options)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func workloadOfReports(t *testing.T, reports []rmreport.Report) *traces.Workload {
	t.Helper()
	var apps []traces.App
	for _, report := range reports {
		apps = append(apps, report.Part().App)
	}
	w, err := traces.New(apps)
	if err != nil {
		t.Fatal(err)
	}
	return w
}

// randomReports are an hour apart, so that none waits for another.
func randomReports(seed uint64) (reports []rmreport.Report) {
	random := rand.New(rand.NewPCG(seed, 0))
	for i := range 10 {
		startMs, runSeconds := int64(totalsOriginMs+i*3_600_000), 300+random.Int64N(3000)
		containerSeconds := int64(float64(runSeconds) * (0.2 + 30*random.Float64()))
		reports = append(reports, rmreport.Report{
			ID: fmt.Sprint("app-", i), State: "FINISHED", Type: []string{"SPARK", "TEZ", "MAPREDUCE", "OTHER", "yarn-service"}[i%5],
			StartedMs: startMs, LaunchMs: &startMs, FinishedMs: startMs + 1000*runSeconds,
			MemorySeconds: 2048*runSeconds + 1024*(1+random.Int64N(8))*containerSeconds, VCoreSeconds: runSeconds + containerSeconds,
		})
	}
	return reports
}

func TestBothWorkloadsKeepTheTotalsWhereThereIsRoom(t *testing.T) {
	const tolerance = 0.06 // for launching the containers
	for seed := range uint64(20) {
		reports := randomReports(seed)
		smoothest := runOnNodes(t, workloadOfReports(t, reports), config.Inputs{}, 100, yarnsim.Options{})
		for name, r := range map[string]*results.Result{"smoothest": smoothest, "burstiest": smoothest.Burstiest} {
			for i, report := range reports {
				a := &r.Apps[i]
				memory := float64(a.MemoryMBMs) / 1000 / float64(report.MemorySeconds)
				duration := float64(a.Finished-a.Submitted) / float64(report.FinishedMs-report.StartedMs)
				if a.State != results.Finished || math.Abs(memory-1) > tolerance || math.Abs(duration-1) > tolerance {
					t.Errorf("seed %d, %s: %s is %s, with %.2f of its memory-seconds in %.2f of its time", seed, name, report.Type, a.State, memory, duration)
				}
			}
		}
		if smooth, bursty := smoothest.Summary.Queues[0].PeakUsedMB, smoothest.Burstiest.Summary.Queues[0].PeakUsedMB; bursty <= smooth {
			t.Errorf("seed %d: the peak is %d MB, and %d MB in the burstiest workload", seed, smooth, bursty)
		}
	}
}

func TestOnlyTotalsAreRunTwice(t *testing.T) {
	totals := workloadOfReports(t, randomReports(1))
	once := runOnNodes(t, totals, config.Inputs{}, 100, yarnsim.Options{Once: true})
	known := runOnNodes(t, traces.Example(), config.Inputs{}, 10, yarnsim.Options{})
	if once.Burstiest != nil || once.Summary.TotalsOnly == nil || known.Burstiest != nil || known.Summary.TotalsOnly != nil {
		t.Errorf("once: %+v; with known tasks: %+v", once.Summary.Basis, known.Summary.Basis)
	}
}

func clusterIn(dir string) config.Inputs {
	return config.Inputs{Conf: filepath.Join(dir, "conf"), Cluster: filepath.Join(dir, "nodes.csv")}
}

func TestTotalsDoNotFindADeadlineMetThatIsMissed(t *testing.T) {
	dir := testfiles.Shared(t, "faults/day")
	in := clusterIn(dir)
	in.Targets = []string{"name=finance_close: max(finish) < 06:00"}
	totals := openTrace(t, filepath.Join(dir, "rest-apps.json"))
	for nodes, want := range map[int]results.Ruling{320: results.CannotTell, 520: results.Met} {
		s := runOnNodes(t, totals, in, nodes, yarnsim.Options{}).Summary
		if s.Ruling() != want || s.TotalsOnly.Share != 1 {
			t.Errorf("on %d nodes: %s, with %s, on %+v", nodes, s.Ruling(), s.Targets[0].Detail(), s.TotalsOnly)
		}
	}
}

// A rangeScore says how the ranges from totals compare with what the real tasks give.
type rangeScore struct {
	figures, inside, above, aboveSmoothest int
	widths                                 []float64 // of durations: the upper end over the lower
}

// add compares four figures of each queue. A figure is inside its range unless it is out by more than a tenth, and by more than a second.
func (score *rangeScore) add(truth, totals *results.Summary) {
	figuresOf := func(s *results.Summary, queue string) []float64 {
		q := s.Queues[slices.IndexFunc(s.Queues, func(q results.QueueSummary) bool { return q.Queue == queue })]
		return []float64{q.Start.P95, q.Duration.Mean, q.Duration.P50, q.Duration.P95}
	}
	for _, q := range truth.Queues {
		if q.Apps == 0 {
			continue
		}
		smoothest, burstiest := figuresOf(totals, q.Queue), figuresOf(totals.AsBurstiest(), q.Queue)
		for i, real := range figuresOf(truth, q.Queue) {
			least, most, slack := min(smoothest[i], burstiest[i]), max(smoothest[i], burstiest[i]), max(1000, real/10)
			score.figures++
			if real > most+slack {
				score.above++
			} else if real >= least-slack {
				score.inside++
			}
			if real > smoothest[i]+slack {
				score.aboveSmoothest++
			}
			if i > 0 {
				score.widths = append(score.widths, most/least)
			}
		}
	}
}

func (score *rangeScore) require(t *testing.T, leastInside, mostAbove float64) {
	t.Helper()
	share := func(count int) float64 { return float64(count) / float64(score.figures) }
	slices.Sort(score.widths)
	width := score.widths[len(score.widths)/2]
	t.Logf("of %d figures, %.0f%% are inside and %.0f%% above, and %.0f%% above the smoothest; the median width is %.2f",
		score.figures, 100*share(score.inside), 100*share(score.above), 100*share(score.aboveSmoothest), width)
	if share(score.inside) < leastInside || share(score.above) > mostAbove || width > 1.4 {
		t.Error("the range has become worse")
	}
}

// addSizes begins with the size that the totals were recorded on, and logs how far the replay is from that record.
func (score *rangeScore) addSizes(t *testing.T, truth, totals *traces.Workload, in config.Inputs, sizes ...int) {
	for i, nodes := range sizes {
		r := runOnNodes(t, totals, in, nodes, yarnsim.Options{})
		score.add(&runOnNodes(t, truth, in, nodes, yarnsim.Options{}).Summary, &r.Summary)
		if i > 0 {
			continue
		}
		var recordedMs float64
		for _, app := range totals.Apps {
			recordedMs += float64(*app.Recorded.FinishMs-app.SubmitMs) / float64(len(totals.Apps))
		}
		t.Logf("the mean duration is %.2f and %.2f times the record", r.Summary.Totals.Duration.Mean/recordedMs, r.Summary.Burstiest.Totals.Duration.Mean/recordedMs)
	}
}

// reportsOf returns what a ResourceManager would say of a run.
func reportsOf(r *results.Result) (reports []rmreport.Report) {
	for _, a := range r.Apps {
		reports = append(reports, rmreport.Report{
			ID: a.ID, User: a.User, Queue: a.SubmittedQueue, Type: a.Type, State: a.State,
			StartedMs: totalsOriginMs + int64(a.Submitted), LaunchMs: new(totalsOriginMs + int64(a.AMAllocated)), FinishedMs: totalsOriginMs + int64(a.Finished),
			MemorySeconds: a.MemoryMBMs / 1000, VCoreSeconds: a.VCoreMs / 1000,
		})
	}
	return reports
}

// The manual has the figures that these three tests log.

func TestTheRangeHoldsTheTruthOfADay(t *testing.T) {
	testfiles.NeedLarge(t)
	t.Parallel()
	dir := testfiles.Shared(t, "faults/day")
	var score rangeScore
	score.addSizes(t, openTrace(t, filepath.Join(dir, "day.parquet")), openTrace(t, filepath.Join(dir, "rest-apps.json")), clusterIn(dir), 400, 360, 320, 280, 240)
	score.require(t, 0.75, 0.03)
}

func TestTheRangeHoldsTheTruthOfGeneratedDays(t *testing.T) {
	testfiles.NeedLarge(t)
	t.Parallel()
	var score rangeScore
	for i, utilisation := range []float64{0.15, 0.35, 0.55} {
		options := generate.Defaults()
		options.Nodes, options.Utilisation, options.Containers, options.Queues, options.Seed = 40, utilisation, 40_000, 3, uint64(11+i)
		options.Mix[traces.Tez] = 3
		truth, err := options.Workload(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		totals := workloadOfReports(t, reportsOf(runOnNodes(t, truth, config.Inputs{}, 40, yarnsim.Options{})))
		score.addSizes(t, truth, totals, config.Inputs{}, 40, 50, 32, 24)
	}
	score.require(t, 0.75, 0.13)
}

func TestTheRangeHoldsTheTruthOfRecordings(t *testing.T) {
	t.Parallel()
	var score rangeScore
	for _, name := range []string{"corpus/recorded", "live/recorded"} {
		dumps, _ := filepath.Glob(filepath.Join(testfiles.Shared(t, name), "*", "rest", "apps.json"))
		for _, dump := range dumps {
			dir := filepath.Dir(filepath.Dir(dump))
			history := []string{dump}
			for _, folder := range []string{"jhist", "spark", "tez"} {
				found, _ := filepath.Glob(filepath.Join(dir, folder))
				history = append(history, found...)
			}
			score.addSizes(t, openTrace(t, history...), openTrace(t, dump), clusterIn(dir), 3, 2, 6)
		}
	}
	score.require(t, 0.35, 0.06)
}
