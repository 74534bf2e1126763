package shape

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"yarnsim/traces"
)

const (
	// slack is the share of a group's work by which a choice may be off, to keep every workflow whole.
	slack = 0.005
	// A workflow dominates its group if it holds more than dominantShare of the work, and dominantTimes the median.
	dominantShare = 0.1
	dominantTimes = 4
)

// An account is work that must grow by the factor: that of one queue, before, in or after the window.
type account struct {
	queue string
	part  int // -1, 0 or 1
}

func accountOf(w *traces.Workload, app *traces.App) account {
	switch {
	case w.Counts(app):
		return account{app.Queue, 0}
	case app.SubmitMs < w.MeasureFromMs:
		return account{app.Queue, -1}
	default:
		return account{app.Queue, 1}
	}
}

func (a account) compare(b account) int {
	return cmp.Or(cmp.Compare(a.queue, b.queue), cmp.Compare(a.part, b.part))
}

// workOf gives an application without tasks some weight too.
func workOf(app *traces.App) float64 { return max(1, app.MemoryTime()) }

func workByAccount(w *traces.Workload) map[account]float64 {
	work := map[account]float64{}
	for i := range w.Apps {
		work[accountOf(w, &w.Apps[i])] += workOf(&w.Apps[i])
	}
	return work
}

// A chooser picks a share of the work in every account.
type chooser struct {
	workload *traces.Workload
	flows    []flow
	totals   map[account]float64
	// groups holds the flows that have work in the same accounts, from the least work to the most.
	groups [][]int
}

func newChooser(w *traces.Workload) *chooser {
	c := &chooser{workload: w, flows: workflows(w.Apps), totals: workByAccount(w)}
	groups := map[string][]int{}
	for i, f := range c.flows {
		var accounts []account
		for _, app := range f.apps {
			accounts = append(accounts, accountOf(w, &w.Apps[app]))
		}
		slices.SortFunc(accounts, account.compare)
		var key strings.Builder
		for _, a := range slices.Compact(accounts) {
			fmt.Fprintf(&key, "%q%d", a.queue, a.part)
		}
		groups[key.String()] = append(groups[key.String()], i)
	}
	for _, key := range slices.Sorted(maps.Keys(groups)) {
		slices.SortStableFunc(groups[key], func(a, b int) int { return cmp.Compare(c.flows[a].work, c.flows[b].work) })
		c.groups = append(c.groups, groups[key])
	}
	return c
}

// choose returns how much of each flow to take, from 0 to 1. A higher share takes no less of any.
// With dueFirst, flows that have a deadline are the first to be taken.
func (c *chooser) choose(share float64, dueFirst bool, random *rand.Rand) []float64 {
	if share >= 1 {
		return slices.Repeat([]float64{1}, len(c.flows))
	}
	portions := slices.Repeat([]float64{share}, len(c.flows))
	for _, group := range c.groups {
		line := spread(c.ordinary(group), random)
		if dueFirst {
			slices.SortStableFunc(line, func(a, b int) int { return c.dueRank(a) - c.dueRank(b) })
		}
		if c.inStep(line) {
			c.takeFromFront(line, share, portions)
		}
	}
	return portions
}

// ordinary leaves out the flows that dominate a group. Each of those is taken in part, since the whole
// answer would otherwise turn on whether it was picked.
func (c *chooser) ordinary(group []int) []int {
	limit := max(dominantShare*c.work(group), dominantTimes*c.flows[group[(len(group)-1)/2]].work)
	return slices.DeleteFunc(slices.Clone(group), func(i int) bool { return c.flows[i].work > limit })
}

func (c *chooser) work(flows []int) (sum float64) {
	for _, i := range flows {
		sum += c.flows[i].work
	}
	return sum
}

func (c *chooser) dueRank(flow int) int {
	if slices.ContainsFunc(c.flows[flow].apps, func(i int) bool { return c.workload.Apps[i].DeadlineMs != nil }) {
		return 0
	}
	return 1
}

// spread reorders the flows by steps of the golden ratio, so that any front of the line has all sizes.
func spread(flows []int, random *rand.Rand) []int {
	const goldenStep = 0x9E3779B97F4A7C15
	start := random.Uint64()
	line := make([]int, len(flows))
	for place := range line {
		line[place] = place
	}
	slices.SortFunc(line, func(a, b int) int { return cmp.Compare(start+uint64(a)*goldenStep, start+uint64(b)*goldenStep) })
	for i, place := range line {
		line[i] = flows[place]
	}
	return line
}

// inStep reports whether every front of the line holds about the same share of each of its accounts.
// Workflows that divide their work between queues in different ways may not.
func (c *chooser) inStep(line []int) bool {
	byAccount := func(flow int, into map[account]float64) {
		for _, i := range c.flows[flow].apps {
			app := &c.workload.Apps[i]
			into[accountOf(c.workload, app)] += workOf(app)
		}
	}
	whole, front := map[account]float64{}, map[account]float64{}
	for _, flow := range line {
		byAccount(flow, whole)
	}
	all, taken := c.work(line), 0.0
	for _, flow := range line {
		byAccount(flow, front)
		taken += c.flows[flow].work
		for a, work := range front {
			if math.Abs(work-whole[a]*taken/all) > 2*slack*c.totals[a] {
				return false
			}
		}
	}
	return true
}

// takeFromFront takes whole flows while they fit in the share, and then a part of one.
func (c *chooser) takeFromFront(line []int, share float64, portions []float64) {
	all := c.work(line)
	wanted := share * all
	for _, i := range line {
		work := c.flows[i].work
		portion := min(max(wanted/work, 0), 1)
		if nearest := math.Round(portion); math.Abs(nearest-portion)*work <= slack*all {
			portion = nearest
		}
		portions[i] = portion
		wanted -= work
	}
}

// thinned returns the application with a portion of its work. Each stage has fewer tasks, but at least
// one, and what whole tasks cannot make up comes off their length.
func thinned(app traces.App, portion float64) traces.App {
	if portion == 1 || app.MemoryTime() == 0 {
		return app
	}
	wanted, rows := portion*app.MemoryTime(), app.Tasks
	app.Tasks = nil
	owed := map[string]float64{} // tasks, by stage
	for _, row := range rows {
		owed[row.Stage] += float64(portion * float64(row.Count))
		row.Count = int32(math.Ceil(owed[row.Stage] - 1e-9))
		owed[row.Stage] -= float64(row.Count)
		if row.Count > 0 {
			app.Tasks = append(app.Tasks, row)
		}
	}
	scale := wanted / max(1, app.MemoryTime())
	for i := range app.Tasks {
		shorten(&app.Tasks[i], scale)
	}
	app.ScaleEstimate(scale)
	return app
}

// shorten scales a task's times and what it fetches.
func shorten(row *traces.Tasks, scale float64) {
	scaleDuration(row, scale)
	row.DelayMs = int64(math.Round(scale * float64(row.DelayMs)))
	row.ShuffleMB *= scale
}
