// Package shape shapes a workload: a window of time to count, some of its queues, more or less load.
// Its functions leave the workload that they are given unchanged.
package shape

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"yarnsim/internal/text/human"
	"yarnsim/traces"
)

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
	kept := keep(w, func(i int) bool { return queues[w.Apps[i].Queue] })
	if gone := len(w.Apps) - len(kept.Apps); gone > 0 {
		leaveOut(kept, "--only-queue leaves out %s of other queues, with %s of the work. What is left neither competes with them nor waits for them.",
			human.Plural(gone, "application"), human.Percent(1-TotalWork(kept)/TotalWork(w)))
	}
	return kept, nil
}

// TotalWork returns the memory of all the applications, times how long they hold it if nothing waits.
func TotalWork(w *traces.Workload) (sum float64) {
	for i := range w.Apps {
		sum += workOf(&w.Apps[i])
	}
	return sum
}

// leaveOut adds a sentence to LeftOut, whose array the workload may share with another.
func leaveOut(w *traces.Workload, format string, args ...any) {
	w.LeftOut = append(slices.Clip(w.LeftOut), fmt.Sprintf(format, args...))
}

// within also takes a leaf's short name, as the Capacity scheduler does.
func within(queue, name string) bool {
	queue, name = strings.TrimPrefix(queue, "root."), strings.TrimPrefix(name, "root.")
	return name == "root" || queue == name || strings.HasPrefix(queue, name+".") || strings.HasSuffix(queue, "."+name)
}

// withApps returns the workload with other applications, which it sorts. Counted says of each position whether that is counted.
func withApps(w *traces.Workload, apps []traces.App, counted func(position int) bool) *traces.Workload {
	changed := *w
	changed.Apps, changed.CountedByLinks = apps, map[string]bool{}
	for i := range apps {
		if counts := counted(i); counts != w.InWindow(apps[i].SubmitMs) {
			changed.CountedByLinks[apps[i].ID] = counts
		}
	}
	slices.SortStableFunc(apps, func(a, b traces.App) int { return cmp.Compare(a.SubmitMs, b.SubmitMs) })
	return &changed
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
