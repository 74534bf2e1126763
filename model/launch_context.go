package model

import (
	"slices"
	"strings"
)

// A LaunchContext is what the containers of one application need of their nodes besides room: Hadoop's ContainerLaunchContext.
type LaunchContext struct {
	Files []LocalResource
	Disk  DiskUse
	// MasterPorts has a range for each port that its ApplicationMaster binds.
	MasterPorts []PortRange
	Credentials *Credentials // nil unless the cluster is secured
}

// LaunchContexts are by application. The list is nil if none has one, and an application that needs nothing has nil.
type LaunchContexts []*LaunchContext

// Of returns an application's context, or nil.
func (all LaunchContexts) Of(app AppID) *LaunchContext {
	if int(app) < len(all) {
		return all[app]
	}
	return nil
}

// A LocalResource is a file that stays in a node's cache, for all applications that name the same.
type LocalResource struct {
	Name   string
	MB     int64
	Public bool
	User   string // whose cache holds it, unless it is public
}

// DiskUse is what each container writes on its node.
type DiskUse struct {
	WorkMB   int64 // goes with the container
	OutputMB int64 // stays until the application ends
	LogMB    int64 // stays until it is aggregated, or has been kept long enough
}

// A PortRange is the ports that a setting allows, in the order in which they are tried.
type PortRange struct {
	Setting string
	Spans   []PortSpan
}

// A PortSpan includes both of its ends.
type PortSpan struct{ First, Last int }

// Note ends a message about a container that could not begin its work. It is empty for any other.
func (l *LaunchContext) Note(c *Container) string {
	switch c.Fault {
	case FaultLocalization:
		return ": its node failed to download its files"
	case FaultContainerToken:
		return ": it came to its node with a token that was too old"
	case FaultDelegationToken:
		return ": " + l.Credentials.Lapse()
	case FaultPorts:
		var settings []string
		for _, ports := range l.MasterPorts {
			settings = append(settings, ports.Setting)
		}
		return ": it found no free port on its node (" + strings.Join(slices.Compact(settings), ", ") + ")"
	default:
		return ""
	}
}
