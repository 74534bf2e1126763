package rmlog

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"yarnsim/traces"
	"yarnsim/traces/importer"
	"yarnsim/traces/rmreport"
)

// An app is what lines say of one application. Its times are local, except in the summary.
type app struct {
	id, user, queue string
	submitMs        int64
	registeredMs    int64 // its first AM did; one registers again with a restarted ResourceManager
	summary         *rmreport.Report
	containers      map[string]*container // by attempt and number
	// launchZone is revealed by the line that records the launch time, and nearbyZone by other applications.
	launchZone, nearbyZone *int64
}

type container struct {
	allocatedMs, acquiredMs, releasedMs int64
	memoryMB, vcores                    int32
	resources                           []traces.Amount
	isAM                                bool
	wasted                              bool // preempted or never used, which is the old cluster's doing
}

// merge fills in what c lacks. It accepts nil, for a line that names no container.
func (c *container) merge(news container) {
	if c != nil {
		if c.resources != nil {
			news.resources = c.resources
		}
		*c = container{cmp.Or(c.allocatedMs, news.allocatedMs), cmp.Or(c.acquiredMs, news.acquiredMs), cmp.Or(c.releasedMs, news.releasedMs),
			cmp.Or(c.memoryMB, news.memoryMB), cmp.Or(c.vcores, news.vcores), news.resources, c.isAM || news.isAM, c.wasted || news.wasted}
	}
}

func (a *app) report(summary *rmreport.Report) {
	if a.summary != nil && summary != nil {
		summary = rmreport.Later(a.summary, summary)
	}
	a.summary = cmp.Or(summary, a.summary)
}

// ownZone does not go by the summary's own line, which a restarted ResourceManager writes again much later.
func (a *app) ownZone() *int64 {
	if a.summary != nil && a.submitMs != 0 {
		return new(zoneOf(a.submitMs, a.summary.StartedMs))
	}
	return a.launchZone
}

func combine(parts []importer.Part) importer.Part {
	a := parts[0].Detail.(*app)
	for _, part := range parts[1:] {
		more := part.Detail.(*app)
		a.user, a.queue, a.submitMs = cmp.Or(a.user, more.user), cmp.Or(a.queue, more.queue), cmp.Or(a.submitMs, more.submitMs)
		a.launchZone, a.nearbyZone = cmp.Or(a.launchZone, more.launchZone), cmp.Or(a.nearbyZone, more.nearbyZone)
		a.registeredMs = earlier(a.registeredMs, more.registeredMs)
		a.report(more.summary)
		for number, c := range more.containers {
			a.containers[number] = cmp.Or(a.containers[number], c)
			a.containers[number].merge(*c)
		}
	}
	return a.part()
}

func (a *app) part() importer.Part {
	zone := cmp.Or(a.ownZone(), a.nearbyZone)
	zoneMs := *cmp.Or(zone, new(int64))
	part := importer.Part{App: traces.App{ID: a.id}}
	switch {
	case a.summary != nil:
		part = a.summary.Part()
	case a.submitMs != 0:
		part.App = traces.App{ID: a.id, User: a.user, Queue: a.queue, SubmitMs: a.submitMs - zoneMs, Recorded: &traces.Recorded{}}
		part.Submission = importer.Basis{Trust: importer.Inferred, Note: "from its audit line"}
		if zone == nil {
			part.Submission = importer.Basis{Trust: importer.Estimated, Note: "from its audit line, taking the log's clock for UTC"}
		}
		part.Work.Note = "no container ended within the log: one task of a minute"
		part.Tasks = []traces.Tasks{{Count: 1, DurationMs: rmreport.UnknownTaskMs}}
	case a.queue != "":
		part = a.seenMidway(zoneMs)
	}
	// Without the submission, containers from before the log began may be missing.
	if a.submitMs != 0 {
		a.addContainers(&part, zoneMs)
	}
	return part
}

