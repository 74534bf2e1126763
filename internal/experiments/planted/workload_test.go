package planted

import "fmt"

func (c cells) set(column string, value any) {
	c[column] = fmt.Sprint(value)
}

// drawWorkload returns the milliseconds over which the applications arrive.
func (w *world) drawWorkload(d dice) (span int) {
	work := 0
	for i := range d.between(8, 14) {
		drawn := w.drawApp(d, i)
		work += drawn.work
		w.apps = append(w.apps, drawn)
	}
	nodes := len(w.nodes)
	if w.has[autoscaler] {
		nodes += elasticNodes / 2
	}
	loadPercent := d.between(25, 50)
	if w.has[busy] {
		loadPercent = d.between(55, 80)
	}
	span = work * 100 / (nodes * w.nodeMB * loadPercent)
	slot := span / len(w.apps)
	for i := range w.apps {
		w.apps[i].submitted = i*slot + d.between(0, slot)
		w.apps[i].columns.set("submit_ms", w.apps[i].submitted)
	}
	return span
}

func (w *world) drawApp(d dice, index int) app {
	kind := w.drawKind(d)
	user := oneOf(d, w.users...)
	a := app{columns: cells{"app_id": fmt.Sprint("app", index+1), "app_type": kind, "user": user}}
	a.columns["name"] = fmt.Sprint(kind, "_", index+1)
	a.columns["queue"] = w.drawQueueOf(d, kind, user)
	if w.has[priorities] {
		a.columns.set("priority", d.between(0, 5))
	}
	if w.has[workflows] && index > 0 && d.chance(0.3) {
		a.columns.set("after_apps", fmt.Sprint("app", d.between(1, index)))
		a.columns.set("think_ms", 5*second)
	}
	switch kind {
	case "generic":
		w.drawGeneric(d, &a)
	case "mapreduce":
		w.drawMapReduce(d, &a)
	case "spark":
		w.drawSpark(d, &a)
	case "tez":
		w.drawTez(d, &a)
	}
	if w.has[labels] && d.chance(0.25) {
		for _, stage := range a.stages {
			stage["label"] = label
			delete(stage, "hosts")
		}
	}
	return a
}

func (w *world) drawKind(d dice) string {
	anyKind := oneOf(d, "generic", "mapreduce", "spark", "tez")
	switch {
	case d.chance(0.25):
		return anyKind
	case w.has[mostlyMapReduce]:
		return "mapreduce"
	case w.has[mostlySpark]:
		return "spark"
	case w.has[mostlyTez]:
		return "tez"
	}
	return anyKind
}

// drawQueueOf returns no queue where the scheduler is to find it.
func (w *world) drawQueueOf(d dice, kind, user string) string {
	switch {
	case w.has[mappings] && !w.has[fairScheduler]:
		return ""
	case w.has[sessionPool] && kind == "tez":
		return shortName(w.leaves()[0])
	case d.chance(0.5):
		return w.homeOf(user)
	}
	return w.within(oneOf(d, w.leaves()...), user)
}
