package yarnsim_test

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"
	"testing"
)

// TestSwarmOfTezSessions plays the swarm's clusters and faults with sessions that time out between their DAGs, or are pooled.
func TestSwarmOfTezSessions(t *testing.T) {
	first, last := swarmRange(t)
	scratch := t.TempDir()
	for seed := first; seed <= last; seed += 3 {
		c := drawCase(seed)
		c.drawTezSessions()
		if c.chance(0.4) {
			c.drawSharing()
		}
		if err := c.try(t.Context(), seed, filepath.Join(cmp.Or(*swarmKeep, scratch), fmt.Sprint("tez-", seed))); err != nil {
			t.Errorf("seed %d: %v", seed, err)
		}
	}
}

// drawTezSessions makes every application a client of Tez, with up to three DAGs of two vertices.
func (c *swarmCase) drawTezSessions() {
	c.maybe(0.9, "tez.am.mode.session", true)
	c.maybe(0.9, "tez.session.am.dag.submit.timeout.secs", 1, 10)
	c.maybe(0.3, "tez.am.session.min.held-containers", 1)
	if c.chance(0.4) {
		c.maybe(1, "hive.server2.tez.initialize.default.sessions", true)
		c.maybe(1, "hive.server2.tez.default.queues", c.queues[0], strings.Join(c.queues, ","))
		c.maybe(0.9, "hive.server2.enable.doAs", false)
		c.maybe(0.4, "hive.server2.tez.sessions.per.default.queue", 2)
	}
	text := "app_id,submit_ms,app_type,queue,after_apps,parent_app,stage,after,edges,delay_ms,count,duration_ms,memory_mb,hosts\n"
	for i, name := range c.apps {
		links := ","
		if i > 0 {
			links = pick(c, links, links, links, c.apps[i-1]+",", ","+c.apps[i-1])
		}
		own := fmt.Sprintf("%s,%d,tez,%s,%s", name, c.span(40), pick(c, c.queues...), links)
		previous := ""
		for dag := range 1 + c.IntN(3) {
			source, sink := fmt.Sprintf("q%d/source", dag), fmt.Sprintf("q%d/sink", dag)
			count := 1 + c.IntN(3)
			text += fmt.Sprintf("%s,%s,%s,,%d,%d,%d,1024,%s\n", own, source, previous, c.span(30), count, c.span(15), pick(c, "", c.nodes[0]))
			text += fmt.Sprintf("%s,%s,%s,%s=%s,0,%d,%d,%d,\n", own, sink, source, source, pick(c, "shuffle", "broadcast", "one-to-one", "order"),
				count, c.span(15), pick(c, 1024, 2048))
			previous = sink
		}
	}
	c.files["trace.csv"] = text
}
