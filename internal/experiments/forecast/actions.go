package forecast

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"yarnsim/config"
	"yarnsim/internal/advice"
	"yarnsim/internal/hadoopconf"
	"yarnsim/internal/hadoopconf/capacityconf"
	"yarnsim/internal/text/human"
	"yarnsim/model"
	"yarnsim/results"
	"yarnsim/sim"
)

// This file finds what an operator could do now, with no restart, by the evidence of one future.

// An action is something to try.
type action struct {
	Trial
	inputs    config.Inputs
	moreNodes int
	// kills is the position of the application that it kills, or -1.
	kills int
	// worth is how much of its gain counts, since a kill wastes work and nodes cost money.
	worth float64
}

func (s *study) actions(evidence *results.Result, nodes int) []action {
	live := evidence.Select(func(a *results.App) bool { return s.position(a.ID) >= 0 })
	// The counted applications are the live ones, and the expected ones that a deadline or a target is about.
	waiting := results.Stretches(evidence.Select(nil), results.Always)
	return slices.Concat(s.limits(evidence, waiting), s.moves(evidence, live), s.kills(evidence, waiting), s.moreNodes(nodes))
}

// position returns that of a live application among the subjects, or -1.
func (s *study) position(id string) int {
	if i, isLive := s.positions[id]; isLive {
		return i
	}
	return -1
}

// limits returns the changes to the scheduler's own file, which a refresh of the queues takes in.
func (s *study) limits(evidence *results.Result, waiting []results.Stretch) (actions []action) {
	const most = 4
	var taken []*advice.Lever
	needsRestart := func(change results.Change) bool {
		return change.Scope != "" || change.File != hadoopconf.CapacityFile && change.File != hadoopconf.FairFile
	}
	for _, lever := range (&advice.Case{Result: evidence, Stretches: waiting}).Levers() {
		changes := lever.At(lever.Values[lever.Probe()])
		if len(taken) == most || !lever.IsCalledFor() || slices.ContainsFunc(changes, needsRestart) || slices.ContainsFunc(taken, lever.Overlaps) {
			continue
		}
		taken = append(taken, lever)
		a := action{Trial: Trial{Action: "set", Changes: changes, Command: "yarn rmadmin -refreshQueues"}, inputs: s.Inputs, kills: -1, worth: 1}
		var words []string
		for _, change := range changes {
			a.inputs = a.inputs.With(change.Property(), change.To)
			words = append(words, strings.TrimPrefix(change.Setting, capacityconf.Prefix)+" to "+cmp.Or(change.To, "its default"))
		}
		if changes[0].File == hadoopconf.FairFile {
			a.Command = "" // the scheduler reads it again by itself
		}
		a.What = "set " + human.List(words)
		actions = append(actions, a)
	}
	return actions
}

// moves sends those who suffer most to the queue with the most of its guarantee unused.
func (s *study) moves(evidence *results.Result, live []*results.App) (actions []action) {
	const most = 2
	spareMB := map[string]int64{}
	for _, queue := range evidence.Summary.Queues {
		if queue.Leaf {
			spareMB[queue.Queue] = queue.GuaranteeMB
		}
	}
	for _, app := range live {
		now := s.subjects[s.position(app.ID)].now
		spareMB[app.Queue] -= now.HeldMB + now.PendingMB
	}
	leaves := slices.SortedFunc(maps.Keys(spareMB), func(a, b string) int { return cmp.Or(cmp.Compare(spareMB[b], spareMB[a]), cmp.Compare(a, b)) })
	for _, app := range evidence.BySuffering(live, results.Always) {
		to := slices.IndexFunc(leaves, func(leaf string) bool { return leaf != app.Queue && spareMB[leaf] > 0 })
		if len(actions) == most || to < 0 || app.Waited() == 0 {
			continue
		}
		a := s.actOn(app.ID, "move", config.Step{Action: "move-app", Value: leaves[to]}, "-appId", app.ID, "-changeQueue", leaves[to])
		a.What += " to " + leaves[to]
		actions = append(actions, a)
	}
	return actions
}

// kills ends those who hold most of what the others wait for.
func (s *study) kills(evidence *results.Result, waiting []results.Stretch) (actions []action) {
	const most, leastShare, worth = 2, 0.05, 0.6
	for _, holder := range evidence.Holders(waiting).Apps {
		if len(actions) < most && holder.Share >= leastShare && s.mayBeKilled(holder.App, evidence) {
			a := s.actOn(holder.ID, "kill", config.Step{Action: "kill-app"}, "-kill", holder.ID)
			a.kills, a.worth = s.position(holder.ID), worth
			actions = append(actions, a)
		}
	}
	return actions
}

// mayBeKilled is false of one that is only expected, and of one that has a deadline or is all that a target is about.
func (s *study) mayBeKilled(app *results.App, evidence *results.Result) bool {
	isAllOf := func(target results.Target) bool { return slices.Equal(target.Apps(evidence), []*results.App{app}) }
	at := s.position(app.ID)
	return at >= 0 && s.futures[0].cast[at].deadlineMs() == nil && !slices.ContainsFunc(s.targets, isAllOf)
}

// actOn does something to an application, once those in line are submitted too.
func (s *study) actOn(id, verb string, step config.Step, flags ...string) action {
	step.At, step.Target = config.Span(sim.Time(s.Present.arrivalMs())+sim.Second), id
	a := action{inputs: s.Inputs, kills: -1, worth: 1}
	a.inputs.Timeline = append(slices.Clone(s.Inputs.Timeline), step)
	a.Action, a.AppID = verb, id
	a.What = verb + " " + s.nameOf(s.subjects[s.position(id)])
	a.Command = human.Command(append([]string{"yarn", "application"}, flags...))
	return a
}

// nameOf adds the id where the name alone does not tell which is meant.
func (s *study) nameOf(app *subject) string {
	if app.Name == "" || slices.ContainsFunc(s.subjects, func(other *subject) bool { return other != app && other.Name == app.Name }) {
		return strings.TrimSpace(app.Name + " " + app.ID)
	}
	return app.Name
}

func (s *study) moreNodes(nodes int) (actions []action) {
	const worth = 0.8
	for _, more := range slices.Compact([]int{(nodes + 9) / 10, (nodes + 3) / 4}) {
		what := fmt.Sprintf("add %s", human.Plural(more, "node"))
		actions = append(actions, action{Trial: Trial{Action: "add-nodes", What: what}, inputs: s.Inputs, moreNodes: more, kills: -1, worth: worth})
	}
	return actions
}

// nodesLike returns some more nodes, in the mix that the cluster has.
func nodesLike(nodes []model.NodeSpec, more int) (added []model.NodeSpec) {
	for i := range more {
		node := nodes[i*len(nodes)/more]
		node.Name = fmt.Sprintf("%s+%d", node.Name, i+1)
		added = append(added, node)
	}
	return added
}
