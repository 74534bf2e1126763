package spark

import (
	"cmp"
	"slices"

	"yarnsim/model"
	"yarnsim/model/am/internal/work"
)

// Reduce tasks prefer the hosts of the executors that hold this share of their input, in shuffles that are narrow enough.
const (
	preferredShare  = 0.2
	preferenceLimit = 1000 // tasks on either side
)

// A mapOutputTracker knows which executor wrote each shuffle output. It also knows what the driver does
// not: which of them are lost. A fetch finds that out.
type mapOutputTracker struct {
	driver  *driver
	byNode  map[model.NodeID][]*executor // those with output
	outages int                          // of the cluster's, how many have been noted
	// surprises counts the changes to output other than by a stage that completes. Until the next, what was found of it holds.
	surprises  int
	migrations int // of output to other executors
}

type stageOutput struct {
	available   int // partitions with an output
	unreachable int // of those
	// readableAt is one more than the tracker's surprises, when the stage's input was last found whole.
	readableAt int
	sources    *work.Sources // where that input lay then; nil until a task asks
	locatedAt  int           // the tracker's migrations then

	writers []*executor // of each output, while the shuffle is tracked
	cleaned bool
}

// An output is what an attempt left on an executor. It is stale once its partition has another.
type output struct {
	task   *task
	launch int64 // the attempt's number, or 0 if the output has migrated here
}

func (s *stage) isAvailable() bool { return s.available == s.Tasks }

func (t *mapOutputTracker) init(d *driver) {
	t.driver = d
	t.byNode = map[model.NodeID][]*executor{}
	t.outages = len(d.framework.env.Nodes.Outages())
}

// register notes the result of an attempt. That of a job's last stage goes to the driver, and cannot be lost.
func (t *mapOutputTracker) register(a *attempt) {
	if s := a.task.set.stage; s.shuffles {
		t.place(output{a.task, a.number}, a.executor)
	} else {
		s.setOutput(a.task.partition(), a.executor)
	}
}

func (t *mapOutputTracker) place(o output, e *executor) {
	t.noteOutages()
	if o.launch == 0 {
		t.migrations++
	}
	if len(e.outputs) == 0 {
		t.byNode[e.container.Node] = append(t.byNode[e.container.Node], e)
	}
	e.outputs = append(e.outputs, o)
	o.task.set.stage.setOutput(o.task.partition(), e)
	t.driver.manager.shuffleWritten(o.task.set.stage, e)
}

// setOutput says who holds a partition's output. With nil, nobody does.
func (s *stage) setOutput(p *partition, holder *executor) {
	if p.output != nil {
		s.available--
	}
	if p.unreachable {
		s.unreachable--
	}
	p.output = holder
	p.unreachable = false
	if holder != nil {
		s.available++
	}
}

// heldOutputs yields the tasks whose output the driver believes to be on an executor.
func (e *executor) heldOutputs(yield func(*task) bool) {
	for _, o := range e.outputs {
		if o.task.partition().output == e && !yield(o.task) {
			return
		}
	}
}

func (t *mapOutputTracker) removeOutputsOnExecutor(e *executor) {
	for held := range e.heldOutputs {
		held.set.stage.setOutput(held.partition(), nil)
		t.surprises++
	}
}

func (t *mapOutputTracker) unregisterAll(s *stage) {
	for i := range s.partitions {
		s.setOutput(&s.partitions[i], nil)
	}
	t.surprises++
}

// unregisterAfterFetchFailure gives up all that the executor wrote, or on request all that its node's service held.
func (t *mapOutputTracker) unregisterAfterFetchFailure(fetch fetchFailure) {
	switch shuffle := t.driver.shuffle; {
	case fetch.partition.output != fetch.holder: // an earlier failure has seen to it
	case shuffle.service && shuffle.unregisterHost:
		for _, e := range t.byNode[fetch.holder.container.Node] {
			t.removeOutputsOnExecutor(e)
		}
	default:
		t.removeOutputsOnExecutor(fetch.holder)
	}
}

// noteOutages catches up with the nodes that have lost their files.
func (t *mapOutputTracker) noteOutages() {
	outages := t.driver.framework.env.Nodes.Outages()
	for _, outage := range outages[t.outages:] {
		for _, e := range t.byNode[outage.Node] {
			t.markUnreachable(e)
		}
	}
	t.outages = len(outages)
}

func (t *mapOutputTracker) markUnreachable(e *executor) {
	for held := range e.heldOutputs {
		if p := held.partition(); !p.unreachable {
			p.unreachable = true
			held.set.stage.unreachable++
			t.surprises++
		}
	}
}

// A fetchFailure is an input that a task could not read. If the driver already knew of the loss, it names only the stage.
type fetchFailure struct {
	stage     *stage
	holder    *executor
	partition *partition
}

// fetch returns the failure that a task meets if it reads a stage's shuffle inputs now. Without one, its stage is nil.
func (t *mapOutputTracker) fetch(s *stage, number int) fetchFailure {
	t.noteOutages()
	if s.readableAt == t.surprises+1 {
		return fetchFailure{}
	}
	for _, in := range s.inputs {
		if !in.cached && !in.isAvailable() {
			return fetchFailure{stage: in.stage}
		}
	}
	for _, in := range s.inputs {
		if !in.cached && in.unreachable > 0 {
			return in.unreachableFor(number)
		}
	}
	s.readableAt, s.sources = t.surprises+1, nil
	return fetchFailure{}
}

// locate returns what a task on a node fetches from where. The stage's input must have been found whole.
func (t *mapOutputTracker) locate(s *stage, mb float64, to model.NodeID) model.Fetch {
	if s.sources == nil || s.locatedAt != t.migrations {
		s.locatedAt = t.migrations
		s.sources = work.NewSources(t.driver.framework.env.Nodes, 0)
		for _, in := range s.inputs {
			for i := 0; i < len(in.partitions) && !in.cached; i++ {
				s.sources.Add(in.partitions[i].output.container.Node)
			}
		}
	}
	return s.sources.Next(&work.Copied{}, mb, to)
}

// unreachableFor returns the lost output that a task asks for first. Tasks fetch in random orders, so they find different holders dead.
func (s *stage) unreachableFor(number int) fetchFailure {
	var failures []fetchFailure
	found := map[*executor]bool{}
	for i := range s.partitions {
		if p := &s.partitions[i]; p.unreachable && !found[p.output] {
			found[p.output] = true
			failures = append(failures, fetchFailure{s, p.output, p})
		}
	}
	slices.SortFunc(failures, func(a, b fetchFailure) int { return cmp.Compare(a.holder.number, b.holder.number) })
	return failures[number%len(failures)]
}

// preferredLocationsForShuffle returns where a stage's tasks would read much of a parent's output without the network.
func (t *mapOutputTracker) preferredLocationsForShuffle(parent, reader *stage) (locations []location) {
	if !t.driver.locality.ofReducers || parent.Tasks >= preferenceLimit || reader.Tasks >= preferenceLimit {
		return nil
	}
	held := map[*executor]int{}
	for i := range parent.partitions {
		holder := parent.partitions[i].output
		if holder == nil {
			continue
		}
		held[holder]++
		place := location{host: holder.container.Host}
		if float64(held[holder])/float64(parent.available) >= preferredShare && !slices.Contains(locations, place) {
			locations = append(locations, place)
		}
	}
	return locations
}
