package reference_test

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"testing"

	"yarnsim/config"
	"yarnsim/internal/files/testfiles"
	"yarnsim/sim"
	"yarnsim/traces"
	"yarnsim/traces/formats"
)

type textbookJob struct{ submit, width, runs, estimate, start int64 }

// textbookEASY sets the starts of jobs that come in order of submission, as Mu'alem and Feitelson
// describe it: processors are one count. It returns how many jobs passed the head on time, and on extra processors.
func textbookEASY(jobs []*textbookJob, free int64) (onTime, onExtra int) {
	var queue, running []*textbookJob
	for len(jobs)+len(queue) > 0 {
		now := int64(math.MaxInt64)
		if len(jobs) > 0 {
			now = jobs[0].submit
		}
		for _, j := range running {
			now = min(now, j.start+j.runs)
		}
		running = slices.DeleteFunc(running, func(j *textbookJob) bool {
			if j.start+j.runs == now {
				free += j.width
			}
			return j.start+j.runs == now
		})
		for len(jobs) > 0 && jobs[0].submit == now {
			queue, jobs = append(queue, jobs[0]), jobs[1:]
		}
		start := func(j *textbookJob) { j.start, free, running = now, free-j.width, append(running, j) }
		for len(queue) > 0 && queue[0].width <= free {
			start(queue[0])
			queue = queue[1:]
		}
		if len(queue) == 0 {
			continue
		}
		end := func(j *textbookJob) int64 { return max(now, j.start+j.estimate) }
		slices.SortFunc(running, func(a, b *textbookJob) int { return cmp.Compare(end(a), end(b)) })
		shadow, extra := now, free-queue[0].width
		for _, j := range running {
			if extra < 0 || end(j) == shadow {
				shadow, extra = end(j), extra+j.width
			}
		}
		queue = slices.DeleteFunc(queue, func(j *textbookJob) bool {
			switch {
			case j.width > free:
				return false
			case now+j.estimate <= shadow:
				onTime++
			case j.width <= extra:
				onExtra++
				extra -= j.width
			default:
				return false
			}
			start(j)
			return true
		})
	}
	return onTime, onExtra
}

// holdToTextbook plays the jobs on nodes of four processors, with ApplicationMasters and latencies that are next to nothing.
func holdToTextbook(t *testing.T, jobs []*textbookJob, processors int64) {
	t.Helper()
	const slack = 2 * sim.Second // each start in a row of them is some milliseconds late
	in := config.Inputs{Scheduler: "easy", Nodes: config.Count(processors / 4), NodeMemory: 4500, NodeVCores: 1000}
	for _, key := range []string{"am.launch-ms", "container.launch-ms", "am.finish-ms", "am.exit-ms"} {
		in = in.With("yarnsim."+key, "0")
	}
	for _, key := range []string{"yarnsim.am.heartbeat-ms", "yarn.resourcemanager.nodemanagers.heartbeat-interval-ms", "yarn.scheduler.minimum-allocation-mb"} {
		in = in.With(key, "1")
	}
	apps := make([]traces.App, len(jobs))
	for i, j := range jobs {
		apps[i] = traces.App{ID: fmt.Sprint(i), Type: traces.Gang, SubmitMs: j.submit, EstimateMs: j.estimate, AMMemoryMB: 1,
			Tasks: []traces.Tasks{{Count: int32(j.width), MemoryMB: 1000, DurationMs: j.runs}}}
	}
	r := play(t, in, apps...)
	onTime, onExtra := textbookEASY(jobs, processors)
	if onTime == 0 || onExtra == 0 {
		t.Fatalf("the workload is too light: %d jobs pass on time, and %d on extra processors", onTime, onExtra)
	}
	order := slices.Clone(apps)
	slices.SortStableFunc(order, func(a, b traces.App) int { return cmp.Compare(r.ams[a.ID][0], r.ams[b.ID][0]) })
	var worst, last sim.Time
	for _, app := range order {
		got := r.ams[app.ID][0]
		want := sim.Time(jobs[slices.IndexFunc(apps, func(a traces.App) bool { return a.ID == app.ID })].start)
		if worst = max(worst, got-want, want-got); worst > slack || want < last {
			t.Fatalf("job %s starts at %d ms, and in the textbook at %d; the one before it there at %d", app.ID, got, want, last)
		}
		last = want
	}
	t.Logf("of %d jobs, %d pass on time and %d on extra processors; starts differ by up to %d ms", len(jobs), onTime, onExtra, worst)
}

// Jobs take days, so that no decision turns on the milliseconds by which yarnsim is late. One in five overruns.
func TestEasyStartsRandomGangsAsTheTextbookDoes(t *testing.T) {
	const day = 24 * 60 * minute
	for seed := range uint64(30) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			random, jobs, now := sim.Stream(seed, "textbook"), make([]*textbookJob, 150), int64(0)
			for i := range jobs {
				runs := minute + random.Int64N(4*day)
				jobs[i] = &textbookJob{submit: now, width: 1 + random.Int64N(1<<random.IntN(6)), runs: runs, estimate: runs/2 + random.Int64N(5*runs/2)}
				now += random.Int64N(day / 2)
			}
			holdToTextbook(t, jobs, 32)
		})
	}
}

// The file records no waits, so it is played on fewer processors than it had.
func TestEasyStartsTheJobsOfALogAsTheTextbookDoes(t *testing.T) {
	imported, err := formats.NewImporter().Import(t.Context(), []string{testfiles.Shared(t, "corpus/traces/swf/easy-medium.swf")})
	if err != nil {
		t.Fatal(err)
	}
	const stretch = 1000
	var jobs []*textbookJob
	for _, app := range imported.Workload.Apps {
		row := app.Tasks[0]
		jobs = append(jobs, &textbookJob{submit: stretch * app.SubmitMs, width: int64(row.Count), runs: stretch * row.DurationMs, estimate: stretch * app.EstimateMs})
	}
	slices.SortStableFunc(jobs, func(a, b *textbookJob) int { return cmp.Compare(a.submit, b.submit) })
	holdToTextbook(t, jobs, 24)
}
