package shares

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestDivide(t *testing.T) {
	claim := func(weight float32, least, most int64) Claim {
		return Claim{Weight: weight, Min: least, Max: most, Count: 1}
	}
	for _, c := range []struct {
		name   string
		total  int64
		claims []Claim
		want   []int64
	}{
		{"by weight", 45, []Claim{claim(2, 0, Unlimited), claim(1, 0, Unlimited), claim(1.5, 0, Unlimited)}, []int64{20, 10, 15}},
		{"what a maximum leaves goes to the others", 40, []Claim{claim(1, 0, 4), claim(1, 0, Unlimited), claim(1, 0, Unlimited)}, []int64{4, 18, 18}},
		{"a minimum comes out of the others", 40, []Claim{claim(1, 30, Unlimited), claim(1, 0, Unlimited), claim(1, 0, Unlimited)}, []int64{30, 5, 5}},
		{"minima may exceed the whole", 10, []Claim{claim(1, 30, Unlimited), claim(1, 0, Unlimited)}, []int64{30, 0}},
		{"no weight gets the minimum", 40, []Claim{claim(0, 8, Unlimited), claim(1, 0, Unlimited)}, []int64{8, 32}},
		{"an uneven division rounds up", 10, []Claim{claim(1, 0, Unlimited), claim(1, 0, Unlimited), claim(1, 0, Unlimited)}, []int64{4, 4, 4}},
		{"all at their maximum", 100, []Claim{claim(1, 0, 10), claim(5, 0, 0)}, []int64{10, 0}},
	} {
		Divide(c.total, c.claims)
		var got []int64
		for _, claim := range c.claims {
			got = append(got, claim.Share)
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", c.name, got, c.want)
		}
	}
}

func TestACountStandsForSoManyClaims(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		total, count := random.Int64N(1<<26), 1+random.IntN(200)
		each := slices.Repeat([]Claim{{Weight: 1, Max: Unlimited, Count: 1}}, count)
		together := []Claim{{Weight: 1, Max: Unlimited, Count: int64(count)}}
		Divide(total, each)
		Divide(total, together)
		if each[0].Share != together[0].Share {
			t.Fatalf("%d among %d: %d one by one, %d together", total, count, each[0].Share, together[0].Share)
		}
	}
}
