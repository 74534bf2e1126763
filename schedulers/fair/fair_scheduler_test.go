package fair

import (
	"strings"
	"testing"

	"yarnsim/model"
	"yarnsim/schedulers"
)

func TestHowManyContainersOneHeartbeatGrants(t *testing.T) {
	for _, c := range []struct {
		rule       string
		properties []string
		want       int
	}{
		{"one by default", nil, 1},
		{"until over half of the room is gone", []string{"assignmultiple", "true"}, 8},
		{"max.assign", []string{"assignmultiple", "true", "dynamic.max.assign", "false", "max.assign", "3"}, 3},
		{"all that fit", []string{"assignmultiple", "true", "dynamic.max.assign", "false"}, 15},
	} {
		cluster := start(t, queue("a"), c.properties...)
		node := cluster.AddNodes(1, 16)[0]
		cluster.Run("u", "a").Ask(20, gib(1))
		cluster.update()
		equal(t, c.rule, len(cluster.Heartbeat(node)), c.want)
	}
}

func TestANewRequestWaitsForTheNextUpdate(t *testing.T) {
	c := start(t, queue("a"))
	node := c.AddNodes(1, 8)[0]
	c.Run("u", "a").Ask(1, gib(1))
	equal(t, "grants before the update", len(c.Heartbeat(node)), 0)
	c.update()
	equal(t, "grants after it", len(c.Heartbeat(node)), 1)
}

func TestANewNodeSetsOffAnUpdate(t *testing.T) {
	c := start(t, queue("a"))
	c.AddNodes(1, 8)
	c.Run("u", "a").Ask(1, gib(1))
	equal(t, "grants", len(c.Heartbeat(c.AddNodes(1, 8)[0])), 1)
}

func TestRequestsAreRoundedUpToTheIncrement(t *testing.T) {
	c := start(t, queue("a"), "yarn.scheduler.increment-allocation-mb", "512")
	c.AddNodes(1, 8)
	app := c.runWith("a", 1, model.Resource{Memory: 1100, VCores: 1})
	equal(t, "memory", app.Tasks()[0].Size.Memory, 1536)
}

func TestWhatASubmissionIsRefusedFor(t *testing.T) {
	c := start(t, queue("root", set("aclSubmitApps", " "), set("aclAdministerApps", " "),
		queue("p", set("aclSubmitApps", "u"), queue("a"),
			queue("small", set("maxContainerAllocation", "1024 mb, 1 vcores")), queue("nothing", set("maxResources", "0 mb, 0 vcores")))))
	c.AddNodes(1, 8)
	c.Submit("u", "p.a") // by the parent's ACL
	for want, app := range map[string]schedulers.App{
		"aclSubmitApps":          {User: "v", QueueName: "p.a", AMSize: gib(1)},
		"is not a leaf":          {User: "u", QueueName: "p", AMSize: gib(1)},
		"the maximum allocation": {User: "u", QueueName: "p.small", AMSize: gib(2)},
		"has none":               {User: "u", QueueName: "p.nothing", AMSize: gib(1)},
	} {
		if _, err := c.Offer(app); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want a refusal with %q", err, want)
		}
	}
}

func TestARecoveredAMCountsAgainstTheAMShare(t *testing.T) {
	c := start(t, queue("a"))
	node := c.AddNodes(1, 8)[0]
	app := c.Run("u", "a")
	c.Forget(app.AM)
	c.RemoveAttempt(app.Attempt)
	app.Attempt = app.Resumed()
	c.AddAttempt(app.Attempt, nil)
	c.Recover(app.Attempt, node, app.AM, app.AM.Want())
	c.Settle()
	equal(t, "what AMs hold", c.queue("root.a").asLeaf.amResourceUsage, gib(1))
}

func TestContinuousSchedulingVisitsOneOfTheNodesWithEqualRoom(t *testing.T) {
	c := start(t, noAMShare+queue("a"), "continuous-scheduling-enabled", "true")
	nodes := c.AddNodes(3, 8)
	apps := c.submitMany(3, "u", "a")
	c.update()
	equal(t, "AMs after one round, without a heartbeat", started(apps), 1)
	c.Wait(5)
	equal(t, "the node of the second", apps[1].AM.Node, nodes[1])
}

func TestPriorityCountsOnlyUnderAbsolutePriority(t *testing.T) {
	for absolute, wantUrgentFirst := range map[string]bool{"true": true, "false": false} {
		c := start(t, queue("a")+queue("b"), "yarnsim.fair.absolute-priority", absolute)
		node := c.AddNodes(1, 8)[0]
		c.Submit("u", "a")
		urgent := c.offer(schedulers.App{User: "u", QueueName: "b", AMSize: gib(1), Priority: 5})
		c.update()
		c.Heartbeat(node)
		equal(t, "the urgent one is first under "+absolute, urgent.AM != nil, wantUrgentFirst)
	}
}
