package nm

import (
	"math"

	"yarnsim/model"
	"yarnsim/sim"
)

// This file is Hadoop's ResourceLocalizationService, which decides when each download ends, and how.

type localizerRules struct {
	// The times to download an application's own files, and those that all applications share.
	appDownload, sharedDownload sim.Time
	// mbPerSecond is the speed of one download of a file that has a size.
	mbPerSecond   float64
	publicThreads int
	failure       float64 // the chance that a download fails
}

func readLocalizerRules(settings *model.Settings) localizerRules {
	const speedKey, failureKey = "yarnsim.localization.mb-per-s", "yarnsim.localization.failure-probability"
	rules := localizerRules{
		appDownload:    settings.Millis("yarnsim.localization.application-ms", 0, 0),
		sharedDownload: settings.Millis("yarnsim.localization.public-ms", 0, 0),
		mbPerSecond:    settings.Double(speedKey, 100),
		publicThreads:  settings.Threads("yarn.nodemanager.localizer.fetch.thread-count", 4),
		failure:        settings.Double(failureKey, 0),
	}
	if rules.mbPerSecond < 0.001 {
		settings.Refuse(speedKey, "must be at least 0.001, not %g", rules.mbPerSecond)
	}
	if rules.failure < 0 || rules.failure > 1 {
		settings.Refuse(failureKey, "must be from 0 to 1, not %g", rules.failure)
	}
	return rules
}

// localize has the container wait for all that its node lacks.
func (c *container) localize() {
	n, a, rules := c.node, c.app, &c.node.all.localizer
	now := n.all.clock.Now()
	if rules.sharedDownload > 0 {
		if n.shared.isMissing() {
			n.shared = &resource{node: n, due: now + rules.sharedDownload, fault: c.fateOfDownload(true)}
		}
		c.await(n.shared)
	}
	if rules.appDownload > 0 || rules.failure > 0 || a.context != nil {
		c.needOwnFiles()
	}
	if a.context != nil {
		c.needCachedFiles()
	}
}

// needOwnFiles makes no container wait for a download that takes no time and succeeds.
func (c *container) needOwnFiles() {
	a, all := c.app, c.node.all
	if a.files.isMissing() {
		a.files = &resource{node: c.node, owner: a, due: all.clock.Now() + all.localizer.appDownload, fault: c.fateOfDownload(false)}
		if all.localizer.appDownload == 0 && a.files.fault == model.NoFault {
			a.files.state = resourceLocalized
		}
	}
	c.await(a.files)
}

// needCachedFiles gives public files to the node's pool of threads. The container's own localizer fetches the others, one by one.
func (c *container) needCachedFiles() {
	a, rules := c.app, &c.node.all.localizer
	now := c.node.all.clock.Now()
	privateDone := now
	for i, file := range a.context.Files {
		cache := c.node.localCache()
		r := cache.get(file)
		if r.isMissing() {
			r = &resource{node: c.node, fault: c.fateOfDownload(file.Public)}
			takes := sim.Time(math.Ceil(float64(file.MB) * float64(sim.Second) / rules.mbPerSecond))
			if file.Public {
				r.due = cache.fetchers.run(rules.publicThreads, now, takes)
			} else {
				privateDone = min(privateDone+takes, longestWork)
				r.due = privateDone
			}
			cache.put(file, r)
		}
		a.hold(i, r.entry)
		c.await(r)
	}
}

// fateOfDownload returns the fault with which one that begins now will fail. A node fetches public files in its own name.
func (c *container) fateOfDownload(isPublic bool) model.Fault {
	a, all := c.app, c.node.all
	if !isPublic && a.context != nil && !a.context.Credentials.LetDownload(all.clock.Now()) {
		return model.FaultDelegationToken
	}
	if all.localizer.failure == 0 {
		return model.NoFault
	}
	a.downloads++
	random := sim.Stream(all.seed, "localization", uint64(a.id), uint64(c.token.ID.Attempt), uint64(c.node.id), uint64(a.downloads))
	if random.Float64() < all.localizer.failure {
		return model.FaultLocalization
	}
	return model.NoFault
}
