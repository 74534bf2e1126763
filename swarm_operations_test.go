package yarnsim_test

import (
	"fmt"
	"slices"
	"strings"

	"yarnsim/config"
	"yarnsim/model"
	"yarnsim/sim"
)

// drawOperations gives the applications that are drawn already lifetimes, tags and changing sizes, and has users move and change them.
func (c *swarmCase) drawOperations() {
	const prefix = "yarn.resourcemanager."
	c.drawOperationColumns()
	c.maybe(0.4, prefix+"auto-update.containers", true)
	if c.chance(0.9) {
		c.maybe(1, model.ProfilesKey, true)
		c.maybe(1, model.ProfilePrefix+"default.amount.memory-mb", 1536, 2048)
		c.maybe(1, model.ProfilePrefix+"default.amount.vcores", 1, 2)
	}
	c.maybe(0.3, "yarn.acl.enable", true)
	c.maybe(0.7, "yarn.admin.acl", "ann")
	c.maybe(0.3, prefix+"application-tag-based-placement.enable", true)
	c.maybe(0.9, prefix+"application-tag-based-placement.username.whitelist", "ann")
	c.maybe(0.2, model.PreprocessorKey, true)
	c.maybe(0.9, model.PreprocessorPrefix+"gateway.queue", "root.b")
	if c.scenario["scheduler"] == "capacity" {
		c.maybe(0.3, "yarn.scheduler.capacity.queue-mappings", "u:bob:b")
		c.maybe(0.5, "yarn.scheduler.capacity.queue-mappings-override.enable", true)
		c.maybe(0.5, "yarn.scheduler.capacity.root.acl_administer_queue", "yarn")
	}
	for range c.IntN(8) {
		event := onAnApp(c)
		event["at"], event["action"] = fmt.Sprint(c.span(70), "ms"), pick(c, "move-app", "move-app", "move-app", "set-priority", "set-lifetime", "kill-app")
		argument := map[any]any{"move-app": pick(c, c.queues...), "set-priority": c.IntN(6), "set-lifetime": fmt.Sprint(c.span(90), "ms"), "kill-app": ""}
		event["value"] = fmt.Sprint(argument[event["action"]], pick(c, "", "", " user=ann", " user=bob"))
		c.scenario["timeline"] = append(c.scenario["timeline"].([]record), event)
	}
}

func (c *swarmCase) drawOperationColumns() {
	lines := strings.Split(strings.TrimSuffix(c.files["trace.csv"], "\n"), "\n")
	header := strings.Split(lines[0], ",")
	lines[0] += ",unmanaged_am,lifetime_ms,tags,modify_acl,submit_host,resource_profile,resize_after_ms,resize_memory_mb,resize_vcores"
	resizes := 0.1 // under the others a task that grows is stuck
	if c.scenario["scheduler"] == "capacity" {
		resizes = 0.7
	}
	own := map[string]string{}
	for i := 1; i < len(lines); i++ {
		cells := strings.Split(lines[i], ",")
		cell := func(column string) string {
			if at := slices.Index(header, column); at >= 0 {
				return cells[at]
			}
			return ""
		}
		id, isGeneric := cell("app_id"), cell("app_type") == "generic"
		if own[id] == "" {
			own[id] = fmt.Sprintf(",%t,%v,%v,%v,%v", isGeneric && c.chance(0.3), c.sometimes(0.1, c.span(90)),
				c.sometimes(0.3, "userid=bob"), c.sometimes(0.3, "bob"), c.sometimes(0.3, "gateway"))
		}
		var profile any = ""
		if isGeneric {
			profile = c.sometimes(0.2, pick(c, "default", "minimum"))
		}
		resize := ",,"
		if isGeneric && cell("execution_type")+cell("peak_memory_mb")+cell("peak_virtual_memory_mb") == "" && c.chance(resizes) {
			var ms int
			_, _ = fmt.Sscan(cell("duration_ms"), &ms)
			resize = fmt.Sprintf("%d,%d,%v", pick(c, 0, ms/2, ms-1), pick(c, 512, 2048, 3000, 4096, 6000), c.sometimes(0.3, pick(c, 1, 3)))
		}
		lines[i] += fmt.Sprintf("%s,%v,%s", own[id], profile, resize)
	}
	c.files["trace.csv"] = strings.Join(lines, "\n") + "\n"
}

// ContainerChanged keeps two corrections. A container's end counts its last size and queue for all its life, so what it
// had until now is added, and what it has from now on is taken off for the same time.
func (w *witness) ContainerChanged(now sim.Time, before, after *model.ContainerReport) {
	added, takenOff := *before, *after
	added.Released, takenOff.Released = now, now
	takenOff.Size = after.Size.Times(-1)
	w.told, w.corrections = append(w.told, added, takenOff), append(w.corrections, added, takenOff)
}

func movedApps(scenario *config.Scenario) (ids []string) {
	for _, event := range scenario.Events {
		if event.Action == "move-app" {
			ids = append(ids, event.Target)
		}
	}
	return ids
}
