package yarnsim_test

import (
	"fmt"
	"slices"
	"strings"

	"yarnsim/model"
	"yarnsim/sim"
	"yarnsim/traces"
)

// A journal writes down all that an observer is told, in lines by topic.
type journal struct {
	workload *traces.Workload
	nodes    map[model.NodeID]string
	lines    []line
	apps     []model.AppReport
	load     string // the latest line of that topic
}

type line struct{ topic, text string }

// always is the topic of the lines that every transcript shows.
const always = ""

// tables are the topics from which a result is built.
var tables = []string{"containers", "apps", "waits", "nodes", "faults", "figures"}

func seconds(t sim.Time) string { return fmt.Sprintf("%.3fs", float64(t)/1000) }

func (j *journal) add(topic string, now sim.Time, format string, args ...any) {
	when := "at the end"
	if now != sim.Never {
		when = seconds(now)
	}
	j.lines = append(j.lines, line{topic, when + " " + fmt.Sprintf(format, args...)})
}

func (j *journal) text(topics []string) string {
	var text strings.Builder
	for _, l := range j.lines {
		if l.topic == always || slices.Contains(topics, l.topic) {
			text.WriteString(l.text + "\n")
		}
	}
	return text.String()
}

func (j *journal) NodeChanged(now sim.Time, node *model.NodeReport) {
	if j.nodes[node.ID] = node.Name; node.Active {
		j.add("nodes", now, "%s offers %v", node.Name, node.Capacity)
	} else {
		j.add("nodes", now, "%s leaves", node.Name)
	}
}

func (j *journal) QueueDefined(now sim.Time, queue *model.QueueReport) {
	j.add("figures", now, "%+v", *queue)
}

func (j *journal) QueueUsed(now sim.Time, queue model.QueueID, usage *model.Usage) {
	j.add("figures", now, "queue %d %+v", queue, *usage)
}

func (j *journal) ManagerLoaded(now sim.Time, load *model.LoadReport) {
	text := fmt.Sprintf("queued: %d calls of nodes, %d of AMs, %d of users, %d jobs of the dispatcher, %d of the scheduler; overflows: %d",
		load.Queued[model.TrackerServer], load.Queued[model.MasterServer], load.Queued[model.ClientServer], load.Queued[model.Dispatcher], load.Queued[model.Scheduler], load.Overflows)
	if text != j.load {
		j.load = text
		j.add("load", now, "%s", text)
	}
}

func (j *journal) name(c *model.ContainerReport) string {
	name := fmt.Sprintf("%s #%d", j.workload.Apps[c.App].ID, c.Number)
	if c.Attempt > 1 {
		name += fmt.Sprintf(" of attempt %d", c.Attempt)
	}
	if c.IsAM {
		name += " (AM)"
	}
	return name
}

func (j *journal) ContainerAllocated(c *model.ContainerReport) {
	locality := ""
	if c.Locality != model.NoPreference {
		locality = ", " + c.Locality.String()
	}
	if c.Opportunistic {
		locality += ", opportunistic"
	}
	for _, topic := range []string{"containers", "grants"} {
		j.add(topic, c.Allocated, "%s gets %d MB on %s%s", j.name(c), c.Size.Memory, j.nodes[c.Node], locality)
	}
}

func (j *journal) ContainerEnded(c *model.ContainerReport) {
	if c.Released == sim.Never {
		j.add("containers", sim.Never, "%s is still held", j.name(c))
	} else {
		j.add("containers", c.Released, "%s %v", j.name(c), c.Exit)
	}
	if c.Queued > 0 {
		j.lines = append(j.lines, line{"containers", fmt.Sprintf("  it waited %d ms on its node", c.Queued)})
	}
	if c.Fault != model.NoFault {
		j.lines = append(j.lines, line{"faults", fmt.Sprintf("  %s is put down to: %v", j.name(c), c.Fault)})
	}
}

func (j *journal) AppEnded(app *model.AppReport) {
	kept := *app
	kept.Waits = slices.Clone(app.Waits)
	j.apps = append(j.apps, kept)
	name, verdict := j.workload.Apps[app.ID].ID, app.State
	if app.Diagnostics != "" {
		verdict += ": " + app.Diagnostics
	}
	if app.Finished == sim.Never {
		j.add("apps", sim.Never, "%s is %s", name, verdict)
	} else {
		j.lines = append(j.lines, line{"apps", fmt.Sprintf("%s at %s %s", name, seconds(app.Finished), verdict)})
	}
	if app.Queue != "" {
		j.lines = append(j.lines, line{"queues", "  in " + app.Queue})
	}
	for _, wait := range app.Waits {
		text := fmt.Sprintf("  %s waited %s for %v", name, seconds(wait.Length), wait.Cause)
		if wait.Setting != "" {
			text += " (" + wait.Setting + ")"
		}
		if wait.Open {
			text += ", and still does"
		}
		j.lines = append(j.lines, line{"waits", text}, line{"figures", fmt.Sprintf("%+v", wait)})
	}
}

func (j *journal) ContainerChanged(now sim.Time, before, after *model.ContainerReport) {
	if before.Size != after.Size {
		j.add("containers", now, "%s has %d MB", j.name(after), after.Size.Memory)
	}
}
