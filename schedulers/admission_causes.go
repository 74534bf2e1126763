package schedulers

import (
	"fmt"
	"slices"

	"yarnsim/internal/text/human"
	"yarnsim/model"
)

// This file names the settings behind the limits that end an application. No decision depends on it.

// A SizeSetting names the setting by which a queue refuses an amount of the resource type with some index, or returns "".
type SizeSetting func(resourceType int, amount int64) string

// sizeRefusal gives the numbers of a request that is above a maximum allocation, and what is behind that.
func (c *Cluster) sizeRefusal(size, maximum model.Resource, ofQueue SizeSetting) error {
	cause := c.sizeCause(size, ofQueue)
	for i, name := range c.Config.ResourceTypes {
		if size.Amount(2+i) > maximum.Amount(2+i) {
			return fmt.Errorf("it asks for %d of %s, and the maximum allocation is %d%s", size.Amount(2+i), name, maximum.Amount(2+i), cause)
		}
	}
	return fmt.Errorf("it asks for %d MB and %d vcores, and the maximum allocation is %d MB and %d vcores%s",
		size.Memory, size.VCores, maximum.Memory, maximum.VCores, cause)
}

// sizeCause ends such a message with every setting that refuses the size. None would help if no node is large enough.
func (c *Cluster) sizeCause(size model.Resource, ofQueue SizeSetting) string {
	var settings []string
	add := func(setting string) {
		if setting != "" && !slices.Contains(settings, setting) {
			settings = append(settings, setting)
		}
	}
	largest := c.largestNode.Max(c.largestBefore)
	for i, unit := range append([]string{"MB", "vcores"}, c.Config.ResourceTypes...) {
		if len(c.Nodes) > 0 && size.Amount(i) > largest.Amount(i) {
			return fmt.Sprintf("; no node has more than %d %s", largest.Amount(i), unit)
		}
		if ofQueue != nil {
			add(ofQueue(i, size.Amount(i)))
		}
		if size.Amount(i) > c.Rules.Maximum.Amount(i) {
			add(c.maximumAllocationKey(i))
		}
	}
	if settings == nil {
		return ""
	}
	return " (" + human.List(settings) + ")"
}

// maximumAllocationKey follows ReadRules, where the key of a type comes before the scheduler's.
func (c *Cluster) maximumAllocationKey(resourceType int) string {
	name := append([]string{"memory-mb", "vcores"}, c.Config.ResourceTypes...)[resourceType]
	key := "yarn.resource-types." + name + ".maximum-allocation"
	if resourceType >= 2 || c.Settings.Has(key) {
		return key
	}
	return "yarn.scheduler.maximum-allocation-" + [...]string{"mb", "vcores"}[resourceType]
}

// SizeCause ends a message about a size that is above an application's maximum allocation with what is behind that.
func (d *Driver) SizeCause(app *App, size model.Resource) string {
	for _, h := range d.hooks {
		if h.SizeSetting != nil {
			return d.sizeCause(size, h.SizeSetting(app))
		}
	}
	return d.sizeCause(size, nil)
}

// LifetimeSettings names the settings behind the Lifetime of an application that has just been accepted.
func (d *Driver) LifetimeSettings(app *App) (settings []string) {
	for _, h := range d.hooks {
		if h.LifetimeSettings != nil {
			settings = append(settings, h.LifetimeSettings(app)...)
		}
	}
	return settings
}
