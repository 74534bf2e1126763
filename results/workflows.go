package results

import (
	"cmp"
	"fmt"
	"slices"

	"yarnsim/internal/text/human"
	"yarnsim/model"
	"yarnsim/sim"
	"yarnsim/traces/workflow"
)

// summaryWorkflows bounds the late workflows in summary.json.
const summaryWorkflows = 20

// WorkflowStats describes the workflows of a run: the sets of applications that after_apps and parent_app link.
type WorkflowStats struct {
	Count        int `json:"count"`
	WithDeadline int `json:"with_deadline"`
	Late         int `json:"late"`
	// NeverSubmitted counts the applications that were left waiting for a predecessor or a launcher.
	NeverSubmitted int            `json:"never_submitted"`
	Latest         []LateWorkflow `json:"latest,omitempty"` // the first of Workflows.Late
}

// A LateWorkflow is one that missed a deadline.
type LateWorkflow struct {
	App      string      `json:"app_id"`      // the application that missed its deadline by the most
	Lateness *sim.Time   `json:"lateness_ms"` // nil if that did not complete
	Path     []string    `json:"critical_path"`
	Waits    []WaitTotal `json:"waits"` // along the path
}

// Workflows answers questions about the linked applications of a result.
type Workflows struct {
	result    *Result
	graph     workflow.Graph
	positions map[string]int // by id
	began     map[*App]*App  // once Due has been called
}

// Workflows resolves the links between the applications.
func (r *Result) Workflows() *Workflows {
	w := &Workflows{result: r, positions: map[string]int{}, graph: workflow.Link(len(r.Apps), func(i int) workflow.Links {
		return workflow.Links{ID: r.Apps[i].ID, After: r.Apps[i].After, Parent: r.Apps[i].Parent}
	})}
	for i := range w.graph {
		w.positions[r.Apps[i].ID] = i
	}
	return w
}

var _ model.LauncherObserver = (*Recorder)(nil)

// LauncherReleased implements model.LauncherObserver.
func (r *Recorder) LauncherReleased(app model.AppID, waited sim.Time) {
	r.apps[app].WaitedForChildren = waited
}

// App returns the application with this id, or nil if it is in no workflow.
func (w *Workflows) App(id string) *App {
	if i, linked := w.positions[id]; linked {
		return w.app(i)
	}
	return nil
}

func (w *Workflows) app(position int) *App { return &w.result.Apps[position] }

// Awaited returns the children of a launcher that were submitted and had not ended when the run did.
func (w *Workflows) Awaited(a *App) (children []*App) {
	if i, linked := w.positions[a.ID]; linked && !a.Ended() {
		for _, child := range w.graph[i].Children {
			if c := w.app(child); c.Submitted != sim.Never && c.Finished == sim.Never {
				children = append(children, c)
			}
		}
	}
	return children
}

// CriticalPath returns the chain that decided when an application ended, or that it never did: each
// is the last of those that the next one needed. A launcher stands before the children that it waited for.
// It returns nil for an application that is in no workflow.
func (w *Workflows) CriticalPath(a *App) (path []*App) {
	at, linked := w.positions[a.ID]
	if !linked {
		return nil
	}
	type moment struct {
		app   int
		isEnd bool
	}
	var walk []int
	seen := map[moment]bool{} // an edited table may hold a cycle
	for m := (moment{at, true}); m.app >= 0 && !seen[m]; {
		seen[m] = true
		walk = append(walk, m.app)
		if m.isEnd && w.endedByChildren(m.app) {
			m.app = w.last(w.graph[m.app].Children, w.app(m.app).State == Failed)
		} else {
			m.app, m.isEnd = w.submittedBy(m.app)
		}
	}
	listed := map[int]bool{}
	for _, i := range slices.Backward(walk) {
		if !listed[i] {
			listed[i] = true
			path = append(path, w.app(i))
		}
	}
	return path
}

// A Step is where CriticalPath goes from an application. Either of its applications may be nil.
type Step struct {
	// EndedBy is the child that a launcher stayed for.
	EndedBy *App
	// SubmittedBy is the application whose end, or else the launcher whose start, came last before the submission.
	SubmittedBy *App
	AtItsEnd    bool
}

// StepFrom returns the zero Step for an application that is in no workflow.
func (w *Workflows) StepFrom(a *App) (step Step) {
	i, linked := w.positions[a.ID]
	if !linked {
		return step
	}
	if w.endedByChildren(i) {
		step.EndedBy = w.app(w.last(w.graph[i].Children, a.State == Failed))
	}
	if earlier, isEnd := w.submittedBy(i); earlier >= 0 {
		step.SubmittedBy, step.AtItsEnd = w.app(earlier), isEnd
	}
	return step
}

func (w *Workflows) endedByChildren(i int) bool {
	a, children := w.app(i), w.graph[i].Children
	if len(children) == 0 {
		return false
	}
	return a.WaitedForChildren > 0 || len(w.Awaited(a)) > 0 || a.State == Failed && w.app(w.last(children, true)).State == Failed
}

