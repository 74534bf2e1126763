package nm_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"yarnsim/model"
	"yarnsim/sim"
)

const (
	cgroupsKey    = "yarn.nodemanager.resource.cpu.enabled"
	executorKey   = "yarn.nodemanager.container-executor.class"
	strictKey     = "yarn.nodemanager.linux-container-executor.cgroups.strict-resource-usage"
	percentageKey = "yarn.nodemanager.resource.percentage-physical-cpu-limit"

	linux = "org.apache.hadoop.yarn.server.nodemanager.LinuxContainerExecutor"
)

func machine(vcores int64, hardware model.Hardware) model.NodeSpec {
	return model.NodeSpec{Capacity: model.Resource{Memory: 4096, VCores: vcores}, Hardware: hardware}
}

// stays is a process that does nothing by itself.
type stays struct{ process }

func (stays) Launched(*model.Container) {}

func (r *rig) executor(node model.NodeID, vcores int64) *model.Container {
	r.started++
	c := &model.Container{ID: model.ContainerID{Number: r.started}, Node: node, Size: model.Resource{Memory: 1024, VCores: vcores}}
	r.StartContainer(c, stays{})
	return c
}

// A job is a task, and when it was done.
type job struct {
	model.Task
	end sim.Time
}

func (r *rig) task(c *model.Container, work model.Work) *job {
	j := &job{end: sim.Never}
	j.Done.Init(model.MasterStep, 0, sim.Func(func() {
		j.end = r.clock.Now()
		c.Shell.EndTask(&j.Task)
	}))
	work.Use = &r.use
	c.Shell.RunTask(work, &j.Task)
	return j
}

func computing(length sim.Time, cores float64) model.Work {
	return model.Work{Length: length, Cores: cores, KnowsCores: true}
}

func (r *rig) wantEnds(t *testing.T, jobs []*job, want ...sim.Time) {
	t.Helper()
	r.runFor(sim.Hour)
	var got []sim.Time
	for _, j := range jobs {
		got = append(got, j.end)
	}
	if !slices.Equal(got, want) {
		t.Errorf("the tasks end at %v, want %v", got, want)
	}
}

func TestEqualTasksTakeTheirLengthOrTheirCPUOverTheCoresIfThatIsMore(t *testing.T) {
	for _, tasks := range []int{1, 2, 3, 8, 76} {
		for _, cores := range []float64{0, 0.1, 0.5, 1, 2.5} {
			r := startOn([]model.NodeSpec{machine(64, model.Hardware{Cores: 2})})
			var jobs []*job
			for range tasks {
				jobs = append(jobs, r.task(r.executor(0, 1), computing(10_000, cores)))
			}
			cpu := float64(tasks) * cores * 10_000
			want := sim.Time(math.Round(max(10_000, cpu/2)))
			r.wantEnds(t, jobs, slices.Repeat([]sim.Time{want}, tasks)...)
			if math.Abs(r.use.CPU-cpu) > 0.01 || math.Abs(r.use.Crowding-float64(want-10_000)) > 0.01 {
				t.Errorf("%d tasks of %g cores use %+v, want %g of CPU and %d of crowding", tasks, cores, r.use, cpu, want-10_000)
			}
		}
	}
}

// On one core, the i-th shortest of n tasks ends after the shorter ones' lengths, and n - i + 1 times its own.
func TestUnequalTasksEndAsUnderProcessorSharing(t *testing.T) {
	r := startOn([]model.NodeSpec{machine(1, model.Hardware{})})
	c := r.executor(0, 1)
	r.wantEnds(t, []*job{r.task(c, computing(1000, 1)), r.task(c, computing(2000, 1)), r.task(c, computing(7000, 1))}, 3000, 5000, 10_000)
}

