package trial

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"yarnsim/internal/advice"
	"yarnsim/internal/experiments"
	"yarnsim/internal/text/human"
	"yarnsim/model"
	"yarnsim/results"
	"yarnsim/traces/scope"
	"yarnsim/traces/shape"
)

// This file turns what the search has run into its answer.

// How many changes an answer lists: of those that help, and of those that do not.
const (
	listedHelpers = 5
	listedOthers  = 4
)

// trials has each setting once, at its best value. A setting that helps comes before more nodes, since it costs nothing.
func (s *search) trials() []results.Trial {
	var listed []*state
	left := slices.Clone(s.states)
	for len(listed) < listedHelpers {
		next := s.smallestOf(left)
		if next == nil {
			break
		}
		if !s.isChance(next) {
			listed = append(listed, next)
		}
		left = keep(left, func(st *state) bool { return !hasAllSettings(st, next) })
	}
	// What mends a failure comes first, though more changes may win much more time.
	if ranked := s.ranked(s.states); len(listed) > 0 && listed[0].score.compareCounts(s.start.score) < 0 {
		most := fewestSettings(s.asGoodAsFirst(ranked))[0]
		if !s.isAsGood(listed[0], most) && !slices.Contains(listed, most) {
			listed = slices.Insert(listed, 1, most)
		}
	}
	var unhelpful []*state
	for _, st := range keep(left, func(st *state) bool { return st.outcome == judged && len(st.pulls) == 1 && !s.helps(st) }) {
		setting := st.pulls[0].lever.Setting
		isListed := slices.ContainsFunc(slices.Concat(listed, unhelpful), func(other *state) bool {
			return slices.ContainsFunc(other.changes, func(c results.Change) bool { return c.Setting == setting })
		})
		if len(unhelpful) < listedOthers && st.pulls[0].lever.IsCalledFor() && !isListed {
			unhelpful = append(unhelpful, st)
		}
	}
	if larger := s.moreNodes(); larger != nil && s.helps(larger) {
		listed = append(listed, larger)
	} else if larger != nil {
		unhelpful = append(unhelpful, larger)
	}
	if isStuck(s.start) && slices.ContainsFunc(listed, runsToItsEnd) {
		// A setting that only speeds up the others is no advice then. What more nodes would do is always worth knowing.
		listed = keep(listed, func(st *state) bool { return runsToItsEnd(st) || st.nodes > 0 })
	}
	trials := []results.Trial{}
	for _, st := range append(listed, unhelpful...) {
		trials = append(trials, results.Trial{Change: summed(st.changes), Changes: st.changes, After: st.runs, Effect: s.effectOf(st), Helps: s.helps(st)})
	}
	return trials
}

func isStuck(st *state) bool { return st.runs.Summaries[0].Stuck }

func runsToItsEnd(st *state) bool { return !isStuck(st) }

// hasAllSettings reports whether a state pulls every setting that another does.
func hasAllSettings(st, other *state) bool {
	return !slices.ContainsFunc(other.pulls, func(p pull) bool {
		return !slices.ContainsFunc(st.pulls, func(own pull) bool { return own.lever.Overlaps(p.lever) })
	})
}

// summed returns one change that stands for several. Its XML is that of the first one's file.
func summed(changes []results.Change) results.Change {
	sum := results.Change{Flags: flagsOf(changes)}
	var settings, from, to, scopes []string
	for _, change := range changes {
		if change.Scope != "" && !slices.Contains(scopes, change.Scope) {
			scopes = append(scopes, change.Scope)
		}
		if !slices.Contains(settings, change.Setting) {
			settings, from, to = append(settings, change.Setting), append(from, change.From), append(to, change.To)
		}
		sum.File = cmp.Or(sum.File, change.File)
		if change.File == sum.File {
			sum.XML += change.XML
		}
	}
	sum.Setting, sum.From, sum.To, sum.Scope = human.List(settings), human.List(from), human.List(to), strings.Join(scopes, "; ")
	return sum
}

