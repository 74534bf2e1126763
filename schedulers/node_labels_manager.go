package schedulers

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"yarnsim/internal/hadoopconf/placementspec"
	"yarnsim/model"
)

// This file is Hadoop's RMNodeLabelsManager and NodeAttributesManagerImpl.

// nodeStore holds what an operator has changed about nodes. It outlasts their registration and the ResourceManager.
type nodeStore struct {
	labels     map[model.NodeID]string
	attributes map[model.NodeID]placementspec.Attributes
}

// describe returns a node's spec with those changes.
func (s *nodeStore) describe(id model.NodeID, spec model.NodeSpec) model.NodeSpec {
	if label, changed := s.labels[id]; changed {
		spec.Label = label
	}
	if attributes, changed := s.attributes[id]; changed {
		spec.Attributes = attributes
	}
	return spec
}

// nodeWith returns the node in service that has an id, or nil.
func (c *Cluster) nodeWith(id model.NodeID) *Node {
	if i := slices.IndexFunc(c.Nodes, func(n *Node) bool { return n.ID == id }); i >= 0 {
		return c.Nodes[i]
	}
	return nil
}

// ReplaceLabel moves a machine to another partition, with its containers. The node is nil while it is out of service.
func (d *Driver) ReplaceLabel(id model.NodeID, spec model.NodeSpec, node *Node, label string) error {
	if !d.Rules.Partitions {
		return errors.New("labels count only under the Capacity scheduler, with yarn.node-labels.enabled")
	}
	if d.stored.describe(id, spec).Label == label {
		return nil
	}
	if d.stored.labels == nil {
		d.stored.labels = map[model.NodeID]string{}
	}
	d.stored.labels[id] = label
	partition := d.Partition(label)
	if node != nil {
		for _, h := range d.hooks {
			if h.NodeRelabelling != nil {
				h.NodeRelabelling(node, partition)
			}
		}
		d.moveNode(node, partition)
	}
	for _, h := range d.hooks {
		if h.LabelsChanged != nil {
			h.LabelsChanged()
		}
	}
	return nil
}

func (d *Driver) moveNode(node *Node, to *Partition) {
	d.waits.forgetRoom(node)
	node.Partition.addNode(node, -1)
	node.Partition = to
	to.addNode(node, 1)
	d.nodeChanged(node)
	d.changed.everything = true
}

func (p *Partition) addNode(node *Node, sign int) {
	p.Nodes += sign
	p.Total = p.Total.Plus(node.Total.Times(sign))
	p.Held = p.Held.Plus(node.Total.Minus(node.Free).Times(sign))
}

// An AttributeOperation is one of those of `yarn nodeattributes`.
type AttributeOperation uint8

// The operations.
const (
	// AddAttributes leaves an attribute that the node has at its value, as Hadoop's scheduler sees it.
	AddAttributes AttributeOperation = iota
	RemoveAttributes
	// ReplaceAttributes drops all that an operator has set before.
	ReplaceAttributes
)

// MapAttributes changes the attributes of a machine. The node is nil while it is out of service.
// The error says what had no effect.
func (d *Driver) MapAttributes(id model.NodeID, spec model.NodeSpec, node *Node, operation AttributeOperation, given placementspec.Attributes) (err error) {
	values := maps.Collect(d.stored.describe(id, spec).Attributes.All())
	if operation == ReplaceAttributes {
		maps.DeleteFunc(values, func(name, _ string) bool { return placementspec.IsCentral(name) })
	}
	for name, value := range given.All() {
		switch old, has := values[name]; {
		case operation == RemoveAttributes && !has:
			return fmt.Errorf("a node has no attribute %s, so YARN refuses to remove any there", name)
		case operation == RemoveAttributes:
			delete(values, name)
		case !has:
			values[name] = value
		case old != value:
			err = fmt.Errorf("a node has the attribute %s already, and Hadoop's scheduler goes on seeing the old value; remove it first, or use replace", name)
		}
	}
	if d.stored.attributes == nil {
		d.stored.attributes = map[model.NodeID]placementspec.Attributes{}
	}
	d.stored.attributes[id] = placementspec.AttributesOf(values)
	if node != nil {
		node.Attributes = d.stored.attributes[id]
		d.nodeChanged(node)
		for _, h := range d.hooks {
			if h.AttributesChanged != nil {
				h.AttributesChanged(node)
			}
		}
	}
	return err
}

// EnforcedPartitionsKey lists the partitions that an application uses either for all its containers or for none.
const EnforcedPartitionsKey = "yarn.node-labels.exclusive-enforced-partitions"

// enforcePartitionExclusivity takes the label of an application's ApplicationMaster as the application's own.
func (d *Driver) enforcePartitionExclusivity(app *App, ask *model.Ask) {
	switch {
	case slices.Contains(d.enforcedPartitions, app.AMLabel) && !slices.Contains(d.ignoredLabels, app.AMLabel):
		ask.Label = app.AMLabel
	case slices.Contains(d.enforcedPartitions, ask.Label):
		d.Warn(model.Finding{Setting: EnforcedPartitionsKey,
			Message: fmt.Sprintf("containers that ask for %s lose that label, unless it is their application's am_label too", ask.Label)})
		ask.Label = ""
	}
}
