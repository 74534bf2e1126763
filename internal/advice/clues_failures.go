package advice

import (
	"cmp"
	"regexp"
	"strings"

	"yarnsim/model"
	"yarnsim/results"
)

// This file has the clues in applications that failed, or lost work.

// settingName matches what may be a property, or an element of the Fair scheduler's file with its owner.
var settingName = regexp.MustCompile(`(root[\w.-]*|user \S+) [a-z]+[A-Z]\w+|\b[a-z]+[A-Z]\w+Default\b|\b(yarn|spark|tez|hive|mapreduce|dfs|yarnsim)(\.[\w/-]+)+`)

// incompleteWeight makes applications that do not complete count for more than any wait.
const incompleteWeight = 4

func (c *Case) noteFailures() {
	var incomplete, struck, robbed []*results.App
	for _, stretch := range c.Stretches {
		a := stretch.App
		if c.Result.HasFailed(a) {
			incomplete = append(incomplete, a)
		}
		if a.Fault != "" {
			struck = append(struck, a)
		}
		if a.Preempted > 0 {
			robbed = append(robbed, a)
		}
	}
	for _, a := range incomplete {
		c.noteIncomplete(a, incompleteWeight/float64(len(incomplete)))
	}
	// Work that is done again hides in the waits of a busy cluster, so a loss is a clue by itself.
	const lossWeight = 0.5
	for _, a := range struck {
		found := clue{sign: lostWork, weight: lossWeight * c.shareOf(a), queue: a.Queue, apps: []*results.App{a}, doubtful: true}
		if a.Fault == model.FaultMemory.String() {
			found.sign, found.doubtful = memoryKill, false
		}
		c.clues = append(c.clues, found)
	}
	for _, a := range robbed {
		share := min(1, 2*float64(a.Preempted)/float64(max(1, a.Containers)))
		c.clues = append(c.clues, clue{sign: preempted, weight: share * c.shareOf(a), queue: a.Queue, apps: []*results.App{a}})
	}
}

// shareOf returns roughly how much of the case's time is one application's.
func (c *Case) shareOf(a *results.App) float64 {
	return min(1, float64(max(0, a.Finished-a.Submitted))/c.total)
}

func (c *Case) noteIncomplete(a *results.App, weight float64) {
	found := clue{sign: failed, weight: weight, queue: a.Queue, user: a.User, apps: []*results.App{a}}
	if a.Fault == model.FaultMemory.String() {
		found.sign = memoryKill
	}
	if strings.Contains(a.Diagnostics, "maximum allocation") {
		found.sign |= tooLarge
	}
	if wait := a.OpenWait(); wait != nil {
		found.sign, found.queue = causeSigns[wait.Cause], cmp.Or(wait.Queue, a.Queue)
		found.doubtful = true // its spans say more
	}
	c.clues = append(c.clues, found)
	c.noteNamedIn(a.Diagnostics, found)
}

// noteNamedIn makes a clue like another of each setting that a message names.
func (c *Case) noteNamedIn(message string, found clue) {
	for _, setting := range settingName.FindAllString(message, -1) {
		found.sign, found.setting = named, strings.TrimRight(setting, ".")
		// A further attempt has the same token as the last.
		found.doubtful = strings.HasSuffix(found.setting, "max-attempts") && found.apps[0].Fault == model.FaultDelegationToken.String()
		c.clues = append(c.clues, found)
	}
}
