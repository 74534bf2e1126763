package results

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/stat"

	"yarnsim/model"
	"yarnsim/sim"
	"yarnsim/traces"
	"yarnsim/traces/scope"
)

// A Measure is a figure that an application has. All but the slowdowns are in milliseconds.
type Measure string

// The measures.
const (
	Start    Measure = "start"    // from submission to the AM's allocation
	Duration Measure = "duration" // from submission to finish
	Wait     Measure = "wait"     // the time with a request that was not met
	Slowdown Measure = "slowdown" // duration over the critical path
	Lateness Measure = "lateness" // finish minus deadline

	BoundedSlowdown Measure = "bounded_slowdown" // Feitelson's, in which the shortest applications cannot dominate a mean
	GangWait        Measure = "gang_wait"        // from submission until a gang is first whole
)

// slowdownBound is the least critical path that BoundedSlowdown divides by, as is usual in the literature.
const slowdownBound = 10 * sim.Second

// IsRatio reports whether the measure has no unit.
func (m Measure) IsRatio() bool { return m == Slowdown || m == BoundedSlowdown }

// appliesTo reports whether the application would have the measure, had it completed.
func (m Measure) appliesTo(a *App) bool {
	switch {
	case a.Cancelled && a.Submitted == sim.Never:
		return false
	case m == Lateness:
		return a.Deadline != nil
	case m == Slowdown:
		return a.CriticalPath > 0 && !a.Cancelled
	case m == BoundedSlowdown:
		return !a.Cancelled
	case m == GangWait: // one that completes without a figure has no tasks, or is of a result of version 1.0.0
		return a.Type == traces.Gang && (a.GangWait != sim.Never || !a.Completed())
	default:
		return true
	}
}

// Of returns the application's figure, and whether it has one. One that its owner cancelled
// counts up to that moment. One that failed or never finished has at most a start and a gang wait.
func (m Measure) Of(a *App) (float64, bool) {
	switch {
	case !m.appliesTo(a):
		return 0, false
	case m == Start && a.AMAllocated != sim.Never:
		return float64(a.AMAllocated - a.Submitted), true
	case m == GangWait && a.GangWait != sim.Never:
		return float64(a.GangWait), true
	case !a.Completed():
		return 0, false
	case m == Wait:
		return float64(a.Waited()), true
	case m == Slowdown:
		return float64(a.Finished-a.Submitted) / float64(a.CriticalPath), true
	case m == BoundedSlowdown:
		return max(1, float64(a.Finished-a.Submitted)/float64(max(a.CriticalPath, slowdownBound))), true
	case m == Lateness:
		return float64(a.Finished - *a.Deadline), true
	default:
		return float64(a.Finished - a.Submitted), true
	}
}

// Values returns the figures of the applications in rising order, and how many more would have had one, had they completed.
func (m Measure) Values(apps []*App) (sorted []float64, missing int) {
	for _, a := range apps {
		if value, ok := m.Of(a); ok {
			sorted = append(sorted, value)
		} else if m.appliesTo(a) {
			missing++
		}
	}
	slices.Sort(sorted)
	return sorted, missing
}

// A Distribution sums up a measure over some applications. Percentiles are by nearest rank.
type Distribution struct {
	Count int `json:"count"`
	// Missing counts those that have no figure, since they failed or never finished.
	Missing int     `json:"missing"`
	Mean    float64 `json:"mean"`
	P50     float64 `json:"p50"`
	P90     float64 `json:"p90"`
	P95     float64 `json:"p95"`
	P99     float64 `json:"p99"`
	Max     float64 `json:"max"`
}

// MarshalJSON leaves out the figures of an empty distribution, where a zero would look like good news.
func (d Distribution) MarshalJSON() ([]byte, error) {
	if d.Count == 0 {
		return fmt.Appendf(nil, `{"count":0,"missing":%d}`, d.Missing), nil
	}
	type fields Distribution
	return json.Marshal(fields(d))
}

// Over sums the measure up over the applications.
func (m Measure) Over(apps []*App) Distribution {
	sorted, missing := m.Values(apps)
	if len(sorted) == 0 {
		return Distribution{Missing: missing}
	}
	at := func(percent int) float64 { return tidy(percentile(sorted, percent)) }
	return Distribution{len(sorted), missing, tidy(stat.Mean(sorted, nil)), at(50), at(90), at(95), at(99), at(100)}
}

