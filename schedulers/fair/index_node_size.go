package fair

import "yarnsim/model"

// A nodeSizeIndex counts nodes by their size. Even a large cluster has few sizes.
type nodeSizeIndex map[model.Resource]int

// add counts nodes of a size, or takes them off if the change is negative.
func (x nodeSizeIndex) add(size model.Resource, change int) {
	x[size] += change
	if x[size] == 0 {
		delete(x, size)
	}
}

// smallest returns what every node has of each type.
func (x nodeSizeIndex) smallest() model.Resource {
	smallest := model.Unbounded()
	for size := range x {
		smallest = smallest.Min(size)
	}
	return smallest
}
