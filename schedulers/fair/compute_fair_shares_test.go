package fair

import (
	"slices"
	"testing"
)

func TestComputeShares(t *testing.T) {
	weighing := func(weight float32) sharer { return newSharer(weight, 0, unlimitedShare) }
	for _, c := range []struct {
		rule    string
		total   int64
		sharers []sharer
		want    []int64
	}{
		{"by weight", 45, []sharer{weighing(2), weighing(1), weighing(1.5)}, []int64{20, 10, 15}},
		{"what a maximum leaves goes to the others", 40, []sharer{newSharer(1, 0, 4), weighing(1), weighing(1)}, []int64{4, 18, 18}},
		{"a minimum comes out of the others", 40, []sharer{newSharer(1, 30, unlimitedShare), weighing(1), weighing(1)}, []int64{30, 5, 5}},
		{"minima may exceed the whole", 10, []sharer{newSharer(1, 30, unlimitedShare), weighing(1)}, []int64{30, 0}},
		{"no weight gets the minimum", 40, []sharer{newSharer(0, 8, unlimitedShare), weighing(1)}, []int64{8, 32}},
		{"an uneven division rounds up", 10, []sharer{weighing(1), weighing(1), weighing(1)}, []int64{4, 4, 4}},
		{"all at their maximum", 100, []sharer{newSharer(1, 0, 10), newSharer(5, 0, 0)}, []int64{10, 0}},
	} {
		ratio := computeShares(c.total, c.sharers)
		var got []int64
		for _, s := range c.sharers {
			got = append(got, s.shareAt(ratio))
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", c.rule, got, c.want)
		}
	}
}
