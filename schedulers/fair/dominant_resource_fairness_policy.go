package fair

import (
	"cmp"
	"math"
	"slices"

	"yarnsim/model"
	"yarnsim/schedulers"
)

// A dominantResourceFairnessPolicy (drf) goes by the type of which the largest fraction of the cluster is held.
type dominantResourceFairnessPolicy struct{ cluster *schedulers.Cluster }

// setFigures puts first those that are below their minimum share in their dominant type, by their fractions of that
// minimum. The others go by their fractions of the cluster per weight. Either way the dominant type counts most.
func (p dominantResourceFairnessPolicy) setFigures(figures *policyFigures, s schedulable) {
	if typesOf(p.cluster) == 2 {
		setDominantFigures[float64](figures, s, p.cluster)
	} else {
		setDominantFigures[float32](figures, s, p.cluster) // with custom types Hadoop computes in single precision
	}
}

func setDominantFigures[F float32 | float64](figures *policyFigures, s schedulable, cluster *schedulers.Cluster) {
	var ofCluster [maxTypes]F
	types := make([]int, 0, maxTypes) // the dominant one first
	for t := range typesOf(cluster) {
		ofCluster[t] = fraction[F](s.usage.Amount(t), cluster.Total.Amount(t))
		types = append(types, t)
	}
	slices.SortStableFunc(types, func(a, b int) int { return cmp.Compare(ofCluster[b], ofCluster[a]) })
	if dominant := types[0]; s.usage.Amount(dominant) < s.minShare.Amount(dominant) {
		for i, t := range types {
			figures[1+i] = float64(fraction[F](s.usage.Amount(t), s.minShare.Amount(t)))
		}
		return
	}
	figures[0] = notNeedy
	for i, t := range types {
		figures[1+i] = float64(perWeight(ofCluster[t], F(s.weight)))
	}
}

// In Hadoop 0/0 ties with everything, which is no order at all. Here nothing of nothing is 0, and
// whatever has no weight comes last.

func fraction[F float32 | float64](amount, whole int64) F {
	if amount == 0 {
		return 0
	}
	return F(amount) / F(whole)
}

func perWeight[F float32 | float64](fraction, weight F) F {
	if weight == 0 {
		return F(math.Inf(1))
	}
	return fraction / weight
}

func (p dominantResourceFairnessPolicy) dividedTypes() int { return typesOf(p.cluster) }

func (dominantResourceFairnessPolicy) computeAppShares(leaf *fsLeafQueue) {
	leaf.computeAppSharesByWeight()
}

func (dominantResourceFairnessPolicy) headroom(shareLeft, maxAvailable model.Resource) model.Resource {
	return model.Resource{Memory: min(shareLeft.Memory, maxAvailable.Memory), VCores: min(shareLeft.VCores, maxAvailable.VCores)}
}

// isUsageBelowShare compares the dominant type of each.
func (p dominantResourceFairnessPolicy) isUsageBelowShare(usage, share model.Resource) bool {
	return p.dominantShare(usage) < p.dominantShare(share)
}

func (p dominantResourceFairnessPolicy) dominantShare(r model.Resource) float64 {
	var dominant float64
	for t := range typesOf(p.cluster) {
		if total := p.cluster.Total.Amount(t); total != 0 {
			dominant = max(dominant, float64(r.Amount(t))/float64(total))
		}
	}
	return dominant
}

// greaterThan compares the fractions of the cluster, largest first.
func (p dominantResourceFairnessPolicy) greaterThan(a, b model.Resource) bool {
	if a.FitsIn(b) {
		return false
	}
	ofA := p.appendSharesOfCluster(make([]float64, 0, maxTypes), a)
	ofB := p.appendSharesOfCluster(make([]float64, 0, maxTypes), b)
	return slices.Compare(ofA, ofB) > 0
}

// appendSharesOfCluster appends r's fraction of each type that the cluster has, largest first.
func (p dominantResourceFairnessPolicy) appendSharesOfCluster(fractions []float64, r model.Resource) []float64 {
	for t := range typesOf(p.cluster) {
		if total := p.cluster.Total.Amount(t); total != 0 {
			fractions = append(fractions, float64(r.Amount(t))/float64(total))
		}
	}
	slices.Sort(fractions)
	slices.Reverse(fractions)
	return fractions
}
