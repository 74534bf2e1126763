package tune

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"yarnsim/internal/hadoopconf/capacityconf"
	"yarnsim/internal/hadoopconf/catalog"
	"yarnsim/results"
)

// checkPins refuses a misspelt pin, since the search would change what it was meant to keep.
func (t *tuner) checkPins(queues []results.QueueSummary) error {
	for _, pin := range t.Pins {
		pinned := pinPattern(pin)
		if !slices.ContainsFunc(queues, func(q results.QueueSummary) bool { return slices.ContainsFunc(settingsOf(q.Queue), pinned) }) {
			return fmt.Errorf("--pin %s names no queue and no setting, so it would keep nothing; 'yarnsim check' lists the queues", pin)
		}
	}
	return nil
}

// settingsOf returns the names that a change may have, of those that bear on a queue.
func settingsOf(queue string) (names []string) {
	forQueue := strings.NewReplacer("<queue>", queue, "queue/", queue+" ")
	for _, topic := range catalog.Topics() {
		for _, entry := range topic.Entries {
			names = append(names, forQueue.Replace(entry.Pattern))
		}
	}
	return names
}

// pinPattern returns a test of whether the pin matches whole words of a setting's name.
func pinPattern(pin string) func(setting string) bool {
	words := strings.ReplaceAll(regexp.QuoteMeta(strings.ToValidUTF8(strings.TrimSpace(pin), "?")), `\*`, ".*")
	anywhere, atStart := regexp.MustCompile(`(^|[. ])`+words+`($|[. ])`), regexp.MustCompile(`^`+words+`($|\.)`)
	return func(setting string) bool {
		name := strings.TrimPrefix(setting, capacityconf.Prefix) // or "capacity" would pin them all
		return anywhere.MatchString(name) || strings.HasPrefix(pin, "yarn.") && atStart.MatchString(setting)
	}
}
