package forecast

import (
	"maps"
	"slices"
	"strings"

	"yarnsim/traces"
)

// This file is what a live application's own word, and its event log, say of how far it has got.

// A sign is a share of an application's work that is done, with the error that is usual for its source.
// The zero value says nothing.
type sign struct{ done, sigma float64 }

// progressOf reads the AM's progress, against an earlier run if that is not nil. Only MapReduce and Tez mean something by it.
func progressOf(a *liveApp, earlier *run) sign {
	const sigma = 0.15
	done := min(max(a.Progress/100, 0), 1)
	switch {
	case done == 0:
		return sign{} // as between two DAGs
	case a.app.Type == traces.MapReduce:
		return sign{mapReduceDone(done, earlier), sigma}
	case a.app.Type == traces.Tez && (earlier == nil || hasOneDAG(earlier.App)):
		return sign{done, sigma}
	default:
		return sign{}
	}
}

// mapReduceDone undoes the weights of a job's progress: 5% each for its setup and cleanup, and the rest in equal
// parts for maps and reduces, however long those take.
func mapReduceDone(progress float64, earlier *run) float64 {
	tasks := min(max(progress-0.05, 0)/0.9, 1)
	if earlier == nil {
		return tasks
	}
	work := workByStage(earlier.App)
	maps, reduces := work["map"].ms, work["reduce"].ms
	if reduces == 0 {
		return tasks
	}
	return (maps*min(2*tasks, 1) + reduces*max(2*tasks-1, 0)) / (maps + reduces)
}

// isBehind reports whether a MapReduce job has done clearly less of its work than some remainders take it to have.
// Then today's job is larger than its earlier runs, which its age and what it has held do not show.
func (s *subject) isBehind(remainders []remainder) bool {
	const margin = 0.1
	if s.app.Type != traces.MapReduce || s.Progress == 0 || s.now.Pending == 0 {
		return false
	}
	most := progressOf(s.liveApp, nil).done
	if !hasOnlyMaps(s.examples[0].App) {
		most = min(2*most, 1) // its maps are half of its progress, and may be nearly all of its work
	}
	most += (1 - most) * s.holdsMB() / s.wantsMB() // a running task may report nothing until it ends
	done := s.workDone()
	left := rangeOver(remainders, func(r remainder) (held float64) {
		for _, p := range r.phases {
			held += p.heldMB() * p.ms
		}
		return held
	})
	return done > (most+margin)*(done+left.Median)
}

// hasOneDAG tells a query from a session, whose progress is that of its latest DAG alone.
func hasOneDAG(app *traces.App) bool {
	dagOf := func(row traces.Tasks) string {
		dag, _, _ := strings.Cut(row.Stage, "/")
		return dag
	}
	return app.Type == traces.Tez && len(app.Tasks) > 0 && strings.Contains(app.Tasks[0].Stage, "/") &&
		!slices.ContainsFunc(app.Tasks, func(row traces.Tasks) bool { return dagOf(row) != dagOf(app.Tasks[0]) })
}

func hasOnlyMaps(app *traces.App) bool {
	return app.Type == traces.MapReduce && !slices.ContainsFunc(app.Tasks, func(row traces.Tasks) bool { return row.Stage != "map" })
}

type stageWork struct{ tasks, ms float64 }

func workByStage(app *traces.App) map[string]stageWork {
	stages := map[string]stageWork{}
	for _, row := range app.Tasks {
		s := stages[row.Stage]
		stages[row.Stage] = stageWork{s.tasks + float64(row.Count), s.ms + float64(row.Count)*float64(row.DurationMs)}
	}
	delete(stages, "driver")
	return stages
}

// readLog sets the tasks that a Spark application has finished against the same stages of an earlier run. It returns how
// far along that run they reach, and how many times longer they took. The sign is zero if the two have no stage in common.
func readLog(log *traces.App, earlier *run) (found sign, longer float64) {
	const sigma = 0.05
	isFromLogs := earlier.Recorded == nil || !earlier.Recorded.Estimated
	if log == nil || log.Type != traces.Spark || earlier.Type != traces.Spark || !isFromLogs || log.Recorded == nil || log.Recorded.FinishMs != nil {
		return sign{}, 1
	}
	isOver := map[string]bool{} // since a later stage has finished a task
	for _, row := range log.Tasks {
		for _, stage := range row.After {
			isOver[stage] = isOver[stage] || row.Stage != "driver"
		}
	}
	today, then := workByStage(log), workByStage(earlier.App)
	var todayMs, thenMs, allMs float64
	for _, name := range slices.Sorted(maps.Keys(then)) {
		allMs += then[name].ms
		if done, reached := today[name]; reached {
			share := min(done.tasks/then[name].tasks, 1)
			if isOver[name] {
				share = 1
			}
			todayMs, thenMs = todayMs+done.ms, thenMs+share*then[name].ms
		}
	}
	if todayMs == 0 || thenMs == 0 {
		return sign{}, 1
	}
	return sign{thenMs / allMs, sigma}, todayMs / thenMs
}
