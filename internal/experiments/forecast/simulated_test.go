package forecast

import (
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"yarnsim"
	"yarnsim/config"
	"yarnsim/internal/files/testfiles"
	"yarnsim/model"
	"yarnsim/sim"
	"yarnsim/traces"
	"yarnsim/traces/generate"
	"yarnsim/traces/rmreport"
)

// A truth is a simulated run, of which a test takes the snapshots that a ResourceManager would give.
type truth struct {
	model.NopObserver
	workload   *traces.Workload
	nodes      []model.NodeSpec
	reports    []model.AppReport
	containers [][]model.ContainerReport
	statements []model.Statement
}

func (tr *truth) AppEnded(report *model.AppReport) { tr.reports[report.ID] = *report }
func (tr *truth) ContainerEnded(c *model.ContainerReport) {
	tr.containers[c.App] = append(tr.containers[c.App], *c)
}

func playTruth(t testing.TB, w *traces.Workload, in config.Inputs) *truth {
	scenario, err := in.Resolve(w)
	if err != nil {
		t.Fatal(err)
	}
	scenario.ShortestHolding = sim.Second
	tr := &truth{workload: w, nodes: scenario.Nodes, reports: make([]model.AppReport, len(w.Apps)), containers: make([][]model.ContainerReport, len(w.Apps))}
	outcome, err := yarnsim.Simulate(t.Context(), &scenario.Scenario, w, tr, yarnsim.Hooks{})
	if err != nil {
		t.Fatal(err)
	}
	tr.statements = outcome.Statements
	return tr
}

// appsAt returns the reply of /ws/v1/cluster/apps at a moment, with the live applications alone.
func (tr *truth) appsAt(at sim.Time) []byte {
	var reports []rmreport.Report
	for i, life := range tr.reports {
		if life.Submitted != sim.Never && life.Submitted <= at && (life.Finished > at || life.Finished == sim.Never) {
			reports = append(reports, tr.reportOf(i, at))
		}
	}
	return appsReply(reports...)
}

func appsReply(reports ...rmreport.Report) []byte {
	reply, _ := json.Marshal(map[string]any{"apps": map[string]any{"app": reports}})
	return reply
}

func (tr *truth) reportOf(i int, at sim.Time) rmreport.Report {
	app, life := &tr.workload.Apps[i], &tr.reports[i]
	r := rmreport.Report{ID: app.ID, User: app.User, Name: app.Name, Queue: life.Queue, State: "ACCEPTED", Type: app.Type,
		StartedMs: tr.workload.OriginMs + int64(life.Submitted), ElapsedMs: int64(at - life.Submitted), LaunchMs: new(int64(0))}
	if app.Type == traces.Service {
		r.Type = "yarn-service"
	}
	next := rmreport.Size{Memory: app.AMMemoryMB, VCores: app.AMVCores}
	nextAt := sim.EndOfTime
	for _, c := range tr.containers[i] {
		if c.Allocated > at {
			if c.Allocated < nextAt {
				next, nextAt = sizeOf(c.Size), c.Allocated
			}
			continue
		}
		until := at
		if c.Released != sim.Never && c.Released <= at {
			until = c.Released
		} else {
			r.AllocatedMB, r.AllocatedVCores, r.RunningContainers = r.AllocatedMB+c.Size.Memory, r.AllocatedVCores+c.Size.VCores, r.RunningContainers+1
		}
		held := c.Size.Memory * int64(until-c.Allocated) / 1000
		r.MemorySeconds += held
		if c.Exit == model.Preempted && until < at {
			r.PreemptedMemorySeconds, r.PreemptedContainers = r.PreemptedMemorySeconds+held, r.PreemptedContainers+1
		}
		if c.IsAM {
			r.State, r.MasterNode, *r.LaunchMs = "RUNNING", tr.nodes[c.Node].Name+":8041", tr.workload.OriginMs+int64(life.AMAllocated)
		} else if nextAt == sim.EndOfTime {
			next = sizeOf(c.Size)
		}
	}
	asks := tr.statements[i].Asks
	if asked, _ := levelAt(&asks, at); asked.Held.Memory > 0 {
		count := int64(math.Round(float64(asked.Held.Memory) / float64(next.Memory)))
		r.Requests = []rmreport.Request{{ResourceName: "*", Containers: max(1, count), Capability: next}}
	}
	return r
}