// statisticOf takes "mean", "max", or a percentile such as "p95".
func statisticOf(statistic string, sorted []float64) float64 {
	switch statistic {
	case "mean":
		return stat.Mean(sorted, nil)
	case "max":
		return sorted[len(sorted)-1]
	default:
		percent, _ := strconv.Atoi(statistic[1:])
		return percentile(sorted, percent)
	}
}

func percentile(sorted []float64, percent int) float64 {
	// Without the margin, 0.55 × 100 is a hair over 55, and the rank comes out one too high.
	return stat.Quantile(float64(percent)/100-1e-12, stat.Empirical, sorted, nil)
}

// tidy rounds away the digits that are noise, and that differ between processors.
func tidy(x float64) float64 { return math.Round(x*1e6) / 1e6 }

func ratio(part, whole float64) float64 {
	if whole == 0 {
		return 0
	}
	return tidy(part / whole)
}

// AppStats describes a set of applications.
type AppStats struct {
	Apps     int `json:"apps"`
	Finished int `json:"finished"`
	Failed   int `json:"failed"`
	Killed   int `json:"killed"`
	// Cancelled counts those among the killed whose owners killed them in the trace.
	Cancelled  int   `json:"cancelled"`
	Unfinished int   `json:"unfinished"`
	Late       int   `json:"late"` // completed after their deadline
	Containers int64 `json:"containers"`

	Start    Distribution `json:"start_ms"`
	Duration Distribution `json:"duration_ms"`
	Wait     Distribution `json:"wait_ms"`
	Slowdown Distribution `json:"slowdown"`
	Lateness Distribution `json:"lateness_ms,omitzero"`
	// These two are empty in a result of version 1.0.0.
	BoundedSlowdown Distribution `json:"bounded_slowdown"`
	GangWait        Distribution `json:"gang_wait_ms,omitzero"`
	// Fairness is Jain's index of 1/slowdown: 1 when all are slowed alike, 1/n when one has all the luck.
	Fairness float64 `json:"fairness"`
	// Waits ranks the causes of waiting: those that can never end first, then by length.
	Waits []WaitTotal `json:"waits"`
	Use   Use         `json:"use,omitzero"`
}

// Incomplete counts the applications that failed, never finished, or were killed by other than their owner.
func (s *AppStats) Incomplete() int { return s.Apps - s.Finished - s.Cancelled }

func (s *AppStats) waited() (sum sim.Time) {
	for i := range s.Waits {
		sum += s.Waits[i].Length
	}
	return sum
}

// Stats describes the applications of a queue, or of the whole run, and what their containers did.
type Stats struct {
	AppStats
	// Utilisation is the share in use of all that is paid for, from Summary.MeasureFrom to the end, for each of Summary.Resources.
	Utilisation map[string]float64 `json:"utilisation"`
	// IdleWhileWaiting is the share of the cluster's memory, over the run, that was unused while this work waited.
	IdleWhileWaiting float64 `json:"idle_while_waiting"`
	// Locality counts the containers that had a preferred host: by "node", "rack" and "off-switch".
	Locality map[string]int64 `json:"locality,omitempty"`
	// Exits is the work that ended in each way, by the names of the containers table.
	Exits map[string]Work `json:"exits"`
	// Cost is the nodes' price for the memory that the containers held, over the same time as Utilisation.
	Cost float64 `json:"cost,omitempty"`
}

// NodeLocal returns the share of containers that ran on a preferred host, and whether any had one.
func (s *Stats) NodeLocal() (float64, bool) {
	local := s.Locality[model.NodeLocal.String()]
	all := local + s.Locality[model.RackLocal.String()] + s.Locality[model.OffSwitch.String()]
	return ratio(float64(local), float64(all)), all > 0
}

// Work is what some containers held, times how long.
type Work struct {
	Containers int64   `json:"containers"`
	GiBHours   float64 `json:"gib_hours"`
	Share      float64 `json:"share"` // of all the memory time used
}

