package shape

import (
	"fmt"
	"slices"
	"strings"

	"yarnsim/internal/text/human"
	"yarnsim/traces/workflow"
)

func parseShift(text string) (change, error) {
	length, isEarlier := strings.CutPrefix(text, "-")
	ms, err := human.ParseDuration(strings.TrimPrefix(length, "+"))
	if err != nil {
		return change{}, fmt.Errorf("shift is %.80q; write a length of time, such as 2h, or -30m for earlier", text)
	}
	if isEarlier {
		ms = -ms
	}
	return change{make: func(s selection) (selection, error) { return shift(s, ms), nil }}, nil
}

// shift submits the selection later. Deadlines stay, since they are what the move is judged by.
func shift(s selection, ms int64) selection {
	apps, isLed, heldUp := slices.Clone(s.Apps), s.followers(), 0
	for i, app := range apps {
		if !s.has(&app) {
			continue
		}
		isLinked := app.ParentApp != "" || len(app.AfterApps) > 0
		submitMs, movedMs := app.SubmitMs, ms
		switch {
		case isLed[i]: // what it follows takes it along
		case isLinked:
			movedMs = max(ms, -app.ThinkMs)
			app.ThinkMs += movedMs
		default:
			movedMs = max(ms, -app.SubmitMs)
			submitMs += movedMs
			app.ShiftedMs += movedMs
		}
		apps[i] = app.Shifted(movedMs)
		apps[i].SubmitMs, apps[i].DeadlineMs = submitMs, app.DeadlineMs
		if movedMs != ms {
			heldUp++
		}
	}
	s.Workload = withApps(s.Workload, apps, func(i int) bool { return s.Counts(&s.Apps[i]) })
	if heldUp > 0 {
		leaveOut(s.Workload, "--what-if shifts %s by less, since none can come before the trace starts or before what it follows has ended.",
			human.Plural(heldUp, "application"))
	}
	return s
}

// followers returns the positions of the applications that depend on a selected one, directly or not.
func (s selection) followers() map[int]bool {
	graph, follows := workflow.Of(s.Apps), map[int]bool{}
	for _, i := range graph.InOrder() {
		follows[i] = slices.ContainsFunc(graph[i].Needs(), func(needed int) bool { return follows[needed] || s.has(&s.Apps[needed]) })
	}
	return follows
}
