package fair

import "testing"

func TestAQueueIsCreatedOnDemandWithItsParentsMaxChildResources(t *testing.T) {
	c := start(t, `<queue name="p" type="parent">`+set("maxChildResources", "3072 mb, 9 vcores")+`</queue>`)
	c.AddNodes(1, 8)
	app := c.runWith("p.new", 9, gib(1))
	equal(t, "containers", app.Live, 3)
	equal(t, "the setting", app.WaitsFor().Setting, "root.p maxChildResources")
}

func TestAQueueThatARefreshDropsStaysWithTheDefaults(t *testing.T) {
	c := start(t, queue("a", set("weight", 3)))
	c.refresh(queue("b"))
	equal(t, "its weight", c.queue("root.a").Weight, 1)
}

func TestALeafBecomesAParentOnceItsApplicationsHaveEnded(t *testing.T) {
	c := start(t, queue("p", queue("a")))
	c.AddNodes(1, 8)
	app := c.Run("u", "p.a")
	c.refresh(queue("p", queue("a", queue("x"))))
	equal(t, "a leaf while it runs one", c.queue("root.p.a").isLeaf(), true)
	app.Finish()
	equal(t, "a leaf afterwards", c.queue("root.p.a").isLeaf(), false)
	c.update()
	equal(t, "the demand of its parent", c.queue("root.p").demand, none)
}

func TestARefreshKeepsAPolicyThatWouldNotSuitItsParents(t *testing.T) {
	c := start(t, queue("a"))
	c.refresh(queue("a", set("schedulingPolicy", "drf")))
	equal(t, "the policy under a fair root", c.queue("root.a").Policy.String(), "fair")
}
