package reservation

import (
	"testing"

	"yarnsim/sim"
)

func TestProfilesAgreeWithAnAmountForEachMillisecond(t *testing.T) {
	const period = 40
	for seed := range uint64(200) {
		r := sim.Stream(seed, "profiles")
		var profiles [2]profile
		var plain [2][period]resource
		for range 6 {
			which, from := r.IntN(2), sim.Time(r.IntN(period))
			b := block{from, from + 1 + sim.Time(r.IntN(period-int(from))), containers(1 + r.IntN(3))}
			profiles[which] = profiles[which].with(plus, b)
			for at := b.from; at < b.to; at++ {
				plain[which][at] = plain[which][at].Plus(b.amount)
			}
		}
		from := sim.Time(r.IntN(period))
		to := from + sim.Time(r.IntN(3*period))
		sum := (&load{profiles[0], cycle{profiles[1], period}}).within(from, to)
		for at := from; at < to; at++ {
			want := plain[1][at%period]
			if at < period {
				want = want.Plus(plain[0][at])
			}
			if got := sum.at(at); got != want {
				t.Fatalf("seed %d: at %d the sum is %v; want %v", seed, at, got, want)
			}
		}
	}
}
