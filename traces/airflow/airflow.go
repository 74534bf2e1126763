// Package airflow links applications into the runs of Airflow's DAGs. Match gives each application to a
// task instance, from an export of those or from what the application carries, and Link makes the
// applications of each step follow those of the steps upstream.
package airflow

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"yarnsim/traces"
)

const (
	// slackMs allows for times that are cut to seconds, and for two clocks that differ a little.
	slackMs = 1000
	// never is the time of what has not happened.
	never = math.MaxInt64
	// unmapped is the map index of a task that is not mapped.
	unmapped = -1
)

// Workflows are the runs of some DAGs, and the applications that belong to them.
type Workflows struct {
	Counts

	dags    map[string]*dag
	dagsAny map[string]*dag    // by the name in lower case, as a tag has it
	tasks   map[string][]*task // by Label.taskKey
	runs    []*run
	members map[string]*member // every application, by id
}

// A dag is a workflow, as it is defined.
type dag struct {
	name  string
	tasks map[string]*task
	runs  map[string]*run // under each of their Label.runKeys
}

// A task is a node of a DAG.
type task struct {
	dag   *dag
	name  string
	steps []*step
	tries []try
}

// A run is one execution of a DAG.
type run struct {
	steps  []*step
	byTask map[*task]*step
}

// A step is a task in one run. It has one instance, or one for each index if it is mapped.
type step struct {
	task      *task
	run       *run
	instances []*instance
	byIndex   map[int64]*instance
	// unindexed holds an instance for each application that is of this step, but of no known index.
	unindexed []*instance
	// declared says that the export gives the ids of the tasks upstream, which may be none.
	declared bool
	upstream []string
	outcome
}

// An instance is what Airflow calls a task instance, with all of its tries.
type instance struct {
	step     *step
	index    int64
	exported bool
	members  []*member // in order of submission
	outcome
}

// An outcome is when something first began and first succeeded. Either may be never.
type outcome struct {
	startMs, successMs int64
	skipped            bool // it tells nothing of the order of tasks
}

var notBegun = outcome{startMs: never, successMs: never}

// A member is an application.
type member struct {
	*traces.App
	order    int // among all, by submission
	label    Label
	instance *instance // nil unless it is matched
	// fixed says that a launcher submits it, or that it waits, even indirectly, for one that was
	// submitted later. A link to it could close a cycle.
	fixed bool
}

func newWorkflows(apps []traces.App, labels map[string]Label) (*Workflows, []*member) {
	w := &Workflows{dags: map[string]*dag{}, dagsAny: map[string]*dag{}, tasks: map[string][]*task{}, members: map[string]*member{}}
	members := make([]*member, len(apps))
	for i := range apps {
		members[i] = &member{App: &apps[i], label: labelOf(&apps[i], labels[apps[i].ID])}
	}
	slices.SortStableFunc(members, func(a, b *member) int { return cmp.Compare(a.SubmitMs, b.SubmitMs) })
	unsafe := func(id string) bool { return w.members[id] == nil || w.members[id].fixed }
	for i, m := range members {
		m.order = i
		m.fixed = m.ParentApp != "" || slices.ContainsFunc(m.AfterApps, unsafe)
		w.members[m.ID] = m
	}
	return w, members
}

// task returns the task of that name, which it adds if it is new. So do dag, run, step and instance.
func (w *Workflows) task(d *dag, name string) *task {
	if d.tasks[name] == nil {
		d.tasks[name] = &task{dag: d, name: name}
		key := Label{DAG: d.name, Task: name}.taskKey()
		w.tasks[key] = append(w.tasks[key], d.tasks[name])
	}
	return d.tasks[name]
}

func (w *Workflows) dag(name string) *dag {
	if w.dags[name] == nil {
		w.dags[name] = &dag{name: name, tasks: map[string]*task{}, runs: map[string]*run{}}
		w.dagsAny[strings.ToLower(name)] = w.dags[name]
	}
	return w.dags[name]
}

func (w *Workflows) run(d *dag, label Label) *run {
	r := d.find(label)
	if r == nil {
		r = &run{byTask: map[*task]*step{}}
		w.runs = append(w.runs, r)
	}
	d.remember(label, r)
	return r
}

// find returns the run that a label names, or nil.
func (d *dag) find(label Label) *run {
	for _, key := range label.runKeys() {
		if r := d.runs[key]; r != nil {
			return r
		}
	}
	return nil
}

// remember lets a run be found by both its id and its date, since some applications carry only one.
func (d *dag) remember(label Label, r *run) {
	for _, key := range label.runKeys() {
		d.runs[key] = cmp.Or(d.runs[key], r)
	}
}

func (r *run) step(t *task) *step {
	if r.byTask[t] == nil {
		s := &step{task: t, run: r, byIndex: map[int64]*instance{}}
		r.byTask[t] = s
		r.steps = append(r.steps, s)
		t.steps = append(t.steps, s)
	}
	return r.byTask[t]
}

func (s *step) instance(index int64) *instance {
	if s.byIndex[index] == nil {
		s.byIndex[index] = &instance{step: s, index: index, outcome: notBegun}
		s.instances = append(s.instances, s.byIndex[index])
	}
	return s.byIndex[index]
}

func (s *step) isMapped() bool { return len(s.instances) > 1 || s.instances[0].index != unmapped }

func (s *step) isExported() bool { return s.instances[0].exported }

// allInstances includes those that stand in for an unknown index.
func (s *step) allInstances() []*instance { return slices.Concat(s.instances, s.unindexed) }

// settle works out a step's outcome: it has succeeded once all of its instances that were not skipped have.
func (s *step) settle() {
	s.outcome = outcome{startMs: never, skipped: true}
	for _, in := range s.instances {
		if !in.skipped {
			s.outcome = outcome{startMs: min(s.startMs, in.startMs), successMs: max(s.successMs, in.successMs)}
		}
	}
	if s.skipped {
		s.successMs = never
	}
}

// successMs returns when the application was seen to succeed, or never.
func (m *member) successMs() int64 {
	switch recorded := m.Recorded; {
	case recorded == nil && m.instance.exported: // the task waited for it
		return m.instance.successMs
	case recorded == nil && m.instance.step.isExported():
		return m.instance.step.successMs
	case recorded == nil || recorded.FinishMs == nil || recorded.State == "FAILED" || recorded.State == "KILLED":
		return never
	default:
		return *recorded.FinishMs
	}
}
