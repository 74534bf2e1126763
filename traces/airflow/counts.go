package airflow

import (
	"fmt"
	"strings"

	"yarnsim/internal/text/human"
)

// Counts say what was matched and linked.
type Counts struct {
	// Instances are those of the export, and Matched those of them that have an application.
	Instances, Matched int
	// These count the applications that were matched to the export, by the evidence.
	ByID, ByLabel, ByName int
	Ambiguous             int // applications that fit several instances
	// Labelled applications name a task and a run that no export has. Runless ones name only a task.
	Labelled, Runless int
	Linked            int // applications of Airflow's that follow another
}

// Applications returns how many were matched to the export.
func (c Counts) Applications() int { return c.ByID + c.ByLabel + c.ByName }

// Lines words the counts. There are none if nothing was Airflow's.
func (c Counts) Lines() (lines []string) {
	apps := func(n int) string { return human.Plural(n, "application") }
	if c.Instances > 0 {
		lines = append(lines, fmt.Sprintf("Matched %s of %s to %s: %s.", human.Count(c.Matched), human.Plural(c.Instances, "task instance"), apps(c.Applications()), c.evidence()))
	}
	if c.Ambiguous > 0 {
		lines = append(lines, fmt.Sprintf("Left out %s that could be of several task instances; a column application_id, or tags, would tell.", apps(c.Ambiguous)))
	}
	if c.Labelled > 0 {
		lines = append(lines, fmt.Sprintf("Placed %s in runs by tags, properties or name alone.", apps(c.Labelled)))
	}
	if c.Runless > 0 {
		lines = append(lines, fmt.Sprintf("Left out %s with a task but no run; tag the run_id too, or give those runs in --airflow.", apps(c.Runless)))
	}
	if c.Applications()+c.Labelled > 0 {
		lines = append(lines, fmt.Sprintf("Linked %s to earlier ones.", apps(c.Linked)))
	}
	return lines
}

func (c Counts) evidence() string {
	var kinds []string
	add := func(n int, kind string) {
		if n > 0 {
			kinds = append(kinds, human.Count(n)+" by "+kind)
		}
	}
	add(c.ByID, "id")
	add(c.ByLabel, "tags or properties")
	add(c.ByName, "name and time")
	return strings.Join(kinds, ", ")
}
