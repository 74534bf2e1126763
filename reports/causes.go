package reports

import (
	"fmt"

	"yarnsim/internal/text/human"
	"yarnsim/internal/web/page"
	"yarnsim/model"
	"yarnsim/results"
)

// A causeStyle is how every report speaks of a cause and draws it.
type causeStyle struct {
	waitedFor string // completes "waited for"
	// color is from Okabe and Ito's scheme for colour-blind readers: limits are warm, lack of room is blue, and pace is grey.
	color string
}

var causes = map[string]causeStyle{
	model.RMUnavailable.String():       {"the ResourceManager", "#000000"},
	model.NoNodes.String():             {"a node that it may use", "#6b4c2a"},
	model.RunningAppsLimit.String():    {"the limit on running applications", "#f0e442"},
	model.AMLimit.String():             {"the AM limit", "#d55e00"},
	model.QueueMaximum.String():        {"the maximum", "#e69f00"},
	model.UserLimit.String():           {"the user limit", "#cc79a7"},
	model.ClusterFull.String():         {"room in a full cluster", "#0072b2"},
	model.NoNodeFits.String():          {"a node with enough room", "#56b4e9"},
	model.PlacementConstraint.String(): {"a node with room that meets its placement constraint", "#44aa99"},
	model.LocalityDelay.String():       {"a preferred node", "#009e73"},
	model.NodeNotOffered.String():      {"multi-node placement to get to a node with room", "#8a9a5b"},
	model.Declined.String():            {"the policy to accept a node with room", "#7b5ea7"},
	model.OpportunisticLimit.String():  {"a limit on opportunistic containers", "#a6761d"},
	model.NodeQueue.String():           {"room on the nodes that queue its containers", "#1b4f72"},
	model.Heartbeat.String():           {"the next heartbeats", "#b4bcc4"},
}

// waitedFor names a cause and, if it is a queue's limit, the queue.
func waitedFor(cause, queue string) string {
	limits := []model.Cause{model.RunningAppsLimit, model.AMLimit, model.QueueMaximum, model.UserLimit}
	for _, limit := range limits {
		if cause == limit.String() && queue != "" {
			return causes[cause].waitedFor + " of " + queue
		}
	}
	if cause == model.QueueMaximum.String() {
		return "a queue's maximum"
	}
	return causes[cause].waitedFor
}

// deciding gives the numbers behind a wait, such as ": 10 GiB of 11 GiB in use, and it needs 2.5 GiB", or "".
func deciding(wait *model.Wait, types []string, subject string) string {
	i := results.TightestType(wait, len(types))
	used, limit, need := amount(wait.Used, i, types), amount(wait.Limit, i, types), amount(wait.Need, i, types)
	switch wait.Cause {
	case model.RunningAppsLimit:
		return fmt.Sprintf(": %s of %s running", human.Count(wait.Used.Memory), human.Count(wait.Limit.Memory))
	case model.AMLimit, model.QueueMaximum, model.UserLimit, model.ClusterFull:
		if wait.Used.IsZero() && wait.Need.Amount(i) > wait.Limit.Amount(i) {
			return fmt.Sprintf(": %s needs %s, and the whole limit is %s", subject, need, limit)
		}
		return fmt.Sprintf(": %s of %s in use, and %s needs %s", used, limit, subject, need)
	case model.NoNodeFits:
		return fmt.Sprintf(": %s of %s in use, but the rest is in fragments or reserved, and %s needs %s on one node", used, limit, subject, size(wait.Need, types))
	default:
		return ""
	}
}

func amount(r model.Resource, i int, types []string) string {
	switch i {
	case 0:
		return human.Memory(r.Memory)
	case 1:
		return human.Plural(r.VCores, "vcore")
	default:
		return human.Count(r.Amount(i)) + " " + types[i]
	}
}

func size(r model.Resource, types []string) string {
	var parts []string
	for i := range types {
		if i == 0 || r.Amount(i) > 0 {
			parts = append(parts, amount(r, i, types))
		}
	}
	return human.List(parts)
}

// waitSentence is like "waited 4m12s for the AM limit of root.etl: 10 GiB of 11 GiB in use, and it needs 2.5 GiB".
func waitSentence(wait *model.Wait, s *results.Summary) string {
	verb := "waited " + human.Duration(wait.Length)
	if wait.Open && s.Stuck {
		verb = "waits for ever"
	} else if wait.Open {
		verb = "has so far " + verb
	}
	return verb + " for " + waitedFor(wait.Cause.String(), wait.Queue) + deciding(wait, s.CountedResources(), "it")
}

// label is how a sentence names an application.
func label(a *results.App) string {
	if a.Name == "" || a.Name == a.ID {
		return a.ID
	}
	return fmt.Sprintf("%s (%.80s)", a.ID, a.Name)
}

func appCell(a *results.App) page.Note { return page.Note{Text: label(a), Link: page.Link{App: a.ID}} }
