package plan

import (
	"cmp"
	"fmt"
	"math"
	"slices"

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
		apps := targets[i].Apps(result)
		waits := result.Describe(apps).Waits
		s.wantsRoom = s.wantsRoom || len(waits) > 0 && waits[0].Cause == model.ClusterFull.String()
		s.obstacles = append(s.obstacles, fmt.Sprintf("'%s' is still missed on %s, with %s. %s",
			verdict.Target, human.Plural(nodes, "node"), verdict.Detail(), obstacle(verdict, apps, waits)))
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

// obstacle says what more nodes cannot mend.
func obstacle(verdict results.Verdict, apps []*results.App, waits []results.WaitTotal) string {
	if at := slices.IndexFunc(apps, func(a *results.App) bool { return a.Ended() && !a.Completed() }); at >= 0 {
		return fmt.Sprintf("Not every application can run: %s is %s: %s", apps[at].ID, apps[at].State, apps[at].Diagnostics)
	}
	if len(waits) > 0 && waits[0].Forever > 0 {
		return inTheWay(waits[0])
	}
	// The applications that miss the limit themselves decide the statistic.
	over := slices.DeleteFunc(slices.Clone(apps), func(a *results.App) bool {
		value, has := verdict.Measure.Of(a)
		return has && value < verdict.Limit
	})
	if len(over) == 0 {
		over = apps
	}
	longest := slices.MaxFunc(over, func(a, b *results.App) int { return cmp.Compare(a.CriticalPath, b.CriticalPath) })
	lengthCounts := verdict.Measure == results.Duration || verdict.Measure == results.Lateness
	ownLength := fmt.Sprintf("A job's own length is in the way: %s has %s of tasks that must run one after another, besides the time to launch them.",
		longest.ID, human.Duration(longest.CriticalPath))
	if verdict.Measure == results.Duration && !slices.ContainsFunc(over, func(a *results.App) bool {
		return float64(a.CriticalPath) < verdict.Limit || a.Completed() && a.Finished-a.Submitted < a.CriticalPath // on fast nodes
	}) {
		return ownLength
	}
	var waited, crowded, copied, lived float64
	for _, a := range over {
		duration, _ := results.Duration.Of(a)
		waited, lived = waited+float64(a.Waited()), lived+duration
		crowded += float64(a.Use.Crowding())
		copied += float64(a.Use.Copying())
	}
	theirs := (&results.Result{}).Describe(over).Waits
	switch {
	case lengthCounts && copied > max(waited, crowded, lived/10):
		return "The shuffle is in the way; give the nodes more network_mb_per_s, or spread it over more tasks."
	case lengthCounts && crowded > max(waited, lived/10):
		return "Tasks get fewer cores than they want, however many nodes stand idle. Have the scheduler count vcores, " +
			"give the nodes less memory for each core, or switch off the strict usage of cgroups."
	case lengthCounts && waited < lived/4 && lived > 2*float64(longest.CriticalPath)*float64(len(over)):
		return ownLength + " That is on nodes whose speed is 1, with a slot for every task."
	case lengthCounts && waited < lived/4:
		return ownLength
	case len(theirs) > 0 && theirs[0].Cause != model.Heartbeat.String():
		return inTheWay(theirs[0])
	default:
		return "What is left is the pace of heartbeats and launches, which no size removes."
	}
}

func inTheWay(wait results.WaitTotal) string {
	if wait.Setting == "" {
		return fmt.Sprintf("The work waits for %s.", wait.Cause)
	}
	return fmt.Sprintf("A limit is in the way: %s, set by %s.", wait.Cause, wait.Setting)
}
