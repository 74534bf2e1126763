package schedulers

import "yarnsim/model"

// A SubCluster says which of the several in a federation a Cluster is. The zero value is for a cluster that stands alone.
type SubCluster struct {
	Name  string
	Index int
}

// Rank returns the index for a timer or a pulse of this scheduler. Those of two sub-clusters must not tie,
// or their order would depend on which had slept.
func (c *Cluster) Rank(index uint64) uint64 { return uint64(c.SubCluster.Index)<<40 | index }

// NameInResults tells a partition from that of another sub-cluster with the same label.
func (p *Partition) NameInResults() string { return p.inResults }

func (c *Cluster) nameInResults(label string) string {
	return model.PartitionIn(c.SubCluster.Name, label)
}

// SetShare makes an application one part of several, before it is added.
func (a *App) SetShare(share *model.Share) {
	if share != nil {
		a.numbers, a.waitsElsewhere = share.Numbers, share.IsGuest
	}
}

// CountWaits says whether an application's waits count here from now on.
func (d *Driver) CountWaits(app *App, counts bool) {
	app.waitsElsewhere = !counts
	if !counts {
		app.waits.leave(d.Clock.Now())
	} else if app.Attempt != nil {
		d.Reconsider(app.Attempt)
	}
}

// WaitsOutside reports whether the application waits for something that is none of the policy's, such as a node's queue.
func (a *App) WaitsOutside() bool { return a.waits.outside != nil }
