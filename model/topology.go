package model

import "strings"

// A ResourceName is where a request wants its containers: a host, a rack or Anywhere. A Topology numbers them from 0.
type ResourceName int32

// Anywhere is the name that YARN writes as "*".
const Anywhere ResourceName = 0

// A Topology numbers the hosts and racks of one run, and knows each host's rack.
type Topology struct {
	byName map[string]ResourceName
	names  []string
	racks  []ResourceName // of each host; Anywhere for what is not a host
}

// NewTopology returns the topology of some nodes.
func NewTopology(nodes []NodeSpec) *Topology {
	t := &Topology{byName: map[string]ResourceName{}, names: []string{"*"}, racks: []ResourceName{Anywhere}}
	for _, node := range nodes {
		t.Add(node)
	}
	return t
}

// Add puts a node's host in its rack.
func (t *Topology) Add(node NodeSpec) ResourceName {
	rack := strings.TrimPrefix(node.Rack, "/")
	if rack == "" {
		rack = "default-rack"
	}
	rackName, host := t.number("/"+rack), t.number(node.Name)
	t.racks[host] = rackName
	return host
}

// Host returns the resource name of a host. One that is no node lies in the default rack, as in Hadoop.
func (t *Topology) Host(name string) ResourceName {
	if host, known := t.byName[name]; known {
		return host
	}
	return t.Add(NodeSpec{Name: name})
}

// Rack returns the rack of a host, and Anywhere for any other name.
func (t *Topology) Rack(host ResourceName) ResourceName { return t.racks[host] }

// Name returns a resource name as text. A rack's begins with a slash.
func (t *Topology) Name(p ResourceName) string { return t.names[p] }

func (t *Topology) number(name string) ResourceName {
	number, known := t.byName[name]
	if !known {
		number = ResourceName(len(t.names))
		t.byName[name] = number
		t.names = append(t.names, name)
		t.racks = append(t.racks, Anywhere)
	}
	return number
}
