package fair

import (
	"encoding/xml"
	"fmt"
	"slices"
	"strings"
	"testing"

	"yarnsim/internal/hadoopconf/fairconf"
	"yarnsim/model"
	"yarnsim/schedulers"
	"yarnsim/schedulers/internal/rig"
	"yarnsim/sim"
)

// A testCluster is a rig that runs the Fair scheduler.
type testCluster struct {
	*rig.Rig
	t *testing.T
	s *scheduler
}

// start makes a cluster without nodes, from the inside of an allocation file and from properties, whose keys and
// values take turns. A key that does not begin with "yarn" is under yarn.scheduler.fair.
func start(t *testing.T, allocations string, properties ...string) *testCluster {
	t.Helper()
	return startOn(t, &schedulers.Cluster{Config: configOf(t, allocations, properties...)})
}

// bothWays runs a test with the skipping and with every heartbeat.
func bothWays(t *testing.T, allocations string, properties []string, test func(*testing.T, *testCluster)) {
	for _, every := range []bool{false, true} {
		t.Run(fmt.Sprint("every heartbeat ", every), func(t *testing.T) {
			test(t, startOn(t, &schedulers.Cluster{Config: configOf(t, allocations, slices.Clone(properties)...), EveryHeartbeat: every}))
		})
	}
}

func startOn(t *testing.T, cluster *schedulers.Cluster) *testCluster {
	t.Helper()
	r := rig.Start(t, New, cluster)
	return &testCluster{r, t, r.Policy().(*scheduler)}
}

func configOf(t *testing.T, allocations string, properties ...string) *model.Config {
	t.Helper()
	var root xmlElement
	if err := xml.Unmarshal([]byte("<allocations>"+allocations+"</allocations>"), &root); err != nil {
		t.Fatal(err)
	}
	properties = slices.Concat([]string{"yarn.scheduler.maximum-allocation-vcores", "64"}, properties)
	for i := 0; i < len(properties); i += 2 {
		if !strings.HasPrefix(properties[i], "yarn") {
			properties[i] = fairconf.Prefix + properties[i]
		}
	}
	return &model.Config{Allocations: root.element(), Site: rig.Properties(properties...)}
}

type xmlElement struct {
	XMLName    xml.Name
	Attributes []xml.Attr   `xml:",any,attr"`
	Text       string       `xml:",chardata"`
	Children   []xmlElement `xml:",any"`
}

func (x xmlElement) element() *model.Element {
	e := &model.Element{Name: x.XMLName.Local, Text: x.Text, Attributes: map[string]string{}}
	for _, attribute := range x.Attributes {
		e.Attributes[attribute.Name.Local] = attribute.Value
	}
	for _, child := range x.Children {
		e.Children = append(e.Children, child.element())
	}
	return e
}

// queue writes a queue's element.
func queue(name string, inside ...string) string {
	return fmt.Sprintf("<queue name=%q>%s</queue>", name, strings.Join(inside, ""))
}

// set writes an element with a value.
func set(name string, value any) string { return fmt.Sprintf("<%s>%v</%[1]s>", name, value) }

var (
	noAMShare = set("queueMaxAMShareDefault", -1)
	drf       = set("defaultQueueSchedulingPolicy", "drf")
	gib       = rig.GiB
)

func size(gib, vcores int64) model.Resource { return model.Resource{Memory: gib << 10, VCores: vcores} }

func (c *testCluster) refresh(allocations string) {
	c.t.Helper()
	config := configOf(c.t, allocations)
	config.Site = c.Config.Site
	if err := c.Refresh(config); err != nil {
		c.t.Fatal(err)
	}
	c.Settle()
}

// update lets enough time pass for an update.
func (c *testCluster) update() { c.Wait(500) }

// run lets some seconds pass. In each, every node heartbeats once.
func (c *testCluster) run(seconds int) {
	for range seconds {
		c.Wait(sim.Second)
		for _, node := range c.Nodes {
			c.Heartbeat(node)
		}
	}
}

// runWith starts an application and gives it some tasks.
func (c *testCluster) runWith(queue string, tasks int32, size model.Resource) *rig.App {
	c.t.Helper()
	app := c.Run("u", queue)
	app.Ask(tasks, size)
	c.Fill()
	return app
}

func (c *testCluster) ask(app *rig.App, asks ...model.Ask) {
	c.t.Helper()
	if err := app.Send(asks...); err != nil {
		c.t.Fatal(err)
	}
}

// askOn asks for containers on one node, and so on its rack too.
func (c *testCluster) askOn(app *rig.App, node *schedulers.Node, count int32, size model.Resource) {
	c.t.Helper()
	c.ask(app, model.Ask{Priority: 1, Count: count, Size: size},
		model.Ask{Priority: 1, Count: count, Name: node.Rack}, model.Ask{Priority: 1, Count: count, Name: node.Host})
}

func (c *testCluster) offer(app schedulers.App) *rig.App {
	c.t.Helper()
	accepted, err := c.Offer(app)
	if err != nil {
		c.t.Fatal(err)
	}
	return accepted
}

func (c *testCluster) queue(path string) *fsQueue { return c.s.queues.byPath[path] }

func (c *testCluster) attempt(app *rig.App) *fsAppAttempt { return c.s.attemptOf(app.Attempt) }

// started counts the applications that have an ApplicationMaster.
func started(apps []*rig.App) int {
	return len(slices.DeleteFunc(slices.Clone(apps), func(app *rig.App) bool { return app.AM == nil }))
}

func (c *testCluster) submitMany(count int, user, queue string) (apps []*rig.App) {
	for range count {
		apps = append(apps, c.Submit(user, queue))
	}
	return apps
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

// needs reports whether the simulator would run the heartbeat of a node that has nothing to report.
func (c *testCluster) needs(node *schedulers.Node) bool { return !c.s.Idle() && c.s.Needs(node) }
