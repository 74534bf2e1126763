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

// version changes only if a program that ignores unknown fields would break.
const version = 1

// A start is the first message, and a greeting the answer to it.
type start struct {
	Type      string   `json:"type"`
	Protocol  int      `json:"protocol"`
	Seed      uint64   `json:"seed"`
	Resources []string `json:"resources"` // the order of every list of amounts
}

type greeting struct {
	Protocol int  `json:"protocol"`
	Oracle   bool `json:"oracle"`
}

// An offer is every further message. It is complete in itself, so that a program need remember nothing.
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
	ID        model.AppID `json:"id"`
	Name      string      `json:"name"`
	Type      string      `json:"app_type"`
	User      string      `json:"user"`
	Queue     string      `json:"queue"`
	Priority  int32       `json:"priority"`
	Submitted sim.Time    `json:"submit_ms"`
	Used      []int64     `json:"used"`
	Pending   []int64     `json:"pending"`
	QueueUsed []int64     `json:"queue_used"`
	Attained  int64       `json:"attained_mb_ms"`
	Remaining *int64      `json:"remaining_mb_ms,omitempty"`
	Size      []int64     `json:"size"`
	Count     int         `json:"count"`
	IsAM      bool        `json:"is_am"`
	Locality  string      `json:"locality"`
}

func (p *policy) describe(node *schedulers.Node, jobs []*simple.Job) *offer {
	c := p.cluster
	amounts := func(r model.Resource) []int64 {
		list := make([]int64, 2+len(c.Config.ResourceTypes))
		for i := range list {
			list[i] = r.Amount(i)
		}
		return list
	}
	o := &offer{Type: "offer", Time: c.Clock.Now(), Jobs: make([]jobState, len(jobs)),
		Cluster: clusterState{len(c.Nodes), amounts(c.Total), amounts(c.Total.Minus(c.Held))},
		Node:    nodeState{node.Name, c.Topology.Name(node.Rack), amounts(node.Total), amounts(node.Free)}}
	for i, job := range jobs {
		o.Jobs[i] = jobState{ID: job.ID, Name: job.Name, Type: job.Type, User: job.User, Queue: job.Queue.Path, Priority: job.Priority,
			Submitted: job.Submitted, Used: amounts(job.Attempt.Used), Pending: amounts(job.Attempt.Pending), QueueUsed: amounts(job.Queue.Used),
			Attained: job.Attained(), Size: amounts(job.Next.Size), Count: job.Next.Count, IsAM: job.Next.ForAM, Locality: "any"}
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
