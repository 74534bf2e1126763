// Package results holds what a run leaves: its tables and statistics, recorded from the
// simulator, written to a folder and read back. Targets judge a result; reports show one.
package results

import (
	"yarnsim/model"
	"yarnsim/sim"
)

// FormatVersion is the format_version of the folders that this package writes and reads.
const FormatVersion = 1

// A Result is a finished run. Containers are not kept: they stream to the folder, if there is one.
// Apps takes nearly all the memory, so a caller that holds many results can keep only each Summary.
type Result struct {
	Summary  Summary
	Apps     []App // in the order of the workload
	Timeline Timeline
	Events   []Event // in order of time
	Sizes    []Size  // likewise
	// Charges are in the order of Apps, and nil if the folder has no such table.
	Charges []Charge
	// Steps counts the events of the run, which is what it cost. It is not stored.
	Steps int64
	// Burstiest is the run of the burstiest workload that fits the totals, if some applications have only those.
	// All else is then of the smoothest.
	Burstiest *Result

	settings func() map[string]string
}

// A Summary is summary.json. It holds nothing that varies between two runs of the same inputs.
type Summary struct {
	FormatVersion int    `json:"format_version"`
	Version       string `json:"version"`
	Basis
	Inputs    Inputs `json:"inputs"`
	Scheduler string `json:"scheduler"`
	// SchedulerCounts is "memory" or "all", or empty in a result of version 1.0.0.
	SchedulerCounts string `json:"scheduler_counts,omitempty"`
	// Preemption says that the scheduler's preemption was switched on.
	Preemption bool   `json:"preemption,omitempty"`
	Seed       uint64 `json:"seed"`
	// Day is the number of the drawn day that it ran, if it ran one.
	Day int `json:"day,omitempty"`
	// OriginMs is the epoch time of millisecond 0, or 0 if the trace has no calendar.
	OriginMs int64 `json:"origin_ms,omitempty"`
	// MeasureFrom and MeasureTo, if not 0, bound the submissions that statistics count. Uncounted is how many
	// applications lie outside. Utilisation and costs are of all work, from MeasureFrom to End.
	MeasureFrom sim.Time `json:"measure_from_ms,omitempty"`
	MeasureTo   sim.Time `json:"measure_to_ms,omitempty"`
	Uncounted   int      `json:"uncounted_apps,omitempty"`
	End         sim.Time `json:"end_ms"`
	Interval    sim.Time `json:"interval_ms"` // of the timeline
	// Resources names the resource types, in the order of model.Resource: memory_mb, vcores, then custom ones.
	Resources []string `json:"resources"`
	// KeepsSpans says that it has the spans table, and the others that a result of version 1.0.0 lacks.
	KeepsSpans    bool                    `json:"keeps_spans,omitempty"`
	Partitions    []model.PartitionReport `json:"partitions,omitempty"`
	Incidents     []Incident              `json:"incidents,omitempty"`
	Stuck         bool                    `json:"stuck"`
	StuckReason   string                  `json:"stuck_reason,omitempty"`
	Cluster       Cluster                 `json:"cluster"`
	Manager       *ManagerLoad            `json:"resourcemanager,omitempty"` // nil unless its work has a cost
	Totals        Stats                   `json:"totals"`
	Queues        []QueueSummary          `json:"queues"`                // each parent before its children
	SubClusters   []SubClusterSummary     `json:"subclusters,omitempty"` // of a federation of several
	Workflows     WorkflowStats           `json:"workflows,omitzero"`
	Reservations  []*model.Reservation    `json:"reservations,omitempty"` // in the order in which they were booked
	Losses        []Loss                  `json:"losses,omitempty"`
	Opportunistic OpportunisticUse        `json:"opportunistic,omitzero"`
	FreeComputing *FreeComputing          `json:"free_computing,omitempty"`
	Burstiest     *Figures                `json:"burstiest,omitempty"` // of Result.Burstiest
	Targets       []Verdict               `json:"targets"`
	Assumptions   []string                `json:"assumptions"`
}

// The resources that a scheduler counts when it decides whether a container fits.
const (
	countsMemory = "memory"
	countsAll    = "all"
)

// CountedResources returns the first of Resources: those by which the scheduler decides whether a container fits.
func (s *Summary) CountedResources() []string {
	if s.SchedulerCounts == countsMemory {
		return s.Resources[:1]
	}
	return s.Resources
}

// Cluster is the nodes that were paid for, at their most, and what they cost from MeasureFrom on.
type Cluster struct {
	Nodes     int64       `json:"nodes"`
	MemoryMB  int64       `json:"memory_mb"`
	VCores    int64       `json:"vcores"`
	NodeHours float64     `json:"node_hours"`
	Cost      float64     `json:"cost,omitempty"`
	Groups    []GroupCost `json:"groups,omitempty"` // of the nodes that have a price
	// Autoscaled says that a policy resized it, be that the scenario's or an export's.
	Autoscaled bool `json:"autoscaled,omitempty"`
	// CoresBusy and NetworkBusy are the shares of their cores, and of what their links can receive, that tasks really used.
	CoresBusy   float64 `json:"cores_busy,omitempty"`
	NetworkBusy float64 `json:"network_busy,omitempty"`
}

