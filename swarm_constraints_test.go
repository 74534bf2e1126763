package yarnsim_test

import (
	"encoding/csv"
	"fmt"
	"slices"
	"strings"
)

// drawConstraints changes the labels of nodes, and gives the generic and service applications tags and constraints.
func (c *swarmCase) drawConstraints() {
	if c.labelled && c.chance(0.7) {
		c.maybe(0.3, "yarn.node-labels.exclusive-enforced-partitions", "x")
		for range 1 + c.IntN(4) {
			c.happen("node-label", lasting("", "x", "x")(c))
		}
	}
	if !c.chance(map[bool]float64{true: 0.5, false: 0.05}[c.scenario["scheduler"] == "capacity"]) {
		return
	}
	const prefix = "yarn.resourcemanager.placement-constraints."
	c.maybe(0.97, prefix+"handler", "scheduler", "placement-processor")
	c.maybe(0.3, prefix+"retry-attempts", 1, 5)
	c.maybe(0.3, prefix+"algorithm.iterator", "POPULAR_TAGS")
	for i, group := range c.scenario["node_groups"].([]record) {
		if i == 0 || c.chance(0.6) {
			group["attributes"] = record{"java": pick(c, "11", "17", "17")}
		}
	}
	for range c.IntN(4) {
		event := brief(c)
		event["value"] = pick(c, "add java=17", "replace java=17", "replace java=11", "remove java")
		c.happen("node-attributes", event)
	}
	c.drawPlacements()
}

func (c *swarmCase) happen(action string, event record) {
	event["action"], event["at"] = action, fmt.Sprint(c.span(70), "ms")
	c.scenario["timeline"] = append(c.scenario["timeline"].([]record), event)
}

func (c *swarmCase) drawPlacements() {
	rows, err := csv.NewReader(strings.NewReader(c.files["trace.csv"])).ReadAll()
	if err != nil {
		panic(err)
	}
	kind, label := slices.Index(rows[0], "app_type"), slices.Index(rows[0], "label")
	rows[0] = append(rows[0], "allocation_tags", "constraint")
	for i := 1; i < len(rows); i++ {
		row, tags, constraint := rows[i], "", ""
		if row[kind] == "generic" || row[kind] == "service" {
			for _, excluded := range []string{"hosts", "execution_type"} {
				if column := slices.Index(rows[0], excluded); column >= 0 {
					row[column] = ""
				}
			}
			tags = pick(c, "", "a", "a", "b", "a b")
			constraint = pick(c, "", c.constraint(), c.constraint(), c.constraint())
			if row[label] == "" && c.chance(0.2) {
				constraint = fmt.Sprintf("%s(%s:%s)", pick(c, "AND", "OR"), c.constraint(), c.constraint())
			}
		}
		rows[i] = append(row, tags, constraint)
	}
	var text strings.Builder
	if err := csv.NewWriter(&text).WriteAll(rows); err != nil {
		panic(err)
	}
	c.files["trace.csv"] = text.String()
}

func (c *swarmCase) constraint() string {
	counted := pick(c, "NODE,", "NODE,", "RACK,") + pick(c, "", "", "all/", "not-self/", "app-id/app1/") + pick(c, "a", "a", "b", "map")
	return pick(c, "NOTIN,"+counted, "NOTIN,"+counted, "NOTIN,"+counted, "IN,"+counted, "CARDINALITY,"+counted+",0,1", "java=17", "java!=11")
}
