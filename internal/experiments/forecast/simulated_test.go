package forecast

import (
	"encoding/json"
	"fmt"
	"math"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"yarnsim"
	"yarnsim/config"
	"yarnsim/internal/files/testfiles"
	"yarnsim/internal/web/rmapi"
	"yarnsim/sim"
	"yarnsim/traces"
	"yarnsim/traces/generate"
	"yarnsim/traces/rmreport"
)

// A truth is a simulated run, of which a test takes the snapshots that a ResourceManager would give.
type truth struct {
	run *rmapi.Run
}

func playTruth(t testing.TB, w *traces.Workload, in config.Inputs) *truth {
	scenario, err := in.Resolve(w)
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	if _, err := yarnsim.Run(t.Context(), scenario, w, yarnsim.Options{Out: dir}); err != nil {
		t.Fatal(err)
	}
	run, err := rmapi.Open(t.Context(), dir)
	if err != nil {
		t.Fatal(err)
	}
	return &truth{run}
}

func (tr *truth) get(at sim.Time, target string) []byte {
	reply := httptest.NewRecorder()
	tr.run.Handler(func() sim.Time { return at }).ServeHTTP(reply, httptest.NewRequest(http.MethodGet, target, nil))
	return reply.Body.Bytes()
}

// appsAt returns the reply of /ws/v1/cluster/apps at a moment, with the live applications alone.
func (tr *truth) appsAt(at sim.Time) []byte {
	return tr.get(at, "/ws/v1/cluster/apps?states=ACCEPTED,RUNNING")
}

// outcomeOf returns the last report of an application.
func (tr *truth) outcomeOf(t testing.TB, id string) rmreport.Report {
	var reply struct{ App rmreport.Report }
	if err := json.Unmarshal(tr.get(sim.EndOfTime, "/ws/v1/cluster/apps/"+id), &reply); err != nil || !reply.App.Ended() {
		t.Fatalf("%s has no end: %v", id, err)
	}
	return reply.App
}

func appsReply(reports ...rmreport.Report) []byte {
	reply, _ := json.Marshal(map[string]any{"apps": map[string]any{"app": reports}})
	return reply
}

// nextDay returns the workload a day later, with other ids, and with each application's tasks longer or shorter by about the spread.
func nextDay(w *traces.Workload, spread float64) *traces.Workload {
	next := &traces.Workload{OriginMs: w.OriginMs + dayMs}
	ids := map[string]string{}
	for i, app := range w.Apps {
		ids[app.ID] = fmt.Sprintf("application_%d_%04d", next.OriginMs, i+1)
	}
	for i, app := range w.Apps {
		factor := math.Exp(spread * sim.Stream(1, "next day", uint64(i)).NormFloat64())
		app.ID, app.Tasks, app.AfterApps = ids[app.ID], slices.Clone(app.Tasks), slices.Clone(app.AfterApps)
		for k := range app.AfterApps {
			app.AfterApps[k] = ids[app.AfterApps[k]]
		}
		if app.ParentApp != "" {
			app.ParentApp = ids[app.ParentApp]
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
			if outcome := tr.outcomeOf(t, app.ID); outcome.Type != "yarn-service" {
				r.add(app.Remaining, float64(outcome.FinishedMs-f.NowMs))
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
