package yarnsim_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"yarnsim/model"
	"yarnsim/sim"
)

// drawReservations makes root.a reservable, and has applications book capacity, mostly there.
func (c *swarmCase) drawReservations() {
	const system, plan = "yarn.resourcemanager.reservation-system.", "yarn.scheduler.capacity.root.a."
	const classes = "org.apache.hadoop.yarn.server.resourcemanager.reservation."
	c.maybe(0.95, system+"enable", true)
	c.maybe(0.3, system+"planfollower.time-step", 300, 4000)
	c.maybe(0.4, system+"favor-early-allocation", false)
	c.maybe(1, system+"max-periodicity", 240000)
	switch c.scenario["scheduler"] {
	case "capacity":
		delete(c.properties, plan+"ordering-policy") // it becomes a parent
		c.maybe(1, plan+"reservable", true)
		c.maybe(0.7, "yarnsim.reservation-system.mend-queues", true)
		c.maybe(0.3, plan+"reservation-move-on-expiry", false)
		c.maybe(0.3, plan+"reservation-agent", classes+"planning.GreedyReservationAgent")
		c.maybe(0.3, plan+"reservation-policy", classes+"NoOverCommitPolicy")
		c.maybe(0.3, plan+"reservation-window", 30000)
		c.maybe(0.2, plan+"average-capacity", 30)
	case "fair":
		declaration := regexp.MustCompile(`<queue name="a">.*?</queue>`)
		for _, name := range []string{"conf/fair-scheduler.xml", "later/fair-scheduler.xml"} {
			text := declaration.ReplaceAllString(c.files[name], fmt.Sprintf(`<queue name="a"><reservation/><weight>%d</weight></queue>`, pick(c, 1, 5, 5)))
			if !strings.Contains(text, "defaultQueueSchedulingPolicy") {
				text = strings.Replace(text, "<allocations>", "<allocations><defaultQueueSchedulingPolicy>drf</defaultQueueSchedulingPolicy>", 1)
			}
			c.files[name] = text
		}
	}
	c.drawBookings()
}

func (c *swarmCase) drawBookings() {
	lines := strings.Split(strings.TrimSuffix(c.files["trace.csv"], "\n"), "\n")
	header := strings.Split(lines[0], ",")
	queue, submit := slices.Index(header, "queue"), slices.Index(header, "submit_ms")
	lines[0] += ",reservation,deadline_ms,reservation_containers,reservation_gang,reservation_memory_mb,reservation_duration_ms,reservation_lead_ms,reservation_period_ms"
	bookings, inPlan := map[string]string{}, map[string]bool{}
	for i := 1; i < len(lines); i++ {
		cells := strings.Split(lines[i], ",")
		app := cells[0]
		if bookings[app] == "" {
			bookings[app], inPlan[app] = ",,,,,,,,", c.chance(0.7)
			var submitted int
			if _, err := fmt.Sscan(cells[submit], &submitted); err == nil && c.chance(0.7) {
				window := 5000 + c.span(50)
				bookings[app] = fmt.Sprintf(",%s,%d,%v,%v,%v,%v,%v,%v", pick(c, app, app, "shared"), submitted+window, c.sometimes(0.8, 1+c.IntN(4)), c.sometimes(0.5, 1),
					c.sometimes(0.7, 1024), c.sometimes(0.5, window/pick(c, 2, 3)), c.sometimes(0.3, c.span(20)), c.sometimes(0.15, 60000))
			}
		}
		if inPlan[app] && cells[queue] != "" {
			cells[queue] = "root.a"
		}
		lines[i] = strings.Join(cells, ",") + bookings[app]
	}
	c.files["trace.csv"] = strings.Join(lines, "\n") + "\n"
}

// planOrLeaf returns the reservable queue for one of its children, between which applications are moved.
func planOrLeaf(queue string) string {
	if strings.HasPrefix(queue, "root.a.") {
		return "root.a"
	}
	return queue
}

// notePlanUsage follows a sample of a leaf. If that is a child of the reservable queue, it adds up what they all ask for.
func (w *witness) notePlanUsage(now sim.Time, leaf string) {
	plan := planOrLeaf(leaf)
	if plan == leaf {
		return
	}
	var sum model.Usage
	for queue, samples := range w.usage {
		if queue != plan && planOrLeaf(queue) == plan {
			sum.Pending = sum.Pending.Plus(samples[len(samples)-1].value.Pending)
		}
	}
	w.usage[plan] = append(w.usage[plan], timed[model.Usage]{now, sum})
}
