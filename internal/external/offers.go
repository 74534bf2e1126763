package external

import (
	"encoding/json"
	"errors"
	"fmt"

	"yarnsim/model"
	"yarnsim/schedulers"
	"yarnsim/schedulers/simple"
	"yarnsim/sim"
)

// offers puts those of a simple.Policy to a program.
type offers struct {
	*program
	declined map[model.NodeID]decline
	alarm    *simple.Alarm
}

// A decline is the latest offer of a node that the program turned down. It holds until something changes.
type decline struct {
	changes uint64 // Cluster.Changes at the time
	until   sim.Time
}

func newOffers(p *program) *offers {
	// The alarm only keeps the run going. The node's next heartbeat makes the offer.
	return &offers{program: p, declined: map[model.NodeID]decline{}, alarm: simple.NewAlarm(p.cluster, func() {})}
}

func (p *offers) place(node *schedulers.Node, jobs []*simple.Job) *simple.Job {
	now := p.cluster.Clock.Now()
	if last, was := p.declined[node.ID]; was && last.changes == p.cluster.Changes && now < last.until {
		return nil
	}
	var answer decision
	p.must(p.talk.ask(p.describe(node, jobs), &answer))
	job, err := answer.pick(jobs, node)
	p.must(err)
	if job == nil {
		until := sim.EndOfTime
		if answer.AskAgainAt != nil {
			until = *answer.AskAgainAt
			p.alarm.Extend(until)
		}
		p.declined[node.ID] = decline{p.cluster.Changes, until}
	}
	return job
}

// An offer is complete in itself, so that a program need remember nothing.
type offer struct {
	Type    string       `json:"type"`
	Time    sim.Time     `json:"time_ms"`
	Cluster clusterState `json:"cluster"`
	Node    nodeState    `json:"node"`
	Jobs    []jobState   `json:"jobs"`
}

type clusterState struct {
	Nodes int     `json:"nodes"`
	Total []int64 `json:"total"`
	Free  []int64 `json:"free"`
}

type nodeState struct {
	Name  string  `json:"name"`
	Rack  string  `json:"rack"`
	Total []int64 `json:"total"`
	Free  []int64 `json:"free"`
}

type jobState struct {
	jobFacts
	Used      []int64 `json:"used"`
	Pending   []int64 `json:"pending"`
	QueueUsed []int64 `json:"queue_used"`
	Attained  int64   `json:"attained_mb_ms"`
	Remaining *int64  `json:"remaining_mb_ms,omitempty"`
	Stage     string  `json:"stage,omitempty"`
	Size      []int64 `json:"size"`
	Count     int     `json:"count"`
	IsAM      bool    `json:"is_am"`
	Locality  string  `json:"locality"`
}

func (p *offers) describe(node *schedulers.Node, jobs []*simple.Job) *offer {
	c := p.cluster
	amounts := p.amounts
	o := &offer{Type: "offer", Time: c.Clock.Now(), Jobs: make([]jobState, len(jobs)),
		Cluster: clusterState{len(c.Nodes), amounts(c.Total), amounts(c.Total.Minus(c.Held))},
		Node:    nodeState{node.Name, c.Topology.Name(node.Rack), amounts(node.Total), amounts(node.Free)}}
	for i, job := range jobs {
		o.Jobs[i] = jobState{jobFacts: factsOf(job), Used: amounts(job.Attempt.Used), Pending: amounts(job.Attempt.Pending), QueueUsed: amounts(job.Queue.Used),
			Attained: job.Attained(), Stage: job.Next.Stage, Size: amounts(job.Next.Size), Count: job.Next.Count, IsAM: job.Next.ForAM, Locality: "any"}
		if job.Next.Places() > 0 {
			o.Jobs[i].Locality = job.Next.LocalityOn(node).String()
		}
		if p.oracle {
			o.Jobs[i].Remaining = new(job.Remaining())
		}
	}
	return o
}

// A decision answers an offer.
type decision struct {
	Grant      json.RawMessage `json:"grant"` // raw, to tell null from missing
	AskAgainAt *sim.Time       `json:"ask_again_at_ms"`
}

// pick returns the job that is granted a container, or nil if the offer is declined.
func (d *decision) pick(jobs []*simple.Job, node *schedulers.Node) (*simple.Job, error) {
	var id *model.AppID
	if json.Unmarshal(d.Grant, &id) != nil {
		return nil, errors.New(`must answer an offer with {"grant": ID}, or with {"grant": null} to decline it`)
	}
	if id == nil {
		return nil, nil
	}
	for _, job := range jobs {
		if job.ID == *id {
			return job, nil
		}
	}
	return nil, fmt.Errorf("grants node %s to job %d, which is not among the jobs of the offer", node.Name, *id)
}
