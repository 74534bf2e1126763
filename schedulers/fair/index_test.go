package fair

import (
	"math/rand/v2"
	"slices"
	"testing"

	"yarnsim/model"
)

type numbered struct {
	id    int
	value float64
	entry orderEntry[*numbered]
}

func (n *numbered) setSortKey(key *sortKey) {
	*key = sortKey{figures: policyFigures{n.value}, sequence: n.id}
}

func TestOrderIndexesMergeToWhatASortGives(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var indexes [2]orderIndex[*numbered]
	items := make([]*numbered, 200) // enough for indexOf to search both ways
	for i := range items {
		items[i] = &numbered{id: i}
	}
	for range 20000 {
		item := items[random.IntN(len(items))]
		switch action := random.IntN(20); {
		case item.entry.index == nil:
			indexes[random.IntN(2)].add(&item.entry, item)
		case action < 3:
			item.entry.remove()
		case action < 19:
			item.value = float64(random.IntN(30))
			item.entry.keyChanged()
		default:
			listed := sortedByPolicy(items, func(n *numbered) bool { return n.entry.index != nil })
			if !slices.Equal(merged(indexes[0].inOrder(), indexes[1].inOrder()), listed) {
				t.Fatal("the indexes and the sort differ")
			}
		}
	}
}

// addAndRemove changes a list at random, tells an index of each change, and then calls check.
func addAndRemove[T any](draw func(*rand.Rand) T, add func(T, int), check func([]T)) {
	random := rand.New(rand.NewPCG(3, 4))
	var items []T
	for range 2000 {
		if i := random.IntN(12); i < len(items) {
			add(items[i], -1)
			items = slices.Delete(items, i, i+1)
		} else {
			items = append(items, draw(random))
			add(items[len(items)-1], 1)
		}
		check(items)
	}
}

func TestThePriorityIndexListsEachPriorityOnceHighestFirst(t *testing.T) {
	var index priorityIndex
	addAndRemove(func(r *rand.Rand) int32 { return r.Int32N(7) - 2 }, index.add, func(priorities []int32) {
		want := slices.Compact(slices.Sorted(slices.Values(priorities)))
		slices.Reverse(want)
		if !slices.Equal(index.priorities, want) {
			t.Fatalf("got %v, want %v", index.priorities, want)
		}
	})
}

func TestSharersCountedTogetherGetWhatTheyWouldOneByOne(t *testing.T) {
	var index weightIndex
	addAndRemove(func(r *rand.Rand) float32 { return float32(r.IntN(5)) / 3 }, index.add, func(weights []float32) {
		var oneByOne, appended []sharer
		for _, weight := range weights {
			oneByOne = append(oneByOne, newSharer(weight, 0, unlimitedShare))
			appended = appendSharer(appended, newSharer(weight, 0, unlimitedShare))
		}
		want := computeShares(1_000_003, oneByOne)
		equal(t, "the ratio from the index", computeShares(1_000_003, index), want)
		equal(t, "the ratio from appendSharer", computeShares(1_000_003, appended), want)
		equal(t, "sharers in the index", len(index), len(slices.Compact(slices.Sorted(slices.Values(weights)))))
		equal(t, "sharers from appendSharer", len(appended), len(slices.Compact(slices.Clone(weights))))
	})
}

func TestTheNodeSizeIndexFindsTheSmallestOfEachType(t *testing.T) {
	index := nodeSizeIndex{}
	addAndRemove(func(r *rand.Rand) model.Resource { return size(r.Int64N(5), r.Int64N(5)) }, index.add, func(sizes []model.Resource) {
		want := model.Unbounded()
		for _, s := range sizes {
			want = want.Min(s)
		}
		equal(t, "the smallest", index.smallest(), want)
	})
}
