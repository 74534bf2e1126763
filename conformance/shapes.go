package main

import (
	"cmp"
	"encoding/csv"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"time"

	"yarnsim/internal/hadoopconf/capacityconf"
	"yarnsim/traces"
)

// A shape is a workload that is extreme in one way, where a search that should use an index would show.
// Size 10 holds ten times as much as size 1.
type shape struct {
	name     string
	scenario string
	capacity []string // properties of the Capacity scheduler without their prefix, as NAME=VALUE
	rows     func(size int, random *rand.Rand) []shapeRow
}

// A shapeRow is a row of a trace. The application is "app" and a task takes 4 GiB, unless it says otherwise.
type shapeRow struct {
	app, appType, user, stage, after string
	submit, duration                 time.Duration
	count, memoryMB, vcores          int
}

var shapes = []shape{
	{name: "spark-wide", scenario: "nodes: 10", rows: stagesSideBySide(traces.Spark)},
	{name: "tez-chain", scenario: "nodes: 10", rows: verticesInARow},
	{name: "speculation", rows: unequalSparkTasks, scenario: `
nodes: 50
node_vcores: 64
properties:
  spark.speculation: "true"
  yarnsim.task.straggler-probability: "0.05"`},
	{name: "tez-wide", scenario: "nodes: 10", rows: stagesSideBySide(traces.Tez)},
	{name: "auto-queues", scenario: "nodes: 20", rows: usersWhoComeOnce, capacity: []string{
		"maximum-applications=1000000",
		"queue-mappings=u:%user:root.users.%user",
		"root.queues=default,users",
		"root.default.capacity=1w",
		"root.users.capacity=9w",
		"root.users.auto-queue-creation-v2.enabled=true",
		"root.users.auto-queue-creation-v2.max-queues=100000",
	}},
	{name: "autoscaling", rows: hourlyBursts, scenario: `
node_groups:
  - {name: core, count: 2, memory: 64GiB, vcores: 16}
  - {name: task, count: 0, memory: 64GiB, vcores: 16}
autoscaling:
  groups:
    - {name: task, max: 100}`},
	{name: "costly-idle", rows: idleDays, scenario: `
nodes: 10
properties:
  yarnsim.rm.event-us: "50"`},
}

func between(random *rand.Rand, least, most time.Duration) time.Duration {
	return least + time.Duration(random.Int64N(int64(most-least)))
}

func taskTime(random *rand.Rand) time.Duration { return between(random, 5*time.Second, time.Minute) }

// stagesSideBySide makes one application with 1,000 stages for each size, none of which waits for another.
func stagesSideBySide(appType string) func(int, *rand.Rand) []shapeRow {
	return func(size int, random *rand.Rand) (rows []shapeRow) {
		for i := range 1000 * size {
			rows = append(rows, shapeRow{appType: appType, stage: fmt.Sprint("stage", i), count: 10, duration: taskTime(random)})
		}
		return rows
	}
}

// verticesInARow makes a Tez DAG with 1,000 short vertices for each size, each of which waits for the one before.
func verticesInARow(size int, random *rand.Rand) (rows []shapeRow) {
	previous := ""
	for i := range 1000 * size {
		stage := fmt.Sprint("vertex", i)
		duration := between(random, 500*time.Millisecond, 3*time.Second)
		rows = append(rows, shapeRow{appType: traces.Tez, stage: stage, after: previous, count: 10, duration: duration})
		previous = stage
	}
	return rows
}

// unequalSparkTasks makes one stage with 10,000 tasks for each size, each with a time of its own.
func unequalSparkTasks(size int, random *rand.Rand) (rows []shapeRow) {
	for range 10_000 * size {
		rows = append(rows, shapeRow{appType: traces.Spark, count: 1, vcores: 4, duration: taskTime(random)})
	}
	return rows
}

// usersWhoComeOnce makes an hour for each size, in which 300 new users submit one application each.
func usersWhoComeOnce(size int, random *rand.Rand) (rows []shapeRow) {
	for i := range 300 * size {
		submit := between(random, 0, time.Duration(size)*time.Hour)
		rows = append(rows, shapeRow{app: fmt.Sprint("app", i), user: fmt.Sprint("user", i), submit: submit, count: 20, duration: taskTime(random)})
	}
	return rows
}

// hourlyBursts makes three days for each size, in which an application needs 100 nodes at the start of each hour.
func hourlyBursts(size int, random *rand.Rand) (rows []shapeRow) {
	for hour := range 72 * size {
		rows = append(rows, shapeRow{app: fmt.Sprint("app", hour), submit: time.Duration(hour) * time.Hour,
			count: 400, memoryMB: 16 << 10, duration: between(random, 5*time.Minute, 10*time.Minute)})
	}
	return rows
}

// idleDays makes two small applications, with a day between them for each size.
func idleDays(size int, random *rand.Rand) []shapeRow {
	return []shapeRow{
		{app: "first", count: 10, duration: taskTime(random)},
		{app: "last", count: 10, duration: taskTime(random), submit: time.Duration(size) * 24 * time.Hour},
	}
}

// write puts a trace and a scenario into a folder, and returns the arguments of yarnsim that run them.
func (s shape) write(folder string, size int) ([]string, error) {
	records := [][]string{{"app_id", "app_type", "user", "stage", "after", "submit_ms", "duration_ms", "count", "memory_mb", "vcores"}}
	for _, r := range s.rows(size, rand.New(rand.NewPCG(1, 1))) {
		records = append(records, []string{cmp.Or(r.app, "app"), r.appType, r.user, r.stage, r.after,
			fmt.Sprint(r.submit.Milliseconds()), fmt.Sprint(r.duration.Milliseconds()),
			fmt.Sprint(r.count), fmt.Sprint(cmp.Or(r.memoryMB, 4096)), fmt.Sprint(cmp.Or(r.vcores, 1))})
	}
	var text strings.Builder
	if err := csv.NewWriter(&text).WriteAll(records); err != nil {
		return nil, err
	}
	trace := filepath.Join(folder, fmt.Sprintf("%s-%d.csv", s.name, size))
	if err := os.WriteFile(trace, []byte(text.String()), 0o666); err != nil {
		return nil, err
	}
	scenario := filepath.Join(folder, s.name+".yaml")
	args := []string{"run", trace, "--scenario", scenario}
	for _, property := range s.capacity {
		args = append(args, "-D", capacityconf.Prefix+property)
	}
	return args, os.WriteFile(scenario, []byte(s.scenario+"\n"), 0o666)
}
