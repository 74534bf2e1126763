package rm

import (
	"math"

	"yarnsim/model"
	"yarnsim/sim"
)

// This file is Hadoop's RMContainerTokenSecretManager, NMTokenSecretManagerInRM and AMRMTokenSecretManager.
// They roll their keys at a fixed rate, so the keys in force follow from the time, and need no timer.

// readMasterKeys follows the monitors' own settings.
func readMasterKeys(settings *model.Settings, ms *monitors) *model.MasterKeys {
	const nodeExpiryKey, masterExpiryKey = "yarn.nm.liveness-monitor.expiry-interval-ms", "yarn.am.liveness-monitor.expiry-interval-ms"
	// Every ApplicationMaster that has not expired gets the next key in time, so only the check matters.
	readRollingInterval(settings, "am-rm", masterExpiryKey, ms.master.interval)
	return &model.MasterKeys{
		TokenLife:       ms.allocation.schedule.interval,
		ActivationDelay: activationDelay(ms.node.interval),
		ContainerRoll:   readRollingInterval(settings, "container", nodeExpiryKey, ms.node.interval),
		NMRoll:          readRollingInterval(settings, "nm", nodeExpiryKey, ms.node.interval),
	}
}

// CheckMasterKeys returns the setting of keys or of expiry, if any, with which a ResourceManager does not start.
func CheckMasterKeys(site model.Properties) error {
	settings := model.NewSettings(site)
	var ms monitors
	ms.init(&rmContext{}, settings)
	readMasterKeys(settings, &ms)
	return settings.Err()
}

// activationDelay gives each that has not expired the time to hear of a key before it is used.
func activationDelay(expiry sim.Time) sim.Time { return expiry * 3 / 2 }

func readRollingInterval(settings *model.Settings, kind, expiryKey string, expiry sim.Time) sim.Time {
	const usual = 24 * sim.Hour
	key := "yarn.resourcemanager." + kind + "-tokens.master-key-rolling-interval-secs"
	seconds := settings.Int(key, int64(usual/sim.Second))
	interval := sim.Time(max(0, min(seconds, math.MaxInt64>>20))) * sim.Second
	switch {
	case interval > 2*activationDelay(expiry):
		return interval
	case settings.Has(key):
		settings.Refuse(key, "must be more than three times the %d ms of %s, or the ResourceManager does not start", expiry, expiryKey)
	default:
		settings.Refuse(expiryKey, "must be less than a third of %s, which is a day, or the ResourceManager does not start", key)
	}
	return usual
}

// makeNewKeys is for a ResourceManager that becomes active. Nodes keep the earlier keys until they register again.
func (rm *rmContext) makeNewKeys() {
	keys := *rm.keys
	keys.Since = rm.clock.Now()
	rm.keys = &keys
}
