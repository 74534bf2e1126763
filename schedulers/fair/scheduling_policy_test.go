package fair

import (
	"testing"

	"yarnsim/model"
	"yarnsim/schedulers"
)

// comesFirst reports whether a policy offers a node to one schedulable before another.
func comesFirst(policy schedulingPolicy, a, b schedulable) bool {
	var keyOfA, keyOfB sortKey
	policy.setFigures(&keyOfA.figures, a)
	policy.setFigures(&keyOfB.figures, b)
	return keyOfA.before(&keyOfB)
}

// holding returns a schedulable that wants more.
func holding(usage, minShare model.Resource, weight float32) schedulable {
	return schedulable{usage: &usage, minShare: &minShare, demandMemory: 1 << 20, weight: weight}
}

var none model.Resource

func TestTheFairPolicysOrder(t *testing.T) {
	withoutDemand := holding(none, none, 1)
	withoutDemand.demandMemory = 0
	satisfied := holding(gib(4), gib(8), 1)
	satisfied.demandMemory = 4 << 10
	for rule, pair := range map[string][2]schedulable{
		"less usage per weight":                        {holding(gib(5), none, 3), holding(gib(2), none, 1)},
		"vcores do not count":                          {holding(size(1, 9), none, 1), holding(size(2, 1), none, 1)},
		"below the minimum before all others":          {holding(gib(7), gib(8), 1), holding(none, none, 1)},
		"further below the minimum":                    {holding(gib(4), gib(16), 1), holding(gib(1), gib(2), 1)},
		"a minimum counts only up to the demand":       {holding(gib(3), none, 1), satisfied},
		"some weight before none":                      {holding(gib(9), none, 1), holding(none, none, 0)},
		"some demand before none, whatever the weight": {holding(gib(9), none, 0), withoutDemand},
	} {
		equal(t, rule, comesFirst(fairSharePolicy{}, pair[0], pair[1]), true)
	}
}

func TestTheDRFPolicysOrder(t *testing.T) {
	for _, customTypes := range [][]string{nil, {"gpu"}} {
		policy := dominantResourceFairnessPolicy{&schedulers.Cluster{Total: size(100, 10), Config: &model.Config{ResourceTypes: customTypes}}}
		for rule, pair := range map[string][2]schedulable{
			"the smaller dominant share":             {holding(size(30, 1), none, 1), holding(size(1, 4), none, 1)},
			"per weight":                             {holding(size(1, 4), none, 2), holding(size(30, 1), none, 1)},
			"then the other type":                    {holding(size(1, 4), none, 1), holding(size(2, 4), none, 1)},
			"below the minimum in the dominant type": {holding(size(1, 4), size(0, 5), 1), holding(size(1, 1), size(50, 0), 1)},
		} {
			equal(t, rule, comesFirst(policy, pair[0], pair[1]), true)
		}
	}
}

func TestUnderDRFACustomTypeCanDominate(t *testing.T) {
	total := size(100, 100).With(2, 4)
	policy := dominantResourceFairnessPolicy{&schedulers.Cluster{Total: total, Config: &model.Config{ResourceTypes: []string{"gpu"}}}}
	equal(t, "40% of the memory before half of the GPUs", comesFirst(policy, holding(gib(40), none, 1), holding(gib(1).With(2, 2), none, 1)), true)
}

func TestTheFifoPolicyGivesAllToTheOldestApplication(t *testing.T) {
	c := start(t, queue("a", set("schedulingPolicy", "fifo")))
	c.AddNodes(2, 4)
	first, second := c.Run("u", "a"), c.Run("u", "a")
	second.Ask(20, gib(1))
	first.Ask(20, gib(1))
	c.Fill()
	equal(t, "containers of the first", first.Live, 7)
	equal(t, "the share of the first", c.attempt(first).fairShare(), size(8, 0))
	equal(t, "the share of the second", c.attempt(second).fairShare(), none)
}

func TestQueuesThatTieGoByName(t *testing.T) {
	c := start(t, queue("b")+queue("a"))
	node := c.AddNodes(1, 8)[0]
	c.Submit("u", "b")
	inA := c.Submit("u", "a")
	c.update()
	equal(t, "the first to start", c.Heartbeat(node)[0].Attempt, inA.Attempt)
}
