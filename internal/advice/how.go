package advice

import (
	"regexp"
	"strings"

	"yarnsim/results"
)

// choosesNodes matches the settings that keep work on some nodes or off them, for a reason that a trace does not show.
var choosesNodes = regexp.MustCompile(`(?i)label-?expression$|exclude\.nodes$|non-exclusive$`)

// MovesWork reports whether the lever puts work on nodes from which somebody has kept it, perhaps for good reason.
func (l *Lever) MovesWork() bool { return choosesNodes.MatchString(l.Setting) }

// sayHow adds what an operator must know where pasting a change into a file would not make it.
func (c *Case) sayHow(change *results.Change) {
	switch setting := change.Setting; {
	case setting == Memory:
		change.How = "Have the applications ask for that much for each task."
	case change.Scope != "" || c.anySetsItsOwn(setting):
		change.File, change.XML = "", ""
		change.How = "Change " + setting + " where the applications are submitted, since no file of the cluster overrules their own."
	case setting == nonExclusive:
		change.How = "Remove the label with yarn rmadmin, and add it again with exclusive=false."
	case strings.HasPrefix(setting, autoscaling):
		change.How = "Change it in the autoscaling policy."
	case change.To == "" && change.File != "":
		change.How = "Take " + setting + " out of " + change.File + "."
	}
	if choosesNodes.MatchString(change.Setting) {
		change.How = strings.TrimSpace(change.How + " Check first that the work may run on the other nodes, which a trace does not show.")
	}
}
