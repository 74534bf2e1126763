package calc

import (
	"math/rand/v2"
	"testing"
)

func TestTheUserLimitOnPlainNumbersIsTheGeneralOne(t *testing.T) {
	random, c := rand.New(rand.NewPCG(1, 0)), Calculator{Types: 2}
	amount := func() resource {
		return resource{Memory: random.Int64N(1 << random.IntN(32)), VCores: random.Int64N(100)}
	}
	for range 20_000 {
		rule := UserRule{Partition: amount(), Guarantee: amount(), Step: resource{Memory: 1 + random.Int64N(2048), VCores: 1}, Percent: float32(random.IntN(101))}
		load := UserLoad{Ratio: random.Float32() - 0.01, Weights: float32(random.IntN(8)) / 2, Held: amount(), Everyone: random.IntN(2) == 0}
		ceiling := amount()
		if got, want := c.UserLimit(&rule, load, ceiling), c.userLimitInAnyTypes(&rule, load, ceiling); got != want {
			t.Fatalf("%+v with %+v under %v gives %v, want %v", rule, load, ceiling, got, want)
		}
	}
}
