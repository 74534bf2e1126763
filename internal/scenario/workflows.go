package scenario

import (
	"cmp"
	"fmt"
	"slices"

	"yarnsim/model"
	"yarnsim/model/am"
	"yarnsim/sim"
	"yarnsim/traces"
	"yarnsim/traces/workflow"
)

// workflows are the schedulers of pipelines, such as Oozie: they submit each application that has
// after_apps or a parent_app when its turn comes, and give up on it when that can never be.
type workflows struct {
	*world
	steps map[model.AppID]*step // only of linked applications
}

// A step is an application of a workflow.
type step struct {
	*workflow.Node
	id       model.AppID
	app      *traces.App
	delay    sim.Time // from its last prerequisite to its submission
	blockers int      // the predecessors that have not ended, and a launcher that has not started
	over     bool     // it has ended, or will never be submitted

	launcher     *am.Launcher // nil without children
	childrenLeft int
	failure      string // what became of the first child that did not succeed
}

func (w *workflows) init() {
	w.steps = map[model.AppID]*step{}
	for i, node := range workflow.Of(w.workload.Apps) {
		app := &w.workload.Apps[i]
		w.steps[model.AppID(i)] = &step{Node: node, id: model.AppID(i), app: app, delay: sim.Time(app.ThinkMs),
			blockers: len(node.Needs()), childrenLeft: len(node.Children)}
	}
	for _, s := range w.steps {
		if len(s.Children) > 0 {
			s.launcher = &am.Launcher{Started: func() { w.unblock(s.Children) }}
			w.spaceChildren(s)
		}
	}
}

func (w *workflows) step(position int) *step { return w.steps[model.AppID(position)] }

// spaceChildren keeps the children that follow nothing as far behind the first as the trace has them.
func (w *workflows) spaceChildren(parent *step) {
	var free []*step
	for _, i := range parent.Children {
		if child := w.step(i); len(child.After) == 0 {
			free = append(free, child)
		}
	}
	slices.SortStableFunc(free, func(a, b *step) int {
		return cmp.Or(cmp.Compare(a.app.SubmitMs, b.app.SubmitMs), cmp.Compare(a.delay, b.delay))
	})
	for _, child := range free {
		child.delay = max(child.delay, free[0].delay+sim.Time(child.app.SubmitMs-free[0].app.SubmitMs))
	}
}

// submits reports whether a workflow submits the application, rather than its user at submit_ms.
func (w *workflows) submits(id model.AppID) bool {
	s := w.steps[id]
	return s != nil && (len(s.After) > 0 || s.Parent >= 0)
}

// submission prepares an application, which may be a launcher.
func (w *workflows) submission(id model.AppID, app *traces.App) *model.Submission {
	s := w.steps[id]
	if s == nil {
		return w.masters.Submission(id, app, nil)
	}
	return w.masters.Submission(id, app, s.launcher)
}

func (w *workflows) unblock(positions []int) {
	for _, i := range positions {
		s := w.step(i)
		s.blockers--
		if s.blockers == 0 {
			w.clock.At(w.clock.Now()+s.delay, model.AppSubmission, uint64(s.id), func() {
				if !s.over {
					w.users.submit(s.id)
				}
			})
		}
	}
}

// finished tells an application's workflow, if it is in one.
func (w *workflows) finished(id model.AppID, status model.FinalStatus) {
	s := w.steps[id]
	if s == nil || s.over {
		return
	}
	fate := [...]string{model.FinalSucceeded: "finished", model.FinalFailed: "failed", model.FinalKilled: "was killed"}[status]
	cancelled := status == model.FinalKilled && s.app.KilledMs != nil && int64(w.clock.Now()) >= *s.app.KilledMs
	w.end(s, s.app.ID+", which "+fate, func(next *step) bool {
		// A recording shows that the real workflow went on after this same kill.
		return status == model.FinalSucceeded || cancelled && hasRecordedTimes(next.app)
	})
}

func hasRecordedTimes(app *traces.App) bool {
	return app.Recorded != nil && (app.Recorded.StartMs != nil || app.Recorded.FinishMs != nil)
}

// end passes a step's end on to those that depend on it. The culprit is blamed by those that cannot go on.
func (w *workflows) end(s *step, culprit string, goesOn func(next *step) bool) {
	s.over = true
	for _, i := range s.Followers {
		if next := w.step(i); goesOn(next) {
			w.unblock([]int{i})
		} else {
			w.abandon(next, culprit)
		}
	}
	for _, i := range s.Children {
		w.abandon(w.step(i), culprit)
	}
	if parent := w.step(s.Parent); parent != nil && !parent.over {
		if parent.failure == "" && !goesOn(parent) {
			parent.failure = "it waited for " + culprit
		}
		parent.childrenLeft--
		if parent.childrenLeft == 0 {
			waited := parent.launcher.Release(parent.failure)
			if observer, ok := w.observer.(model.LauncherObserver); ok {
				observer.LauncherReleased(parent.id, waited)
			}
		}
	}
}

// abandon gives up on a step, unless it has been submitted.
func (w *workflows) abandon(s *step, culprit string) {
	if !s.over && !w.users.settled[s.id] {
		w.users.neverSubmit(s.id, "it depends on "+culprit)
		w.users.noteEnd(s.id)
		w.end(s, culprit, func(*step) bool { return false })
	}
}

// obstacle says why an application was not yet submitted when the run ended.
func (w *workflows) obstacle(id model.AppID) string {
	s := w.steps[id]
	if s == nil || s.blockers == 0 {
		return "the run ended first"
	}
	for _, i := range s.After {
		if earlier := w.step(i); !earlier.over {
			return fmt.Sprintf("it follows %s, which did not end", earlier.app.ID)
		}
	}
	return fmt.Sprintf("its launcher %s did not start its work", s.app.ParentApp)
}
