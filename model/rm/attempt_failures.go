package rm

import (
	"cmp"
	"fmt"
	"slices"

	"yarnsim/model"
	"yarnsim/sim"
)

const (
	maxAttemptsKey       = "yarn.resourcemanager.am.max-attempts"
	globalMaxAttemptsKey = "yarn.resourcemanager.am.global.max-attempts"
)

// ownAttemptsKeys say, by application type, where Submission.MaxAttempts comes from. Only diagnostics use them.
var ownAttemptsKeys = map[string]string{
	"mapreduce": "mapreduce.am.max-attempts",
	"spark":     "spark.yarn.maxAppAttempts",
	"tez":       "tez.am.max.app.attempts",
}

// attemptLimits are the cluster's rules for applications whose ApplicationMaster fails.
type attemptLimits struct {
	usual, most int
	mostKey     string // names the setting behind most
	// avoidBelow is the share of the nodes that an application may avoid; 0 if it avoids none.
	avoidBelow float64
}

func readAttemptLimits(settings *model.Settings) attemptLimits {
	limits := attemptLimits{usual: int(settings.Int(maxAttemptsKey, 2)), mostKey: maxAttemptsKey}
	if limits.usual < 1 {
		settings.Refuse(maxAttemptsKey, "must be at least 1, not %d", limits.usual)
	}
	limits.most = int(settings.Int(globalMaxAttemptsKey, int64(limits.usual)))
	if settings.Has(globalMaxAttemptsKey) {
		limits.mostKey = globalMaxAttemptsKey
	}
	if settings.Bool("yarn.resourcemanager.am-scheduling.node-blacklisting-enabled", false) {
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

// settingsFor names all that must rise for an application to be allowed another attempt.
func (l attemptLimits) settingsFor(s *model.Submission) (settings []string) {
	if s.MaxAttempts <= 0 {
		return []string{maxAttemptsKey}
	}
	if s.MaxAttempts <= l.most {
		settings = append(settings, cmp.Or(ownAttemptsKeys[s.Type], "by its own limit"))
	}
	if s.MaxAttempts >= l.most {
		settings = append(settings, l.mostKey)
	}
	return settings
}

// failures is what an application's failed attempts leave behind.
type failures struct {
	counted  []sim.Time // when those ended that count towards the limit, oldest first
	latest   string
	badHosts []model.ResourceName
}

func (f *failures) timedOut(now sim.Time) {
	f.counted = append(f.counted, now)
	f.latest = "its ApplicationMaster timed out"
}

func (f *failures) launchFailed(now sim.Time) {
	f.counted = append(f.counted, now)
	f.latest = "its ApplicationMaster could not be launched, as its node could not be reached"
}

func (f *failures) masterExited(master *container, now sim.Time) {
	switch master.status {
	case model.ExitPreempted:
		f.latest = "its ApplicationMaster was preempted"
	case model.ExitKilledByRM:
		f.latest = "its ApplicationMaster was killed by order of the ResourceManager"
	case model.ExitAborted, model.ExitDisksFailed:
		f.latest = "its ApplicationMaster was lost with its node"
	case model.ExitExceededMemory:
		f.counted = append(f.counted, now)
		f.latest = "its ApplicationMaster exceeded its memory"
	default:
		f.counted = append(f.counted, now)
		f.latest = fmt.Sprintf("its ApplicationMaster exited with status %d", master.status)
		if (master.status > 0 || master.status == model.ExitInvalid) && !slices.Contains(f.badHosts, master.Host) {
			f.badHosts = append(f.badHosts, master.Host)
		}
	}
	if fault := master.token().Fault; fault != model.NoFault && fault != model.FaultAM {
		f.latest += fmt.Sprintf(" (fault: %v)", fault) + master.attempt.app.submission.Launch.Note(master.token())
		if fault.ComesByItself() {
			master.attempt.app.noteRecurringFailure()
		}
	}
}

// noteRecurringFailure follows a failure that needs no event in order to come again, and so may for ever if old ones are forgotten.
func (a *app) noteRecurringFailure() {
	if a.submission.FailureWindow > 0 {
		a.rm.clock.SetBackBy("an application's attempts fail too slowly to use up their limit: " + a.failures.latest)
	}
}

// exhausted reports whether no further attempt may start. A limit of 1, or an unmanaged ApplicationMaster, forbids one whatever the reason.
func (a *app) exhausted() bool {
	counted, limit := a.failures.counted, a.rm.apps.limits.allowed(a.submission.MaxAttempts)
	if window := a.submission.FailureWindow; window > 0 {
		stale, _ := slices.BinarySearch(counted, a.rm.clock.Now()-window)
		counted = counted[stale:]
	}
	return limit == 1 || a.scheduled.Unmanaged || len(counted) >= limit
}

// hostsToAvoid returns those on which an ApplicationMaster has failed, unless they are too much of the cluster.
func (a *app) hostsToAvoid() []model.ResourceName {
	if bad := a.failures.badHosts; float64(len(bad)) < a.rm.apps.limits.avoidBelow*float64(len(a.rm.scheduler.Nodes)) {
		return bad
	}
	return nil
}

// keepsStartingAfresh reports that so many attempts have lost all their work that this one's is not taken as done for good.
// Only attempts that do not count as failures can be so many.
func (a *app) keepsStartingAfresh() bool {
	const many = 10
	return a.submission.StartsAfresh && a.attempts > many
}

// achieve takes an application's submission or end as progress. A guest from another sub-cluster comes and goes with each attempt there.
func (a *app) achieve() {
	if share := a.submission.Share; share == nil || !share.IsGuest {
		a.rm.clock.Achieve()
	}
}
