package ties_test

import (
	"cmp"
	"slices"
	"testing"

	"yarnsim/schedulers/internal/ties"
)

// noOrder puts an odd and an even number of the same ten each after the other.
func noOrder(a, b int) int {
	if a%2 != b%2 && a/10 == b/10 {
		return 1
	}
	return cmp.Compare(a, b)
}

// fromJava has some numbers, then their sequence out of Java 17's PriorityQueue under noOrder, and then in its TreeSet.
var fromJava = [][3][]int{
	{{48, 31, 33, 43, 45, 17, 42, 46, 25, 39, 11, 34, 13, 16, 24, 47, 30, 14},
		{11, 13, 16, 17, 14, 24, 25, 31, 33, 34, 39, 30, 43, 42, 46, 45, 48, 47},
		{11, 13, 17, 14, 16, 25, 24, 31, 33, 39, 30, 34, 48, 43, 45, 42, 46, 47}},
	{{15, 39, 13, 22, 12, 37, 30, 26, 33, 40, 19, 48, 25, 49, 23, 41, 32, 17},
		{13, 15, 12, 17, 19, 23, 25, 22, 26, 30, 33, 37, 32, 39, 41, 40, 49, 48},
		{13, 15, 12, 17, 19, 22, 26, 23, 25, 33, 37, 39, 30, 32, 40, 48, 41, 49}},
	{{31, 12, 18, 45, 22, 32, 39, 36, 41, 13, 37, 40, 19, 14, 34, 28, 24, 35},
		{12, 14, 18, 13, 19, 22, 24, 28, 32, 34, 36, 31, 35, 37, 39, 40, 41, 45},
		{12, 14, 18, 13, 19, 22, 24, 28, 31, 32, 35, 37, 39, 34, 36, 41, 45, 40}},
	{{26, 17, 23, 12, 32, 28, 47, 49, 46, 39, 37, 30, 19, 42, 16, 15, 45, 20},
		{17, 19, 12, 16, 15, 23, 20, 26, 28, 30, 39, 32, 37, 47, 42, 45, 46, 49},
		{17, 12, 15, 19, 16, 20, 26, 23, 28, 32, 37, 39, 30, 45, 47, 49, 42, 46}},
	{{43, 24, 21, 37, 17, 11, 12, 28, 38, 34, 19, 22, 29, 13, 30, 49, 23, 42},
		{11, 17, 12, 13, 19, 21, 29, 22, 24, 28, 23, 30, 37, 34, 38, 43, 49, 42},
		{11, 13, 17, 12, 19, 24, 21, 22, 28, 23, 29, 37, 30, 34, 38, 43, 49, 42}},
	{{12, 10, 13, 22, 30, 39, 14, 16, 45, 23, 44, 18, 31, 36, 34, 20, 37, 27},
		{10, 13, 12, 14, 16, 18, 22, 23, 27, 20, 30, 34, 36, 31, 37, 39, 45, 44},
		{10, 12, 13, 14, 16, 18, 20, 22, 23, 27, 30, 31, 37, 39, 34, 36, 45, 44}},
}

func TestSequencesAreJavas(t *testing.T) {
	for _, c := range fromJava {
		heap, tree := ties.Heap[int]{Compare: noOrder}, ties.Tree[int]{Compare: noOrder}
		for _, n := range c[0] {
			heap.Push(n)
			tree.Add(n)
		}
		var popped []int
		for heap.Len() > 0 {
			popped = append(popped, heap.Pop())
		}
		if !slices.Equal(popped, c[1]) {
			t.Errorf("%v leave the heap as %v, not %v", c[0], popped, c[1])
		}
		if !slices.Equal(tree.Items(), c[2]) {
			t.Errorf("%v lie in the tree as %v, not %v", c[0], tree.Items(), c[2])
		}
	}
}
