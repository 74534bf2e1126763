package fair

import (
	"strings"
	"testing"
)

func TestAMovedApplicationIsHeldToItsNewQueue(t *testing.T) {
	bothWays(t, queue("a", set("maxResources", "4096 mb, 4 vcores"))+queue("b"), nil, func(t *testing.T, c *testCluster) {
		c.AddNodes(2, 8)
		app := c.runWith("a", 9, gib(1))
		equal(t, "GiB under the maximum of a", app.Used.Memory>>10, 4)
		equal(t, "the refusal", c.MoveApp(app.App, "b"), nil)
		c.Fill()
		equal(t, "GiB in b", c.queue("root.b").Used.Memory>>10, 10)
		equal(t, "the demand left in a", c.queue("root.a").demand.Memory, 0)
		app.Finish()
	})
}

func TestAMoveFreesAPlaceUnderMaxRunningApps(t *testing.T) {
	bothWays(t, queue("a", set("maxRunningApps", 1))+queue("b"), nil, func(t *testing.T, c *testCluster) {
		c.AddNodes(2, 8)
		apps := c.submitMany(3, "u", "a")
		c.Fill()
		equal(t, "the refusal for one that runs", c.MoveApp(apps[0].App, "b"), nil)
		equal(t, "the refusal for one that waits", c.MoveApp(apps[2].App, "b"), nil)
		c.Fill()
		equal(t, "started", started(apps), 3)
	})
}

func TestAMoveIsRefused(t *testing.T) {
	for _, test := range []struct{ allocations, want string }{
		{"", "names no leaf"},
		{queue("b", set("maxResources", "2048 mb, 4 vcores")), "root.b maxResources"},
		{queue("b") + set("userMaxAppsDefault", 1), "userMaxAppsDefault"},
	} {
		c := start(t, queue("a")+test.allocations)
		c.AddNodes(1, 8)
		app := c.runWith("a", 3, gib(1))
		if err := c.MoveApp(app.App, "b"); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("with %q the move gets %v, want %q", test.allocations, err, test.want)
		}
		equal(t, "its queue", app.App.Queue.Path, "root.a")
	}
}
