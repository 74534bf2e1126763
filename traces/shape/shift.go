package shape

import (
	"fmt"
	"slices"
	"strings"

	"yarnsim/internal/text/human"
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
	apps, heldUp := slices.Clone(s.Apps), 0
	for i, app := range apps {
		if !s.has(&app) {
			continue
		}
		isLinked := app.ParentApp != "" || len(app.AfterApps) > 0
		isLed := s.ids[app.ParentApp] || slices.ContainsFunc(app.AfterApps, func(id string) bool { return s.ids[id] })
		submitMs, movedMs := app.SubmitMs, ms
		switch {
		case isLed: // what it follows takes it along
		case isLinked:
			movedMs = max(ms, -app.ThinkMs)
			app.ThinkMs += movedMs
		default:
			movedMs = max(ms, -app.SubmitMs)
			submitMs += movedMs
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
