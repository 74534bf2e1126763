package fair

import (
	"yarnsim/model"
	"yarnsim/schedulers"
)

const maxTypes = 2 + model.MaxCustomTypes

// typesOf returns how many resource types a run has.
func typesOf(cluster *schedulers.Cluster) int { return 2 + len(cluster.Config.ResourceTypes) }

// subtractNonNegative returns a - b. As in Hadoop, memory and vcores stop at 0 but custom types do not.
func subtractNonNegative(a, b model.Resource) model.Resource {
	r := a.Minus(b)
	r.Memory = max(r.Memory, 0)
	r.VCores = max(r.VCores, 0)
	return r
}

// multiply returns r times a factor, rounded down.
func multiply(r model.Resource, factor float32) model.Resource {
	for i := range maxTypes {
		r = r.With(i, int64(float64(r.Amount(i))*float64(factor)))
	}
	return r
}
