package collected

import (
	"cmp"
	"encoding/json"
	"slices"
)

// The states of a node in which it runs containers.
const (
	Running         = "RUNNING"
	Decommissioning = "DECOMMISSIONING"
)

// Nodes is the list of a REST reply.
type Nodes struct {
	Node []Node `json:"node"`
}

// A Node is as the REST API would show it with nothing running on it, so it is the same from poll to poll.
type Node struct {
	ID       string   `json:"id"`
	Host     string   `json:"nodeHostName"`
	Rack     string   `json:"rack"`
	State    string   `json:"state"`
	Labels   []string `json:"nodeLabels,omitempty"`
	MemoryMB int64    `json:"availMemoryMB"`
	VCores   int64    `json:"availableVirtualCores"`
	// Custom has the resource types besides those two.
	Custom resource `json:"availableResource,omitzero"`
}

type resource struct {
	Memory int64 `json:"memory,omitempty"`
	VCores int64 `json:"vCores,omitempty"`
	Types  struct {
		Amounts []amount `json:"resourceInformation"`
	} `json:"resourceInformations"`
}

type amount struct {
	Name  string `json:"name"`
	Value int64  `json:"value"`
}

// A listedNode is a node in a reply, where the fields of Node hold only what is free.
type listedNode struct {
	Node
	UsedMemoryMB, UsedVirtualCores int64
	UsedResource, TotalResource    resource
}

// ParseNodes reads the ResourceManager's reply.
func ParseNodes(reply []byte) (*Nodes, error) {
	var listed struct{ Nodes struct{ Node []listedNode } }
	if err := json.Unmarshal(reply, &listed); err != nil {
		return nil, err
	}
	nodes := &Nodes{}
	for _, node := range listed.Nodes.Node {
		nodes.Node = append(nodes.Node, node.emptied())
	}
	slices.SortFunc(nodes.Node, func(a, b Node) int { return cmp.Compare(a.ID, b.ID) })
	return nodes, nil
}

func (l listedNode) emptied() Node {
	node := Node{ID: l.ID, Host: l.Host, Rack: l.Rack, State: cmp.Or(l.State, Running), Labels: l.Labels}
	if node.State != Running {
		return node // one that drains shrinks with each container
	}
	// Only later releases give the total. The sum is of two readings, and a grant may come between them.
	node.MemoryMB = cmp.Or(l.TotalResource.Memory, l.MemoryMB+l.UsedMemoryMB)
	node.VCores = cmp.Or(l.TotalResource.VCores, l.VCores+l.UsedVirtualCores)
	for _, total := range l.Custom.Types.Amounts {
		for _, used := range l.UsedResource.Types.Amounts {
			if used.Name == total.Name {
				total.Value += used.Value
			}
		}
		if total.Name != "memory-mb" && total.Name != "vcores" && total.Value > 0 {
			node.Custom.Types.Amounts = append(node.Custom.Types.Amounts, total)
		}
	}
	return node
}

// Reply returns the nodes as a whole reply of the REST API.
func (n *Nodes) Reply() []byte {
	text, _ := json.Marshal(map[string]any{"nodes": n}) // strings and numbers always can be
	return append(text, '\n')
}
