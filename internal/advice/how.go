package advice

import (
	"regexp"
	"strings"

	"yarnsim/model/reservation"
	"yarnsim/results"
	"yarnsim/traces"
)

// checks are what an operator must look into before some changes, since a trace does not show it.
var checks = []struct {
	settings *regexp.Regexp
	text     string
}{
	{regexp.MustCompile(`(?i)label-?expression$|exclude\.nodes$|non-exclusive$`), "that the work may run on the other nodes"},
	{regexp.MustCompile(`^spark\.(task\.cpus|task\.resource\.gpu\.amount|executor\.cores)$`), "that more tasks can share an executor"},
	{regexp.MustCompile(`^spark\.(driver\.|executor\.memory$)`), "that the program can do with that much"},
	{regexp.MustCompile(`^dfs\.namenode\.delegation\.`), "that the site's rules on security allow tokens to last that long"},
}

// standsFor says what to do on a cluster in place of setting one of the simulator's own properties.
var standsFor = map[string]string{
	traces.HDFSAccessKey: "Have the applications log in from a keytab, as Spark's do with --principal and --keytab.",
	reservation.MendKey:  "Patch Hadoop's Capacity scheduler, since no setting of 3.4.1 makes the queues of reservations work.",
}

func checkOf(setting string) string {
	for _, check := range checks {
		if check.settings.MatchString(setting) {
			return "Check first " + check.text + ", which a trace does not show."
		}
	}
	return ""
}

// NeedsCheck reports whether the lever may do harm that no run can show.
func (l *Lever) NeedsCheck() bool { return checkOf(l.Setting) != "" }

// sayHow adds what an operator must know where pasting a change into a file would not make it.
func (c *Case) sayHow(change *results.Change) {
	switch setting := change.Setting; {
	case standsFor[setting] != "":
		change.How = standsFor[setting]
	case setting == Memory:
		change.How = "Have the applications ask for that much for each task."
	case change.Scope != "" || c.setters[setting] != nil:
		change.File, change.XML = "", ""
		change.How = "Change " + setting + " where the applications are submitted, since no file of the cluster overrules their own."
	case setting == nonExclusive:
		change.How = "Remove the label with yarn rmadmin, and add it again with exclusive=false."
	case strings.HasPrefix(setting, autoscaling):
		change.How = "Change it in the autoscaling policy."
	case change.To == "" && change.File != "":
		change.How = "Take " + setting + " out of " + change.File + "."
	}
	change.How = strings.TrimSpace(change.How + " " + checkOf(change.Setting))
}
