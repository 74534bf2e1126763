package calc

import (
	"math"
	"testing"
)

var (
	byMemory = Calculator{Types: 2}
	dominant = Calculator{Dominant: true, Types: 2}
	cluster  = resource{Memory: 100, VCores: 10}
)

func TestMinReturnsOneWholeOperand(t *testing.T) {
	wide, busy := resource{Memory: 30, VCores: 1}, resource{Memory: 10, VCores: 5}
	if got := byMemory.Min(cluster, wide, busy); got != busy {
		t.Errorf("by memory the lesser is %v, want %v", got, busy)
	}
	if got := dominant.Min(cluster, wide, busy); got != wide {
		t.Errorf("by dominant share the lesser is %v, want %v", got, wide)
	}
}

func TestEqualDominantSharesAreComparedByTheNext(t *testing.T) {
	a, b := resource{Memory: 50, VCores: 1}, resource{Memory: 20, VCores: 5}
	for _, c := range []Calculator{dominant, {Dominant: true, Types: 3}} {
		if !c.Less(cluster, a, b) || c.Less(cluster, b, a) {
			t.Errorf("with %d types, %v is not less than %v", c.Types, a, b)
		}
	}
}

func TestRounding(t *testing.T) {
	r, unit := resource{Memory: 2500, VCores: 5}, resource{Memory: 1024, VCores: 2}
	for name, c := range map[string]struct{ got, want resource }{
		"up":                         {dominant.RoundUp(r, unit), resource{Memory: 3072, VCores: 6}},
		"down":                       {dominant.RoundDown(r, unit), resource{Memory: 2048, VCores: 4}},
		"by memory keeps one vcore":  {byMemory.RoundDown(r, unit), resource{Memory: 2048, VCores: 1}},
		"a division":                 {dominant.DivideUp(r, 3), resource{Memory: 834, VCores: 2}},
		"a division by zero":         {dominant.DivideUp(r, 0), resource{}},
		"a percentage":               {dominant.PercentUp(r, 25), resource{Memory: 625, VCores: 2}},
		"a product, to a whole unit": {dominant.ScaleUp(r, 0.5, unit), resource{Memory: 2048, VCores: 4}},
	} {
		if c.got != c.want {
			t.Errorf("%s: got %v, want %v", name, c.got, c.want)
		}
	}
}

func TestTruncateConvertsAsJavaDoes(t *testing.T) {
	if Truncate(-2.7) != -2 || Truncate(math.NaN()) != 0 || Truncate(math.Inf(1)) <= math.MaxInt32 {
		t.Errorf("-2.7, NaN and infinity give %d, %d and %d", Truncate(-2.7), Truncate(math.NaN()), Truncate(math.Inf(1)))
	}
}
