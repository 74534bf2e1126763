package external

import (
	"yarnsim/model"
	"yarnsim/schedulers"
	"yarnsim/schedulers/simple"
	"yarnsim/sim"
)

// This file has the changes that a program is told of.

type kind struct {
	Change string `json:"change"`
}

// jobFacts are what a job is submitted with.
type jobFacts struct {
	ID        model.AppID `json:"id"`
	Name      string      `json:"name"`
	Type      string      `json:"app_type"`
	User      string      `json:"user"`
	Queue     string      `json:"queue"`
	Priority  int32       `json:"priority"`
	Submitted sim.Time    `json:"submit_ms"`
	Tags      string      `json:"tags,omitempty"`
	Deadline  *sim.Time   `json:"deadline_ms,omitempty"`
	Estimate  sim.Time    `json:"estimate_ms,omitempty"`
}

func factsOf(job *simple.Job) jobFacts {
	facts := jobFacts{ID: job.ID, Name: job.Name, Type: job.Type, User: job.User, Queue: job.Queue.Path, Priority: job.Priority,
		Submitted: job.Submitted, Tags: job.Tags, Estimate: job.Estimate}
	if job.Deadline != sim.EndOfTime {
		facts.Deadline = &job.Deadline
	}
	return facts
}

type jobArrived struct {
	kind
	jobFacts
	DataCentre   string       `json:"data_centre,omitempty"`
	Stages       []stageFacts `json:"stages"`
	Work         *int64       `json:"work_mb_ms,omitempty"`
	CriticalPath *sim.Time    `json:"critical_path_ms,omitempty"`
}

type stageFacts struct {
	Name     string    `json:"name"`
	After    []string  `json:"after"`
	Tasks    int       `json:"tasks"`
	Size     []int64   `json:"size"`
	Duration *sim.Time `json:"duration_ms,omitempty"`
}

func (p *program) arrivalOf(job *simple.Job) jobArrived {
	arrival := jobArrived{kind: kind{"job"}, jobFacts: factsOf(job), DataCentre: job.DataCentre, Stages: []stageFacts{}}
	for _, stage := range job.Stages() {
		facts := stageFacts{Name: stage.Name, After: append([]string{}, stage.After...), Tasks: stage.Tasks, Size: p.amounts(stage.Size)}
		if p.oracle {
			facts.Duration = new(stage.Duration())
		}
		arrival.Stages = append(arrival.Stages, facts)
	}
	if p.oracle {
		arrival.Work, arrival.CriticalPath = new(job.Work()), new(job.CriticalPath())
	}
	return arrival
}

type jobEnded struct {
	kind
	ID    model.AppID `json:"id"`
	Time  sim.Time    `json:"time_ms"`
	State string      `json:"state"`
}

type jobAsks struct {
	kind
	Job      model.AppID    `json:"job"`
	Requests []requestState `json:"requests"`
	Avoid    []string       `json:"avoid,omitempty"`
}

// A need is what a container is for.
type need struct {
	Stage string  `json:"stage,omitempty"`
	Size  []int64 `json:"size"`
	IsAM  bool    `json:"is_am"`
}

type requestState struct {
	ID int `json:"id"`
	need
	Count  int            `json:"count"`
	Places map[string]int `json:"places,omitempty"`
}

func (p *program) asksOf(job *simple.Job) jobAsks {
	asks := jobAsks{kind: kind{"requests"}, Job: job.ID, Requests: make([]requestState, len(job.Attempt.Requests))}
	for i, request := range job.Attempt.Requests {
		asks.Requests[i] = requestState{ID: request.Index, need: need{request.Stage, p.amounts(request.Size), request.ForAM},
			Count: request.Count, Places: p.placesOf(request)}
	}
	if job.Attempt.HasBlacklist() {
		for _, name := range job.Attempt.Blacklist() {
			asks.Avoid = append(asks.Avoid, p.cluster.Topology.Name(name))
		}
	}
	return asks
}

func (p *program) placesOf(request *schedulers.Request) map[string]int {
	if request.Places() == 0 {
		return nil
	}
	places := map[string]int{}
	for name, count := range request.Preferences() {
		if count > 0 {
			places[p.cluster.Topology.Name(name)] = count
		}
	}
	return places
}

// A nodeNamed is a change that needs no more than the node.
type nodeNamed struct {
	kind
	ID model.NodeID `json:"id"`
}

type nodeChanged struct {
	nodeNamed
	Name       string  `json:"name"`
	Rack       string  `json:"rack"`
	DataCentre string  `json:"data_centre,omitempty"`
	Total      []int64 `json:"total"`
	Usable     bool    `json:"usable"`
}

func (p *program) stateOf(node *schedulers.Node, usable bool) nodeChanged {
	return nodeChanged{nodeNamed{kind{"node"}, node.ID}, node.Name, p.cluster.Topology.Name(node.Rack), node.DataCentre, p.amounts(node.Total), usable}
}

type containerStarted struct {
	kind
	ID   int64        `json:"id"`
	Time sim.Time     `json:"time_ms"`
	Job  model.AppID  `json:"job"`
	Node model.NodeID `json:"node"`
	need
}

// A containersEnded gathers those that end alike, one after another.
type containersEnded struct {
	kind
	IDs   []int64  `json:"ids"`
	Time  sim.Time `json:"time_ms"`
	Exit  string   `json:"exit"`
	Holds bool     `json:"holds_node,omitempty"`
}

type containerLeft struct {
	kind
	ID int64 `json:"id"`
}
