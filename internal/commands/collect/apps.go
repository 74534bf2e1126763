package collect

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"yarnsim/internal/commands/livecluster"
	"yarnsim/traces/formats/collected"
	"yarnsim/traces/formats/rest"
	"yarnsim/traces/rmreport"
)

// overlapMs is how far before the latest known end a poll asks. An application gets its finishedTime before
// it is saved as ended, so ends do not show in their order.
const overlapMs = 60_000

var endedStates = []string{"FINISHED", "FAILED", "KILLED"}

// A listing is the applications of one reply that the collector may view.
type listing struct {
	reports []*rmreport.Report
	hidden  int
}

func list(ctx context.Context, client *livecluster.Client, query livecluster.AppsQuery) (listing, error) {
	reply, err := client.Apps(ctx, query)
	if err != nil {
		return listing{}, err
	}
	l := listing{hidden: reply.Hidden}
	err = rest.Decode(bytes.NewReader(reply.Body), func(report *rmreport.Report) error {
		switch {
		case report.ID == "" || report.StartedMs < 0:
			return errors.New("an application lacks id or startedTime")
		case report.StartedMs == 0:
			l.hidden++
		default:
			l.reports = append(l.reports, trimmed(report))
		}
		return nil
	})
	if err != nil {
		return listing{}, fmt.Errorf("%s: %w", reply.Name, err)
	}
	return l, nil
}

// trimmed drops the requests for hosts and racks.
func trimmed(report *rmreport.Report) *rmreport.Report {
	report.Requests = slices.DeleteFunc(report.Requests, func(request rmreport.Request) bool { return !request.IsTotal() })
	return report
}

// momentMs returns the ResourceManager's time, if an application is live to tell it, and else 0.
func (l listing) momentMs() (ms int64) {
	for _, report := range l.reports {
		if !report.Ended() && report.ElapsedMs > 0 {
			ms = max(ms, report.LatestMs())
		}
	}
	return ms
}

// known is what the poll before saw of the applications.
type known struct {
	live, ended map[string]*rmreport.Report
	lastEnded   collected.Ended
	atMs        int64 // 0 before the first poll
}

func knownOf(reports []*rmreport.Report, poll collected.Header) known {
	k := known{map[string]*rmreport.Report{}, map[string]*rmreport.Report{}, poll.LastEnded, poll.AtMs}
	for _, report := range reports {
		if report.Ended() {
			k.ended[report.ID] = report
			delete(k.live, report.ID)
		} else {
			k.live[report.ID] = report
		}
	}
	return k
}

// listEnded asks for the applications that have ended since. Call it after the live ones were listed, so that one
// which ends in between is in both lists rather than in neither.
func (k known) listEnded(ctx context.Context, client *livecluster.Client, live listing) (listing, error) {
	query := livecluster.AppsQuery{States: endedStates, FinishedSinceMs: k.lastEnded.AtMs - overlapMs}
	ended, err := list(ctx, client, query)
	if err != nil {
		return ended, err
	}
	// One whose end took longer than the overlap to be saved is found further back.
	sinceMs := query.FinishedSinceMs
	for _, report := range k.vanished(live, ended) {
		sinceMs = min(sinceMs, report.StartedMs)
	}
	if sinceMs == query.FinishedSinceMs {
		return ended, nil
	}
	query.FinishedSinceMs = sinceMs
	return list(ctx, client, query)
}

// vanished returns the applications that were live, and are now in neither list.
func (k known) vanished(live, ended listing) map[string]*rmreport.Report {
	vanished := maps.Clone(k.live)
	for _, report := range slices.Concat(live.reports, ended.reports) {
		delete(vanished, report.ID)
	}
	return vanished
}

// isNews reports whether the folder lacks the report of an ended application. Its totals grow until its AM has exited.
func (k known) isNews(report *rmreport.Report) bool {
	before := k.ended[report.ID]
	return before == nil || report.MemorySeconds > before.MemorySeconds
}

func (k known) hadEnded(report *rmreport.Report) bool {
	return report.ID == k.lastEnded.ID || k.ended[report.ID] != nil
}

// isAmong reports whether the ResourceManager shows that it is of the same cluster, or there is nothing to show.
func (k known) isAmong(live, ended listing) bool {
	isEmpty := len(k.live) == 0 && k.lastEnded.ID == ""
	return isEmpty || len(k.vanished(live, ended)) < len(k.live) || slices.ContainsFunc(ended.reports, k.hadEnded)
}

// gap returns the time in which applications may have been forgotten, or nil. The ResourceManager forgets them in
// the order of their ends, so while it lists one that had ended before, it lists all that have ended since.
func (k known) gap(live, ended listing, nowMs int64) *collected.Gap {
	vanished := len(k.vanished(live, ended))
	remembers := slices.ContainsFunc(ended.reports, k.hadEnded)
	if k.lastEnded.ID == "" {
		remembers = k.continuesWith(ended)
	}
	if k.atMs == 0 || remembers && vanished == 0 {
		return nil
	}
	gap := &collected.Gap{FromMs: k.atMs, ToMs: nowMs, Vanished: vanished}
	for _, report := range ended.reports {
		if report.FinishedMs > k.atMs && !remembers {
			gap.ToMs = min(gap.ToMs, report.FinishedMs)
		}
	}
	return gap
}

// continuesWith is for a ResourceManager on which nothing had ended. It reports whether the applications that
// are new begin with about the next number. A client may take a number and submit nothing, so a few may be missing.
func (k known) continuesWith(ended listing) bool {
	const unusedNumbers = 100
	var highest int64
	for id := range k.live {
		highest = max(highest, numberOf(id))
	}
	isNext := func(report *rmreport.Report) bool {
		return k.live[report.ID] == nil && numberOf(report.ID) <= highest+unusedNumbers
	}
	isNew := func(report *rmreport.Report) bool { return k.live[report.ID] == nil }
	return !slices.ContainsFunc(ended.reports, isNew) || slices.ContainsFunc(ended.reports, isNext)
}

// numberOf returns the 42 of application_1700000000000_0042.
func numberOf(id string) int64 {
	number, _ := strconv.ParseInt(id[strings.LastIndex(id, "_")+1:], 10, 64) // any other id counts as 0
	return number
}

// lastToEnd returns the zero value for an empty list.
func (l listing) lastToEnd() (last collected.Ended) {
	for _, report := range l.reports {
		if report.FinishedMs > last.AtMs {
			last = collected.Ended{ID: report.ID, AtMs: report.FinishedMs}
		}
	}
	return last
}
