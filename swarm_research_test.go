package yarnsim_test

import (
	"flag"
	"fmt"
	"path/filepath"
	"testing"

	"yarnsim/schedulers/reference"
)

var researchSeeds = flag.Uint64("research-seeds", 100, "how many cases TestSwarmOfOtherPoliciesAndDataCentres plays")

// The swarm's cases again, under the reference policies too, and with queues bound to data centres.
func TestSwarmOfOtherPoliciesAndDataCentres(t *testing.T) {
	t.Parallel()
	scratch := t.TempDir()
	for seed := range *researchSeeds {
		c := drawCase(seed)
		if c.chance(0.5) {
			c.scenario["scheduler"] = pick(c, reference.Names()...)
		}
		for i, group := range c.scenario["node_groups"].([]record) {
			group["data_centre"] = []string{"east", "west"}[i%2]
		}
		for _, queue := range []string{"root.a", "root.p", "root.p.d"} {
			c.maybe(0.5, "yarnsim.queue."+queue+".data-centre", "east", "west")
		}
		if err := c.try(t.Context(), seed, filepath.Join(scratch, fmt.Sprint(seed))); err != nil {
			t.Errorf("seed %d, under %s: %v", seed, c.scenario["scheduler"], err)
		}
	}
}
