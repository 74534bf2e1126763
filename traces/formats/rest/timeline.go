package rest

import (
	"bufio"
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"regexp"
	"slices"
	"strings"

	"yarnsim/traces/rmreport"
)

var (
	// entitiesReply matches the start of an entity of Timeline Service v2, or of a list of them.
	entitiesReply = regexp.MustCompile(`^\s*(\[\s*)?\{\s*"(metrics|events|createdtime|idprefix|id|type|info|configs|isrelatedto|relatesto)"\s*:`)
	// A job's settings can push the entity's type out of sight, so its events count too.
	applicationSign = regexp.MustCompile(`"type"\s*:\s*"YARN_APPLICATION"|"id"\s*:\s*"YARN_APPLICATION_(CREATED|FINISHED|MEMORY)"`)
)

func isTimeline(head []byte) bool { return entitiesReply.Match(head) && applicationSign.Match(head) }

// An entity is an application as TimelineServiceV2Publisher writes it.
type entity struct {
	ID, Type    string
	CreatedTime int64
	Info        entityInfo
	Configs     struct {
		Label   string `json:"YARN_APP_NODE_LABEL_EXPRESSION"`
		AMLabel string `json:"YARN_AM_NODE_LABEL_EXPRESSION"`
	}
	Events  []event
	Metrics []struct {
		ID     string
		Values map[int64]float64 // by time
	}
}

type entityInfo struct {
	Name        string   `json:"YARN_APPLICATION_NAME"`
	Type        string   `json:"YARN_APPLICATION_TYPE"`
	User        string   `json:"YARN_APPLICATION_USER"`
	Queue       string   `json:"YARN_APPLICATION_QUEUE"`
	State       string   `json:"YARN_APPLICATION_STATE"`
	FinalStatus string   `json:"YARN_APPLICATION_FINAL_STATUS"`
	Tags        []string `json:"YARN_APPLICATION_TAGS"`
	Unmanaged   bool     `json:"YARN_APPLICATION_UNMANAGED_APPLICATION"`
	Priority    int64    `json:"YARN_APPLICATION_PRIORITY"`
}

type event struct {
	ID        string
	Timestamp int64
	Info      entityInfo
}

func decodeTimeline(replies io.Reader, add func(*rmreport.Report) error) error {
	buffered := bufio.NewReader(replies)
	isList := opensWith(buffered, "[")
	d := json.NewDecoder(buffered)
	next := func() error {
		return decodeOne(d, entity{}, func(e *entity) error {
			if e.Type != "YARN_APPLICATION" {
				return nil
			}
			report, err := e.report()
			if err != nil {
				return err
			}
			return add(report)
		})
	}
	if !isList {
		return eachReply(d, next)
	}
	return eachReply(d, func() error { return eachItem(d, '[', next) })
}

var errFields = errors.New("it lacks its info, events or metrics; ask Timeline Service v2 for it with fields=ALL")

func (e *entity) report() (*rmreport.Report, error) {
	info := e.Info
	r := &rmreport.Report{ID: e.ID, User: info.User, Name: info.Name, Queue: info.Queue, State: info.State, FinalStatus: info.FinalStatus,
		Type: info.Type, Tags: strings.Join(info.Tags, ","), Unmanaged: info.Unmanaged, Priority: info.Priority,
		Label: e.Configs.Label, AMLabel: e.Configs.AMLabel, StartedMs: e.CreatedTime,
		MemorySeconds: e.metric("YARN_APPLICATION_MEMORY"), PreemptedMemorySeconds: e.metric("YARN_APPLICATION_MEM_PREEMPT_METRIC"),
		VCoreSeconds: e.metric("YARN_APPLICATION_CPU"), PreemptedVCoreSeconds: e.metric("YARN_APPLICATION_CPU_PREEMPT_METRIC")}
	slices.SortStableFunc(e.Events, func(a, b event) int { return cmp.Compare(a.Timestamp, b.Timestamp) })
	for _, event := range e.Events {
		switch event.ID {
		case "YARN_APPLICATION_LAUNCHED":
			r.LaunchMs = cmp.Or(r.LaunchMs, &event.Timestamp)
		case "YARN_APPLICATION_UPDATED": // a move, or a new priority
			r.Queue, r.Priority = cmp.Or(event.Info.Queue, r.Queue), event.Info.Priority
		case "YARN_APPLICATION_FINISHED":
			r.FinishedMs = event.Timestamp
		}
	}
	if len(e.Events) == 0 || r.Ended() && (r.State == "" || len(e.Metrics) == 0) {
		return nil, errFields
	}
	return r, nil
}

// metric returns the latest value, or 0.
func (e *entity) metric(id string) int64 {
	for _, metric := range e.Metrics {
		if metric.ID == id && len(metric.Values) > 0 {
			latest := slices.Max(slices.Collect(maps.Keys(metric.Values)))
			return int64(min(max(0, metric.Values[latest]), 1e18))
		}
	}
	return 0
}
