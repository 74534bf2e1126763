package model

import "strings"

// A Place is a host, a rack or Anywhere, numbered from 0 by a Topology.
type Place int32

// Anywhere is the place that YARN writes as "*".
const Anywhere Place = 0

// A Topology numbers the hosts and racks of one run, and knows each host's rack.
type Topology struct {
	byName map[string]Place
	names  []string
	racks  []Place // of each host; Anywhere for what is not a host
}

// NewTopology returns the topology of some nodes.
func NewTopology(nodes []NodeSpec) *Topology {
	t := &Topology{byName: map[string]Place{}, names: []string{"*"}, racks: []Place{Anywhere}}
	for _, node := range nodes {
		t.Add(node)
	}
	return t
}

// Add puts a node's host in its rack.
func (t *Topology) Add(node NodeSpec) Place {
	rack := strings.TrimPrefix(node.Rack, "/")
	if rack == "" {
		rack = "default-rack"
	}
	rackPlace, host := t.number("/"+rack), t.number(node.Name)
	t.racks[host] = rackPlace
	return host
}

// Host returns the place of a host. One that is no node lies in the default rack, as in Hadoop.
func (t *Topology) Host(name string) Place {
	if host, known := t.byName[name]; known {
		return host
	}
	return t.Add(NodeSpec{Name: name})
}

// Rack returns the rack of a host, and Anywhere for any other place.
func (t *Topology) Rack(host Place) Place { return t.racks[host] }

// Name returns the name of a place. A rack's begins with a slash.
func (t *Topology) Name(p Place) string { return t.names[p] }

func (t *Topology) number(name string) Place {
	place, known := t.byName[name]
	if !known {
		place = Place(len(t.names))
		t.byName[name] = place
		t.names, t.racks = append(t.names, name), append(t.racks, Anywhere)
	}
	return place
}
