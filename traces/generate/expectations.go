package generate

import (
	"fmt"
	"math"
	"math/rand/v2"

	"yarnsim/traces"
)

// This file draws what users expect of their applications: how long each runs, and when it is due.

const maxLeeway = 1000

func checkLeeway(flag string, factor *float64) error {
	if factor == nil || *factor >= 1 && *factor <= maxLeeway {
		return nil
	}
	return fmt.Errorf("%s is %g; write a factor of the critical path from 1 to %d, such as 3", flag, *factor, maxLeeway)
}

// addExpectations fills the columns that the options ask for. Each has a random stream of its own, so it changes no other.
func (o Options) addExpectations(apps []traces.App) {
	estimates, deadlines := rand.New(rand.NewPCG(o.Seed, 6)), rand.New(rand.NewPCG(o.Seed, 7))
	for i := range apps {
		app := &apps[i]
		if o.Estimates != nil {
			app.EstimateMs = withLeeway(estimates, app, *o.Estimates)
		}
		if o.Deadlines != nil {
			app.DeadlineMs = new(min(app.SubmitMs+withLeeway(deadlines, app, *o.Deadlines), traces.MaxSpanMs))
		}
	}
}

// withLeeway returns the application's critical path times a factor that is drawn evenly from 1 to most.
func withLeeway(random *rand.Rand, app *traces.App, most float64) int64 {
	factor := 1 + float64((most-1)*random.Float64())
	return int64(min(math.Round(factor*float64(app.CriticalPathMs())), traces.MaxSpanMs))
}
