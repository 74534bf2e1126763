package traces

import "slices"

// checkWorkflows refuses an id that is used twice, a link to an application that is not there, and
// applications that wait for each other.
func checkWorkflows(apps []App) error {
	index := make(map[string]int, len(apps))
	linked := false
	for i := range apps {
		if _, taken := index[apps[i].ID]; taken {
			return faultf(apps, i, 0, "two applications have this app_id; give each its own")
		}
		index[apps[i].ID] = i
		linked = linked || apps[i].ParentApp != "" || len(apps[i].AfterApps) > 0
	}
	if !linked {
		return nil
	}
	// A launcher starts before its child and ends after it, so each application is two nodes.
	start, end := func(app int) int { return 2 * app }, func(app int) int { return 2*app + 1 }
	waits := make(graph, 2*len(apps))
	for i := range apps {
		waits[end(i)] = append(waits[end(i)], start(i))
		for _, id := range apps[i].AfterApps {
			earlier, known := index[id]
			if !known {
				return faultf(apps, i, 0, "after_apps names %.80q, which is no app_id of the trace; add it or remove it, and separate ids with spaces", id)
			}
			waits[start(i)] = append(waits[start(i)], end(earlier))
		}
		if id := apps[i].ParentApp; id != "" {
			parent, known := index[id]
			if !known {
				return faultf(apps, i, 0, "parent_app is %.80q, which is no app_id of the trace; add it or empty the cell", id)
			}
			waits[start(i)] = append(waits[start(i)], start(parent))
			waits[end(parent)] = append(waits[end(parent)], end(i))
		}
	}
	if _, cycle := waits.order(); cycle != nil {
		return faultf(apps, cycle[0]/2, 0, "applications wait for each other in a cycle (%s); take one of them out of after_apps or parent_app",
			describeCycle(cycle, func(node int) string { return apps[node/2].ID }))
	}
	return nil
}

// DropMissingLinks takes out of after_apps and parent_app the applications that are not among apps, and
// returns how many applications it changed. One that is left with no link is submitted at its SubmitMs.
func DropMissingLinks(apps []App) (changed int) {
	present := make(map[string]bool, len(apps))
	for i := range apps {
		present[apps[i].ID] = true
	}
	missing := func(id string) bool { return id != "" && !present[id] }
	for i := range apps {
		app := &apps[i]
		if !missing(app.ParentApp) && !slices.ContainsFunc(app.AfterApps, missing) {
			continue
		}
		changed++
		if missing(app.ParentApp) {
			app.ParentApp = ""
		}
		app.AfterApps = slices.DeleteFunc(slices.Clone(app.AfterApps), missing)
		if len(app.AfterApps) == 0 {
			app.AfterApps, app.ThinkMs = nil, 0
		}
	}
	return changed
}