// nextDay returns the workload a day later, with other ids, and with each application's tasks longer or shorter by about the spread.
func nextDay(w *traces.Workload, spread float64) *traces.Workload {
	next := &traces.Workload{OriginMs: w.OriginMs + dayMs}
	renamed := func(id string) string { return "next-" + id }
	for i, app := range w.Apps {
		factor := math.Exp(spread * sim.Stream(1, "next day", uint64(i)).NormFloat64())
		app.ID, app.Tasks, app.AfterApps = renamed(app.ID), slices.Clone(app.Tasks), slices.Clone(app.AfterApps)
		for k := range app.AfterApps {
			app.AfterApps[k] = renamed(app.AfterApps[k])
		}
		if app.ParentApp != "" {
			app.ParentApp = renamed(app.ParentApp)
		}
		for k := range app.Tasks {
			app.Tasks[k].DurationMs, app.Tasks[k].CPUMs = int64(float64(app.Tasks[k].DurationMs)*factor), nil
		}
		next.Apps = append(next.Apps, app)
	}
	return next
}

// backtest forecasts from some moments of a run, and sets the live applications, other than services, against what became of them.
func backtest(t testing.TB, tr *truth, history *traces.Workload, in config.Inputs, moments ...sim.Time) (r record) {
	finishes, types := map[string]int64{}, map[string]string{}
	for i, life := range tr.reports {
		types[tr.workload.Apps[i].ID] = tr.workload.Apps[i].Type
		finishes[tr.workload.Apps[i].ID] = tr.workload.OriginMs + int64(life.Finished)
	}
	for _, at := range moments {
		present, err := ReadPresent("apps", tr.appsAt(at), nil, 0)
		if err != nil {
			t.Fatal(err)
		}
		f, err := Question{Present: present, History: history, Inputs: in, HorizonMs: DefaultHorizonMs}.Forecast(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		for _, app := range f.Apps {
			if types[app.ID] != traces.Service {
				r.add(app.Remaining, float64(finishes[app.ID]-f.NowMs))
			}
		}
	}
	return r
}

func checkRanges(t *testing.T, r record) {
	t.Log(&r)
	if r.insideShare() < 0.8 {
		t.Error("fewer than 80% of the finishes are in range")
	}
}

// These forecast a simulated day from the day before, whose jobs differ from it by about 15%.

func TestAGeneratedDay(t *testing.T) {
	options := generate.Defaults()
	options.Nodes, options.Utilisation, options.Containers = 10, 0.85, 10_000
	history, err := options.Workload(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	history.OriginMs = midnight
	in := config.Inputs{Nodes: 10}
	checkRanges(t, backtest(t, playTruth(t, nextDay(history, 0.15), in), history, in, 6*sim.Hour, 12*sim.Hour, 15*sim.Hour, 18*sim.Hour))
}

func TestABusyDay(t *testing.T) {
	if os.Getenv("YARNSIM_LARGE_TESTS") == "" {
		t.Skip("it takes a minute; set YARNSIM_LARGE_TESTS")
	}
	dir := testfiles.Shared(t, "faults/day")
	history := readHistory(t, dir, "day.parquet")
	in := config.Inputs{Conf: filepath.Join(dir, "conf"), Cluster: filepath.Join(dir, "nodes.csv"), Nodes: 320}
	tr := playTruth(t, nextDay(history, 0.15), in)
	checkRanges(t, backtest(t, tr, history, in, 65*sim.Minute, 150*sim.Minute, 10*sim.Hour, 15*sim.Hour))
}
