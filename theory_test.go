package yarnsim_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"yarnsim"
	"yarnsim/config"
	"yarnsim/model"
	"yarnsim/sim"
	"yarnsim/traces"
)

// These tests hold the simulator to queueing theory. A customer is an application with one task, a
// server is room for that task, and ApplicationMasters and latencies are next to nothing beside them.
const (
	serverMB     = 100_000
	meanService  = 1000.0 // seconds
	replications = 20
	customers    = 4000 // in each replication, of which the first tenth only warm the queue up
	confidence   = 0.99
)

func withoutLatency(in config.Inputs) config.Inputs {
	for key, value := range map[string]string{
		"yarnsim.am.launch-ms": "0", "yarnsim.container.launch-ms": "0", "yarnsim.am.finish-ms": "0", "yarnsim.am.exit-ms": "0",
		"yarnsim.am.heartbeat-ms": "1", "yarn.resourcemanager.nodemanagers.heartbeat-interval-ms": "10",
		"yarn.scheduler.minimum-allocation-mb": "1", "yarn.scheduler.increment-allocation-mb": "1",
	} {
		in = in.With(key, value)
	}
	return in
}

func simulate(t *testing.T, in config.Inputs, apps []traces.App, observer model.Observer) {
	t.Helper()
	workload, err := traces.New(apps)
	if err != nil {
		t.Fatal(err)
	}
	scenario, err := withoutLatency(in).Resolve(workload)
	if err != nil {
		t.Fatal(err)
	}
	if outcome, err := yarnsim.Simulate(t.Context(), &scenario.Scenario, workload, observer, yarnsim.Hooks{}); err != nil || outcome.Stuck {
		t.Fatalf("%+v, %v", outcome, err)
	}
}

// A queueModel has Poisson arrivals that keep its servers busy for a share of the time.
type queueModel struct {
	scheduler string
	servers   int
	load      float64
	service   func(*rand.Rand) float64 // with a mean of 1
}

func (q queueModel) arrivalRate() float64 { return q.load * float64(q.servers) / meanService }

// A queueWatch measures the waits from the applications' reports, and the line from the queue's.
type queueWatch struct {
	model.NopObserver
	from, to sim.Time // the first and last arrival that count
	waits    []float64
	waiting  int64 // customers, since the moment below
	since    sim.Time
	area     float64
}

func (w *queueWatch) AppEnded(app *model.AppReport) {
	var waited sim.Time
	for _, wait := range app.Waits {
		waited += wait.Length
	}
	if app.Submitted >= w.from {
		w.waits = append(w.waits, float64(waited)/1000)
	}
}

func (w *queueWatch) QueueUsed(now sim.Time, _ model.QueueID, usage *model.Usage) {
	w.area += float64(w.waiting) * float64(max(0, min(now, w.to)-max(w.since, w.from)))
	w.waiting, w.since = usage.Pending.VCores, now // one each, whether it asks for its ApplicationMaster or its task
}

// replicate returns each replication's mean wait in seconds, and its mean number of customers who wait.
func (q queueModel) replicate(t *testing.T) (waits, lines []float64) {
	in := config.Inputs{Scheduler: q.scheduler, Nodes: 1, NodeMemory: config.Megabytes(q.servers*serverMB + serverMB/2), NodeVCores: 10_000}
	for seed := range uint64(replications) {
		random, apps, now := sim.Stream(seed, t.Name()), make([]traces.App, customers), 0.0
		for i := range apps {
			now += random.ExpFloat64() / q.arrivalRate()
			apps[i] = traces.App{ID: fmt.Sprint(i), SubmitMs: int64(1000 * now), AMMemoryMB: 1,
				Tasks: []traces.Tasks{{Count: 1, MemoryMB: serverMB, DurationMs: int64(1000 * meanService * q.service(random))}}}
		}
		w := &queueWatch{from: sim.Time(apps[customers/10].SubmitMs), to: sim.Time(apps[customers-1].SubmitMs)}
		simulate(t, in, apps, w)
		waits, lines = append(waits, stat.Mean(w.waits, nil)), append(lines, w.area/float64(w.to-w.from))
	}
	return waits, lines
}

