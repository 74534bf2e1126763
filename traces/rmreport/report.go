// Package rmreport turns what the ResourceManager reports of an application, over REST or in a
// summary line of its log, into a part of a trace. One report has only totals, of which the tasks are estimated.
// Several from while it ran give its demand over time.
package rmreport

import (
	"cmp"
	"fmt"
	"strings"

	"yarnsim/internal/text/human"
	"yarnsim/traces"
	"yarnsim/traces/importer"
)

// A Report has the names of the REST API. Times are epoch milliseconds, and 0 if they have not come.
type Report struct {
	ID          string `json:"id" xml:"id"`
	User        string `json:"user" xml:"user"`
	Name        string `json:"name" xml:"name"`
	Queue       string `json:"queue" xml:"queue"`
	State       string `json:"state" xml:"state"`
	FinalStatus string `json:"finalStatus" xml:"finalStatus"`
	Type        string `json:"applicationType" xml:"applicationType"`
	Tags        string `json:"applicationTags" xml:"applicationTags"`
	Label       string `json:"appNodeLabelExpression" xml:"appNodeLabelExpression"`
	AMLabel     string `json:"amNodeLabelExpression" xml:"amNodeLabelExpression"`
	Unmanaged   bool   `json:"unmanagedApplication" xml:"unmanagedApplication"`
	Priority    int64  `json:"priority" xml:"priority"`
	// StartedMs is when the ResourceManager took the application in, before any wait.
	StartedMs  int64 `json:"startedTime" xml:"startedTime"`
	FinishedMs int64 `json:"finishedTime" xml:"finishedTime"`
	ElapsedMs  int64 `json:"elapsedTime" xml:"elapsedTime"`
	// LaunchMs is when the first AM was launched. Older releases do not say.
	LaunchMs *int64 `json:"launchTime" xml:"launchTime"`
	// ActiveSinceMs is when the ResourceManager that reports became the active one.
	ActiveSinceMs int64 `json:"clusterId" xml:"clusterId"`
	// MemorySeconds and VCoreSeconds include the AM, and the work that preemption threw away.
	MemorySeconds          int64 `json:"memorySeconds" xml:"memorySeconds"`
	VCoreSeconds           int64 `json:"vcoreSeconds" xml:"vcoreSeconds"`
	PreemptedMemorySeconds int64 `json:"preemptedMemorySeconds" xml:"preemptedMemorySeconds"`
	PreemptedVCoreSeconds  int64 `json:"preemptedVcoreSeconds" xml:"preemptedVcoreSeconds"`
	PreemptedContainers    int64 `json:"numNonAMContainerPreempted" xml:"numNonAMContainerPreempted"`
	// ResourceSeconds has the same for every resource type.
	ResourceSeconds Totals `json:"resourceSecondsMap" xml:"resourceSecondsMap"`

	// The rest is of the moment of the report, and says nothing once the application has ended.

	// Progress is what the AM says of itself, from 0 to 100. Spark always says 10.
	Progress float64 `json:"progress" xml:"progress"`
	// AllocatedMB, AllocatedVCores and RunningContainers include the AM.
	AllocatedMB       int64  `json:"allocatedMB" xml:"allocatedMB"`
	AllocatedVCores   int64  `json:"allocatedVCores" xml:"allocatedVCores"`
	RunningContainers int64  `json:"runningContainers" xml:"runningContainers"`
	MasterNode        string `json:"masterNodeId" xml:"masterNodeId"`
	// Requests are those that are open. While the application waits for its AM, that is the only one.
	Requests []Request `json:"resourceRequests" xml:"resourceRequests"`
}

// A Request is what an application still wants under one priority, on a host, on a rack or anywhere.
type Request struct {
	ResourceName string `json:"resourceName" xml:"resourceName"`
	Containers   int64  `json:"numContainers" xml:"numContainers"`
	Capability   Size   `json:"capability" xml:"capability"`
}

// IsTotal reports whether the request counts all that is wanted under its priority. Those for hosts and racks repeat parts of it.
func (r Request) IsTotal() bool { return r.ResourceName == "*" || r.ResourceName == "" }

// A Size is that of one container.
type Size struct {
	Memory int32 `json:"memory" xml:"memory"`
	VCores int32 `json:"vCores" xml:"vCores"`
}

const (
	// UnknownTaskMs is the length of a task of which nothing is known.
	UnknownTaskMs = 60_000
	// UnmanagedMB stands for an AM that runs outside the cluster. It is granted as the minimum allocation,
	// which is what the Capacity Scheduler counts against its limit on AMs.
	UnmanagedMB = 1
	// stepMB is the usual minimum allocation. Estimated sizes are multiples of it, so that rounding adds nothing.
	stepMB = 1024
)

// Ended reports whether the application had ended when it was reported.
func (r *Report) Ended() bool { return r.FinishedMs > 0 && r.FinishedMs >= r.StartedMs }

// Later returns the more advanced of two reports of one application; b if they are level.
func Later(a, b *Report) *Report {
	if a.Ended() != b.Ended() && a.Ended() || !a.Ended() && !b.Ended() && a.ElapsedMs > b.ElapsedMs {
		return a
	}
	// A restarted ResourceManager can report an application that has ended without its totals, or with less true ones.
	if a.Ended() && (a.MemorySeconds > b.MemorySeconds || a.MemorySeconds == b.MemorySeconds && b.isRecovered()) {
		return a
	}
	return b
}