// With Poisson arrivals, the mean time in the system is the mean length over 1 - load, whatever the lengths' distribution.
func TestTheMeanSojournIsThatOfTheMG1ProcessorSharingQueue(t *testing.T) {
	const arrivals, load, mean = 40_000, 0.6, 1000.0
	r, random := startOn([]model.NodeSpec{machine(1, model.Hardware{})}), sim.Stream(1, "queue")
	c := r.executor(0, 1)
	var jobs []*job
	var sum sim.Time
	for range arrivals {
		r.runFor(sim.Time(random.ExpFloat64() * mean / load))
		jobs = append(jobs, r.task(c, computing([]sim.Time{200, 200, 200, 3400}[random.IntN(4)], 1)))
		sum -= r.clock.Now()
	}
	r.runFor(sim.Hour)
	for _, j := range jobs {
		sum += j.end
	}
	if got, want := float64(sum)/arrivals, mean/(1-load); math.Abs(got/want-1) > 0.05 {
		t.Errorf("the mean is %.0f ms, want %.0f", got, want)
	}
}

func TestATaskThatWantsLessThanAnEqualShareIsNotSlowed(t *testing.T) {
	r := startOn([]model.NodeSpec{machine(1, model.Hardware{})})
	c := r.executor(0, 1)
	r.wantEnds(t, []*job{r.task(c, computing(10_000, 0.2)), r.task(c, computing(4000, 1)), r.task(c, computing(4000, 1))}, 10_000, 10_000, 10_000)
}

