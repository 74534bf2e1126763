package airflow

import (
	"regexp"
	"slices"
	"strings"

	"yarnsim/traces"
)

var jobID = regexp.MustCompile(`^job_(\d{13}_\d+)$`)

// A matcher gives applications to the instances of an export, by one kind of evidence after another.
type matcher struct {
	*Workflows
	export    *Export
	tries     []try
	ambiguous map[*member]bool
	taken     map[*step]bool // by better evidence than that at hand
	byLabel   map[*task]*pool
	pools     map[*pool]bool // all that an application pointed to
}

// Match finds the task instance of each application. The labels are those of LabelIn, by the application's id.
// The export may be nil. It is an error if it does not fit the applications.
func Match(apps []traces.App, labels map[string]Label, export *Export) (*Workflows, error) {
	w, members := newWorkflows(apps, labels)
	left := members
	if export != nil {
		m := &matcher{Workflows: w, export: export, tries: w.add(export),
			ambiguous: map[*member]bool{}, taken: map[*step]bool{}, byLabel: map[*task]*pool{}, pools: map[*pool]bool{}}
		left = m.matchAll(members)
		if err := m.checkFit(members); err != nil {
			return nil, err
		}
	}
	w.addLabelled(left)
	for _, m := range members {
		if m.instance != nil && !m.fixed {
			m.instance.members = append(m.instance.members, m)
		}
	}
	for _, r := range w.runs {
		for _, s := range r.steps {
			inferOutcomes(s.instances)
			s.settle()
			inferOutcomes(s.unindexed)
		}
	}
	return w, nil
}

// matchAll returns the applications that fit no instance.
func (m *matcher) matchAll(members []*member) []*member {
	names := newNames(m.tries)
	left := slices.Clone(members)
	for _, kind := range []struct {
		match func([]*member)
		count *int
	}{
		{m.matchIDs, &m.ByID},
		{m.matchLabels, &m.ByLabel},
		{func(left []*member) { m.matchNames(left, names) }, &m.ByName},
		{func(left []*member) { m.matchUsualNames(left, names) }, &m.ByName},
	} {
		kind.match(left)
		for _, app := range left {
			if app.instance != nil {
				m.taken[app.instance.step] = true
				*kind.count++
			}
		}
		left = slices.DeleteFunc(left, func(app *member) bool { return app.instance != nil || m.ambiguous[app] })
	}
	m.Ambiguous = len(m.ambiguous)
	m.countMatched(members)
	return left
}

func (m *matcher) matchIDs([]*member) {
	for _, t := range m.tries {
		for _, id := range t.appIDs {
			app := m.members[applicationID(id)]
			switch {
			case app == nil || m.ambiguous[app]:
			case app.instance == nil || app.instance == t.instance:
				app.instance = t.instance
				m.pools[&pool{tries: []try{t}, submits: []int64{app.SubmitMs}}] = true
			default: // a session that several tasks share
				app.instance = nil
				m.ambiguous[app] = true
			}
		}
	}
}

// applicationID turns the id of a MapReduce job, which Hive logs, into YARN's.
func applicationID(id string) string {
	if job := jobID.FindStringSubmatch(id); job != nil {
		return "application_" + job[1]
	}
	return id
}

func (m *matcher) matchLabels(left []*member) {
	for _, app := range left {
		var running []*span
		for _, t := range m.tasks[app.label.taskKey()] {
			if m.byLabel[t] == nil {
				m.byLabel[t] = &pool{tries: t.tries}
			}
			running = append(running, m.runningIn(m.byLabel[t], app, nil)...)
		}
		if s := m.namedStep(app.label); s != nil {
			app.instance = s.instanceOf(app.label, nil)
		} else if !m.couldFindRun(app.label) && m.choose(app, running) {
			running[0].step.task.dag.remember(app.label, running[0].step.run)
		}
	}
	// The export may have only the last try, whose application has now told which run the label means.
	for _, app := range left {
		if s := m.namedStep(app.label); s != nil && app.instance == nil {
			app.instance = s.instanceOf(app.label, nil)
			delete(m.ambiguous, app)
		}
	}
}

// namedStep returns the one step that a label names with its run, or nil.
func (m *matcher) namedStep(label Label) (named *step) {
	for _, t := range m.tasks[label.taskKey()] {
		r := t.dag.find(label)
		if r == nil || r.byTask[t] == nil {
			continue
		}
		if named != nil {
			return nil
		}
		named = r.byTask[t]
	}
	return named
}

// couldFindRun reports whether the export names runs as the label does, so that a run which is not found is not in it.
// Airflow's own ids have two underscores, and any other may be the user's spelling of one.
func (m *matcher) couldFindRun(label Label) bool {
	return m.export.hasIDs && strings.Contains(label.Run, "__") || m.export.hasDates && label.LogicalMs != 0
}

func (m *matcher) matchNames(left []*member, names *names) {
	for _, app := range left {
		if app.label.namesTask() { // it has said whose it is
			continue
		}
		var running []*span
		for _, p := range names.find(app) {
			running = append(running, m.runningIn(p, app, m.taken)...)
		}
		m.choose(app, running)
	}
}

// matchUsualNames goes by the operator alone. Each try of those submits one application, so if there are more, some are another's.
func (m *matcher) matchUsualNames(left []*member, names *names) {
	claims := map[*span][]*member{}
	var claimed []*span
	for _, app := range left {
		p := names.usual[app.Name]
		if p == nil || app.label.namesTask() {
			continue
		}
		running := m.runningIn(p, app, m.taken)
		if len(running) != 1 {
			m.choose(app, running)
			continue
		}
		if claims[running[0]] == nil {
			claimed = append(claimed, running[0])
		}
		claims[running[0]] = append(claims[running[0]], app)
	}
	for _, s := range claimed {
		for _, app := range claims[s] {
			if len(claims[s]) > s.tries {
				m.ambiguous[app] = true
			} else {
				m.choose(app, []*span{s})
			}
		}
	}
}

func (m *matcher) runningIn(p *pool, app *member, taken map[*step]bool) []*span {
	m.pools[p] = true
	return p.at(app.SubmitMs, taken)
}

// choose gives an application to the step that ran when it was submitted, and reports whether there was just one.
func (m *matcher) choose(app *member, running []*span) bool {
	if len(running) > 1 {
		m.ambiguous[app] = true
	}
	if len(running) != 1 {
		return false
	}
	app.instance = running[0].step.instanceOf(app.label, running[0].instance)
	return true
}

// instanceOf picks the instance of one of the step's applications. Running is the only one that ran at the time, or nil.
func (s *step) instanceOf(label Label, running *instance) *instance {
	switch {
	case label.MapIndex != nil && s.byIndex[*label.MapIndex] != nil:
		return s.byIndex[*label.MapIndex]
	case running != nil:
		return running
	case len(s.instances) == 1:
		return s.instances[0]
	default:
		return s.addUnindexed()
	}
}

func (s *step) addUnindexed() *instance {
	in := &instance{step: s, index: unmapped, outcome: notBegun}
	s.unindexed = append(s.unindexed, in)
	return in
}

// countMatched counts the instances that have an application, each of unknown index standing for one.
func (m *matcher) countMatched(members []*member) {
	seen, ofStep := map[*instance]bool{}, map[*step]int{}
	for _, app := range members {
		in := app.instance
		if in != nil && !seen[in] && ofStep[in.step] < len(in.step.instances) {
			seen[in] = true
			ofStep[in.step]++
		}
	}
	m.Matched = len(seen)
}
