package simple

import (
	"slices"
	"testing"

	"yarnsim/model"
	"yarnsim/schedulers"
	"yarnsim/sim"
)

func TestTheRoomIndexAgreesWithAPlainSearch(t *testing.T) {
	random, hasRoom := sim.Stream(1, "room"), map[*schedulers.Node]bool{}
	var nodes []*schedulers.Node
	for id := range model.NodeID(20) {
		nodes = append(nodes, &schedulers.Node{ID: id})
	}
	var index roomIndex
	file := func(node *schedulers.Node, chance float64) {
		hasRoom[node] = random.Float64() < chance
		index.file(node, hasRoom[node])
	}
	for range 500 {
		for range 8 {
			file(nodes[random.IntN(len(nodes))], 0.7)
		}
		want := slices.DeleteFunc(slices.Clone(nodes), func(node *schedulers.Node) bool { return !hasRoom[node] })
		var got []*schedulers.Node
		for node := range index.all {
			got = append(got, node)
			file(node, 0.5) // as a grant may fill it
		}
		if !slices.Equal(got, want) {
			t.Fatalf("it yields %d nodes, want %d", len(got), len(want))
		}
	}
}
