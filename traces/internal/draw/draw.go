// Package draw samples what synthetic workloads are made of.
package draw

import (
	"math"
	"math/rand/v2"
	"sort"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"
)

// WithMean draws from the log-normal distribution that has this mean, and this deviation of its logarithm.
func WithMean(random *rand.Rand, mean, sigma float64) float64 {
	return distuv.LogNormal{Mu: math.Log(mean) - float64(sigma*sigma)/2, Sigma: sigma, Src: random}.Rand()
}

// A Choice picks positions in proportion to their weights.
type Choice struct{ sums []float64 }

// NewChoice needs weights that are not negative, and not all 0.
func NewChoice(weights []float64) Choice {
	return Choice{floats.CumSum(make([]float64, len(weights)), weights)}
}

// Pick returns a position.
func (c Choice) Pick(random *rand.Rand) int {
	last := len(c.sums) - 1
	point := random.Float64() * c.sums[last]
	return sort.Search(last, func(i int) bool { return c.sums[i] > point })
}
