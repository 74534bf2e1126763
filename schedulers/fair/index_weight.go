package fair

import (
	"cmp"
	"slices"
)

// A weightIndex holds one sharer for each weight of application, so that dividing a share among a backlog costs no more than among one.
type weightIndex []sharer

// add counts applications of a weight, or takes them off if the change is negative.
func (x *weightIndex) add(weight float32, change int) {
	i, found := slices.BinarySearchFunc(*x, weight, func(s sharer, w float32) int { return cmp.Compare(s.weight, w) })
	if !found {
		*x = slices.Insert(*x, i, sharer{weight: weight, maxShare: unlimitedShare})
	}
	(*x)[i].count += int64(change)
	if (*x)[i].count == 0 {
		*x = slices.Delete(*x, i, i+1)
	}
}
