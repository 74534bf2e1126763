package external

import (
	"errors"
	"fmt"
	"slices"

	"yarnsim/model"
	"yarnsim/schedulers"
	"yarnsim/schedulers/simple"
	"yarnsim/sim"
)

// A plan answers a turn.
type plan struct {
	Actions []action  `json:"actions"`
	WakeAt  *sim.Time `json:"wake_at_ms"`
}

// An action's fields are nil where they are missing, since 0 is an id too.
type action struct {
	Do        string        `json:"do"`
	Job       *model.AppID  `json:"job"`
	Request   *int          `json:"request"`
	Node      *model.NodeID `json:"node"`
	Count     *int          `json:"count"`
	Container *int64        `json:"container"`
}

func (t *turns) perform(turn *simple.Turn, a *action) error {
	var err error
	switch a.Do {
	case "grant":
		err = t.grant(turn, a)
	case "reserve":
		err = t.reserve(turn, a)
	case "unreserve":
		err = t.unreserve(turn, a)
	case "kill":
		err = t.kill(turn, a)
	default:
		return fmt.Errorf(`has an action whose "do" is %.40q; write grant, reserve, unreserve or kill`, a.Do)
	}
	if err != nil {
		return fmt.Errorf("cannot %s: %w", a.Do, err)
	}
	return nil
}

func (t *turns) grant(turn *simple.Turn, a *action) error {
	request, node, err := t.requestAndNode(a)
	if err != nil {
		return err
	}
	count := 1
	if a.Count != nil {
		count = *a.Count
	}
	if count < 1 || count > request.Count {
		return fmt.Errorf(`"count" is %d, and request %d of job %d wants %d`, count, request.Index, *a.Job, request.Count)
	}
	for range count {
		if turn.Grant(request, node, 1) == 0 {
			return t.obstacle(turn, request, node, node.Free)
		}
		t.number(node.Containers[len(node.Containers)-1])
	}
	return nil
}

func (t *turns) reserve(turn *simple.Turn, a *action) error {
	request, node, err := t.requestAndNode(a)
	if err == nil && !turn.Reserve(request, node) {
		return t.obstacle(turn, request, node, node.Total)
	}
	return err
}

func (t *turns) unreserve(turn *simple.Turn, a *action) error {
	node, err := find(t.nodes, "node", a.Node)
	if err == nil {
		turn.Unreserve(node)
	}
	return err
}

func (t *turns) kill(turn *simple.Turn, a *action) error {
	container, err := find(t.containers, "container", a.Container)
	if err == nil {
		turn.Kill(container)
	}
	return err
}

func (t *turns) requestAndNode(a *action) (*schedulers.Request, *schedulers.Node, error) {
	job, err := find(t.jobs, "job", a.Job)
	if err != nil {
		return nil, nil, err
	}
	if a.Request == nil {
		return nil, nil, errors.New(`the action lacks "request"`)
	}
	i := slices.IndexFunc(job.Attempt.Requests, func(r *schedulers.Request) bool { return r.Index == *a.Request })
	if i < 0 {
		return nil, nil, fmt.Errorf("job %d has no request %d that wants a container", job.ID, *a.Request)
	}
	node, err := find(t.nodes, "node", a.Node)
	return job.Attempt.Requests[i], node, err
}

func find[ID comparable, T any](known map[ID]*T, field string, id *ID) (*T, error) {
	switch {
	case id == nil:
		return nil, fmt.Errorf("the action lacks %q", field)
	case known[*id] == nil:
		return nil, fmt.Errorf("there is no %s %v, or no longer", field, *id)
	}
	return known[*id], nil
}

// obstacle says why a request cannot have some room of a node.
func (t *turns) obstacle(turn *simple.Turn, request *schedulers.Request, node *schedulers.Node, room model.Resource) error {
	job := request.Attempt.App.ID
	switch {
	case !turn.Usable(node):
		return fmt.Errorf("node %d is not usable", node.ID)
	case node.Reservation != nil:
		return fmt.Errorf("node %d is reserved", node.ID)
	case request.Attempt.Blacklisted(node):
		return fmt.Errorf("job %d avoids node %d", job, node.ID)
	case !t.cluster.Fits(request.Size, room):
		return fmt.Errorf("job %d asks for %v, and node %d has only %v", job, request.Size, node.ID, room)
	}
	return fmt.Errorf("the ApplicationMaster of job %d would pass am_limit", job)
}