// A WaitTotal is the time that applications spent behind one cause and setting.
type WaitTotal struct {
	Cause   string   `json:"cause"`
	Setting string   `json:"setting"`
	Queue   string   `json:"queue,omitempty"` // whose limit it is
	Length  sim.Time `json:"wait_ms"`         // up to the end of the run
	Share   float64  `json:"share"`           // of all their waiting
	Apps    int      `json:"apps"`
	Forever int      `json:"apps_stuck,omitempty"` // how many of them can never stop waiting
}

// Select returns the applications that keep accepts, or all if it is nil, except those outside the window.
func (r *Result) Select(keep func(*App) bool) []*App {
	var apps []*App
	for i := range r.Apps {
		if !r.Apps[i].WarmUp && (keep == nil || keep(&r.Apps[i])) {
			apps = append(apps, &r.Apps[i])
		}
	}
	return apps
}

// Find returns the application with this id, or else those whose id or name matches it, with * and ? as in a shell,
// or else those in it as the scope of a target.
func (r *Result) Find(text string) ([]*App, error) {
	pattern := scope.Glob(text)
	var found []*App
	for i := range r.Apps {
		if a := &r.Apps[i]; a.ID == text {
			return []*App{a}, nil
		} else if pattern.MatchString(a.Name) || pattern.MatchString(a.ID) {
			found = append(found, a)
		}
	}
	if target, err := parseTarget(text + ": max(duration) < 1s"); len(found) == 0 && err == nil {
		found = target.Apps(r)
	}
	if len(found) == 0 {
		return nil, fmt.Errorf("no application has the id or name %q; * stands for any text, and a target's scope such as root.etl or user=ana will do too", text)
	}
	return found, nil
}

// Describe returns the statistics of some of the result's applications, such as one user's.
func (r *Result) Describe(apps []*App) AppStats {
	s := AppStats{
		Apps: len(apps), Start: Start.Over(apps), Duration: Duration.Over(apps), Wait: Wait.Over(apps),
		Slowdown: Slowdown.Over(apps), Lateness: Lateness.Over(apps), BoundedSlowdown: BoundedSlowdown.Over(apps), GangWait: GangWait.Over(apps),
		Fairness: jainsIndex(apps), Waits: rankWaits(apps, r.Summary.Stuck),
	}
	for _, a := range apps {
		s.Containers += a.Containers
		s.Use.add(a.Use)
		switch a.State {
		case Finished:
			s.Finished++
		case Failed:
			s.Failed++
		case Killed:
			s.Killed++
		default:
			s.Unfinished++
		}
		if a.Cancelled {
			s.Cancelled++
		}
		if late, ok := Lateness.Of(a); ok && late > 0 {
			s.Late++
		}
	}
	return s
}

// jainsIndex gives an application that did not complete a speed of 0, so that starving one is never fair.
func jainsIndex(apps []*App) float64 {
	var n, sum, squares float64
	for _, a := range apps {
		if !Slowdown.appliesTo(a) {
			continue
		}
		n++
		if slowdown, ok := Slowdown.Of(a); ok && slowdown > 0 {
			sum += 1 / slowdown
			squares += 1 / (slowdown * slowdown)
		}
	}
	return ratio(sum*sum, n*squares)
}

func rankWaits(apps []*App, stuck bool) []WaitTotal {
	type key struct {
		cause          model.Cause
		setting, queue string
	}
	index := map[key]int{}
	totals := []WaitTotal{}
	var all sim.Time
	for _, a := range apps {
		for i := range a.Waits {
			wait := &a.Waits[i]
			k := key{cause: wait.Cause}
			if wait.Setting != "" {
				k.setting, k.queue = wait.Setting, wait.Queue
			}
			at, known := index[k]
			if !known {
				at = len(totals)
				index[k] = at
				totals = append(totals, WaitTotal{Cause: k.cause.String(), Setting: k.setting, Queue: k.queue})
			}
			all += wait.Length
			totals[at].Length += wait.Length
			totals[at].Apps++
			if stuck && wait.Open {
				totals[at].Forever++
			}
		}
	}
	for i := range totals {
		totals[i].Share = ratio(float64(totals[i].Length), float64(all))
	}
	slices.SortStableFunc(totals, func(a, b WaitTotal) int {
		return cmp.Or(cmp.Compare(b.Forever, a.Forever), cmp.Compare(b.Length, a.Length))
	})
	return totals
}
