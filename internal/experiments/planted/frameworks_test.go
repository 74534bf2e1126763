package planted

import "fmt"

// tasks are the equal tasks of one stage.
type tasks struct {
	count, seconds int
	containerMB    int
	perContainer   int
}

// drawTasks mixes small applications with large ones, and short tasks with long ones.
func drawTasks(d dice, containerMB int) tasks {
	count := oneOf(d, d.between(4, 12), d.between(15, 35), d.between(40, 70))
	seconds := oneOf(d, d.between(4, 12), d.between(15, 40), d.between(40, 90))
	return tasks{count: count, seconds: seconds, containerMB: containerMB, perContainer: 1}
}

// narrowed returns the tasks of the stage that reads what t wrote.
func (t tasks) narrowed(d dice) tasks {
	t.count = max(1, t.count/d.between(2, 5))
	t.seconds = max(2, t.seconds*d.between(5, 15)/10)
	return t
}

// addStage returns the stage's row, for the framework to add to.
func (w *world) addStage(d dice, a *app, name, after string, t tasks) cells {
	row := cells{"stage": name, "after": after}
	row.set("count", t.count)
	row.set("duration_ms", t.seconds*second)
	if w.has[preferredHosts] && after == "" && name != "reduce" {
		hosts := shuffled(d, w.nodes)
		row["hosts"] = hosts[0].name + " " + hosts[1].name
	}
	if w.has[peakMemory] {
		peak := t.containerMB * d.between(55, 80) / 100
		row.set("peak_memory_mb", peak)
		row.set("peak_virtual_memory_mb", peak*2)
	}
	if w.has[cgroups] {
		row.set("cpu_ms", t.seconds*second*d.between(60, 100)/100)
	}
	a.stages = append(a.stages, row)
	a.work += t.count * t.seconds * second * t.containerMB / t.perContainer
	return row
}

func (w *world) drawGeneric(d dice, a *app) {
	t := drawTasks(d, oneOf(d, 1024, 2048, 3072, 6144))
	after := ""
	for _, name := range []string{"extract", "transform", "load"}[:d.between(1, 3)] {
		w.addStage(d, a, name, after, t).set("memory_mb", t.containerMB)
		after = name
		t = t.narrowed(d)
	}
}

func (w *world) drawMapReduce(d dice, a *app) {
	maps := drawTasks(d, oneOf(d, 1024, 1536, 2048))
	w.addStage(d, a, "map", "", maps).set("memory_mb", maps.containerMB)
	reduces := maps.narrowed(d)
	reduces.containerMB = oneOf(d, 2048, 3072, 4096)
	w.addStage(d, a, "reduce", "", reduces).set("memory_mb", reduces.containerMB)
}

// drawSpark leaves the executors' size to spark-defaults.conf.
func (w *world) drawSpark(d dice, a *app) {
	t := drawTasks(d, 3456)
	t.perContainer = 3
	if d.chance(0.35) {
		a.columns.set("conf.spark.dynamicAllocation.enabled", false)
		a.columns.set("conf.spark.executor.instances", min(8, 1+t.count/5))
	}
	w.addStage(d, a, "scan", "", t)
	last := "scan"
	if w.has[sparkCaches] {
		w.addStage(d, a, "iterate", last, t).set("edges", "scan=cache")
		last = "iterate"
	}
	w.addStage(d, a, "result", last, t.narrowed(d))
	if w.has[gpus] {
		for _, stage := range a.stages {
			stage.set("resource."+gpu, 1)
		}
	}
}

// drawTez leaves the containers' size to tez-site.xml.
func (w *world) drawTez(d dice, a *app) {
	queries := 1
	if w.has[tezSessions] {
		queries = 2
	}
	last := ""
	for query := range queries {
		t := drawTasks(d, 2*gigabyte)
		mapper := fmt.Sprintf("q%d/Map_1", query+1)
		reducer := fmt.Sprintf("q%d/Reducer_2", query+1)
		row := w.addStage(d, a, mapper, last, t)
		if last != "" {
			row.set("delay_ms", d.between(5, 20)*second)
		}
		w.addStage(d, a, reducer, mapper, t.narrowed(d))
		last = reducer
	}
}
