package reports

import (
	"fmt"
	"math"
	"testing"

	"yarnsim/internal/web/page"
	"yarnsim/results"
)

func TestTheMapOfManyNodesJoinsNeighbours(t *testing.T) {
	r := &results.Result{Timeline: results.Timeline{Intervals: 3}}
	for i := range heatRows {
		even, odd := fmt.Sprint("n", 2*i), fmt.Sprint("n", 2*i+1)
		r.Timeline.Nodes = append(r.Timeline.Nodes,
			results.NodeSeries{First: even, Last: even, Nodes: 1, Utilisation: []float64{1, math.NaN(), math.NaN()}},
			results.NodeSeries{First: odd, Last: odd, Nodes: 1, Utilisation: []float64{0.5, 0.25, math.NaN()}})
	}
	heat := nodeHeat(r).(page.HeatMap)
	if got := fmt.Sprint(len(heat.Rows), " ", heat.Rows[1], " ", heat.Shares[1]); got != "200 n2 to n3 [0.75 0.25 NaN]" {
		t.Errorf("got %s", got)
	}
}