func TestWorkThatDoesNotKnowItsCoresIsOnlyCounted(t *testing.T) {
	r := startOn([]model.NodeSpec{machine(2, model.Hardware{Speed: 2})})
	c := r.executor(0, 1)
	r.wantEnds(t, []*job{r.task(c, model.Work{Length: 1000, VCores: 4}), r.task(c, model.Work{Length: 3000, VCores: 1})}, 1000, 3000)
	if got, want := r.Finish(), (model.NodeUse{BusyVCores: 7000, Excess: 3000, PeakVCores: 5, PeakCores: 2}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestSpeedShortensOnlyTheComputing(t *testing.T) {
	r := startOn([]model.NodeSpec{machine(8, model.Hardware{Speed: 2})})
	c := r.executor(0, 1)
	r.wantEnds(t, []*job{r.task(c, computing(1000, 0)), r.task(c, computing(1000, 0.5)), r.task(c, computing(1000, 1)), r.task(c, computing(1000, 3))},
		1000, 750, 500, 500)
	if math.Abs(r.use.CPU-2250) > 0.01 {
		t.Errorf("they use %g ms of CPU, want half of 4,500", r.use.CPU)
	}
}

func TestAContainerThatIsStoppedLeavesItsCoresToTheOthers(t *testing.T) {
	r := startOn([]model.NodeSpec{machine(1, model.Hardware{})})
	stopped := r.executor(0, 1)
	r.task(stopped, computing(model.Endless, 1))
	neighbour := r.executor(0, 1)
	other := r.task(neighbour, computing(4000, 1))
	r.runFor(2000)
	if worked, lost := neighbour.Shell.Progress(&other.Task); worked != 1000 || lost != 1000 {
		t.Errorf("it has worked for %d ms and lost %d, want 1000 and 1000", worked, lost)
	}
	r.StopContainer(stopped, model.ExitKilledByAM)
	r.wantEnds(t, []*job{other}, 5000)
}

func TestOnlyWhatIsUsedAfterTheStartOfTheWindowCountsForTheNodes(t *testing.T) {
	r := startOn([]model.NodeSpec{machine(1, model.Hardware{})})
	r.CountFrom(3000)
	r.task(r.executor(0, 1), computing(model.Endless, 0.5))
	r.runFor(4000)
	if used := r.Finish(); used.CPU != 500 || r.use.CPU != 2000 {
		t.Errorf("the nodes count %g ms and the application %g, want 500 and 2000", used.CPU, r.use.CPU)
	}
}

// The node has 8 vcores on 2 cores. Two containers, of 1 and of 3 vcores, each run two tasks of 6 s.
func TestCgroups(t *testing.T) {
	for name, test := range map[string]struct {
		settings     []string
		small, large sim.Time
	}{
		"without them every task has an equal share": {nil, 12_000, 12_000},
		"containers share by their vcores":           {[]string{executorKey, linux, cgroupsKey, "true"}, 12_000, 8000},
		"the old handler switches them on too":       {[]string{executorKey, linux, "yarn.nodemanager.linux-container-executor.resources-handler.class", "a.CgroupsLCEResourcesHandler"}, 12_000, 8000},
		"the default executor has none":              {[]string{cgroupsKey, "true", executorKey, "a.DefaultContainerExecutor"}, 12_000, 12_000},
		"nor has one that is not named":              {[]string{cgroupsKey, "true", strictKey, "true"}, 12_000, 12_000},
		"strict usage leaves cores idle":             {[]string{executorKey, linux, cgroupsKey, "true", strictKey, "true"}, 48_000, 16_000},
		"the percentage limits all together":         {[]string{executorKey, linux, cgroupsKey, "true", percentageKey, "50"}, 24_000, 16_000},
		"the limits need cgroups":                    {[]string{executorKey, linux, strictKey, "true", percentageKey, "50"}, 12_000, 12_000},
	} {
		t.Run(name, func(t *testing.T) {
			r := startOn([]model.NodeSpec{machine(8, model.Hardware{Cores: 2})}, test.settings...)
			small, large, work := r.executor(0, 1), r.executor(0, 3), computing(6000, 1)
			jobs := []*job{r.task(small, work), r.task(small, work), r.task(large, work), r.task(large, work)}
			r.wantEnds(t, jobs, test.small, test.small, test.large, test.large)
		})
	}
}

func TestAFetchEndsWhenBothItsLinksHaveCarriedIt(t *testing.T) {
	link := func(mbPerS float64) model.NodeSpec { return machine(8, model.Hardware{NetworkMBPerS: mbPerS}) }
	fetching := func(remoteMB, sentMB float64) model.Work {
		return model.Work{Delay: 100, Fetch: model.Fetch{MB: 1000, RemoteMB: remoteMB, SentMB: sentMB, Sender: 2}, Length: 500}
	}
	r := startOn([]model.NodeSpec{link(100), link(100), link(10)})
	first, second := r.executor(0, 1), r.executor(1, 1)
	r.wantEnds(t, []*job{r.task(first, fetching(0, 0)), r.task(first, fetching(100, 0)), r.task(first, fetching(300, 10)), r.task(second, fetching(100, 50))},
		600, 2600, 4600, 6600)
	if r.use.ShuffleMB != 4000 || r.use.NetworkMB != 500 {
		t.Errorf("they use %+v, want 4000 MB of shuffle and 500 of the network", r.use)
	}
}

// A plan is one task of a random case, and its state in the plain model.
type plan struct {
	container     int
	at, givenUp   sim.Time
	work          model.Work
	in, out, left float64
	end           sim.Time
}

type randomCase struct {
	nodes           []model.NodeSpec
	containers      []model.Container
	plans           []*plan
	cgroups, strict bool
	percentage      int
}

func drawCase(seed uint64) *randomCase {
	random := sim.Stream(seed, "sharing")
	c := &randomCase{cgroups: random.IntN(2) == 0, strict: random.IntN(2) == 0, percentage: []int{100, 70}[random.IntN(2)]}
	for range 2 {
		c.nodes = append(c.nodes, machine(6, model.Hardware{Cores: float64(1 + random.IntN(4)), NetworkMBPerS: float64(50 + random.IntN(200))}))
	}
	for range 1 + random.IntN(5) {
		c.containers = append(c.containers, model.Container{Node: model.NodeID(random.IntN(2)), Size: model.Resource{VCores: 1 + random.Int64N(4)}})
	}
	for range 1 + random.IntN(14) {
		p := &plan{container: random.IntN(len(c.containers)), at: sim.Time(100 * random.IntN(8)), givenUp: sim.Never, end: sim.Never}
		p.work = computing(sim.Time(random.IntN(400)), []float64{0, 1, 1, random.Float64(), 3 * random.Float64()}[random.IntN(5)])
		p.work.Delay = sim.Time(50 * random.IntN(2))
		if random.IntN(2) == 0 {
			mb := 20 * random.Float64()
			p.work.Fetch = model.Fetch{MB: mb, RemoteMB: mb, SentMB: mb * float64(random.IntN(3)) / 2, Sender: 1 - c.containers[p.container].Node}
		}
		if random.IntN(5) == 0 {
			p.givenUp = p.at + 1 + sim.Time(random.IntN(500))
		}
		p.in, p.out, p.left = p.work.Fetch.RemoteMB, p.work.Fetch.SentMB, float64(p.work.Length)
		c.plans = append(c.plans, p)
	}
	return c
}

// fill shares a supply by halving an interval, and not as the NodeManager does.
func fill(supply float64, wants, weights []float64) []float64 {
	gets := make([]float64, len(wants))
	low, high := 0.0, 100.0
	for range 45 {
		level, sum := (low+high)/2, 0.0
		for i := range wants {
			gets[i] = min(wants[i], level*weights[i])
			sum += gets[i]
		}
		if sum > supply {
			high = level
		} else {
			low = level
		}
	}
	return gets
}

// stepByStep plays every millisecond.
func (c *randomCase) stepByStep() {
	const nothing = 1e-6
	for now, open := sim.Time(0), true; open; now++ {
		open = false
		var in, out, computing [2][]*plan
		for _, p := range c.plans {
			node := c.containers[p.container].Node
			if p.end != sim.Never || p.givenUp != sim.Never && now >= p.givenUp {
				continue
			}
			open = true
			switch {
			case now < p.at+p.work.Delay:
			case p.in > nothing || p.out > nothing:
				if p.in > nothing {
					in[node] = append(in[node], p)
				}
				if p.out > nothing {
					out[1-node] = append(out[1-node], p)
				}
			case p.left > nothing:
				computing[node] = append(computing[node], p)
			default:
				p.end = now
			}
		}
		for node, spec := range c.nodes {
			for _, p := range in[node] {
				p.in -= spec.NetworkMBPerS / 1000 / float64(len(in[node]))
			}
			for _, p := range out[node] {
				p.out -= spec.NetworkMBPerS / 1000 / float64(len(out[node]))
			}
			c.compute(spec, computing[node])
		}
	}
}

func (c *randomCase) compute(node model.NodeSpec, plans []*plan) {
	if !c.cgroups {
		computeOn(node.Cores, plans)
		return
	}
	cores := node.Cores * float64(c.percentage) / 100
	groups := make([][]*plan, len(c.containers))
	wants, weights := make([]float64, len(groups)), make([]float64, len(groups))
	for _, p := range plans {
		groups[p.container] = append(groups[p.container], p)
		wants[p.container] += p.work.Cores
	}
	for i := range groups {
		weights[i] = float64(c.containers[i].Size.VCores)
		if c.strict {
			wants[i] = min(wants[i], weights[i]*cores/float64(node.Capacity.VCores))
		}
	}
	for i, own := range fill(cores, wants, weights) {
		computeOn(own, groups[i])
	}
}

func computeOn(cores float64, plans []*plan) {
	var wants, threads []float64
	for _, p := range plans {
		wants, threads = append(wants, p.work.Cores), append(threads, max(1, p.work.Cores))
	}
	for i, gets := range fill(cores, wants, threads) {
		if wants[i] == 0 {
			plans[i].left--
		} else {
			plans[i].left -= gets / wants[i]
		}
	}
}

func TestRandomCasesAgreeWithAStepByStepModel(t *testing.T) {
	slowed := 0
	for seed := range uint64(150) {
		c := drawCase(seed)
		r := startOn(c.nodes, executorKey, linux, cgroupsKey, fmt.Sprint(c.cgroups), strictKey, fmt.Sprint(c.strict), percentageKey, fmt.Sprint(c.percentage))
		var containers []*model.Container
		for _, each := range c.containers {
			containers = append(containers, r.executor(each.Node, each.Size.VCores))
		}
		jobs := make([]*job, len(c.plans))
		for i, p := range c.plans {
			r.clock.At(p.at, model.NodeHeartbeat, 9, func() { jobs[i] = r.task(containers[p.container], p.work) })
			if p.givenUp != sim.Never {
				r.clock.At(p.givenUp, model.ScriptedEvent, 0, func() { containers[p.container].Shell.EndTask(&jobs[i].Task) })
			}
		}
		r.runFor(sim.Hour)
		c.stepByStep()
		for i, p := range c.plans {
			if jobs[i].end != p.end {
				t.Errorf("seed %d: task %d ends at %d ms, and step by step at %d", seed, i, jobs[i].end, p.end)
			}
			if p.work.Fetch.MB == 0 && p.end > p.at+p.work.Delay+p.work.Length {
				slowed++
			}
		}
	}
	if slowed < 100 {
		t.Errorf("only %d tasks were slowed, so the cases show little", slowed)
	}
}
