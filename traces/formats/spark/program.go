package spark

import (
	"cmp"
	"fmt"
	"slices"

	"yarnsim/internal/hadoopconf/sparkconf"
	"yarnsim/traces"
	"yarnsim/traces/internal/usage"
)

// A program is what one attempt would have done on any cluster, on any day. It holds on to nothing of the log.
type program struct {
	stages   []programStage
	last     []traces.Edge // the stages that the driver's closing time follows
	end      int64         // of those
	warmUpMs int64
}

type programStage struct {
	name    string
	profile int
	delayMs int64
	plan    traces.StagePlan // with an edge for each stage that it waits for
	works   []usage.Work
	hosts   []string // by partition; nil unless they are kept
}

// programOf takes the day out of a log. The program began at ready.
func programOf(log *eventLog, ready int64, keepHosts bool) (p program) {
	for _, st := range log.submitted {
		st.settle()
	}
	steps := stepsOf(log)
	linkData(log, steps)
	takeOutFetchRetries(log, steps)
	p.warmUpMs = takeOutWarmUp(steps)
	takeOutRecomputation(steps)

	jobs := jobsOf(log, steps)
	steps = numberSteps(jobs, steps)
	noteLastSteps(steps)
	last, end := lastStepsOf(linkJobs(jobs))
	linkOrder(log, steps, ready)

	for _, s := range steps {
		p.stages = append(p.stages, s.forProgram(keepHosts))
	}
	closing := step{position: len(log.submitted)}
	closing.waitFor(last, traces.Order)
	p.last = closing.edges()
	p.end = end
	return p
}

// settle puts a stage's runs in order of their ends, and stands in for a submission that the log lacks.
func (s *stage) settle() {
	slices.SortStableFunc(s.runs, func(a, b run) int { return cmp.Compare(a.finish, b.finish) })
	if s.submitted <= 0 && len(s.runs) > 0 {
		s.submitted = s.firstRun().launch
	}
}

func (s *stage) firstRun() run {
	return slices.MinFunc(s.runs, func(a, b run) int { return cmp.Compare(a.launch, b.launch) })
}

func (s *step) name() string {
	if s.isResult {
		return fmt.Sprintf("%s-%d", sparkconf.ResultPrefix, s.number)
	}
	return fmt.Sprintf("shuffle-%d", s.number)
}

// kindsInOrder puts cached input first, since a task prefers the place of its first input.
var kindsInOrder = []traces.EdgeKind{traces.Cache, traces.Shuffle, traces.Order}

func (s *step) edges() (edges []traces.Edge) {
	slices.SortFunc(s.inputs, func(a, b link) int {
		return cmp.Or(cmp.Compare(slices.Index(kindsInOrder, a.kind), slices.Index(kindsInOrder, b.kind)), cmp.Compare(a.from.number, b.from.number))
	})
	for _, input := range s.inputs {
		edges = append(edges, traces.Edge{Stage: input.from.name(), Kind: input.kind})
	}
	return edges
}

func (s *step) forProgram(keepHosts bool) programStage {
	p := programStage{
		name: s.name(), profile: s.profile, delayMs: s.delayMs, works: s.works(),
		plan: traces.StagePlan{Edges: s.edges(), Caches: s.caches, Pool: s.job.pool, Barrier: s.isBarrier()},
	}
	for _, dropped := range s.uncaches {
		p.plan.Uncaches = append(p.plan.Uncaches, dropped.name())
	}
	// Where a shuffle or a cached partition lay was the day's doing.
	if keepHosts && len(s.parents) == 0 && !s.readsCache {
		p.hosts = make([]string, len(p.works))
		for i, r := range s.tasks {
			if r.locality == nodeLocal {
				p.hosts[i] = r.executor.host
			}
		}
	}
	return p
}
