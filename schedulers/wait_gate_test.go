package schedulers

import (
	"maps"
	"math/rand/v2"
	"testing"

	"yarnsim/model"
	"yarnsim/sim"
)

// The lazy totals of a chain of gates must equal a count that is made millisecond by millisecond.
func TestGatesMatchAPlainCount(t *testing.T) {
	for seed := range uint64(100) {
		random, chain := rand.New(rand.NewPCG(seed, 0)), make([]gate, 5)
		verdicts := []model.Cause{model.Heartbeat, 0, 0, 0, 0}
		chain[0].judge(&model.Refusal{Cause: model.Heartbeat}, 0)
		for i := range chain[1:] {
			chain[i+1].attach(&chain[i], 0)
		}
		want := map[model.Cause]sim.Time{}
		const end = 200
		for now := range sim.Time(end) {
			for random.IntN(3) == 0 {
				i := 1 + random.IntN(4)
				verdicts[i] = model.Cause(random.IntN(int(model.Heartbeat)) * random.IntN(2))
				chain[i].judge(&model.Refusal{Cause: verdicts[i]}, now)
			}
			first := model.Heartbeat
			for _, cause := range verdicts {
				if cause != model.NoCause {
					first = min(first, cause)
				}
			}
			want[first]++
		}
		got := map[model.Cause]sim.Time{}
		chain[4].catchUp(end)
		for _, s := range chain[4].totals {
			got[s.reason.Cause] += s.length
		}
		if !maps.Equal(got, want) {
			t.Fatalf("seed %d: got %v, want %v", seed, got, want)
		}
	}
}