// moreNodes tries a cluster that is larger by a quarter, and if that is not enough by as much again, where room or cores were lacking.
// Where applications did not complete for full disks it goes on doubling, since nothing is gained until all their data fits.
func (s *search) moreNodes() (larger *state) {
	const leastLack = 0.02
	var lack float64
	r := s.start.runs.Result
	lacksDisk := slices.ContainsFunc(s.focusedIn(r), func(a *results.App) bool { return r.HasFailed(a) && a.Fault == model.FaultDiskFull.String() })
	for _, part := range results.Parts(r.Workflows().Behind(s.focusedIn(r), s.Period)) {
		lacksDisk = lacksDisk || advice.HasFullDisks(r, &part)
		if part.Cause.IsLackOfRoom() || part.Cause == model.NoNodes || part.Kind == model.Crowding {
			lack += part.Share
		}
	}
	scenario, err := s.inputs.Resolve(s.Runner.Workload)
	if lack < leastLack && !lacksDisk || err != nil {
		return nil
	}
	nodes := len(scenario.Nodes)
	sizes := []int{nodes + (nodes+3)/4, 2 * nodes}
	if lacksDisk {
		sizes = append(sizes, 4*nodes, 8*nodes)
	}
	for _, more := range sizes {
		st := &state{nodes: more, changes: []results.Change{
			{Setting: results.NodesSetting, From: strconv.Itoa(nodes), To: strconv.Itoa(more), Flags: "--nodes " + strconv.Itoa(more)},
		}}
		s.runAll(st)
		if st.outcome == judged && (larger == nil || s.helps(st)) {
			larger = st
		}
		if s.helps(st) || s.isTight() && !lacksDisk {
			break
		}
	}
	return larger
}

// unsafeChanges returns the mildest change of each setting that helped, and was left out for a deadlock.
func (s *search) unsafeChanges() (changes []results.Change) {
	var found []*state
	for _, st := range s.states {
		at := slices.IndexFunc(found, func(other *state) bool { return hasAllSettings(st, other) })
		switch {
		case st.outcome != unsafe || len(st.pulls) > 1:
		case at < 0:
			found = append(found, st)
		case st.boldness() < found[at].boldness():
			found[at] = st
		}
	}
	for _, st := range found {
		changes = append(changes, summed(st.changes))
	}
	return changes
}

// withoutHolder runs the workload without the application that held most of the room of the one that suffered most.
func (s *search) withoutHolder() *results.Without {
	const leastShare = 0.2
	r := s.start.runs.Result
	victim := r.WorstOff(s.focusedIn(r), s.Period)
	if victim == nil || s.err != nil {
		return nil
	}
	path := r.Workflows().Behind([]*results.App{victim}, s.Period)
	holders := r.Holders(path).Apps
	isOnPath := func(stretch results.Stretch) bool { return stretch.App == holders[0].App }
	if len(holders) == 0 || holders[0].Share < leastShare || slices.ContainsFunc(path, isOnPath) {
		return nil
	}
	whatIf := "id=" + scope.Literal(holders[0].ID) + ": drop"
	workload, err := shape.WhatIf(s.Runner.Workload, whatIf)
	if err != nil {
		return nil // a pooled session is not in the trace
	}
	runner := s.runner()
	runner.Seeds = 1
	var outcomes []experiments.Outcome
	outcomes, s.err = runner.Run(s.ctx, []experiments.Variant{s.variant(whatIf, s.inputs, workload)})
	if s.err != nil || outcomes[0].Err != nil {
		return nil
	}
	after, err := outcomes[0].Result.Find(victim.ID)
	if err != nil || !after[0].Completed() {
		return nil
	}
	return &results.Without{Holder: holders[0], App: victim, ID: victim.ID, Finish: after[0].Finished, Flags: human.Command([]string{"--what-if", whatIf})}
}
