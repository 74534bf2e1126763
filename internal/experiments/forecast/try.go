package forecast

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"yarnsim/config"
	"yarnsim/results"
	"yarnsim/traces"
)

// A Trial is something that could be done now, and what the same futures come to with it.
type Trial struct {
	// Action is kill, move, set or add-nodes, and What says it in words.
	Action  string           `json:"action"`
	What    string           `json:"what"`
	AppID   string           `json:"app_id,omitempty"`
	Changes []results.Change `json:"changes,omitempty"`
	// Command does it on the cluster, after any Changes have been pasted.
	Command string `json:"command,omitempty"`
	Helps   bool   `json:"helps"`
	// The times of Before and After leave out services, and an application that is killed.
	Before Score `json:"before"`
	After  Score `json:"after"`
	// Worst is the live application that it delays most, by WorstDelayMs, if it delays any.
	Worst        string  `json:"delays_most,omitempty"`
	WorstDelayMs float64 `json:"delays_by_ms,omitempty"`

	merit merit
}

// A Score sums up some futures.
type Score struct {
	// Missed is how many deadlines and targets are missed in the mean future.
	Missed float64 `json:"missed"`
	// MeanRemainingMs is the mean, over the live applications, of each one's median time to its finish.
	MeanRemainingMs float64 `json:"mean_remaining_ms"`
	Clears          Range   `json:"backlog_clears_ms"`
}

// A merit is what a trial gains, as shares of what there is to gain.
type merit struct{ missed, time float64 }

// toTry returns the first few. They draw the same work with each action, so a few tell the actions apart.
func toTry(outcomes []*outcome) []*outcome {
	const leastFutures = 7
	return outcomes[:min(len(outcomes), max(leastFutures, len(outcomes)/3))]
}

// try plays some futures again with each action.
func (s *study) try(ctx context.Context, scenario *config.Resolved, outcomes []*outcome) ([]Trial, error) {
	some := toTry(outcomes)
	trials := []Trial{}
	if !slices.ContainsFunc(some, (*outcome).hasWaits) {
		return trials, nil
	}
	for _, a := range s.actions(outcomes[0].result, len(scenario.Nodes)) {
		changed, err := s.resolve(a.inputs)
		if err != nil {
			continue // Hadoop would not load it
		}
		after, err := s.play(ctx, s.grain.apply(changed, nodesLike(changed.Nodes, a.moreNodes)), s.futures[:len(some)])
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		} else if err == nil {
			trials = append(trials, s.weigh(a, some, after))
		}
	}
	slices.SortStableFunc(trials, func(a, b Trial) int {
		return cmp.Or(cmp.Compare(b.merit.missed, a.merit.missed), cmp.Compare(b.merit.time, a.merit.time))
	})
	return trials, nil
}

func (o *outcome) hasWaits() bool {
	return slices.ContainsFunc(o.lives, func(l life) bool { return l.waitsFor != nil })
}

func (s *study) weigh(a action, before, after []*outcome) Trial {
	// A smaller gain may be chance.
	const leastTime = 0.03
	t := a.Trial
	missedBefore, missedAfter := missed(before), missed(after)
	t.Before = Score{Missed: stat.Mean(missedBefore, nil), Clears: clears(before)}
	t.After = Score{Missed: stat.Mean(missedAfter, nil), Clears: clears(after)}
	var apps, gained float64
	var worst *subject
	for i, subject := range s.subjects {
		if i == a.kills || subject.app.Type == traces.Service {
			continue
		}
		finish := func(o *outcome) float64 { return min(o.lives[i].finishMs, longestMs) }
		was, is := rangeOver(before, finish).Median, rangeOver(after, finish).Median
		apps, t.Before.MeanRemainingMs, t.After.MeanRemainingMs = apps+1, t.Before.MeanRemainingMs+was, t.After.MeanRemainingMs+is
		// Each counts by its own share, or one that runs for days would decide alone.
		gained += (was - is) / max(was, is, 1)
		if is-was > max(t.WorstDelayMs, leastTime*was, slackMs) {
			worst, t.WorstDelayMs = subject, is-was
		}
	}
	if worst != nil {
		t.Worst = s.nameOf(worst)
	}
	apps = max(1, apps)
	t.Before.MeanRemainingMs, t.After.MeanRemainingMs = t.Before.MeanRemainingMs/apps, t.After.MeanRemainingMs/apps
	t.merit = merit{missed: beyondChance(missedBefore, missedAfter) * a.worth, time: gained / apps * a.worth}
	t.Helps = t.merit.missed > 0 || t.merit.missed == 0 && gained/apps >= leastTime
	return t
}

// beyondChance returns by how much some figures have fallen in the mean, or 0 if that is within twice its standard error.
func beyondChance(before, after []float64) float64 {
	mean, deviation := stat.MeanStdDev(floats.SubTo(make([]float64, len(before)), before, after), nil)
	if math.Abs(mean) <= 2*stat.StdErr(deviation, float64(len(before))) {
		return 0
	}
	return mean
}

// missed counts the deadlines and targets that each future misses.
func missed(outcomes []*outcome) []float64 {
	counts := make([]float64, len(outcomes))
	for n, o := range outcomes {
		for _, life := range o.lives {
			if life.isLate() {
				counts[n]++
			}
		}
		for _, verdict := range o.verdicts {
			if verdict.err == nil && !verdict.Met {
				counts[n]++
			}
		}
	}
	return counts
}
