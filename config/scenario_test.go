package config

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"testing"

	"yarnsim/internal/hadoopconf/capacityconf"
)

// specimen is a scenario of format 1, which every later release must read.
const specimen = `format_version: 1
scheduler: fifo
properties:
  yarn.scheduler.capacity.root.Prod.capacity: 1.10
node_groups:
  - {name: a, count: 2, memory: 4GiB, vcores: 4, resources: {yarn.io/gpu: 1}}
events: events.csv
timeline:
  - {at: 1m30s, action: refresh-queues, target: later}
targets: ["p95(start) < 60s"]
seed: 010
until: 24h
`

func TestAScenarioGivesTheSameRunAfterBeingStored(t *testing.T) {
	inFolder(t, "s/run.yaml", specimen, "s/events.csv", "time_ms,action,target\n100000,node-up,a-1\n90000,Node-Down,a-1\n",
		"s/later/yarn-site.xml", site("a.b=1"))
	read, err := ReadScenario(filepath.FromSlash("s/run.yaml"))
	if err != nil {
		t.Fatal(err)
	}
	var stored Inputs
	if text, err := json.Marshal(read); err != nil {
		t.Fatal(err)
	} else if err := json.Unmarshal(text, &stored); err != nil {
		t.Fatal(err)
	}
	for _, in := range []Inputs{read, stored} {
		r := resolve(t, in, nil)
		equal(t, "the run", fmt.Sprintf("%s %d %d %s", r.Scheduler, r.Seed, r.Until, r.Targets), "fifo 10 86400000 [p95(start) < 60s]")
		equal(t, "the cluster", listed(r.Nodes), "[a-1 /default-rack  4096/4/1][a-2 /default-rack  4096/4/1]")
		equal(t, "the property", r.Hadoop.Site[capacityconf.Prefix+"root.Prod.capacity"].Value, "1.10")
		var events []string
		for _, event := range r.Events {
			events = append(events, fmt.Sprintf("%d %s", event.At, event.Action))
		}
		equal(t, "the order of events", fmt.Sprint(events), "[90000 node-down 90000 refresh-queues 100000 node-up]")
		equal(t, "the refreshed property", r.Events[1].Hadoop.Site["a.b"].Value, "1")
	}
}

var badScenarios = map[string]string{
	"":                                      "it is empty",
	"nodes: 3\nnodez: 4":                    `run.yaml:2: unknown key "nodez"; did you mean nodes?`,
	"format_version: 2\nnew_key: 1":         "run.yaml:1: format_version 2 is newer than this yarnsim",
	"nodes: 3.7":                            `run.yaml:1: "3.7" is not a count`,
	"until: 1000":                           "write one with its unit",
	"node_memory: 64":                       "write one with its unit",
	"targets: p95(start) < 1s":              "targets must be a list",
	"properties:\n  yarn:\n    a: 1":        "run.yaml:3: yarn must be a single value",
	"nodes: 1\nnodes: 2":                    "run.yaml:2:",
	"nodes: 1\n---\nnodes: 2":               "a second document",
	"timeline: [{action: node-down}]":       "has no time",
	"hadoop_version: 1.2":                   "not a release of Hadoop with YARN",
	"nodes: 1\nscheduler: exec:./mine":      "run.yaml:2: a file cannot name a command",
	"node_groups: [&a {name: a, <<: *a}]":   "contains itself",
	"node_groups:\n  -\n  - {name: a}":      "must be lines of",
	"node_groups: [{cost_per_hour: '1,5'}]": `run.yaml:1: "1,5" is not a number`,
	"seed:\u00a01\nnodes: 2":                "put a plain space after each key's colon",
	"<<: {nodez: 1}":                        `unknown key "nodez"`,
}

func TestBadScenarios(t *testing.T) {
	for text, want := range badScenarios {
		_, err := parseScenario("run.yaml", []byte(text))
		mentions(t, err, want)
	}
}

func TestStoredInputsCannotNameACommand(t *testing.T) {
	var in Inputs
	if err := json.Unmarshal([]byte(`{"scheduler": "exec:./mine", "AllowCommand": true, "-": true}`), &in); err != nil {
		t.Fatal(err)
	}
	_, err := in.Resolve(nil)
	mentions(t, err, "a file cannot name a command")
}

func TestEventsMayBeDatedLikeTheTrace(t *testing.T) {
	inFolder(t, "events.csv", "time_ms,action,target\n2024-01-01T00:01:00Z,kill-app,a\n")
	in := Inputs{Events: "events.csv"}
	equal(t, "its time", resolve(t, in, workloadOf(t, "app_id,submit_ms,duration_ms\na,2024-01-01T00:00:00Z,1\n")).Events[0].At, 60_000)
	_, err := in.Resolve(nil)
	mentions(t, err, "line 2", "that is a date")
}

func TestBadEvents(t *testing.T) {
	for row, want := range map[string]string{
		"-1,node-down,a":           "line 2: time_ms",
		",node-down,a":             "line 2: time_ms",
		"1,,a":                     "events.csv:2: this event has no action",
		"1,refresh-queues,":        "needs a target",
		"1,refresh-queues,nowhere": "events.csv:2: refresh-queues: nowhere",
	} {
		inFolder(t, "events.csv", "time_ms,action,target\n"+row+"\n")
		_, err := Inputs{Events: "events.csv"}.Resolve(nil)
		mentions(t, err, want)
	}
}
