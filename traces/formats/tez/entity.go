package tez

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
)

// An entity holds the fields that are used of every type of entity. Tez's ATSConstants names them.
// The protobuf history and the AM's log are turned into entities too.
type entity struct {
	ID        string `json:"entity"`
	StartTime int64  // the Timeline Server's
	Events    []event
	// RelatedEntities is a list in the simple log, where it names the user and the container, and else an object.
	RelatedEntities any
	// PrimaryFilters name the queue in the simple log. The Timeline Server has lists there.
	PrimaryFilters struct{ QueueName any }
	OtherInfo      otherInfo
}

type event struct {
	EventType     string
	TS, Timestamp int64 // the simple log has the first, and the Timeline Server the second
}

type otherInfo struct {
	User, QueueName, VertexName, ContainerID  string
	Status, TaskAttemptErrorEnum, Diagnostics string
	AppSubmitTime                             int64
	CreationTime, AllocationTime              int64
	StartTime, EndTime                        int64
	NumSucceededTasks                         *int
	Config, VertexNameIDMapping               map[string]string
	DAGPlan                                   *plan
	Counters                                  counters
}

type plan struct {
	DAGName string
	Edges   []edge
}

type edge struct{ InputVertexName, OutputVertexName, DataMovementType string }

type counters struct {
	CounterGroups []struct {
		CounterGroupName string
		Counters         []struct {
			CounterName  string
			CounterValue int64
		}
	}
}

// timeOf returns when an event happened to the entity, or 0.
func (e *entity) timeOf(eventType string) int64 {
	for _, event := range e.Events {
		if event.EventType == eventType {
			return cmp.Or(event.TS, event.Timestamp)
		}
	}
	return 0
}

// related returns the name of the simple log's related entity of a type, or "".
func (e *entity) related(entityType string) string {
	related, _ := e.RelatedEntities.([]any)
	for _, item := range related {
		other, _ := item.(map[string]any)
		if other["entitytype"] == entityType {
			name, _ := other["entity"].(string)
			return name
		}
	}
	return ""
}

// An id is a parsed name of an entity. Each holds the numbers of all that it is part of.
type id struct {
	kind, app string
	key
}

// A key is a place in an application. The numbers that do not apply are 0.
type key struct{ dag, vertex, task, try int }

// amAttempt returns the number in the id of an application's attempt, which stands where a DAG's would.
func (id id) amAttempt() int { return id.dag }

// ofVertex returns the key of the vertex that a task or an attempt belongs to.
func (k key) ofVertex() key { return key{dag: k.dag, vertex: k.vertex} }

func compareKeys(a, b key) int {
	return cmp.Or(a.dag-b.dag, a.vertex-b.vertex, a.task-b.task, a.try-b.try)
}

var idPattern = regexp.MustCompile(`^(?:tez_)?(application|appattempt|dag|vertex|attempt)(_\d+_\d+)((?:_\d{1,9}){0,4})$`)

func parseID(text string) (id, bool) {
	match := idPattern.FindStringSubmatch(text)
	if match == nil {
		return id{}, false
	}
	var n [4]int
	for i, digits := range strings.Split(match[3], "_")[1:] {
		n[i], _ = strconv.Atoi(digits) // the pattern admits only numbers
	}
	return id{match[1], "application" + match[2], key{n[0], n[1], n[2], n[3]}}, true
}
