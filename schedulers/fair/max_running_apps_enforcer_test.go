package fair

import "testing"

func TestAParentsMaxRunningAppsCountsAllItsLeaves(t *testing.T) {
	c := start(t, queue("p", set("maxRunningApps", 1), queue("a"), queue("b")))
	c.AddNodes(1, 8)
	c.Run("u", "p.a")
	equal(t, "the setting", c.Submit("u", "p.b").WaitsFor().Setting, "root.p maxRunningApps")
}

func TestAUsersMaxRunningAppsCountsAllQueues(t *testing.T) {
	c := start(t, set("userMaxAppsDefault", 1)+queue("a")+queue("b"))
	c.AddNodes(1, 8)
	c.Run("u", "a")
	c.Run("v", "b")
	equal(t, "the setting", c.Submit("u", "b").WaitsFor().Setting, "userMaxAppsDefault")
}

func TestTheOldestNonRunnableApplicationTakesAFreedPlace(t *testing.T) {
	c := start(t, queue("p", set("maxRunningApps", 1), queue("a"), queue("b")))
	c.AddNodes(1, 8)
	running := c.Run("u", "p.a")
	older := c.Submit("u", "p.b")
	c.Wait(1)
	newer := c.Submit("u", "p.a")
	running.Finish()
	equal(t, "the older is runnable", c.attempt(older).isRunnable, true)
	equal(t, "the newer is runnable", c.attempt(newer).isRunnable, false)
}

func TestAFreedPlaceSkipsAnApplicationWhoseUserIsAtTheLimit(t *testing.T) {
	c := start(t, set("userMaxAppsDefault", 1)+queue("a", set("maxRunningApps", 1))+queue("b"))
	c.AddNodes(1, 8)
	running := c.Run("u", "a")
	c.Run("v", "b")
	c.Submit("v", "a")
	other := c.Submit("w", "a")
	running.Finish()
	equal(t, "the other user's is runnable", c.attempt(other).isRunnable, true)
}

func TestARefreshThatRaisesALimitLetsApplicationsRun(t *testing.T) {
	c := start(t, queue("a", set("maxRunningApps", 1)))
	c.AddNodes(1, 16)
	apps := c.submitMany(4, "u", "a")
	c.refresh(queue("a", set("maxRunningApps", 3)))
	c.Fill()
	equal(t, "AMs", started(apps), 3)
}