// IsAutoscaled reports whether a policy resized the cluster. A result of version 1.0.0 tells that only by its scenario.
func (s *Summary) IsAutoscaled() bool {
	return s.Cluster.Autoscaled || s.Inputs.Scenario.Autoscaling != nil
}

// A QueueSummary describes a queue and those below it.
type QueueSummary struct {
	Queue string `json:"queue"`
	Leaf  bool   `json:"leaf"`
	// GuaranteeMB and MaximumMB are the largest that the queue had during the run.
	GuaranteeMB int64 `json:"guarantee_mb"`
	MaximumMB   int64 `json:"maximum_mb"`
	PeakUsedMB  int64 `json:"peak_used_mb"`
	// NoTimeline says that the queue has no rows in the queues table, since too many others waited longer.
	NoTimeline bool `json:"no_timeline,omitempty"`
	Stats
}

// TargetsMet reports whether every target was met.
func (s *Summary) TargetsMet() bool { return s.Ruling() == Met }

// Ruling returns the worst of the targets'.
func (s *Summary) Ruling() Ruling { return WorstRuling(s.Targets, Verdict.Ruling) }

// The states in which an application ends.
const (
	Finished = "FINISHED"
	Failed   = "FAILED"
	Killed   = "KILLED"
)

// An App is a row of the apps table, with its rows of the other tables. Moments that never came are sim.Never.
type App struct {
	ID, Name, Tags, Type, User string
	Queue                      string // the full path after placement; empty if no queue took it
	SubmittedQueue             string // as the trace has it
	SubCluster                 string // its home, in a federation of several
	State                      string // Finished, Failed, Killed, or the state that it was left in
	Diagnostics                string
	Cancelled                  bool   // it was killed when the trace says that its owner killed it
	WarmUp                     bool   // it is outside the window: it takes its room, and is not counted
	UnmanagedAM                bool   // its AM runs outside the cluster
	Priority                   *int64 // as the trace has it; nil without one
	Attempts                   int64
	Submitted                  sim.Time
	Shifted                    sim.Time // by how much a what-if has put that off
	AMAllocated                sim.Time
	Finished                   sim.Time
	Deadline                   *sim.Time // nil without one
	CriticalPath               sim.Time  // its longest chain of stages, each as long as its longest task
	GangWait                   sim.Time  // from submission until its first gang was whole, or it was cancelled; Never for other types
	After                      []string  // the applications that it follows in a workflow
	Parent                     string    // the launcher that submits it
	WaitedForChildren          sim.Time  // how long it stayed for its children alone, as a launcher
	Containers, Preempted      int64
	Conf                       map[string]string // its own settings, as the trace has them; a stored result keeps only those that are modelled
	Fault                      string            // the latest that cost it a container
	MemoryMBMs, VCoreMs        int64             // what it held, times how long
	Use                        Use
	Waits                      []model.Wait
	Spans                      []model.Span
	Holdings, Asks             []model.Holding
	Episodes                   []Episode
	Left                       *Left // nil unless the run ended while it held or asked for something
}

// Left is what an application held and asked for when the run ended.
type Left struct {
	Held, Pending model.Resource
	Tasks         int64 // the containers held, besides the AM's
}

// Completed reports whether the application ended as the trace meant it to: finished, or cancelled by its owner.
func (a *App) Completed() bool { return a.State == Finished || a.Cancelled }

// Ended reports whether the application was over when the run ended.
func (a *App) Ended() bool { return a.State == Finished || a.State == Failed || a.State == Killed }

// Waited returns how long the application had waited, in all, when it or the run ended.
func (a *App) Waited() sim.Time {
	var sum sim.Time
	for i := range a.Waits {
		sum += a.Waits[i].Length
	}
	return sum
}

// OpenWait returns what the application was still waiting for when the run ended, or nil.
func (a *App) OpenWait() *model.Wait {
	for i := range a.Waits {
		if a.Waits[i].Open {
			return &a.Waits[i]
		}
	}
	return nil
}

// A Timeline is the run in fixed intervals of Summary.Interval, from 0. The last may be cut short.
type Timeline struct {
	Intervals   int
	Queues      []QueueSeries // in the order of Summary.Queues
	Nodes       []NodeSeries
	SubClusters []SubClusterSeries // in the order of Summary.SubClusters
	// Manager holds the columns of the resourcemanager table, if the run has one.
	Manager map[string][]float64
}

// A QueueSeries is one queue's rows of the queues table.
type QueueSeries struct {
	Queue string
	// Columns holds a value for each interval, by the table's column name, such as
	// "used_memory_mb_mean". A column that is zero throughout is left out.
	Columns map[string][]float64
}

// At returns a column's value in an interval, or in the last.
func (q *QueueSeries) At(column string, interval int) float64 {
	values := q.Columns[column]
	if len(values) == 0 {
		return 0
	}
	return values[min(interval, len(values)-1)]
}

// A NodeSeries is the use of neighbouring nodes: of one node each, in a small cluster.
type NodeSeries struct {
	First, Last string
	Nodes       int64
	// Utilisation is the share of their memory in use in each interval, or NaN while none of them was active.
	Utilisation []float64
	// VCores is the same for their vcores. It is all NaN in a result of version 1.0.0.
	VCores []float64
}
