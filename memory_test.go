package yarnsim_test

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"testing"
	"weak"

	"yarnsim/config"
	"yarnsim/model"
	"yarnsim/model/am"
	"yarnsim/schedulers"
	"yarnsim/schedulers/fifo"
	"yarnsim/sim"
	"yarnsim/traces"
)

// A hoarder is a built-in policy with one addition: it keeps the containers that have ended.
type hoarder struct {
	schedulers.Scheduler
	ended map[model.ContainerID]*schedulers.Container
}

func (h *hoarder) ContainerEnded(c *schedulers.Container) {
	h.ended[c.ID] = c
	h.Scheduler.ContainerEnded(c)
}

// A relay is a framework that runs one task after another, and keeps each one's token and Shell.
type relay struct {
	master *am.Master
	asks   bool
	tokens []*model.Container
	shells map[model.Shell]bool
}

const relayTasks = 20

func (r *relay) Prepare(*am.Job) func(*am.Master) am.Attempt {
	return func(m *am.Master) am.Attempt {
		*r = relay{master: m, asks: true, shells: map[model.Shell]bool{}}
		return r
	}
}

func (r *relay) Ask(request *model.AllocateRequest) {
	if r.asks {
		r.asks, request.Asks = false, append(request.Asks, model.Ask{Priority: 1, Count: 1, Size: model.Resource{Memory: 1024, VCores: 1}})
	}
}

func (r *relay) Answered(response *model.AllocateResponse) {
	for _, c := range response.Allocated {
		r.master.Start(c, r)
	}
	if r.asks = len(response.Completed) > 0 && len(r.tokens) < relayTasks; r.asks {
		r.master.Wake()
	} else if len(response.Completed) > 0 {
		r.master.Finish(model.FinalSucceeded, "")
	}
}

func (r *relay) Launched(c *model.Container) {
	r.tokens, r.shells[c.Shell] = append(r.tokens, c), true
	c.Shell.ExitAt(r.master.Now()+50, model.ExitSuccess)
}

func (*relay) Registered(*model.RegisterResponse) {}
func (*relay) Exited(*model.Container)            {}
func (*relay) Halted(*model.Container)            {}

// A census is a built-in policy that watches whether applications are freed.
type census struct {
	schedulers.Scheduler
	schedulers.Pacer
	apps []weak.Pointer[schedulers.App]
	kept int // of the earlier ones, when the latest came
}

func (c *census) AddApp(app *schedulers.App) error {
	if c.apps = append(c.apps, weak.Make(app)); app.Name == "last" {
		runtime.GC()
		for _, earlier := range c.apps[:len(c.apps)-1] {
			if earlier.Value() != nil {
				c.kept++
			}
		}
	}
	return c.Scheduler.AddApp(app)
}

var (
	latestCensus  census
	latestHoarder hoarder
	latestRelay   relay
)

func init() {
	am.Register("relay", func(*am.Env) (am.Framework, error) { return &latestRelay, nil })
	schedulers.Register("hoarder", func(cluster *schedulers.Cluster) (schedulers.Scheduler, error) {
		inner, err := fifo.New(cluster)
		latestHoarder = hoarder{inner, map[model.ContainerID]*schedulers.Container{}}
		return &latestHoarder, err
	})
	schedulers.Register("census", func(cluster *schedulers.Cluster) (schedulers.Scheduler, error) {
		inner, err := fifo.New(cluster)
		latestCensus = census{Scheduler: inner, Pacer: inner.(schedulers.Pacer)}
		return &latestCensus, err
	})
}

func playTasks(t *testing.T, scheduler, appType string, count int32) {
	t.Helper()
	app := traces.App{ID: "a", Type: appType, Tasks: []traces.Tasks{{Count: count, DurationMs: 50}}}
	simulate(t, config.Inputs{Scheduler: scheduler, Nodes: 1}, []traces.App{app}, model.NopObserver{})
}

func TestAPolicyOfYourOwnMayKeepContainers(t *testing.T) {
	playTasks(t, "hoarder", traces.Generic, 200)
	if len(latestHoarder.ended) < 200 {
		t.Fatalf("only %d containers ended", len(latestHoarder.ended))
	}
	for id, c := range latestHoarder.ended {
		if c.ID != id || !c.Ended {
			t.Fatalf("%v has become %v", id, c.ID)
		}
	}
}

func TestAFrameworkOfYourOwnMayKeepTokensAndShells(t *testing.T) {
	playTasks(t, fifo.Name, "relay", 1)
	if len(latestRelay.shells) != relayTasks {
		t.Errorf("%d tasks had %d shells", relayTasks, len(latestRelay.shells))
	}
	for i, c := range latestRelay.tokens {
		if int(c.ID.Number) != i+2 || !latestRelay.shells[c.Shell] {
			t.Errorf("the token of task %d has become %+v", i, c)
		}
	}
}

// A pointer that is left behind in a list would hold its application for the rest of the run.
func TestEndedApplicationsLeaveMemory(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	apps := make([]traces.App, 600)
	for i := range apps {
		tasks := traces.Tasks{Stage: "map", Count: 1 + random.Int32N(40), DurationMs: 1000 * (1 + random.Int64N(20))}
		apps[i] = traces.App{ID: fmt.Sprint(i), Type: []string{traces.Generic, traces.MapReduce}[i%2], SubmitMs: int64(i) * 200, Tasks: []traces.Tasks{tasks}}
	}
	last := &apps[len(apps)-1]
	last.Name, last.SubmitMs = "last", int64(sim.Hour)
	simulate(t, config.Inputs{Scheduler: "census", Nodes: 100}, apps, model.NopObserver{})
	if len(latestCensus.apps) != len(apps) || latestCensus.kept > 10 { // a few stay, however many there were
		t.Errorf("%d of %d applications were in memory long after their end", latestCensus.kept, len(latestCensus.apps))
	}
}

// Fair holds on to its victims until the kill. One that ends before must not become another container.
func TestVictimsThatEndBeforeTheirKillHarmNoOther(t *testing.T) {
	c := &swarmCase{files: map[string]string{
		"nodes.csv":               "node,rack,memory_mb,vcores\nn1,/r,8192,8\n",
		"trace.csv":               "app_id,submit_ms,queue,count,duration_ms\nfirst,0,a,40,9000\nstarved,10000,b,10,9000\n",
		"conf/fair-scheduler.xml": `<allocations><queue name="a"/><queue name="b"/><defaultFairSharePreemptionTimeout>1</defaultFairSharePreemptionTimeout></allocations>`,
	}, scenario: record{"scheduler": "fair", "conf": "conf", "cluster": "nodes.csv", "properties": record{"yarn.scheduler.fair.preemption": "true"}}}
	if err := c.try(t.Context(), 1, t.TempDir()); err != nil {
		t.Error(err)
	}
}
