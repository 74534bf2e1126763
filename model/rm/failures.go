package rm

import (
	"fmt"
	"slices"

	"yarnsim/model"
)

// attemptLimits are the cluster's rules for applications whose ApplicationMaster fails.
type attemptLimits struct {
	usual, most int
	// avoidBelow is the share of the nodes that an application may avoid; 0 if it avoids none.
	avoidBelow float64
}

func readAttemptLimits(settings *model.Settings) attemptLimits {
	const maxAttempts = "yarn.resourcemanager.am.max-attempts"
	limits := attemptLimits{usual: int(settings.Int(maxAttempts, 2))}
	if limits.usual < 1 {
		settings.Refuse(maxAttempts, "must be at least 1, not %d", limits.usual)
	}
	limits.most = int(settings.Int("yarn.resourcemanager.am.global.max-attempts", int64(limits.usual)))
	if settings.Bool("yarn.resourcemanager.am-scheduling.node-blacklisting-enabled", true) {
		limits.avoidBelow = float64(settings.Float("yarn.resourcemanager.am-scheduling.node-blacklisting-disable-threshold", 0.2))
	}
	return limits
}

// allowed returns the limit for an application that asks for some number, or for none with 0.
func (l attemptLimits) allowed(asked int) int {
	if asked <= 0 {
		return l.usual
	}
	return min(asked, l.most)
}

// failures is what an application's failed attempts leave behind.
type failures struct {
	counted  int // those that count towards the limit
	latest   string
	badHosts []model.Place
}

func (f *failures) timedOut() {
	f.counted++
	f.latest = "its ApplicationMaster timed out"
}

func (f *failures) masterExited(master *container) {
	switch master.status {
	case model.ExitPreempted:
		f.latest = "its ApplicationMaster was preempted"
	case model.ExitAborted, model.ExitDisksFailed, model.ExitKilledByRM:
		f.latest = "its ApplicationMaster was lost with its node"
	case model.ExitExceededMemory:
		f.counted++
		f.latest = "its ApplicationMaster exceeded its memory"
	default:
		f.counted++
		f.latest = fmt.Sprintf("its ApplicationMaster exited with status %d", master.status)
		if master.status > 0 && !slices.Contains(f.badHosts, master.books.Host) {
			f.badHosts = append(f.badHosts, master.books.Host)
		}
	}
}

// exhausted reports whether no further attempt may start. A limit of 1 forbids one whatever the reason.
func (f *failures) exhausted(limit int) bool { return limit == 1 || f.counted >= limit }

func (f *failures) hostsToAvoid(m *Manager) []model.Place {
	if float64(len(f.badHosts)) < m.limits.avoidBelow*float64(len(m.books.Nodes)) {
		return f.badHosts
	}
	return nil
}
