package yarnsim_test

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"yarnsim"
	"yarnsim/config"
	"yarnsim/model"
)

const proxyKey = "yarn.nodemanager.amrmproxy.enabled"

// drawFederation deals the nodes that are drawn already out to two or three sub-clusters.
func (c *swarmCase) drawFederation() {
	groups := c.scenario["node_groups"].([]record)
	names := []string{"east", "west", "north"}[:min(len(c.nodes), 2+c.IntN(2))]
	for i, group := range groups {
		group["subcluster"] = names[i%len(names)]
	}
	c.properties[config.FederationKey] = "true"
	c.letMastersOutlastNodes()
	c.drawPolicies(names)
	c.maybe(0.7, "yarn.federation.cache-ttl.secs", 0, 10)
	c.maybe(0.7, "yarn.federation.state-store.heartbeat-interval-secs", 5, 20)
	c.maybe(0.7, "yarn.federation.state-store.heartbeat.initial-delay", "1s", "7")
	c.maybe(0.7, "yarn.router.subcluster.heartbeat.expiration.time", "35s")
	c.maybe(0.7, "yarn.router.subcluster.cleaner.interval.time", "5s")
	c.maybe(0.3, "yarn.resourcemanager.connect.max-wait.ms", 30000)
	c.maybe(0.2, "yarn.router.submit.retry", 0, 1)
	if c.chance(0.6) {
		c.drawProxy()
	}
	if c.chance(0.3) {
		c.scenario["conf"] = "conf"
		c.files["conf/subclusters/west/yarn-site.xml"] = fmt.Sprintf("<configuration><property><name>%s</name><value>%d</value></property></configuration>",
			pick(c, "yarn.scheduler.maximum-allocation-mb", "yarnsim.rm.event-us"), 4096)
	}
	timeline := c.scenario["timeline"].([]record)
	for _, event := range slices.Concat(timeline, c.scenario["faults"].([]record)) {
		if action := event["action"].(string); strings.HasPrefix(action, "rm-") || action == "zk-outage" {
			event["target"] = pick(c, names...)
		}
	}
	for n := 0; n < 2 && c.chance(0.35); n++ {
		timeline = append(timeline, record{"action": "subcluster-down", "target": pick(c, names...),
			"at": fmt.Sprint(c.span(60), "ms"), "lasts": fmt.Sprint(c.span(pick(c, 10, 120)), "ms")})
	}
	c.scenario["timeline"] = timeline
}

// letMastersOutlastNodes sets the expiry intervals so that a ResourceManager starts in a federation.
func (c *swarmCase) letMastersOutlastNodes() {
	node, err := strconv.Atoi(fmt.Sprint(c.properties["yarn.nm.liveness-monitor.expiry-interval-ms"]))
	if err != nil {
		node = 600_000
	}
	c.properties["yarn.am.liveness-monitor.expiry-interval-ms"] = fmt.Sprint(node + 3000)
}

func (c *swarmCase) drawPolicies(names []string) {
	const prefix = "yarnsim.federation."
	weights := func() string {
		list := names[0] + ":1"
		for _, name := range names[1:] {
			list += fmt.Sprintf(",%s:%v", name, pick(c, 0, 0.3, 1, 1, 2))
		}
		return list
	}
	c.maybe(0.8, "yarn.federation.policy-manager", "HashBroadcastPolicyManager", "PriorityBroadcastPolicyManager", "HomePolicyManager",
		"WeightedHomePolicyManager", "WeightedLocalityPolicyManager", "WeightedLocalityPolicyManager", "WeightedLocalityPolicyManager")
	if c.chance(0.2) {
		c.properties[prefix+"router-policy"] = "LoadBasedRouterPolicy"
	} else {
		c.properties[prefix+"router-weights"] = weights()
	}
	c.properties[prefix+"amrm-weights"] = weights()
	c.maybe(0.5, prefix+"headroom-alpha", 0.5, 1)
	if c.scenario["scheduler"] != "fifo" {
		c.maybe(0.15, prefix+"queue.root.b.policy-manager", "RejectAllPolicyManager", "HomePolicyManager")
	}
}

func (c *swarmCase) drawProxy() {
	const selector = "yarn.nodemanager.least-load-policy-selector."
	c.properties[proxyKey] = "true"
	c.properties["yarn.nodemanager.amrmproxy.interceptor-class.pipeline"] = "org.apache.hadoop.yarn.server.nodemanager.amrmproxy.FederationInterceptor"
	c.maybe(0.5, "yarn.federation.amrmproxy.subcluster.timeout.ms", 8000)
	c.maybe(0.3, "yarn.federation.amrmproxy.hb.maximum.wait.ms", 500)
	c.maybe(0.3, selector+"enabled", true)
	c.maybe(0.8, selector+"pending-container.threshold", 2)
	c.maybe(0.1, selector+"blacklist-subclusters", "east")
	c.maybe(0.2, selector+"fail-on-error", false)
}

// isSpread reports whether an application may wait in one sub-cluster while another still has an ask of it that is out of date.
func isSpread(scenario *config.Scenario) bool {
	return len(scenario.SubClusters) > 1 && model.NewSettings(scenario.Hadoop.Site).Bool(proxyKey, false)
}

func TestOneSubClusterGivesTheTablesOfNoFederation(t *testing.T) {
	first, last := swarmRange(t)
	scratch := t.TempDir()
	for seed := first; seed <= last; seed += 3 {
		c := drawCase(seed)
		if c.properties[config.FederationKey] != nil {
			continue
		}
		c.letMastersOutlastNodes()
		dir := filepath.Join(scratch, fmt.Sprint(seed))
		alone, err := c.tables(t, dir, "false")
		federated, err2 := c.tables(t, dir, "true")
		if err := errors.Join(err, err2); err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		if len(alone) < 10 || len(alone) != len(federated) {
			t.Fatalf("seed %d: there are %d tables without federation, and %d with it", seed, len(alone), len(federated))
		}
		for _, name := range slices.Sorted(maps.Keys(alone)) {
			if alone[name] != federated[name] {
				t.Errorf("seed %d: %s differs behind a router", seed, name)
			}
		}
	}
}

// tables runs the case with federation on or off. It leaves out the table of settings, which has that switch.
func (c *swarmCase) tables(t *testing.T, dir, federated string) (map[string]string, error) {
	c.properties[config.FederationKey] = federated
	scenario, workload, err := c.load(dir)
	if err != nil {
		return nil, err
	}
	if isFederated := len(scenario.SubClusters) == 1; fmt.Sprint(isFederated) != federated {
		return nil, fmt.Errorf("it has %d sub-clusters", len(scenario.SubClusters))
	}
	out := filepath.Join(dir, federated)
	if _, err := yarnsim.Run(t.Context(), scenario, workload, yarnsim.Options{Out: out, Tables: "csv"}); err != nil {
		return nil, err
	}
	paths, err := filepath.Glob(filepath.Join(out, "*.csv"))
	tables := map[string]string{}
	for _, path := range paths {
		text, readErr := os.ReadFile(path)
		tables[filepath.Base(path)], err = string(text), errors.Join(err, readErr)
	}
	delete(tables, "settings.csv")
	return tables, err
}
