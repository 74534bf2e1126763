// Package generate makes synthetic workloads that load a cluster of a given size to a given degree.
package generate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"sort"
	"strconv"
	"strings"

	"yarnsim/internal/text/human"
	"yarnsim/traces"
	"yarnsim/traces/internal/draw"
)

const (
	dayMs = 24 * 3_600_000
	// containersPerNodeDay is the rate of the largest clusters: 43 million a day on 10,000 nodes.
	containersPerNodeDay = 4300
	maxContainers        = 1_000_000_000
	maxApps              = 10_000_000
	maxNames             = 100_000 // of queues, and of users
	maxUtilisation       = 10      // from here on it is a percentage without its sign
	leastNodeMB          = 1536    // what the largest AM asks for
	maxNodeMB            = 1_000_000_000
)

// Options describe a workload.
type Options struct {
	DurationMs   int64 // of the arrivals
	Nodes        int64
	NodeMemoryMB int64
	// Utilisation is the mean share of the nodes' memory that is asked for. It sets how long tasks are.
	Utilisation float64
	Containers  int64          // in all; 0 means containersPerNodeDay
	Mix         map[string]int // the weight of each application type
	Queues      int64
	Users       int64
	Tail        float64 // the deviation of the logarithm of an application's size
	Arrivals    string  // poisson, bursty or even
	DailySwing  float64 // how far the rate of arrivals rises above its mean, and falls below
	PeakMs      int64   // the time of day of the highest rate
	Seed        uint64

	// These are means of what tasks use. At its zero value, each leaves its column out.
	CPUShare  *float64 // of a task's time, in which it computes
	ShuffleMB int64    // that a task of a later stage fetches
	MemoryUse float64  // a task's peak, as a share of what it asks for

	// These are the largest factors of an application's critical path. Nil leaves the column out.
	Estimates *float64 // that its user expects it to run
	Deadlines *float64 // from its submission until it is due
}

// Defaults returns a day on 100 nodes.
func Defaults() Options {
	return Options{
		DurationMs: dayMs, Nodes: 100, NodeMemoryMB: 64 << 10, Utilisation: 0.7,
		Mix:    map[string]int{traces.MapReduce: 5, traces.Spark: 3, traces.Generic: 2},
		Queues: 8, Users: 50, Tail: 1.6, Arrivals: "poisson", DailySwing: 0.3, PeakMs: 14 * 3_600_000, Seed: 1,
	}
}

// Check names the first option that is out of range.
func (o Options) Check() error {
	if o.Utilisation >= maxUtilisation {
		return fmt.Errorf("--utilisation asks for %g times the nodes' memory; the limit is below %d, so for a percentage, write %[1]g%%", o.Utilisation, maxUtilisation)
	}
	for _, option := range []struct {
		flag               string
		value, least, most float64
	}{
		{"--duration, in days,", float64(o.DurationMs) / dayMs, 1.0 / 100_000, 1000},
		{"--nodes", float64(o.Nodes), 1, 1_000_000},
		{"--utilisation", o.Utilisation, 0.001, maxUtilisation},
		{"--node-memory, in MiB,", float64(o.NodeMemoryMB), leastNodeMB, maxNodeMB},
		{"the number of containers (--containers)", float64(o.containers()), 2, maxContainers},
		{"--queues", float64(o.Queues), 1, maxNames},
		{"--users", float64(o.Users), 1, maxNames},
		{"--tail", o.Tail, 0, 4},
		{"--daily-swing", o.DailySwing, 0, 1},
	} {
		if !(option.value >= option.least && option.value <= option.most) {
			text := func(x float64) string { return strconv.FormatFloat(x, 'f', -1, 64) }
			return fmt.Errorf("%s is %s; write from %s to %s", option.flag, text(option.value), text(option.least), text(option.most))
		}
	}
	if !slices.Contains([]string{"poisson", "bursty", "even"}, o.Arrivals) {
		return fmt.Errorf("--arrivals is %q; write poisson, bursty or even", o.Arrivals)
	}
	some := false
	for _, name := range slices.Sorted(maps.Keys(o.Mix)) {
		some = some || o.Mix[name] > 0
		if !slices.Contains(types, name) || o.Mix[name] < 0 {
			return fmt.Errorf("--mix has %s=%d; write weights from 0 up for any of %s", name, o.Mix[name], strings.Join(types, ", "))
		}
	}
	if !some {
		return errors.New("--mix gives no framework a weight; write one such as mapreduce=2,spark=1")
	}
	return cmp.Or(o.checkUse(), checkLeeway("--estimates", o.Estimates), checkLeeway("--deadlines", o.Deadlines))
}

