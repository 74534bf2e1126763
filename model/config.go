package model

import (
	"cmp"
	"fmt"
	"strings"

	"yarnsim/internal/hadoopconf/placementspec"
)

// Config is a cluster's Hadoop configuration, already read from its files. Runs share it and never change it.
type Config struct {
	// Site holds core-site, yarn-site, mapred-site and resource-types, under any overrides.
	Site Properties
	// Capacity is Site with capacity-scheduler.xml laid over it, under the same overrides.
	Capacity Properties
	// Allocations is the root element of the Fair scheduler's file, or nil without one.
	Allocations *Element
	// ResourceTypes names the custom resource types: the first is type 2 of a Resource.
	ResourceTypes []string
	// Release is the Hadoop release whose files these are, and whose decisions the run makes.
	Release Release
}

// DefaultPrefix starts the key of a Spark or Tez property that holds for the applications which do not set it themselves.
const DefaultPrefix = "yarnsim.default."

// Properties maps Hadoop property names to values, with variables expanded and deprecated names replaced.
type Properties map[string]Property

// A Property is a value and where it was set.
type Property struct {
	Value  string
	Source Source
}

// An Element is a node of an XML file.
type Element struct {
	Name       string
	Attributes map[string]string
	Text       string // the element's own character data, not trimmed
	Children   []*Element
	Source     Source
}

// Settings of yarnsim's own that one package writes and another reads.
const (
	IgnoredLabelsKey      = "yarnsim.node-labels.ignored"
	NonExclusiveLabelsKey = "yarnsim.node-labels.non-exclusive"
	ConfLacksKey          = "yarnsim.conf.lacks"
)

// The File of a value that no input gives, and of one that a flag gives.
const (
	Assumed = "assumed"
	Typed   = "-D"
)

// A Source is a place in an input. Line is 0 where there are no lines, as for a flag.
type Source struct {
	File string `json:"file,omitempty"`
	Line int    `json:"line,omitempty"`
}

func (s Source) String() string {
	if s.Line == 0 {
		return s.File
	}
	return fmt.Sprintf("%s:%d", s.File, s.Line)
}

// A Finding is something wrong with a setting. As an error it is a refusal; otherwise a warning.
type Finding struct {
	Source
	Setting string `json:"setting,omitempty"`
	Message string `json:"message"`
}

func (f Finding) Error() string {
	text := f.Message
	if f.Setting != "" {
		text = f.Setting + ": " + text
	}
	if f.File != "" {
		text = f.String() + ": " + text
	}
	return text
}

// A NodeSpec describes one machine of the cluster.
type NodeSpec struct {
	Name        string
	Group       string // empty for a node that was listed by itself
	Rack        string
	DataCentre  string // empty if the cluster names none
	SubCluster  string // in a federation; empty stands for the first
	Label       string // its partition; empty for the default one
	Attributes  placementspec.Attributes
	Capacity    Resource
	CostPerHour float64
	Hardware
}

// Hardware is what a node's tasks share. A figure that is 0 has its default.
type Hardware struct {
	Cores         float64 // by default the node's vcores
	Speed         float64 // of a core, where 1 is that of the trace's cluster
	NetworkMBPerS float64 // in each direction
}

// UsualNetworkMBPerS is 10 Gbit/s.
const UsualNetworkMBPerS = 1192

// RealCores returns how many cores the node has.
func (n *NodeSpec) RealCores() float64 { return cmp.Or(n.Cores, float64(n.Capacity.VCores)) }

// Bandwidth returns the megabytes that the node's link carries in a second.
func (n *NodeSpec) Bandwidth() float64 { return cmp.Or(n.NetworkMBPerS, UsualNetworkMBPerS) }

// MissingSite stands in the value of ConfLacksKey if yarn-site.xml was not among what was imported.
const MissingSite = "the settings of yarn-site.xml"

// LacksSite reports whether some properties were imported without yarn-site.xml, so that its defaults may not be the cluster's.
func LacksSite(p Properties) bool { return strings.Contains(p[ConfLacksKey].Value, MissingSite) }
