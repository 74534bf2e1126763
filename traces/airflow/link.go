package airflow

import (
	"cmp"
	"slices"
	"sort"

	"yarnsim/traces"
)

// linksEach is how many applications each of a run may follow, besides as many again that the run shares out.
// Without a bound, two wide steps in a row would make the square of their width.
const linksEach = 50

// A linker links the applications of one run.
type linker struct {
	*Workflows
	edges   map[*step]edges
	inputs  map[*step][]*member
	outputs map[*step][]*member
	spare   int
}

// Link fills after_apps and think_ms. Chain links the applications of one task instance to each other.
// Every link leads to an application that was submitted earlier, so they form no cycle.
func (w *Workflows) Link(chain func(inOrder []*traces.App)) {
	known := orders{}
	for _, r := range w.runs {
		l := &linker{Workflows: w, edges: known.edgesOf(r), inputs: map[*step][]*member{}, outputs: map[*step][]*member{}}
		var instances []*instance
		for _, s := range r.steps {
			instances = append(instances, s.allInstances()...)
		}
		for _, in := range instances {
			l.spare += linksEach * len(in.members)
			l.linkWithin(in, chain)
		}
		for _, in := range instances {
			l.linkToUpstream(in)
		}
	}
}

func (l *linker) linkWithin(in *instance, chain func([]*traces.App)) {
	var apps []*traces.App
	for _, m := range in.members {
		if in.step.isExported() {
			l.dropGuesses(m)
		}
		if m.Recorded != nil {
			apps = append(apps, m.App)
		}
	}
	if !in.mayBeMapped() {
		chain(apps)
	}
}

// dropGuesses takes away an application's links to other instances of its run, which an import
// without the export may have made: the export knows better.
func (l *linker) dropGuesses(m *member) {
	if len(m.AfterApps) == 0 {
		return
	}
	m.AfterApps = slices.DeleteFunc(slices.Clone(m.AfterApps), func(id string) bool {
		other := l.members[id].instance
		if other == nil || other.step.run != m.instance.step.run {
			return false
		}
		// Two of unknown index may be of one instance, as the jobs of one Hive query are.
		return other.step != m.instance.step || other != m.instance && other.exported && m.instance.exported
	})
	if len(m.AfterApps) == 0 {
		m.AfterApps, m.ThinkMs = nil, 0
	}
}

func (l *linker) linkToUpstream(in *instance) {
	if len(in.members) == 0 {
		return
	}
	leaders, partners := l.inputsOf(in.step), l.partnersOf(in)
	// An application that the trace or another sign links to anything else keeps just that.
	isForeign := func(id string) bool { return l.members[id].instance != in || l.members[id].successMs() == never }
	for _, m := range in.members {
		if !slices.ContainsFunc(m.AfterApps, isForeign) {
			l.follow(m, leaders, partners)
		}
		if len(m.AfterApps) > 0 {
			l.Linked++
		}
	}
}

// follow adds the leaders that had succeeded by an application's submission to those of its own instance that it follows.
func (l *linker) follow(m *member, leaders, partners []*member) {
	var followed []*member
	var coveredMs int64 // what had ended by then, it follows already through its own instance
	for _, id := range m.AfterApps {
		followed = append(followed, l.members[id])
		coveredMs = max(coveredMs, l.members[id].SubmitMs+slackMs)
	}
	toMs := m.SubmitMs + slackMs
	fresh := slices.Concat(l.ration(endedBetween(leaders, coveredMs, toMs)), endedBetween(partners, coveredMs, toMs))
	fresh = slices.DeleteFunc(fresh, func(leader *member) bool { return leader.order >= m.order })
	if len(fresh) == 0 {
		return
	}
	followed = withoutImplied(inOrderOfEnd(append(followed, fresh...)))
	m.AfterApps = nil
	for _, leader := range followed {
		m.AfterApps = append(m.AfterApps, leader.ID)
	}
	m.ThinkMs = max(0, m.SubmitMs-followed[len(followed)-1].successMs())
}

