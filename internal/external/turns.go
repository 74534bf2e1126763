package external

import (
	"yarnsim/model"
	"yarnsim/schedulers"
	"yarnsim/schedulers/simple"
	"yarnsim/sim"
)

// turns gives those of a simple.Policy to a program, with what has changed since the last.
type turns struct {
	*program
	changes []any
	// A job's requests are sent as they are at the turn, however often they have changed.
	asking   []*simple.Job
	isAsking map[*simple.Job]bool

	jobs          map[model.AppID]*simple.Job
	nodes         map[model.NodeID]*schedulers.Node
	containers    map[int64]*schedulers.Container
	numbers       map[*schedulers.Container]int64
	nextContainer int64
}

// A turn is also the last message, which gets no answer.
type turn struct {
	Type          string   `json:"type"`
	Time          sim.Time `json:"time_ms"`
	NextContainer int64    `json:"next_container"`
	AMLimit       []int64  `json:"am_limit,omitempty"`
	Changes       []any    `json:"changes"`
}

func newTurns(p *program) *turns {
	return &turns{program: p, changes: []any{}, isAsking: map[*simple.Job]bool{}, jobs: map[model.AppID]*simple.Job{},
		nodes: map[model.NodeID]*schedulers.Node{}, containers: map[int64]*schedulers.Container{}, numbers: map[*schedulers.Container]int64{}}
}

func (t *turns) observe(change simple.Change) {
	job, node, container := change.Job, change.Node, change.Container
	switch change.Kind {
	case simple.JobArrived:
		t.jobs[job.ID] = job
		t.add(t.arrivalOf(job))
	case simple.JobAsks:
		if !t.isAsking[job] {
			t.isAsking[job] = true
			t.asking = append(t.asking, job)
		}
	case simple.JobEnded:
		delete(t.jobs, job.ID)
		t.add(jobEnded{kind{"job-ended"}, job.ID, job.Finished, job.FinalStatus.State()})
	case simple.NodeChanged:
		t.nodes[node.ID] = node
		t.add(t.stateOf(node, change.Usable))
	case simple.NodeLeft:
		delete(t.nodes, node.ID)
		t.add(nodeNamed{kind{"node-left"}, node.ID})
	case simple.NodeUnreserved:
		t.add(nodeNamed{kind{"unreserved"}, node.ID})
	case simple.ContainerStarted:
		t.add(containerStarted{kind{"container"}, t.number(container), t.cluster.Clock.Now(), container.ID.App, container.Node.ID,
			need{container.Request.Stage, t.amounts(container.Size), container.IsAM()}})
	case simple.ContainerEnded:
		t.addEnd(container)
	case simple.ContainerLeft:
		t.add(containerLeft{kind{"freed"}, t.numbers[container]})
		delete(t.numbers, container)
	}
}

func (t *turns) add(change any) { t.changes = append(t.changes, change) }

// number gives a container the id by which the program knows it.
func (t *turns) number(container *schedulers.Container) int64 {
	id := t.nextContainer
	t.nextContainer++
	t.containers[id], t.numbers[container] = container, id
	return id
}

func (t *turns) addEnd(container *schedulers.Container) {
	id, now, exit, holds := t.numbers[container], t.cluster.Clock.Now(), container.Exit.String(), container.HoldsNode()
	delete(t.containers, id)
	if !holds {
		delete(t.numbers, container)
	}
	if len(t.changes) > 0 {
		last, isEnd := t.changes[len(t.changes)-1].(*containersEnded)
		if isEnd && last.Time == now && last.Exit == exit && last.Holds == holds {
			last.IDs = append(last.IDs, id)
			return
		}
	}
	t.add(&containersEnded{kind{"ended"}, []int64{id}, now, exit, holds})
}

// message takes the changes that have gathered. It is good until the next one comes.
func (t *turns) message(messageType string) *turn {
	for _, job := range t.asking {
		if t.jobs[job.ID] == job {
			t.add(t.asksOf(job))
		}
	}
	message := &turn{Type: messageType, Time: t.cluster.Clock.Now(), NextContainer: t.nextContainer, Changes: t.changes}
	t.changes, t.asking = t.changes[:0], t.asking[:0]
	clear(t.isAsking)
	return message
}

func (t *turns) decide(turn *simple.Turn) {
	message := t.message("turn")
	if limit, isLimited := turn.AMLimit(); isLimited {
		message.AMLimit = t.amounts(limit)
	}
	var answer plan
	t.must(t.talk.ask(message, &answer))
	for i := range answer.Actions {
		t.must(t.perform(turn, &answer.Actions[i]))
	}
	if answer.WakeAt != nil {
		turn.WakeAt(*answer.WakeAt)
	}
}

func (t *turns) end() { t.talk.tell(t.message("end")) }
