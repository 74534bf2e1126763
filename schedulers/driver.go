package schedulers

import (
	"slices"

	"yarnsim/model"
	"yarnsim/traces"
)

// A Host is the ResourceManager as the Cluster sees it. Policies have no use for it.
type Host interface {
	// NewContainer returns a blank container, which lies within the host's record of it.
	NewContainer() *Container
	Reserved(c *Container)
	Granted(c *Container)
	Ended(c *Container, exit model.Exit, status model.ExitStatus)
	// Gone follows Ended, once the container holds no room on its node either.
	Gone(c *Container)
}

// A Driver is how the ResourceManager changes a Cluster and calls its policy: Hadoop's YarnScheduler.
// Policies have no use for it. Its methods stand beside the records that they change.
type Driver struct {
	*Cluster
	site               siteRules
	ignoredLabels      []string // they count as none
	enforcedPartitions []string
	stored             nodeStore
	submitted          int
	absentFrom         map[*Container]*Queue // those that a restart has made it forget
}

// NewDriver makes a policy on a cluster of which only the fields before Rules are set.
func NewDriver(cluster *Cluster, factory Factory, host Host, observer model.Observer) (*Driver, error) {
	cluster.host = host
	cluster.Rules = ReadRules(cluster.Settings, cluster.Config.ResourceTypes)
	cluster.Partition("")
	cluster.changed.init(cluster, observer)
	cluster.waits.init(cluster)
	cluster.placements.init(cluster)
	site := readSiteRules(cluster.Settings)
	policy, err := factory(cluster)
	if err != nil {
		return nil, err
	}
	if err := cluster.Settings.Err(); err != nil {
		return nil, err
	}
	cluster.addMethodsAsHooks(policy)
	cluster.policy = policy
	cluster.waits.findExplainers()
	return &Driver{Cluster: cluster, site: site, ignoredLabels: cluster.Settings.List(model.IgnoredLabelsKey),
		enforcedPartitions: cluster.Settings.List(EnforcedPartitionsKey)}, nil
}

// Policy returns the scheduler.
func (d *Driver) Policy() Scheduler { return d.policy }

// Warnings returns, at the end of a run, what the policy has warned of and which settings met no application.
func (d *Driver) Warnings() []model.Finding { return slices.Concat(d.warnings, d.site.unapplied()) }

// Foresee shows the workload to an oracle and to no other policy, and has the result say so.
func (d *Driver) Foresee(workload *traces.Workload) {
	for _, h := range d.hooks {
		if h.Foresee != nil {
			h.Foresee(workload)
			d.Warn(model.Finding{Message: "the scheduler is an oracle: it reads the durations of tasks, which no ResourceManager knows"})
		}
	}
}

// Refresh hands the policy a new configuration.
func (d *Driver) Refresh(config *model.Config) error {
	for _, h := range slices.Backward(d.hooks) {
		if h.Refresh == nil {
			continue
		}
		if err := h.Refresh(config); err != nil {
			return err
		}
		d.Changes++
		d.changed.everything = true
		d.ReconsiderPlans()
		d.changed.schedule()
	}
	return nil
}
