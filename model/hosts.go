package model

import "yarnsim/sim"

// HostLists are the ResourceManager's include and exclude files. The zero value allows every host.
type HostLists struct {
	Include map[string]bool // if it is not empty, no other host is allowed
	Exclude map[string]bool
	// Timeouts are those that the exclude file gives for single hosts' graceful decommissioning.
	Timeouts map[string]sim.Time
}

// Allow reports whether a host may be part of the cluster.
func (l *HostLists) Allow(host string) bool {
	return (len(l.Include) == 0 || l.Include[host]) && !l.Exclude[host]
}

// DecommissionTimeout returns how long a graceful decommissioning waits by default. Never means without end.
func DecommissionTimeout(settings *Settings) sim.Time {
	seconds := settings.Int("yarn.resourcemanager.nodemanager-graceful-decommission-timeout-secs", 3600)
	return max(sim.Time(int32(seconds))*sim.Second, sim.Never)
}