func (o Options) containers() int64 {
	if o.Containers > 0 {
		return o.Containers
	}
	return max(2, int64(min(1e18, containersPerNodeDay*float64(o.Nodes)*float64(o.DurationMs)/dayMs)))
}

// Workload draws a workload. The same options give the same one.
func (o Options) Workload(ctx context.Context) (*traces.Workload, error) {
	if err := o.Check(); err != nil {
		return nil, err
	}
	m := newMaker(o)
	var apps []traces.App
	var work float64
	for left := o.containers(); left > 0; {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if len(apps) == maxApps {
			return nil, fmt.Errorf("that makes more than %s applications, which is the limit; ask for fewer containers", human.Count(maxApps))
		}
		app, containers := m.app(len(apps)+1, left)
		apps, left, work = append(apps, app), left-containers, work+app.MemoryTime()
	}
	stretch := o.Utilisation * float64(o.Nodes) * float64(o.NodeMemoryMB) * float64(o.DurationMs) / work
	for i, submitMs := range o.arrivals(len(apps)) {
		apps[i].SubmitMs = submitMs
		for j := range apps[i].Tasks {
			t := &apps[i].Tasks[j]
			t.DurationMs = max(1, int64(min(human.MaxTime, math.Round(float64(t.DurationMs)*stretch))))
		}
	}
	if err := o.checkReached(apps); err != nil {
		return nil, err
	}
	o.addUse(apps)
	o.addExpectations(apps)
	return traces.New(apps)
}

// checkReached refuses a workload that is not what the options ask for.
func (o Options) checkReached(apps []traces.App) error {
	const tolerance = 0.02
	var work, tasks, tasksMs float64
	for i := range apps {
		work += apps[i].MemoryTime()
		for _, t := range apps[i].Tasks {
			tasks, tasksMs = tasks+float64(t.Count), tasksMs+float64(float64(t.Count)*float64(t.DurationMs))
		}
	}
	reached := work / (float64(o.Nodes) * float64(o.NodeMemoryMB) * float64(o.DurationMs))
	switch {
	case reached > o.Utilisation*(1+tolerance):
		return fmt.Errorf("tasks of 1 ms would load the nodes to %.3g, above --utilisation; ask for fewer --containers, or more --nodes or --duration", reached)
	case reached < o.Utilisation*(1-tolerance):
		return fmt.Errorf("the nodes would be loaded to only %.3g, below --utilisation; change --containers", reached)
	case o.Containers > 0 && tasksMs/tasks > float64(o.DurationMs):
		return fmt.Errorf("to reach --utilisation, tasks would take %s on average, so most of the work would fall after --duration; "+
			"ask for more --containers or fewer --nodes", human.Duration(int64(tasksMs/tasks)))
	}
	return nil
}

// arrivals returns n times, in order. Given their number, the arrivals of a Poisson process are
// independent draws from its rate, which here has a daily cycle.
func (o Options) arrivals(n int) []int64 {
	const meanBurst, burstMs = 10, 30_000
	random := rand.New(rand.NewPCG(o.Seed, 2))
	times := make([]int64, n)
	var burstStart int64
	for i := range times {
		switch o.Arrivals {
		case "even":
			times[i] = o.timeAt(float64(i) / float64(n))
		case "poisson":
			times[i] = o.timeAt(random.Float64())
		case "bursty":
			if i == 0 || random.IntN(meanBurst) == 0 {
				burstStart = o.timeAt(random.Float64())
			}
			times[i] = min(burstStart+random.Int64N(burstMs), o.DurationMs-1)
		}
	}
	slices.Sort(times)
	return times
}

// timeAt returns the time by which this share of the arrivals is expected.
func (o Options) timeAt(share float64) int64 {
	const perMs = 2 * math.Pi / dayMs
	// The integral of the rate 1 + swing * cos(phase).
	expected := func(ms int64) float64 { return float64(ms) + o.DailySwing*math.Sin(perMs*float64(ms-o.PeakMs))/perMs }
	first := expected(0)
	wanted := first + float64(share*(expected(o.DurationMs)-first))
	return int64(sort.Search(int(o.DurationMs-1), func(ms int) bool { return expected(int64(ms)) >= wanted }))
}

// fewGetMost returns a choice in which the second gets half as much as the first, the third a third, and so on.
func fewGetMost(n int64) draw.Choice {
	weights := make([]float64, n)
	for i := range weights {
		weights[i] = 1 / float64(i+1)
	}
	return draw.NewChoice(weights)
}
