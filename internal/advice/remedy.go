package advice

import (
	"slices"
	"strings"
	"sync"

	"yarnsim/internal/hadoopconf/capacityconf"
	"yarnsim/internal/hadoopconf/knob"
	"yarnsim/results"
	"yarnsim/traces"
)

// A remedy is a row of the catalogue: a setting, the evidence that calls for it, and the values to try.
// Whatever a row says, a setting that is not at its default is also tried at that.
type remedy struct {
	// setting may have <queue>, <branch>, <rival>, <user> and <label>, which a clue fills in.
	setting string
	// calledBy is the evidence. What is only hinted at is tried later, and is advised untried only if its value is unusual.
	calledBy, hintedAt sign
	// values run from the smallest change to the boldest. "x2" is twice the value in force. Of plain amounts, only those
	// count that lie beyond that value. unset stands in for them where none is in force.
	values, unset string
	// with are "KEY=VALUE" that it works only together with, and onlyIf is one that must be in force already.
	with   []string
	onlyIf string
	// admits says that it may let so many AMs start that they deadlock.
	admits bool
	// isSize says that it sizes a container, as a trace does in its columns.
	isSize bool
	// hasNoNorm says that nobody means to run with the default, so that another value is no sign of a mistake.
	hasNoNorm bool
	// applies, if set, is a further condition.
	applies func(c *Case, setting string) bool
	// changes, if set, makes other changes of a value than to give it to the setting. It returns nil where there are none.
	changes func(c *Case, found *clue, value string) []results.Change
}

// The values that many remedies share.
const (
	up     = "x1.25 x1.5 x2 x3 x5 x10 x30 x100"
	down   = "x0.75 x0.5 x0.3 x0.2 x0.1"
	on     = "true"
	off    = "false"
	shares = "0.05 0.1 0.15 0.2 0.3 0.4 0.5 0.65 0.8"
	fewer  = "0.65 0.5 0.4 0.3 0.2 0.1 0.05"
)

var catalogue = slices.Concat(capacityRemedies, fairRemedies, sparkRemedies, mapReduceRemedies, tezRemedies, nodeRemedies, clusterRemedies,
	opportunisticRemedies, federationRemedies, bookingRemedies)

// atDefault makes the rows of settings for which nothing but their default is worth trying.
func atDefault(hintedAt sign, prefix string, names ...string) (rows []remedy) {
	for _, name := range names {
		rows = append(rows, remedy{setting: prefix + name, hintedAt: hintedAt})
	}
	return rows
}

// atDefaultAfter is atDefault for settings that are there for a reason, and so are only taken back on some evidence.
func atDefaultAfter(calledBy sign, prefix string, names ...string) (rows []remedy) {
	for _, name := range names {
		rows = append(rows, remedy{setting: prefix + name, calledBy: calledBy})
	}
	return rows
}

// asTraced makes the rows of settings that size containers. Their default would only seem to help, since a task takes
// no longer in less memory here. So they are taken out, which leaves the size that the trace has.
func asTraced(prefix string, names ...string) (rows []remedy) {
	for _, name := range names {
		rows = append(rows, remedy{setting: prefix + name, hintedAt: lacksRoom | anyLimit | tooLarge, isSize: true})
	}
	return rows
}

// settingFor fills a clue into a name. It returns "" if the clue lacks a part.
func settingFor(pattern string, found *clue) string {
	for _, hole := range [][2]string{{"<queue>", found.queue}, {"<branch>", found.branch}, {"<rival>", found.rival}, {"<user>", found.user}, {"<label>", found.label}} {
		hole[1] = configurable(hole[0], hole[1])
		if hole[1] == "" && strings.Contains(pattern, hole[0]) {
			return ""
		}
		pattern = strings.ReplaceAll(pattern, hole[0], hole[1])
	}
	return pattern
}

// anyClue fills every hole of a name.
var anyClue = &clue{queue: "root.q", branch: "root.q", rival: "root.q", user: "u", label: "l"}

// patternOf returns the name under which the catalogue of settings lists one.
func patternOf(setting string) string {
	entry, _ := knob.Entry(setting)
	return entry.Pattern
}

// remediesByPattern finds the rows for a setting that the evidence names.
var remediesByPattern = sync.OnceValue(func() map[string][]*remedy {
	rows := map[string][]*remedy{}
	for i := range catalogue {
		r := &catalogue[i]
		pattern := patternOf(settingFor(r.setting, anyClue))
		rows[pattern] = append(rows[pattern], r)
	}
	return rows
})

// schedulerOf returns the scheduler that alone reads a setting, or "".
func schedulerOf(setting string) string {
	switch {
	case setting == Memory:
		return ""
	case strings.HasPrefix(setting, capacityconf.Prefix), strings.HasPrefix(setting, preemption), strings.HasPrefix(setting, monitor), setting == nonExclusive:
		return "capacity"
	case !strings.Contains(setting, "."), strings.Contains(setting, " "), strings.HasPrefix(setting, fair), strings.Contains(setting, "increment-"):
		return "fair"
	default:
		return ""
	}
}

// frameworkOf returns the type of application that alone reads a setting, or "".
func frameworkOf(setting string) string {
	switch first, _, _ := strings.Cut(strings.TrimPrefix(setting, "yarn.app."), "."); first {
	case "spark":
		return traces.Spark
	case "tez", "hive":
		return traces.Tez
	case "mapreduce":
		return traces.MapReduce
	default:
		return ""
	}
}