// Part returns the application with estimated tasks.
func (r *Report) Part() importer.Part {
	part := importer.Part{
		App: traces.App{ID: r.ID, Name: r.Name, Tags: r.Tags, Type: r.appType(), Queue: r.Queue, User: r.User,
			SubmitMs: r.StartedMs, Recorded: &traces.Recorded{State: r.outcome()}},
		Submission: importer.Basis{Trust: importer.Measured, Note: "time, queue and user"},
	}
	part.Label = partition(r.Label)
	part.AMLabel = cmp.Or(partition(r.AMLabel), part.Label)
	if r.Priority > 0 {
		part.Priority = new(r.Priority)
	}
	if r.launched() {
		part.Recorded.StartMs = r.LaunchMs
	}
	if r.Ended() {
		part.Recorded.FinishMs = new(r.FinishedMs)
		part.Recorded.MemorySeconds = max(0, r.MemorySeconds)
	}
	// An application that gave up by itself is FINISHED to the ResourceManager, and needs no kill.
	if r.Ended() && r.State == "KILLED" {
		part.KilledMs = new(r.FinishedMs)
	}
	r.estimate(&part)
	if part.Type == traces.MapReduce {
		part.Conf = map[string]string{}
		StopSpeculation(part.Conf)
	}
	switch {
	case r.Unmanaged:
		part.AMMemoryMB, part.AMLabel = UnmanagedMB, ""
	case r.State == "ACCEPTED" && len(r.Requests) > 0:
		part.AMMemoryMB, part.AMVCores = max(0, r.Requests[0].Capability.Memory), max(0, r.Requests[0].Capability.VCores)
	}
	return part
}

// StopSpeculation sets up a MapReduce job whose recorded work holds its speculative attempts already.
func StopSpeculation(conf map[string]string) {
	conf["mapreduce.map.speculative"], conf["mapreduce.reduce.speculative"] = "false", "false"
}

// partition returns a label, without the placeholders that stand for none.
func partition(label string) string {
	if strings.HasPrefix(label, "<") {
		return ""
	}
	return label
}

// slackMs is how far apart two times may be that the ResourceManager takes at about the same moment.
const slackMs = 60_000

// longestMs is about the longest task that a trace holds.
const longestMs = 3 * 365 * 86_400_000

// Check returns what is wrong with the times of a report that has a start, in the names of the REST API.
func (r *Report) Check() error {
	ranMs := r.FinishedMs - r.StartedMs
	over := r.State == "FINISHED" || r.State == "FAILED" || r.State == "KILLED"
	switch {
	case over && !r.Ended():
		return fmt.Errorf("it is %s, but its finishedTime (%d) is before its startedTime (%d)", r.State, r.FinishedMs, r.StartedMs)
	// The elapsedTime of some dumps has gone on counting after the end, so it may be somewhat longer.
	case r.Ended() && r.ElapsedMs > 0 && (ranMs-slackMs > r.ElapsedMs || ranMs+slackMs < r.ElapsedMs/10):
		return fmt.Errorf("its finishedTime (%d) is %s after its startedTime (%d), but its elapsedTime is %s",
			r.FinishedMs, human.Duration(ranMs), r.StartedMs, human.Duration(r.ElapsedMs))
	case r.launched() && (*r.LaunchMs < r.StartedMs-slackMs || r.Ended() && *r.LaunchMs-slackMs > r.FinishedMs):
		return fmt.Errorf("its launchTime (%d) is not between its startedTime (%d) and its finishedTime (%d)", *r.LaunchMs, r.StartedMs, r.FinishedMs)
	case r.runMs() > longestMs:
		return fmt.Errorf("by its startedTime (%d), finishedTime (%d) and elapsedTime (%d) it ran for more than three years", r.StartedMs, r.FinishedMs, r.ElapsedMs)
	}
	return nil
}

func (r *Report) launched() bool { return r.LaunchMs != nil && *r.LaunchMs > 0 }

func (r *Report) appType() string {
	switch appType := strings.ToLower(r.Type); appType {
	case traces.MapReduce, traces.Spark, traces.Tez, "":
		return appType
	case "yarn-service", "org-apache-slider", "apache flink":
		return traces.Service
	default:
		return traces.Generic
	}
}

func (r *Report) outcome() string {
	switch {
	case !r.Ended():
		return ""
	case r.FinalStatus == "FAILED" || r.FinalStatus == "KILLED":
		return r.FinalStatus
	case r.State == "FAILED" || r.State == "KILLED":
		return r.State
	default:
		return "FINISHED"
	}
}

// LatestMs is the last moment that the report tells of: the application's end, or else when the report was made.
func (r *Report) LatestMs() int64 {
	if r.Ended() {
		return r.FinishedMs
	}
	return r.StartedMs + r.ElapsedMs
}

// runMs is how long the application ran, or had run. Without a launch time it includes the wait for the AM.
func (r *Report) runMs() int64 {
	end := r.LatestMs()
	if r.launched() {
		return max(0, end-*r.LaunchMs)
	}
	return max(0, end-r.StartedMs)
}
