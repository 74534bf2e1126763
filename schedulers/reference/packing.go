package reference

import (
	"cmp"
	"math"
	"slices"

	"yarnsim/model"
	"yarnsim/schedulers"
	"yarnsim/schedulers/simple"
)

const fairnessKey = "yarnsim.packing.fairness"

// newPacking has the alignment score and the fairness knob of Tetris.
// It leaves out the term for remaining work, so that it is no oracle.
func newPacking(cluster *schedulers.Cluster) (schedulers.Scheduler, error) {
	fairness := float64(cluster.Settings.Float(fairnessKey, 0.25))
	if fairness < 0 || fairness > 1 {
		cluster.Settings.Refuse(fairnessKey, "must be from 0 to 1, not %v", fairness)
	}
	types := 2 + len(cluster.Config.ResourceTypes)
	share := func(r, of model.Resource, i int) float64 { return float64(r.Amount(i)) / float64(max(of.Amount(i), 1)) }
	dominantShare := func(job *simple.Job) (most float64) {
		for i := range types {
			most = max(most, share(job.Attempt.Used, cluster.Total, i))
		}
		return most
	}
	alignment := func(job *simple.Job, node *schedulers.Node) (sum float64) {
		for i := range types {
			// The conversion keeps the product from being fused with the sum, which only some processors do.
			sum += float64(share(job.Next.Size, node.Total, i) * share(node.Free, node.Total, i))
		}
		return sum
	}
	return simple.Policy{
		Order: func(a, b *simple.Job) int { return cmp.Compare(dominantShare(a), dominantShare(b)) },
		Place: func(node *schedulers.Node, jobs []*simple.Job) *simple.Job {
			neediest := jobs[:max(1, int(math.Ceil((1-fairness)*float64(len(jobs)))))]
			return slices.MaxFunc(neediest, func(a, b *simple.Job) int { return cmp.Compare(alignment(a, node), alignment(b, node)) })
		},
	}.New(cluster)
}
