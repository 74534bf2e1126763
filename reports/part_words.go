package reports

import (
	"fmt"
	"slices"

	"yarnsim/model"
	"yarnsim/results"
)

// This file has the words and colours for the parts of an application's time.

var kindWords = [model.Kinds]struct{ noun, verb, color string }{
	model.HeldBack:     {"held back by its own setting", "", "#999933"},
	model.Upstream:     {"waiting for upstream applications", "waited for upstream applications", "#d9d2c0"},
	model.Launching:    {"launching", "launched containers", "#9fb8ad"},
	model.Redone:       {"work done again", "did work again", "#cc3311"},
	model.Working:      {"own work", "worked", "#c9dcc0"},
	model.Crowding:     {"crowding", "lacked cores on crowded nodes", "#882255"},
	model.Copying:      {"copying the shuffle", "copied the shuffle", "#a5c9d6"},
	model.Unnoticed:    {"a fault that was not yet noticed", "stood still until a fault was noticed", "#661100"},
	model.ForChildren:  {"waiting for children", "waited for children", "#cbbfd6"},
	model.BetweenTasks: {"own time between tasks", "ran no task", "#dfe4ea"},
}

// partName is how a table names a part.
func partName(part *results.PartTotal) string {
	if part.Kind == model.Waiting {
		return "waiting: " + part.Cause.String() + inSubCluster(part.Partition)
	}
	return kindWords[part.Kind].noun
}

// didPart follows the name of the part's application, or of several.
func didPart(part *results.PartTotal, r *results.Result) string {
	switch {
	case part.Kind == model.Waiting && part.Cause.IsLackOfRoom() && len(r.Summary.Partitions) > 0:
		return "waited for room in " + partitionName(part.Partition)
	case part.Kind == model.Waiting:
		return "waited for " + waitedFor(part.Cause.String(), part.Queue)
	case part.Kind == model.HeldBack && len(part.Apps) > 1:
		return "were held back by " + ownSetting(part, r)
	case part.Kind == model.HeldBack:
		return "was held back by " + ownSetting(part, r)
	case part.Kind == model.Redone && part.Worst.Preempted > 0 && part.Worst.Fault == "":
		return "did work again after preemption"
	default:
		return kindWords[part.Kind].verb
	}
}

// ownSetting gives the value too, if the part's applications all have the same of their own, and no flag overrules it.
func ownSetting(part *results.PartTotal, r *results.Result) string {
	value := part.Worst.Conf[part.Setting]
	differs := func(a *results.App) bool { return a.Conf[part.Setting] != value }
	if value == "" || r.Settings()[part.Setting] != "" || slices.ContainsFunc(part.Apps, differs) {
		return part.Setting
	}
	return fmt.Sprintf("%s=%.40s", part.Setting, value)
}

// meanwhile names the limit that refused too, for most of a wait.
func meanwhile(part *results.PartTotal) string {
	for _, also := range part.Also {
		if also.Cause != model.NoCause && 2*also.Length > part.Length {
			return ", and for " + waitedFor(also.Cause.String(), also.Queue) + " as well"
		}
	}
	return ""
}
