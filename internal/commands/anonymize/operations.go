package anonymize

import (
	"strings"

	"yarnsim/traces"
)

// This file has the names in what users ask of applications: their submission, their sizes, and the actions on them.

// appActions are those whose target is an application.
var appActions = []string{"kill-app", "am-crash", moveApp, "set-priority", "set-lifetime"}

const moveApp = "move-app"

// profile keeps the names that Hadoop gives.
func (r *renamer) profile(name string) string {
	if name == "minimum" || name == "maximum" {
		return name
	}
	return r.name(name)
}

func (r *renamer) sizing(s *traces.Sizing) *traces.Sizing {
	if s == nil {
		return nil
	}
	renamed := *s
	renamed.Profile = r.profile(s.Profile)
	return &renamed
}

// operationWord renames the acting user, and the queue of a move. It reports false for any other word of a value.
func (r *renamer) operationWord(action, word string) (string, bool) {
	if user, found := strings.CutPrefix(word, "user="); found {
		return "user=" + r.name(user), true
	}
	if action == moveApp {
		return r.queue(word), true
	}
	return "", false
}