// seenMidway returns an application that began before the log and had not ended with it. Its work is the
// containers that came and went in between.
func (a *app) seenMidway(zoneMs int64) importer.Part {
	masters, workers := a.allocated()
	all := slices.SortedStableFunc(slices.Values(slices.Concat(masters, workers)), func(x, y *container) int { return cmp.Compare(x.allocatedMs, y.allocatedMs) })
	if len(all) == 0 {
		return importer.Part{App: traces.App{ID: a.id}}
	}
	part := importer.Part{
		App:        traces.App{ID: a.id, User: a.user, Queue: a.queue, SubmitMs: all[0].allocatedMs - zoneMs, Recorded: &traces.Recorded{}},
		Submission: importer.Basis{Trust: importer.Estimated, Note: "before the log begins: at its first container there"},
		Work:       importer.Basis{Note: "begun before the log and unfinished: the containers within it"},
	}
	part.Tasks = stages(slices.DeleteFunc(all, func(c *container) bool { return c.isAM || c.wasted || c.releasedMs < c.allocatedMs }))
	return part
}

// addContainers replaces the estimated tasks by the containers that the log shows.
func (a *app) addContainers(part *importer.Part, zoneMs int64) {
	masters, workers := a.allocated()
	if len(masters) == 0 {
		return
	}
	part.Recorded.StartMs = new(masters[0].allocatedMs - zoneMs)
	part.AMMemoryMB, part.AMVCores, part.AMResources = masters[0].memoryMB, masters[0].vcores, masters[0].resources
	workers = slices.DeleteFunc(workers, func(c *container) bool { return c.wasted })
	count := len(workers)
	workers = slices.DeleteFunc(workers, func(c *container) bool { return c.releasedMs < c.allocatedMs })
	complete := a.summary != nil && len(workers) == count
	// Totals say more than containers without sizes, or some of the containers.
	if len(workers) == 0 || part.Work.Trust == importer.Estimated && (!complete || workers[0].memoryMB == 0) {
		return
	}
	// The log shows containers, not the tasks within them, so no framework's AM can replay them.
	part.Type, part.Tasks = traces.Generic, stages(workers)
	part.Work = importer.Basis{Trust: importer.Inferred, Note: "container lifetimes"}
	part.Recorded.TotalsOnly = false
	part.Recorded.Estimated = workers[0].memoryMB == 0 // no line gave a size
	if len(masters) == 1 {
		a.keepLatencies(&part.App, masters[0], workers, zoneMs)
	}
	if !complete || part.KilledMs != nil {
		part.Work = importer.Basis{Trust: importer.Estimated, Note: "killed or unfinished: container lifetimes so far"}
	}
}

// allocated returns the AMs' containers and the others, each in order of allocation.
// Where no line names an attempt's AM, it is the first that the attempt was given.
func (a *app) allocated() (masters, workers []*container) {
	numbers := slices.SortedFunc(maps.Keys(a.containers), func(x, y string) int {
		return cmp.Or(cmp.Compare(a.containers[x].allocatedMs, a.containers[y].allocatedMs), strings.Compare(x, y))
	})
	seen := map[string]bool{}
	for _, number := range numbers {
		attempt, _, _ := strings.Cut(number, "_")
		switch c := a.containers[number]; {
		case c.allocatedMs == 0:
		case c.isAM || !seen[attempt]:
			masters, seen[attempt] = append(masters, c), true
		default:
			workers = append(workers, c)
		}
	}
	return masters, workers
}

// stages makes a task of each container, from when its AM got it. Containers are all asked for at once,
// which takes the old cluster's queueing out; but one that began when all before it had ended is taken
// to have depended on them.
func stages(containers []*container) []traces.Tasks {
	rows := make([]traces.Tasks, len(containers))
	var stage string
	var after []string
	var count int
	var lastEndMs int64
	for i, c := range containers {
		if i == 0 || c.allocatedMs >= lastEndMs {
			if i > 0 {
				after = []string{stage}
			}
			count++
			stage = "wave" + strconv.Itoa(count)
		}
		lastEndMs = max(lastEndMs, c.releasedMs)
		rows[i] = traces.Tasks{Stage: stage, After: after, Count: 1, MemoryMB: c.memoryMB, VCores: c.vcores, Resources: c.resources,
			DurationMs: max(0, c.releasedMs-max(c.allocatedMs, c.acquiredMs))}
	}
	return rows
}
