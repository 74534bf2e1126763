package plan

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"yarnsim/internal/advice"
	"yarnsim/internal/text/human"
	"yarnsim/model"
	"yarnsim/results"
)

// A setback is how one run fell short of the targets.
type setback struct {
	nodes     int
	verdicts  []results.Verdict
	obstacles []string // one for each target that it missed
	wantsRoom bool     // what missed waited mostly for a full cluster
}

func setbackOf(nodes int, result *results.Result, texts []string) setback {
	s := setback{nodes: nodes, verdicts: result.Summary.Targets}
	targets, _ := results.ParseTargets(texts) // the run has read them
	for i, verdict := range s.verdicts {
		if verdict.Met {
			continue
		}
		missing := result.MissingRun(verdict)
		apps := targets[i].Apps(missing)
		waits := missing.Describe(apps).Waits
		s.wantsRoom = s.wantsRoom || len(waits) > 0 && waits[0].Cause == model.ClusterFull.String()
		fate := "is still missed"
		if verdict.CannotTell {
			fate = "may still be missed"
		}
		s.obstacles = append(s.obstacles, fmt.Sprintf("'%s' %s on %s, with %s. %s",
			verdict.Target, fate, human.Plural(nodes, "node"), verdict.Detail(), obstacle(missing, targets[i], verdict)))
	}
	return s
}

func (s setback) betterThan(before setback) bool {
	const leastGain = 0.02
	for i, was := range before.verdicts {
		now := s.verdicts[i]
		if !was.Met && (now.Incomplete < was.Incomplete || now.Value != nil && was.Value != nil && *now.Value < *was.Value-leastGain*math.Abs(*was.Value)) {
			return true
		}
	}
	return false
}

// obstacle says what more nodes cannot mend, and what the evidence calls for.
func obstacle(r *results.Result, target results.Target, verdict results.Verdict) string {
	stretches := target.Stretches(r)
	text := inTheWay(r, target.Missing(r), verdict, results.Parts(stretches))
	evidence := &advice.Case{Result: r, Stretches: stretches}
	if suggestions := evidence.Suggestions(); len(suggestions) > 0 {
		text += " " + suggestions[0].Sentence()
	}
	return text
}

func inTheWay(r *results.Result, over []*results.App, verdict results.Verdict, parts []results.PartTotal) string {
	if at := slices.IndexFunc(over, func(a *results.App) bool { return a.Ended() && !a.Completed() }); at >= 0 {
		return fmt.Sprintf("Not every application can run: %s is %s: %s.", over[at].ID, over[at].State, strings.TrimSuffix(over[at].Diagnostics, "."))
	}
	if waits := r.Describe(over).Waits; len(waits) > 0 && waits[0].Forever > 0 {
		return waitInTheWay(waits[0].Cause, waits[0].Setting)
	}
	longest := slices.MaxFunc(over, func(a, b *results.App) int { return cmp.Compare(a.CriticalPath, b.CriticalPath) })
	ownLength := fmt.Sprintf("A job's own length is in the way: %s has %s of tasks that must run one after another, besides the time to launch them.",
		longest.ID, human.Duration(longest.CriticalPath))
	if verdict.Measure == results.Duration && !slices.ContainsFunc(over, func(a *results.App) bool {
		return float64(a.CriticalPath) < verdict.Limit || a.Completed() && a.Finished-a.Submitted < a.CriticalPath // on fast nodes
	}) {
		return ownLength
	}
	const notable = 0.1 // of the time that counts
	for _, part := range parts {
		if text := partInTheWay(&part); text != "" && part.Share >= notable {
			return text
		}
	}
	if verdict.Measure != results.Duration && verdict.Measure != results.Lateness || len(parts) == 0 {
		return "What is left is the pace of heartbeats and launches, which no size removes."
	}
	if parts[0].Kind == model.Working && parts[0].WorstLength > 2*parts[0].Worst.CriticalPath {
		return ownLength + " That is on nodes whose speed is 1, with a slot for every task."
	}
	return ownLength
}

// partInTheWay returns "" for a part that every job has.
func partInTheWay(part *results.PartTotal) string {
	switch {
	case part.Kind == model.Waiting && part.Cause != model.Heartbeat:
		return waitInTheWay(part.Cause.String(), part.Setting)
	case part.Kind == model.HeldBack:
		return fmt.Sprintf("A job's own setting is in the way: %s held %s back for %s.", part.Setting, part.Worst.ID, human.Duration(part.WorstLength))
	case part.Kind == model.Copying:
		return "The shuffle is in the way; give the nodes more network_mb_per_s, or spread it over more tasks."
	case part.Kind == model.Crowding:
		return "Tasks get fewer cores than they want, however many nodes stand idle. Have the scheduler count vcores, " +
			"give the nodes less memory for each core, or switch off the strict usage of cgroups."
	case part.Kind == model.Redone || part.Kind == model.Unnoticed:
		return "Work that is lost to preemption or to faults is in the way."
	default:
		return ""
	}
}

func waitInTheWay(cause, setting string) string {
	if setting == "" {
		return fmt.Sprintf("The work waits for %s.", cause)
	}
	return fmt.Sprintf("A limit is in the way: %s, set by %s.", cause, setting)
}