// agree requires theory's value to lie in Student's interval, and that to be narrow enough to mean something.
func agree(t *testing.T, what string, samples []float64, theory float64) {
	t.Helper()
	mean, deviation := stat.MeanStdDev(samples, nil)
	n := float64(len(samples))
	margin := distuv.StudentsT{Sigma: 1, Nu: n - 1}.Quantile((1+confidence)/2) * deviation / math.Sqrt(n)
	t.Logf("%s: %.4g ± %.2g, and in theory %.4g", what, mean, margin, theory)
	if math.Abs(mean-theory) > margin || margin > 0.15*theory {
		t.Fail()
	}
}

// erlangC returns the chance that a customer waits, by way of Erlang's loss formula.
func erlangC(servers int, load float64) float64 {
	offered, loss := load*float64(servers), 1.0
	for n := 1.0; n <= float64(servers); n++ {
		loss = offered * loss / (n + offered*loss)
	}
	return loss / (1 - load*(1-loss))
}

func TestWaitsMatchErlangCAndLittlesLaw(t *testing.T) {
	for _, scheduler := range []string{"fifo", "capacity", "fair"} {
		t.Run(scheduler, func(t *testing.T) {
			t.Parallel()
			q := queueModel{scheduler, 4, 0.7, (*rand.Rand).ExpFloat64}
			waits, lines := q.replicate(t)
			agree(t, "M/M/4 wait", waits, erlangC(q.servers, q.load)*meanService/(float64(q.servers)*(1-q.load)))
			ratios := make([]float64, len(waits))
			for i := range ratios {
				ratios[i] = lines[i] / (q.arrivalRate() * waits[i])
			}
			agree(t, "line over arrival rate times wait", ratios, 1)
		})
	}
}

func TestWaitsMatchPollaczekKhinchine(t *testing.T) {
	for _, c := range []struct {
		name         string
		service      func(*rand.Rand) float64
		secondMoment float64
	}{
		{"constant", func(*rand.Rand) float64 { return 1 }, 1},
		{"log-normal", func(r *rand.Rand) float64 { return math.Exp(r.NormFloat64() - 0.5) }, math.E},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			q := queueModel{"fifo", 1, 0.6, c.service}
			waits, _ := q.replicate(t)
			agree(t, "M/G/1 wait", waits, q.load*meanService*c.secondMoment/(2*(1-q.load)))
		})
	}
}

// A taskCount counts the tasks that each of two applications is granted.
type taskCount struct {
	model.NopObserver
	tasks [2]int
}

func (c *taskCount) ContainerAllocated(container *model.ContainerReport) {
	if !container.IsAM {
		c.tasks[container.App]++
	}
}

// The example in the paper on DRF: 9 CPUs and 18 GB, and tasks of 1 CPU and 4 GB and of 3 CPUs and
// 1 GB. Sharing memory alone happens to give the same, so a cluster of ten times the size tells the two apart.
func TestDRFGivesTheAllocationOfItsPaper(t *testing.T) {
	const cpu, gb = 1000, 1024 // an ApplicationMaster takes 1 of each, on top
	for _, c := range []struct {
		policy string
		scale  config.Count
		want   [2]int
	}{{"drf", 1, [2]int{3, 2}}, {"drf", 10, [2]int{30, 20}}, {"fair", 10, [2]int{7, 27}}} {
		in := config.Inputs{Scheduler: "fair", Nodes: 1, NodeVCores: 9*cpu*c.scale + 2, NodeMemory: config.Megabytes(18*gb*c.scale + 2), Until: 60_000}
		app := func(id string, cpus, gbs int32) traces.App {
			return traces.App{ID: id, Queue: id, AMMemoryMB: 1, Tasks: []traces.Tasks{{Count: 100, DurationMs: 3_600_000, VCores: cpus * cpu, MemoryMB: gbs * gb}}}
		}
		var count taskCount
		simulate(t, in.With("defaultQueueSchedulingPolicy", c.policy), []traces.App{app("a", 1, 4), app("b", 3, 1)}, &count)
		if count.tasks != c.want {
			t.Errorf("%s at %d times the size runs %v tasks, want %v", c.policy, c.scale, count.tasks, c.want)
		}
	}
}
