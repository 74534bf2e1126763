package importer

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"yarnsim/traces"
	"yarnsim/traces/airflow"
	"yarnsim/traces/internal/usage"
)

// A Step is an application's place in a workflow, as Hive and Pig declare it in mapreduce.workflow.*.
type Step struct {
	Workflow string
	Node     string
	// Upstream holds every node that must end before Node, directly or not. Some of them run no application.
	Upstream []string
}

// signs are what is known of workflows, besides the applications' names and tags. The maps are by id.
type signs struct {
	steps  map[string]*Step
	labels map[string]airflow.Label
	export *airflow.Export // may be nil
}

func (s signs) note(part *Part) {
	if part.Step != nil {
		s.steps[part.ID] = part.Step
	}
	if part.Airflow != (airflow.Label{}) {
		s.labels[part.ID] = part.Airflow
	}
}

var (
	oozieName = regexp.MustCompile(`^oozie:(launcher|action):T=.*:W=.*:A=(.*):ID=(.*)$`)
	oozieTag  = regexp.MustCompile(`\boozie-[0-9a-f]{20,32}\b`)
	// Hive tags a query's applications with its id: a user, a time and a UUID.
	hiveTag = regexp.MustCompile(`_\d{14}_[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}\b`)
)

const (
	// overlapMs is how long before its recorded finish a client may learn that an application has ended.
	overlapMs = 1000
	// leastLauncherMs is left of a launcher's task when its children account for all of it.
	leastLauncherMs = 1000
	// maxLookBack bounds the earlier members of a workflow that an application is compared with.
	maxLookBack = 1000
)

// groups are lists of applications by a key, in order of submission.
type groups map[string][]*traces.App

func (g groups) add(key string, app *traces.App) {
	if key != "" {
		g[key] = append(g[key], app)
	}
}

// linkWorkflows fills after_apps, think_ms and parent_app from declared steps, and from the names and
// tags that Oozie and Hive give. It makes only links that the recorded times bear out, so they form
// no cycle. It returns how many applications it linked.
func linkWorkflows(apps []traces.App, steps map[string]*Step) (linked int) {
	var free []*traces.App
	for i := range apps {
		if app := &apps[i]; app.Recorded != nil && app.ParentApp == "" && len(app.AfterApps) == 0 {
			free = append(free, app)
		}
	}
	slices.SortStableFunc(free, func(a, b *traces.App) int { return cmp.Compare(a.SubmitMs, b.SubmitMs) })

	children := adoptChildren(free)
	workflows := groups{}
	for _, app := range free {
		workflows.add(workflowOf(app, steps[app.ID]), app)
	}
	for _, members := range workflows {
		followEach(members, steps)
	}
	for _, app := range free {
		if own := children[app.ID]; own != nil {
			shortenLauncher(app, own)
		}
		if app.ParentApp != "" || len(app.AfterApps) > 0 {
			linked++
		}
	}
	return linked
}

// linkAirflow comes after linkWorkflows, since a task of Airflow's may be a whole query of Hive's.
func linkAirflow(apps []traces.App, known signs) (airflow.Counts, error) {
	workflows, err := airflow.Match(apps, known.labels, known.export)
	if err != nil {
		return airflow.Counts{}, err
	}
	workflows.Link(func(members []*traces.App) { followEach(members, known.steps) })
	return workflows.Counts, nil
}

// followEach links the members of a workflow that follow nothing yet. They are in order of submission.
func followEach(members []*traces.App, steps map[string]*Step) {
	for i, app := range members {
		if len(app.AfterApps) == 0 {
			follow(app, members[max(0, i-maxLookBack):i], steps)
		}
	}
}

// workflowOf returns the key of the applications among which app may have predecessors, or "".
func workflowOf(app *traces.App, step *Step) string {
	if app.ParentApp != "" {
		return "launcher " + app.ParentApp
	}
	if name := oozieName.FindStringSubmatch(app.Name); name != nil {
		return "oozie " + name[3]
	}
	if step != nil {
		return "declared " + step.Workflow
	}
	return hiveTag.FindString(app.Tags)
}

// adoptChildren sets the parent of each application that ran within the life of its Oozie launcher,
// and returns the children by launcher. A launcher that ends without waiting for its child is no parent.
func adoptChildren(apps []*traces.App) groups {
	launchers, children := map[string]*traces.App{}, groups{}
	for _, app := range apps {
		keys := oozieTag.FindAllString(app.Tags, -1)
		name := oozieName.FindStringSubmatch(app.Name)
		if name != nil {
			keys = append(keys, name[3]+"@"+name[2])
		}
		for _, key := range keys {
			if strings.HasPrefix(app.Name, "oozie:launcher:") {
				launchers[key] = app // a retry takes the place of the one before
			} else if launcher := launchers[key]; launcher != nil && outlives(launcher, app) {
				app.ParentApp = launcher.ID
				children.add(launcher.ID, app)
				break
			}
		}
	}
	return children
}

func outlives(launcher, child *traces.App) bool {
	end, childEnd := launcher.Recorded.FinishMs, child.Recorded.FinishMs
	return end != nil && childEnd != nil && *childEnd <= *end+overlapMs
}

// follow makes app wait for those of the earlier members of its workflow that had succeeded when it was
// submitted. Where both have a declared step in one workflow, the one must also be upstream of the other.
func follow(app *traces.App, earlier []*traces.App, steps map[string]*Step) {
	step := steps[app.ID]
	implied := map[string]bool{}
	var lastEnd int64
	for _, other := range slices.Backward(earlier) {
		end, otherStep := other.Recorded.FinishMs, steps[other.ID]
		declared := step != nil && otherStep != nil && step.Workflow == otherStep.Workflow
		if end == nil || *end > app.SubmitMs+overlapMs || other.Recorded.State != "FINISHED" ||
			declared && !slices.Contains(step.Upstream, otherStep.Node) {
			continue
		}
		if !implied[other.ID] {
			app.AfterApps, lastEnd = append(app.AfterApps, other.ID), max(lastEnd, *end)
		}
		for _, id := range other.AfterApps {
			implied[id] = true
		}
	}
	if app.AfterApps != nil {
		slices.Reverse(app.AfterApps)
		app.ThinkMs = max(0, app.SubmitMs-lastEnd)
	}
}

// shortenLauncher takes the time that a launcher spent waiting for its children out of its own work:
// the simulated launcher waits for them again.
func shortenLauncher(launcher *traces.App, children []*traces.App) {
	var end int64
	for _, child := range children {
		end = max(end, *child.Recorded.FinishMs)
	}
	waited := end - children[0].SubmitMs
	launcher.Tasks = slices.Clone(launcher.Tasks)
	for i := range launcher.Tasks {
		task := &launcher.Tasks[i]
		fromDelay := min(task.DelayMs, waited)
		task.DelayMs -= fromDelay
		usage.Shorten(task, max(task.DurationMs-(waited-fromDelay), min(task.DurationMs, leastLauncherMs)))
	}
}
