package fair

import (
	"slices"

	"yarnsim/internal/hadoopconf/fairconf"
	"yarnsim/model"
)

const maxTypes = 2 + model.MaxCustomTypes

// types returns how many resource types the run has.
func (s *scheduler) types() int { return 2 + len(s.cluster.Config.ResourceTypes) }

// lessOrZero returns a - b. As in Hadoop, memory and vcores stop at 0 but custom types do not.
func lessOrZero(a, b model.Resource) model.Resource {
	r := a.Minus(b)
	r.Memory, r.VCores = max(r.Memory, 0), max(r.VCores, 0)
	return r
}

// scaled returns r times a factor, rounded down.
func (s *scheduler) scaled(r model.Resource, factor float32) model.Resource {
	for i := range s.types() {
		r = r.With(i, int64(float64(r.Amount(i))*float64(factor)))
	}
	return r
}

// isBelow reports whether usage is less than a share: in memory, or under drf in the dominant type of each.
func (s *scheduler) isBelow(policy fairconf.Policy, usage, share model.Resource) bool {
	if policy != fairconf.DRF {
		return usage.Memory < share.Memory
	}
	return s.dominantShare(usage) < s.dominantShare(share)
}

func (s *scheduler) dominantShare(r model.Resource) float64 {
	var dominant float64
	for i := range s.types() {
		if total := s.total.Amount(i); total != 0 {
			dominant = max(dominant, float64(r.Amount(i))/float64(total))
		}
	}
	return dominant
}

// isLarger reports whether a is more than b: in memory, or under drf by their shares of the cluster, largest first.
func (s *scheduler) isLarger(policy fairconf.Policy, a, b model.Resource) bool {
	if policy != fairconf.DRF {
		return a.Memory > b.Memory
	}
	if a.FitsIn(b) {
		return false
	}
	var storage [2][maxTypes]float64
	return slices.Compare(s.sharesOfCluster(a, storage[0][:0]), s.sharesOfCluster(b, storage[1][:0])) > 0
}

// sharesOfCluster appends r's fraction of each type that the cluster has, largest first.
func (s *scheduler) sharesOfCluster(r model.Resource, fractions []float64) []float64 {
	for i := range s.types() {
		if total := s.total.Amount(i); total != 0 {
			fractions = append(fractions, float64(r.Amount(i))/float64(total))
		}
	}
	slices.Sort(fractions)
	slices.Reverse(fractions)
	return fractions
}
