package shape

import (
	"slices"
	"sort"
	"strings"

	"yarnsim/traces"
)

// maxThinkMs is the longest pause after which a submission still looks like a script's next step.
const maxThinkMs = 30_000

// InferWorkflows chains each user's back-to-back applications: one that was submitted at most 30 seconds
// after another of that user was recorded as finished comes to follow it, with that pause as its ThinkMs.
// Applications that have links already keep them. It returns how many chains and links it made.
func InferWorkflows(w *traces.Workload) (linked *traces.Workload, chains, links int) {
	linked = new(*w)
	linked.Apps = slices.Clone(w.Apps)
	apps := linked.Apps
	// A launcher ends after its child, so a link from or to either could close a cycle.
	inLaunch := map[string]bool{}
	for i := range apps {
		if apps[i].ParentApp != "" {
			inLaunch[apps[i].ID], inLaunch[apps[i].ParentApp] = true, true
		}
	}
	ends := map[string][]end{} // by user, in order of time: those that nothing follows yet
	for i := range apps {
		app := &apps[i]
		if inLaunch[app.ID] || len(app.AfterApps) > 0 {
			continue
		}
		own := ends[app.User]
		own = own[endedBy(own, app.SubmitMs-maxThinkMs-1):]
		if latest := endedBy(own, app.SubmitMs) - 1; latest >= 0 {
			earlier := &apps[own[latest].app]
			app.AfterApps, app.ThinkMs = []string{earlier.ID}, app.SubmitMs-own[latest].ms
			links++
			if len(earlier.AfterApps) == 0 {
				chains++
			}
			own = slices.Delete(own, latest, latest+1)
		}
		if mayLead(app) {
			own = slices.Insert(own, endedBy(own, *app.Recorded.FinishMs), end{*app.Recorded.FinishMs, i})
		}
		ends[app.User] = own
	}
	return linked, chains, links
}

type end struct {
	ms  int64
	app int
}

// endedBy counts the ends up to and including ms.
func endedBy(ends []end, ms int64) int {
	return sort.Search(len(ends), func(i int) bool { return ends[i].ms > ms })
}

// mayLead leaves out what failed, whose follower would never be submitted, and ids that after_apps cannot hold.
func mayLead(app *traces.App) bool {
	return app.Recorded != nil && app.Recorded.FinishMs != nil && app.Recorded.State == "FINISHED" && len(strings.Fields(app.ID)) == 1
}
