package capacityconf

import (
	"slices"
	"strings"
)

// This file says which settings are behind a queue's limits. Many are inherited, or have a fallback for all queues.

// MaximumAllocationKey names the setting of the queue or an ancestor that refuses an amount of a resource type.
// It is "" if there is none, though the cluster's maximum may refuse it.
func (q *Queue) MaximumAllocationKey(resourceType int, amount int64) string {
	if amount <= q.MaximumAllocation.Amount(resourceType) {
		return ""
	}
	s := q.config.settings
	for holder := q; holder != nil; holder = holder.Parent {
		if key := holder.Key("maximum-allocation"); s.String(key, "") != "" {
			return key
		}
		if resourceType >= 2 {
			continue
		}
		if key := holder.Key("maximum-allocation-" + [...]string{"mb", "vcores"}[resourceType]); s.Int(key, -1) != -1 {
			return key
		}
	}
	return ""
}

// StoppedKeys names the states that keep a queue stopped: its own and its ancestors'.
func (q *Queue) StoppedKeys() (keys []string) {
	for holder := q; holder != nil; holder = holder.Parent {
		if key := holder.Key("state"); strings.EqualFold(q.config.settings.String(key, ""), "STOPPED") {
			keys = append(keys, key)
		}
	}
	if keys == nil {
		return []string{q.Key("state")} // a refresh has kept it stopped
	}
	return keys
}

// LifetimeKeys names the settings behind a Lifetime above 0. A default that equals the maximum can only rise with it.
func (q *Queue) LifetimeKeys() (keys []string) {
	defaultKey := q.Key("default-application-lifetime")
	switch own := q.config.settings.Int(defaultKey, -1); {
	case own > 0:
		keys = []string{defaultKey}
	case own < 0 && q.lifetimeSet && q.Parent != nil && q.Parent.Lifetime == q.Lifetime:
		keys = q.Parent.LifetimeKeys()
	}
	maximumKey := q.inheritedKey("maximum-application-lifetime")
	if q.Lifetime == q.maxLifetime && !slices.Contains(keys, maximumKey) {
		keys = append(keys, maximumKey)
	}
	return keys
}

// MaxAppsKey names the setting that MaxApps follows.
func (q *Queue) MaxAppsKey() string {
	switch c := q.config; {
	case q.maxApps >= 0:
		return q.Key("maximum-applications")
	case c.appsPerQueue > 0 && c.appsPerQueue < c.MaxApps:
		return Prefix + "global-queue-max-application"
	}
	return Prefix + "maximum-applications"
}
