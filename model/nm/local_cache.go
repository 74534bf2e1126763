package nm

import (
	"container/list"

	"yarnsim/model"
	"yarnsim/sim"
)

// This file is Hadoop's LocalResourcesTracker and LocalCacheCleaner: the public and private files that a node keeps.

type cacheRules struct {
	targetMB int64
	interval sim.Time // between two cleanings
}

func readCacheRules(settings *model.Settings) cacheRules {
	return cacheRules{
		targetMB: settings.Int("yarn.nodemanager.localizer.cache.target-size-mb", 10240),
		interval: settings.Millis("yarn.nodemanager.localizer.cache.cleanup.interval-ms", 10*sim.Minute, 1),
	}
}

// A localCache lasts until its node stops or loses its disks.
type localCache struct {
	node     *node
	disk     *disk // nil if its size is not known
	entries  map[model.LocalResource]*cacheEntry
	unused   list.List // of the entries that have arrived and have no user, the longest unused first
	mb       int64
	fetchers threadPool
	cleaning bool // one is planned
}

// A cacheEntry is one download of a file.
type cacheEntry struct {
	model.LocalResource
	cache    *localCache
	resource *resource
	users    int // applications with containers on the node
	arrived  bool
	place    *list.Element // among the unused
}

func (n *node) localCache() *localCache {
	if n.cache == nil {
		n.cache = &localCache{node: n, disk: n.localDisk(), entries: map[model.LocalResource]*cacheEntry{}}
	}
	return n.cache
}

// loseCache leaves downloads and containers with a cache that counts for nothing.
func (n *node) loseCache() {
	if c := n.cache; c != nil {
		c.disk.add(-c.mb)
		c.disk = nil
	}
	n.shared, n.cache = nil, nil
}

func (c *localCache) get(file model.LocalResource) *resource {
	if entry := c.entries[file]; entry != nil {
		return entry.resource
	}
	return nil
}

func (c *localCache) put(file model.LocalResource, r *resource) {
	r.entry = &cacheEntry{LocalResource: file, cache: c, resource: r}
	c.entries[file] = r.entry
}

func (e *cacheEntry) arrive() {
	e.arrived = true
	e.cache.mb += e.MB
	e.cache.disk.add(e.MB)
	e.use(0)
}

// use changes the number of its users.
func (e *cacheEntry) use(change int) {
	c := e.cache
	e.users += change
	if e.place != nil {
		c.unused.Remove(e.place)
		e.place = nil
	}
	if e.users == 0 && e.arrived {
		e.place = c.unused.PushBack(e)
	}
	if c.canShrink() && !c.cleaning {
		c.cleaning = true
		c.node.post(c.node.nextCheck(c.node.all.clock.Now()+1, c.node.all.cache.interval), c)
	}
}

func (c *localCache) canShrink() bool { return c.mb > c.node.all.cache.targetMB && c.unused.Len() > 0 }

// Fire is a cleaning. Between two the cache may grow to any size, and files in use stay.
func (c *localCache) Fire() {
	c.cleaning = false
	for c.canShrink() {
		oldest := c.unused.Remove(c.unused.Front()).(*cacheEntry)
		delete(c.entries, oldest.LocalResource)
		c.mb -= oldest.MB
		c.disk.delete(oldest.MB)
	}
}

// hold makes the application a user of one of its files.
func (a *application) hold(file int, entry *cacheEntry) {
	if a.held == nil {
		a.held = make([]*cacheEntry, len(a.context.Files))
	}
	if a.held[file] != entry { // the earlier one has failed, or went with the disks
		a.held[file] = entry
		entry.use(+1)
	}
}

// releaseFiles follows the end of its last container on the node.
func (a *application) releaseFiles() {
	for _, entry := range a.held {
		entry.use(-1)
	}
	a.held = nil
}
