package generate

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"

	"yarnsim/traces"
	"yarnsim/traces/internal/draw"
)

const (
	meanSize = 100    // tasks in an application's first stage
	maxSize  = 20_000 // which a small workload lowers, so that no application is a large part of it
	// typicalMs is a task's length before the whole workload is stretched to its utilisation.
	typicalMs = 60_000
)

var (
	types   = []string{traces.MapReduce, traces.Spark, traces.Generic, traces.Tez, traces.Service, traces.Gang}
	sizesMB = []int32{1024, 2048, 4096, 4096, 6144, 8192}
	// Rows share these lists.
	afterScan = []string{"scan"}
)

// A maker draws applications.
type maker struct {
	Options
	random               *rand.Rand
	types, queues, users draw.Choice
	names                map[string]string
}

func newMaker(o Options) *maker {
	weights := make([]float64, len(types))
	for i, name := range types {
		weights[i] = float64(o.Mix[name])
	}
	return &maker{o, rand.New(rand.NewPCG(o.Seed, 1)), draw.NewChoice(weights), fewGetMost(o.Queues), fewGetMost(o.Users), map[string]string{}}
}

// name returns the one copy of a name that all applications share.
func (m *maker) name(prefix string, choice draw.Choice) string {
	name := prefix + strconv.Itoa(choice.Pick(m.random)+1)
	if m.names[name] == "" {
		m.names[name] = name
	}
	return m.names[name]
}

// app draws an application, no larger than about left containers, and counts its containers with its AM's.
func (m *maker) app(number int, left int64) (app traces.App, containers int64) {
	app = traces.App{
		ID: fmt.Sprintf("app-%d", number), Type: types[m.types.Pick(m.random)],
		Queue: m.name("queue", m.queues), User: m.name("user", m.users), AMMemoryMB: 1024,
	}
	size := int32(max(1, min(draw.WithMean(m.random, meanSize, m.Tail)+0.5, maxSize, float64(m.containers()/20), float64(left))))
	wide := max(1, size/10) // how many containers it holds, if it keeps them
	switch app.Type {
	case traces.MapReduce:
		app.AMMemoryMB = 1536
		app.Tasks = slices.Concat(m.stage(m.row("map", nil), size), m.stage(m.row("reduce", nil), size/10))
	case traces.Generic, traces.Tez:
		app.Tasks = slices.Concat(m.stage(m.row("scan", nil), size), m.stage(m.row("merge", afterScan), size/4))
	case traces.Spark:
		const slots, waves = 2, 3
		scan := m.row("scan", nil)
		scan.MemoryMB, scan.VCores = min(8192, int32(m.NodeMemoryMB)), slots
		merge := scan
		merge.Stage, merge.After = "merge", afterScan
		app.Tasks = slices.Concat(m.stage(scan, wide*slots*waves), m.stage(merge, wide*slots))
		app.Conf = map[string]string{"spark.executor.instances": strconv.Itoa(int(wide))}
		return app, int64(wide) + 1
	default: // services and gangs are narrow and long, and must fit in the cluster
		t := m.row("main", nil)
		t.Count, t.DurationMs = min(wide, int32(m.Nodes+9)/10), 10*t.DurationMs
		app.Tasks = []traces.Tasks{t}
	}
	return app, app.TaskCount() + 1
}

func (m *maker) row(stage string, after []string) traces.Tasks {
	return traces.Tasks{
		Stage: stage, After: after, VCores: 1, MemoryMB: min(sizesMB[m.random.IntN(len(sizesMB))], int32(m.NodeMemoryMB)),
		DurationMs: int64(draw.WithMean(m.random, typicalMs, 0.8)) + 1,
	}
}

// stage spreads count tasks over three lengths: mostly as in t, some quicker, and a few stragglers.
func (m *maker) stage(t traces.Tasks, count int32) (rows []traces.Tasks) {
	slow, quick := count/10, count/3
	for _, group := range []struct {
		count       int32
		least, most float64
	}{{slow, 1.2, 1.8}, {count - slow - quick, 0.9, 1.1}, {quick, 0.5, 0.9}} {
		if row := t; group.count > 0 {
			factor := group.least + float64((group.most-group.least)*m.random.Float64())
			row.Count, row.DurationMs = group.count, int64(float64(t.DurationMs)*factor)+1
			rows = append(rows, row)
		}
	}
	return rows
}
