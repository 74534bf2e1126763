// Package shape cuts and scales a workload: a window of time, some of its queues, more or less load.
// Its functions leave the workload that they are given unchanged.
package shape

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"yarnsim/internal/human"
	"yarnsim/traces"
)

// Window keeps the applications submitted from fromMs until before toMs, and as warm-up those of the
// warmUpMs before. Times stay as they are, so that they match the whole trace's and its events'.
// Past the window's end it keeps the children of its launchers, and the followers that lead to a deadline.
func Window(w *traces.Workload, fromMs, toMs, warmUpMs int64) (*traces.Workload, error) {
	w = inTurn(w)
	inside := func(i int) bool { return w.Apps[i].SubmitMs >= fromMs-warmUpMs && w.Apps[i].SubmitMs < toMs }
	later := sequels(w.Apps, inside)
	window := keep(w, func(i int) bool { return inside(i) || later[i] })
	window.MeasureFromMs = max(fromMs, w.MeasureFromMs)
	if !slices.ContainsFunc(window.Apps, func(app traces.App) bool { return app.SubmitMs >= window.MeasureFromMs && app.SubmitMs < toMs }) {
		return nil, fmt.Errorf("no application is submitted in that window; the trace's submissions run from %s to %s after its start",
			human.Duration(w.Apps[0].SubmitMs), human.Duration(w.Apps[len(w.Apps)-1].SubmitMs))
	}
	return window, nil
}

// Queues keeps the applications submitted to the named queues or to queues below them.
// The names are the trace's, before placement rules, with or without "root.".
func Queues(w *traces.Workload, names []string) (*traces.Workload, error) {
	queues := map[string]bool{}
	for i := range w.Apps {
		queues[w.Apps[i].Queue] = false
	}
	for _, name := range names {
		found := false
		for queue := range queues {
			if within(queue, name) {
				queues[queue], found = true, true
			}
		}
		if !found {
			return nil, fmt.Errorf("no application is submitted to queue %q; the trace has %.500s", name, strings.Join(slices.Sorted(maps.Keys(queues)), ", "))
		}
	}
	w = inTurn(w)
	return keep(w, func(i int) bool { return queues[w.Apps[i].Queue] }), nil
}

// within also takes a leaf's short name, as the Capacity scheduler does.
func within(queue, name string) bool {
	queue, name = strings.TrimPrefix(queue, "root."), strings.TrimPrefix(name, "root.")
	return name == "root" || queue == name || strings.HasPrefix(queue, name+".") || strings.HasSuffix(queue, "."+name)
}

func keep(w *traces.Workload, wanted func(position int) bool) *traces.Workload {
	kept := *w
	kept.Apps = nil
	for i := range w.Apps {
		if wanted(i) {
			kept.Apps = append(kept.Apps, w.Apps[i])
		}
	}
	traces.DropMissingLinks(kept.Apps)
	return &kept
}
