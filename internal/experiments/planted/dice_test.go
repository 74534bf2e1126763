package planted

import (
	"crypto/sha256"
	"fmt"
	"math/rand/v2"
)

// dice are the only source of chance, so a seed always draws the same case.
type dice struct{ *rand.Rand }

func newDice(seed uint64, subject string) dice {
	key := sha256.Sum256(fmt.Appendf(nil, "%d %s", seed, subject))
	return dice{rand.New(rand.NewChaCha8(key))}
}

func (d dice) chance(probability float64) bool {
	return d.Float64() < probability
}

// between includes both ends.
func (d dice) between(low, high int) int {
	return low + d.IntN(high-low+1)
}

func oneOf[T any](d dice, choices ...T) T {
	return choices[d.IntN(len(choices))]
}

func shuffled[T any](d dice, items []T) []T {
	result := make([]T, len(items))
	for to, from := range d.Perm(len(items)) {
		result[to] = items[from]
	}
	return result
}
