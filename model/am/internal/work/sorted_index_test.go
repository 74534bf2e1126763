package work

import (
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestSortedIndexAgreesWithAMap(t *testing.T) {
	const span = 8 * blockSize
	random := rand.New(rand.NewPCG(1, 2))
	var index SortedIndex[int]
	plain := map[int64]*int{}
	used := map[int64]bool{}
	var keys []int64
	for step := range 3000 {
		key := random.Int64N(span) - span/2
		// It fills for a while and then drains, so that blocks both split and vanish.
		draining := step/600%2 == 1
		switch choice := random.IntN(10); {
		case choice == 0:
			index.Remove(key)
			delete(plain, key)
		case draining && len(keys) > 0:
			key = keys[random.IntN(len(keys))]
			index.Remove(key)
			delete(plain, key)
		case choice == 1:
			key = index.Append(&step)
			if key <= 0 || used[key] || len(keys) > 0 && key <= keys[len(keys)-1] {
				t.Fatalf("step %d: Append gave the key %d", step, key)
			}
			plain[key] = &step
			used[key] = true
		default:
			index.Put(key, &step)
			plain[key] = &step
			used[key] = true
		}

		var all []*int
		var first, after *int
		keys = slices.Sorted(maps.Keys(plain))
		for _, k := range keys {
			all = append(all, plain[k])
			first = all[0]
			if after == nil && k > key {
				after = plain[k]
			}
		}
		if !slices.Equal(slices.Collect(index.All()), all) || index.Len() != len(all) || index.First() != first || index.After(key) != after {
			t.Fatalf("step %d: the index differs from the map around the key %d", step, key)
		}
	}
}
