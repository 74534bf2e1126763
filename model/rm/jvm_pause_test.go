package rm_test

import (
	"testing"

	"yarnsim/model"
	"yarnsim/sim"
)

// The monitor looks every 200 s, and the pause covers its look of 200 s. It makes that at 250 s, and the next ones at 450, 650 and 850 s.
func TestAPauseMovesTheLooksOfAMonitor(t *testing.T) {
	for pause, lost := range map[sim.Time]sim.Time{100 * sim.Second: 850 * sim.Second, 10 * sim.Second: 800 * sim.Second} {
		c := start(t, 1)
		c.runUntil(100 * sim.Second)
		c.nodes.Crash(0, model.FaultCrash)
		c.runUntil(150 * sim.Second)
		c.Admin.Pause(pause)
		c.runFor(sim.Hour)
		want(t, "the node is lost at", c.left[0], lost)
	}
}
