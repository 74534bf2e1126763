package shape

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"yarnsim/internal/text/human"
	"yarnsim/traces"
)

// Resample returns a new workload like the counted part of w, with submissions until durationMs. It repeats w's span, and
// each time draws its workflows with replacement, each near its original's place in that span.
func Resample(w *traces.Workload, durationMs int64, seed uint64) (*traces.Workload, error) {
	if len(w.Apps) == 0 {
		return nil, errors.New("the trace has no application to resample")
	}
	w = Counted(w)
	first, period := w.Apps[0].SubmitMs, period(w)
	cycles := durationMs/period + 1
	if float64(cycles)*float64(len(w.Apps)) > maxApps {
		return nil, fmt.Errorf("%s of this trace are more than %s applications, which is the limit", human.Duration(durationMs), human.Count(maxApps))
	}
	like := &traces.Workload{OriginMs: w.OriginMs, LeftOut: w.LeftOut, HadoopVersion: w.HadoopVersion}
	random := rand.New(rand.NewPCG(seed, 0))
	times := distuv.Poisson{Lambda: 1, Src: random}
	flows, mark, copies := workflows(w.Apps), copyMark(w.Apps), 0
	for cycle := range cycles {
		for _, flow := range flows {
			for range int(times.Rand()) {
				submitMs := w.Apps[flow.apps[0]].SubmitMs
				moveMs := (cycle-first/period)*period + flow.move(w, random)
				if submitMs+moveMs < durationMs {
					copies++
					like.Apps = flow.appendCopy(like.Apps, w.Apps, fmt.Sprint(mark, copies), moveMs, 1)
				}
			}
		}
	}
	if len(like.Apps) == 0 {
		return nil, fmt.Errorf("no application arrives in %s; ask for a longer time", human.Duration(durationMs))
	}
	slices.SortStableFunc(like.Apps, func(a, b traces.App) int { return cmp.Compare(a.SubmitMs, b.SubmitMs) })
	return like, nil
}

// period returns the time after which a workload repeats: whole days if it covers most of one, so
// that the daily shape stays, and otherwise its span and one more gap.
func period(w *traces.Workload) int64 {
	spanMs := w.Apps[len(w.Apps)-1].SubmitMs - w.Apps[0].SubmitMs
	if spanMs > mostOfADayMs {
		return (spanMs + dayMs/2) / dayMs * dayMs
	}
	return max(60_000, spanMs+spanMs/int64(max(1, len(w.Apps)-1)))
}
