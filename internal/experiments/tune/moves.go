package tune

import (
	"cmp"
	"slices"

	"yarnsim/internal/experiments/climb"
	"yarnsim/internal/experiments/shortlist"
	"yarnsim/internal/hadoopconf/capacityconf"
	"yarnsim/internal/hadoopconf/fairconf"
	"yarnsim/internal/hadoopconf/knob"
	"yarnsim/internal/hadoopconf/queuepath"
	"yarnsim/model"
	"yarnsim/results"
	"yarnsim/traces"
)

const (
	// A queue is crowded if this share of the waits in question is for room that others hold.
	leastCrowding = 0.1
	mostQueues    = 2 // that are helped in one round, and that each may take from
)

// moves returns what is worth trying, going by the waits of the applications that miss their targets.
func (t *tuner) moves(state *climb.State, workload *traces.Workload) ([]climb.Move, error) {
	scenario, err := state.Inputs.Resolve(workload)
	if err != nil {
		return nil, err
	}
	values := knob.Read(scenario.Hadoop)
	var moves []climb.Move
	for i, target := range t.targets {
		if !slices.ContainsFunc(state.Summaries, func(s *results.Summary) bool { return !s.Targets[i].Met }) {
			continue
		}
		apps := missing(target.Apps(state.Result), state.Summaries[0].Targets[i])
		for _, candidate := range shortlist.For(state.Inputs, scenario, workload, state.Result, apps) {
			if candidate.XML != "" { // the others buy nodes
				moves = append(moves, climb.Move{candidate.Change})
			}
		}
		for _, queue := range crowded(apps) {
			moves = append(moves, sharing{scenario.Scheduler, values, state.Summaries[0], queue}.moves()...)
		}
	}
	return moves, nil
}

// missing returns those of the applications that are over the limit themselves, or all if none is.
func missing(apps []*results.App, verdict results.Verdict) []*results.App {
	over := slices.DeleteFunc(slices.Clone(apps), func(a *results.App) bool {
		value, has := verdict.Measure.Of(a)
		return has && a.Completed() && value < verdict.Limit
	})
	if len(over) == 0 {
		return apps
	}
	return over
}

func crowded(apps []*results.App) (queues []string) {
	waited, all := map[string]float64{}, 0.0
	for _, a := range apps {
		for _, wait := range a.Waits {
			all += float64(wait.Length)
			if wait.Cause >= model.AMLimit && wait.Cause <= model.NoNodeFits {
				waited[a.Queue] += float64(wait.Length)
				if !slices.Contains(queues, a.Queue) {
					queues = append(queues, a.Queue)
				}
			}
		}
	}
	queues = slices.DeleteFunc(queues, func(queue string) bool { return waited[queue] < leastCrowding*all })
	slices.SortStableFunc(queues, func(a, b string) int { return cmp.Compare(waited[b], waited[a]) })
	return queues[:min(len(queues), mostQueues)]
}

// sharing finds the ways to give a queue more of what it shares with others.
type sharing struct {
	scheduler string
	values    knob.Values
	summary   *results.Summary
	queue     string
}

// element names an element of a queue in the Fair scheduler's file.
func element(queue, name string) string {
	return fairconf.Setting{Owner: queue, Element: name}.String()
}

func (s sharing) scaled(setting string, factors ...float64) (moves []climb.Move) {
	if k, ok := s.values.Find(setting); ok {
		for _, factor := range factors {
			moves = append(moves, climb.Move{k.Scaled(factor)})
		}
	}
	return moves
}

// others returns the queues that the filter accepts, from the one that used the most.
func (s sharing) others(accept func(*results.QueueSummary) bool) (paths []string) {
	queues := slices.DeleteFunc(slices.Clone(s.summary.Queues), func(q results.QueueSummary) bool { return !accept(&q) })
	slices.SortStableFunc(queues, func(a, b results.QueueSummary) int {
		return cmp.Compare(b.Utilisation["memory_mb"], a.Utilisation["memory_mb"])
	})
	for _, q := range queues {
		paths = append(paths, q.Queue)
	}
	return paths
}

func (s sharing) moves() (moves []climb.Move) {
	for path := s.queue; queuepath.Parent(path) != ""; path = queuepath.Parent(path) {
		if s.scheduler == "fair" {
			moves = append(moves, s.scaled(element(path, "weight"), 2, 5)...)
		} else {
			moves = append(moves, s.moreCapacity(path)...)
		}
	}
	rivals := s.others(func(q *results.QueueSummary) bool { return q.Leaf && q.Queue != s.queue && q.Containers > 0 })
	if s.scheduler == "fair" {
		return append(moves, s.fairMoves(rivals)...)
	}
	for _, policy := range []string{"fair", "fifo"} {
		moves = append(moves, climb.Move{s.values.Set(capacityconf.QueueKey(s.queue, "ordering-policy"), policy)})
	}
	if len(rivals) > 0 {
		moves = append(moves, s.scaled(capacityconf.QueueKey(rivals[0], "maximum-capacity"), 0.9, 0.7)...)
	}
	return moves
}

func (s sharing) fairMoves(rivals []string) (moves []climb.Move) {
	for _, policy := range []string{"fair", "fifo"} {
		moves = append(moves, climb.Move{s.values.Set(element(s.queue, "schedulingPolicy"), policy)})
	}
	if len(rivals) == 0 {
		return moves
	}
	preempt, soon := s.values.Set(fairconf.PreemptionKey, "true"), s.values.Set(element(s.queue, "fairSharePreemptionTimeout"), "15")
	moves = append(moves, climb.Move{preempt}, climb.Move{preempt, soon})
	if limited := s.scaled(element(rivals[0], "maxResources"), 0.9, 0.7); len(limited) > 0 {
		return append(moves, limited...)
	}
	return append(moves, climb.Move{s.values.Set(element(rivals[0], "maxResources"), "90%")}, climb.Move{s.values.Set(element(rivals[0], "maxResources"), "70%")})
}

// moreCapacity raises a weight. A percentage or an amount must come out of a sibling's: the idlest's, or the busiest's.
func (s sharing) moreCapacity(path string) (moves []climb.Move) {
	own, ok := s.values.Find(capacityconf.QueueKey(path, "capacity"))
	if capacityconf.IsWeight(own.Value) {
		return s.scaled(own.Setting, 2, 5)
	}
	siblings := s.others(func(q *results.QueueSummary) bool {
		return q.Queue != path && queuepath.Parent(q.Queue) == queuepath.Parent(path) && q.GuaranteeMB > 0
	})
	if !ok || len(siblings) == 0 {
		return nil
	}
	for _, sibling := range slices.Compact([]string{siblings[len(siblings)-1], siblings[0]}) {
		donor, _ := s.values.Find(capacityconf.QueueKey(sibling, "capacity"))
		for _, share := range []float64{0.25, 0.6} {
			if less, more, ok := knob.Transfer(donor, own, share); ok {
				moves = append(moves, climb.Move{less, more})
			}
		}
	}
	return moves
}

// allowed keeps to the pins and to what flags set, and to what can be written into the files.
func (t *tuner) allowed(move climb.Move) bool {
	files := t.files.Clone()
	return !slices.ContainsFunc(move, func(c results.Change) bool {
		_, byFlag := t.Inputs.Properties[c.Setting]
		pinned := slices.ContainsFunc(t.Pins, func(pin string) bool { return pinPattern(pin)(c.Setting) })
		return c.From != c.To && (byFlag || pinned || files.Set(c.Setting, c.To) != nil)
	})
}
