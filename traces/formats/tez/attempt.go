package tez

import (
	"cmp"
	"iter"
	"regexp"
	"strings"
)

// An attempt is one run of a task. One that is killed before it starts has only its creation.
type attempt struct {
	created, allocated, start, end int64
	container                      string
	shuffleMs                      int64 // from its start until it had fetched its input; 0 if unknown
	used                           used

	// An attempt whose output is lost afterwards has both succeeded and failed.
	succeeded, failed bool
	threw             bool // it failed in a way that it would on any cluster
	lostNode          bool // while it ran, or afterwards
	prunes            bool // it tells other vertices which partitions of a table to read
}

// fetchFailure matches what Tez's inputs report when they give up on a source, which is no fault of the task's.
var fetchFailure = regexp.MustCompile(`error in shuffle in |Error during shuffle|Fetch failed|Shuffle Scheduler Failed`)

func attemptOf(e *entity) attempt {
	info := &e.OtherInfo
	a := attempt{
		created: info.CreationTime, allocated: info.AllocationTime,
		start: cmp.Or(info.StartTime, e.timeOf("TASK_ATTEMPT_STARTED")), end: info.EndTime,
		container: cmp.Or(info.ContainerID, e.related("containerId")),
		succeeded: info.Status == "SUCCEEDED",
		failed:    info.Status == "FAILED" || info.Status == "KILLED",
	}
	switch info.TaskAttemptErrorEnum {
	case "OUTPUT_LOST": // the Timeline Server keeps only the last status
		a.succeeded = true
	case "NODE_FAILED":
		a.lostNode = true
	case "FRAMEWORK_ERROR", "APPLICATION_ERROR": // an exception is the first, unless the task reports it itself
		a.threw = info.Status == "FAILED" && !fetchFailure.MatchString(info.Diagnostics)
	}
	a.count(info.Counters.all)
	return a
}

// count takes in the attempt's counters.
func (a *attempt) count(all iter.Seq[counter]) {
	a.used = usedBy(all)
	for c := range all {
		switch {
		case c.name == "SHUFFLE_PHASE_TIME": // each input may have its own
			a.shuffleMs = max(a.shuffleMs, c.value)
		case strings.HasPrefix(c.name, "RECORDS_OUT_OPERATOR_EVENT_"): // Hive's AppMasterEventOperator
			a.prunes = true
		}
	}
}

// ran reports whether the attempt has both begun and ended.
func (a attempt) ran() bool { return a.start > 0 && a.end >= a.start }

// merged returns what two records of an attempt say together.
func (a attempt) merged(b attempt) attempt {
	// A new AM that recovers nothing uses the same names again.
	if a.start > 0 && b.start > 0 && a.start != b.start {
		if a.start > b.start {
			return a
		}
		return b
	}
	return attempt{
		created: earlier(a.created, b.created), allocated: earlier(a.allocated, b.allocated),
		start: earlier(a.start, b.start), end: earlier(a.end, b.end),
		container: cmp.Or(a.container, b.container), shuffleMs: max(a.shuffleMs, b.shuffleMs), used: a.used.merged(b.used),
		succeeded: a.succeeded || b.succeeded, failed: a.failed || b.failed,
		threw: a.threw || b.threw, lostNode: a.lostNode || b.lostNode, prunes: a.prunes || b.prunes,
	}
}
