// Package placementspec reads and writes placement constraints in the syntax of Hadoop's
// PlacementConstraintParser, and the node attributes that they test.
package placementspec

import (
	"fmt"
	"iter"
	"math"
	"strings"
)

// An Operator says what kind of constraint one is.
type Operator uint8

// The operators. IN and NOTIN are cardinalities.
const (
	Cardinality Operator = iota
	Equal
	NotEqual
	And
	Or
)

// Unlimited is the Max of a constraint that has none.
const Unlimited = math.MaxInt32

// A Constraint says on which nodes a container may be placed.
type Constraint struct {
	Operator Operator
	// A Cardinality holds if the node, or its rack, has from Min to Max containers of each target, without the new one.
	ByRack   bool
	Targets  []Target
	Min, Max int
	// Equal and NotEqual compare an attribute of the node with a value.
	Attribute, Value string
	// Children are those of And and Or.
	Children []*Constraint
}

// A Namespace says whose containers a target counts.
type Namespace uint8

// The namespaces.
const (
	Self Namespace = iota
	NotSelf
	All
	AppID
	AppTag
)

var namespaces = []string{"self", "not-self", "all", "app-id", "app-tag"}

// A Target is the containers with an allocation tag, of the applications in a namespace.
type Target struct {
	Namespace Namespace
	Of        string // the id for AppID, and the application tag for AppTag
	Tag       string
}

func (t Target) String() string {
	switch t.Namespace {
	case Self:
		return t.Tag
	case AppID, AppTag:
		return namespaces[t.Namespace] + "/" + t.Of + "/" + t.Tag
	default:
		return namespaces[t.Namespace] + "/" + t.Tag
	}
}

// IsComposite reports whether the constraint is an And or an Or.
func (c *Constraint) IsComposite() bool { return c.Operator == And || c.Operator == Or }

// Leaves yields the parts that are not composite. A nil constraint has none.
func (c *Constraint) Leaves() iter.Seq[*Constraint] {
	return func(yield func(*Constraint) bool) { c.yieldLeaves(yield) }
}

func (c *Constraint) yieldLeaves(yield func(*Constraint) bool) bool {
	if c == nil {
		return true
	}
	if !c.IsComposite() {
		return yield(c)
	}
	for _, child := range c.Children {
		if !child.yieldLeaves(yield) {
			return false
		}
	}
	return true
}

// CountsRacks reports whether any part counts the containers of a rack.
func (c *Constraint) CountsRacks() bool {
	for leaf := range c.Leaves() {
		if leaf.ByRack {
			return true
		}
	}
	return false
}

// String returns a text that Parse reads as the same constraint.
func (c *Constraint) String() string {
	switch c.Operator {
	case Equal:
		return c.Attribute + "=" + c.Value
	case NotEqual:
		return c.Attribute + "!=" + c.Value
	case And:
		return "AND(" + joined(c.Children, ":") + ")"
	case Or:
		return "OR(" + joined(c.Children, ":") + ")"
	}
	counted := "NODE," + joined(c.Targets, ",")
	if c.ByRack {
		counted = "RACK," + joined(c.Targets, ",")
	}
	switch {
	case c.Min == 1 && c.Max == Unlimited:
		return "IN," + counted
	case c.Min == 0 && c.Max == 0:
		return "NOTIN," + counted
	}
	return fmt.Sprintf("CARDINALITY,%s,%d,%d", counted, c.Min, c.Max)
}

func joined[T fmt.Stringer](items []T, separator string) string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = item.String()
	}
	return strings.Join(texts, separator)
}