// submittedBy returns the application whose end, or the launcher whose start, came last before a submission, or -1.
func (w *Workflows) submittedBy(i int) (app int, isEnd bool) {
	node := w.graph[i]
	if len(node.After) == 0 {
		return node.Parent, false
	}
	last := w.last(node.After, w.app(i).Submitted == sim.Never)
	if earlier := w.app(last); node.Parent >= 0 && earlier.State == Finished {
		if start := w.app(node.Parent).AMAllocated; start == sim.Never || start > earlier.Finished {
			return node.Parent, false
		}
	}
	return last, true
}

// last returns the application that held up whatever needs them all: one that did not complete, or else the last to finish.
// A cancelled one comes late only if it may have blocked the other.
func (w *Workflows) last(apps []int, blocked bool) int {
	end := func(i int) sim.Time {
		switch a := w.app(i); {
		case a.Cancelled && blocked:
			return sim.EndOfTime - 2
		case a.Completed():
			return a.Finished
		case a.Submitted == sim.Never:
			return sim.EndOfTime - 1
		default:
			return sim.EndOfTime
		}
	}
	return slices.MaxFunc(apps, func(a, b int) int { return cmp.Compare(end(a), end(b)) })
}

// beginnings returns the application with which the critical path to each submission of a workflow began.
func (w *Workflows) beginnings() map[*App]*App {
	began := map[*App]*App{}
	for _, i := range w.graph.InOrder() {
		began[w.app(i)] = w.app(i)
		if earlier, _ := w.submittedBy(i); earlier >= 0 {
			began[w.app(i)] = began[w.app(earlier)]
		}
	}
	return began
}

// groups returns the counted applications of each workflow that has any.
func (w *Workflows) groups() (groups [][]*App) {
	if len(w.graph) == 0 {
		return nil
	}
	for _, members := range w.graph.Workflows(len(w.result.Apps)) {
		var counted []*App
		for _, i := range members {
			if len(members) > 1 && !w.app(i).WarmUp {
				counted = append(counted, w.app(i))
			}
		}
		if counted != nil {
			groups = append(groups, counted)
		}
	}
	return groups
}

// overdue returns by how much an application missed its deadline, which is EndOfTime if it did not complete.
// It is 0 if the run was cut short before the deadline, unless the application was lost by then.
func (w *Workflows) overdue(a *App) sim.Time {
	switch s := &w.result.Summary; {
	case a.Deadline == nil:
		return 0
	case a.Completed():
		return a.Finished - *a.Deadline
	case s.Stuck || s.End >= *a.Deadline || slices.ContainsFunc(w.CriticalPath(a), func(step *App) bool { return step.Ended() && step.State != Finished }):
		return sim.EndOfTime
	default:
		return 0
	}
}

// Late returns the workflows that missed a deadline, the latest first.
func (w *Workflows) Late() (late []LateWorkflow) {
	for _, members := range w.groups() {
		var worst *App
		var most sim.Time
		for _, a := range members {
			if most == sim.EndOfTime {
				break
			} else if by := w.overdue(a); by > most {
				worst, most = a, by
			}
		}
		if worst == nil {
			continue
		}
		path := w.CriticalPath(worst)
		flow := LateWorkflow{App: worst.ID, Waits: w.result.Describe(path).Waits}
		for _, a := range path {
			flow.Path = append(flow.Path, a.ID)
		}
		if most != sim.EndOfTime {
			flow.Lateness = &most
		}
		late = append(late, flow)
	}
	never := new(sim.EndOfTime)
	slices.SortStableFunc(late, func(a, b LateWorkflow) int {
		return cmp.Compare(*cmp.Or(b.Lateness, never), *cmp.Or(a.Lateness, never))
	})
	return late
}

func (w *Workflows) describe() WorkflowStats {
	late := w.Late()
	stats := WorkflowStats{Late: len(late), Latest: slices.Clone(late[:min(len(late), summaryWorkflows)])}
	for _, members := range w.groups() {
		stats.Count++
		if slices.ContainsFunc(members, func(a *App) bool { return a.Deadline != nil }) {
			stats.WithDeadline++
		}
		for _, a := range members {
			if a.Submitted == sim.Never && (len(a.After) > 0 || a.Parent != "") {
				stats.NeverSubmitted++
			}
		}
	}
	return stats
}

// stuckLaunchers is a sentence of the reason why a run is stuck, or "".
func stuckLaunchers(r *Result) string {
	w := r.Workflows()
	var launchers, heldMB int64
	for i := range w.graph {
		if a := w.app(i); a.Left != nil && len(w.Awaited(a)) > 0 {
			launchers++
			heldMB += a.Left.Held.Memory
		}
	}
	if launchers == 0 {
		return ""
	}
	return fmt.Sprintf(" Of that, %s stays with %s whose children cannot finish.", human.Memory(heldMB), human.Plural(launchers, "launcher"))
}
