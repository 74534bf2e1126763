package policytest_test

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"testing"

	"yarnsim/policytest"
	"yarnsim/schedulers"
	"yarnsim/schedulers/reference"
	"yarnsim/schedulers/simple"
)

func ExampleCheck() {
	noPreference := func(node *schedulers.Node, jobs []*simple.Job) *simple.Job {
		for _, job := range jobs {
			if job.Next.Places() == 0 {
				return job
			}
		}
		return nil
	}
	schedulers.Register("no-preferences", simple.Policy{Place: noPreference}.New)

	fmt.Println(policytest.Check(context.Background(), "no-preferences"))
	// Output:
	// no-preferences, with more tasks than fit, which all prefer one node: picky starves: it is left waiting for a container of 2048 MB, 1 vcores, with the cause declined
}

func TestEveryBuiltInPolicyPasses(t *testing.T) {
	for _, name := range slices.Concat([]string{"fifo", "capacity", "fair"}, reference.Names()) {
		if err := policytest.Check(t.Context(), name); err != nil {
			t.Error(err)
		}
	}
}

// drowsy lets every node sleep, though its policy needs them.
type drowsy struct {
	schedulers.Scheduler
}

func (drowsy) Idle() bool                    { return false }
func (drowsy) Needs(n *schedulers.Node) bool { return n.ID == nodeThatWakes }

const nodeThatWakes = 3

// forger changes a node behind the cluster's back.
func forger(node *schedulers.Node, jobs []*simple.Job) *simple.Job {
	node.Free.Memory--
	return jobs[0]
}

var offersInAllRuns int

func init() {
	schedulers.Register("drowsy", func(cluster *schedulers.Cluster) (schedulers.Scheduler, error) {
		policy, err := simple.Policy{}.New(cluster)
		return drowsy{policy}, err
	})
	schedulers.Register("forger", simple.Policy{Place: forger}.New)
	schedulers.Register("global", simple.Policy{Place: func(_ *schedulers.Node, jobs []*simple.Job) *simple.Job {
		if offersInAllRuns++; offersInAllRuns == 1 {
			return nil
		}
		return jobs[0]
	}}.New)
	schedulers.Register("peeker", simple.Policy{Order: func(a, b *simple.Job) int { return int(a.Remaining() - b.Remaining()) }}.New)
}

func TestEachKindOfFlawIsFound(t *testing.T) {
	offersInAllRuns = 0
	for name, want := range map[string]string{
		"drowsy":  `executing every heartbeat changes the result.*\n  first: at \d+ ms, alone gets container`,
		"forger":  `an invariant is broken.* counts 15359 MB, 15 vcores as free`,
		"global":  `a second run differs`,
		"peeker":  `remaining work, which no ResourceManager knows; set Oracle`,
		"missing": `there is no scheduler "missing"`,
	} {
		if err := policytest.Check(t.Context(), name); err == nil || !regexp.MustCompile(want).MatchString(err.Error()) {
			t.Errorf("%s: got %v, want %s", name, err, want)
		}
	}
}