// ration keeps as many of the last leaders as the run can afford.
func (l *linker) ration(leaders []*member) []*member {
	extra := min(max(0, len(leaders)-linksEach), l.spare)
	l.spare -= extra
	return leaders[max(0, len(leaders)-linksEach-extra):]
}

// inputsOf returns the applications that every instance of a step waits for, in order of their end.
func (l *linker) inputsOf(s *step) []*member {
	if inputs, known := l.inputs[s]; known {
		return inputs
	}
	l.inputs[s] = nil // this ends a cycle among the declared edges
	var inputs []*member
	for _, before := range l.edges[s].whole {
		inputs = append(inputs, l.outputsOf(before)...)
	}
	for _, before := range l.edges[s].paired {
		if len(s.unindexed) > 0 || !before.allLead() {
			inputs = append(inputs, l.inputsOf(before)...)
		}
	}
	l.inputs[s] = inOrderOfEnd(inputs)
	return l.inputs[s]
}

// outputsOf returns the applications that stand for a step. Where it has none that succeeded, those that it waited for do.
func (l *linker) outputsOf(s *step) []*member {
	if outputs, known := l.outputs[s]; known {
		return outputs
	}
	var outputs []*member
	for _, in := range s.allInstances() {
		outputs = append(outputs, l.standIns(in)...)
	}
	if !s.allLead() {
		outputs = append(outputs, l.inputsOf(s)...)
	}
	l.outputs[s] = outputs
	return outputs
}

// partnersOf returns the applications that an instance waits for because they have its index.
func (l *linker) partnersOf(in *instance) (partners []*member) {
	for _, before := range l.edges[in.step].paired {
		if partner := before.byIndex[in.index]; partner != nil {
			partners = append(partners, l.standIns(partner)...)
		}
	}
	return inOrderOfEnd(partners)
}

func (l *linker) standIns(in *instance) []*member {
	if leaders := in.leaders(); leaders != nil {
		return leaders
	}
	return l.partnersOf(in)
}

// leaders returns the applications that others may follow. A failed one would hold those back for ever in a replay.
func (in *instance) leaders() (leaders []*member) {
	if in.successMs == never {
		return nil
	}
	for _, m := range in.members {
		if m.successMs() != never {
			leaders = append(leaders, m)
		}
	}
	return leaders
}

// allLead reports whether each instance waited for an application of its own that succeeded.
func (s *step) allLead() bool {
	leading := 0
	for _, in := range s.allInstances() {
		waitedFor := func(m *member) bool { return m.successMs()-slackMs <= in.successMs }
		if slices.ContainsFunc(in.leaders(), waitedFor) {
			leading++
		}
	}
	return leading >= len(s.instances)
}

// inOrderOfEnd sorts applications, and keeps each once.
func inOrderOfEnd(members []*member) []*member {
	slices.SortFunc(members, func(a, b *member) int {
		return cmp.Or(cmp.Compare(a.successMs(), b.successMs()), cmp.Compare(a.order, b.order))
	})
	return slices.Compact(members)
}

// endedBetween takes applications in order of their end, and returns those that ended after one time and by another.
func endedBetween(members []*member, afterMs, byMs int64) []*member {
	endedBy := func(ms int64) int {
		return sort.Search(len(members), func(i int) bool { return members[i].successMs() > ms })
	}
	return members[endedBy(min(afterMs, byMs)):endedBy(byMs)]
}

// withoutImplied drops each application that another of them follows.
func withoutImplied(members []*member) []*member {
	implied := map[string]bool{}
	for _, m := range members {
		for _, id := range m.AfterApps[max(0, len(m.AfterApps)-linksEach):] {
			implied[id] = true
		}
	}
	return slices.DeleteFunc(members, func(m *member) bool { return implied[m.ID] })
}
