package tez

import (
	"cmp"
	"maps"
	"regexp"
	"strconv"
	"strings"
)

// An entity holds the fields that are used of every type of entity. Tez's ATSConstants names them.
type entity struct {
	ID        string `json:"entity"`
	StartTime int64  // the Timeline Server's
	Events    []struct {
		EventType     string
		TS, Timestamp int64 // the simple log has the first, and the Timeline Server the second
	}
	// RelatedEntities is a list in the simple log, where it names the user, and else an object.
	RelatedEntities any
	OtherInfo       struct {
		User, QueueName, VertexName                     string
		Status, TaskAttemptErrorEnum                    string
		AppSubmitTime, CreationTime, StartTime, EndTime int64
		NumSucceededTasks                               *int
		Config, VertexNameIDMapping                     map[string]string
		DAGPlan                                         *plan
	}
}

type plan struct {
	DAGName string
	Edges   []struct{ InputVertexName, OutputVertexName string }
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

func (e *entity) user() string {
	related, _ := e.RelatedEntities.([]any)
	for _, item := range related {
		if other, _ := item.(map[string]any); other["entitytype"] == "user" {
			name, _ := other["entity"].(string)
			return name
		}
	}
	return e.OtherInfo.User
}

// An id is a parsed name of an entity. Each holds the numbers of all that it is part of.
type id struct {
	kind, app string
	key
}

// A key is a place in an application. The numbers that do not apply are 0.
type key struct{ dag, vertex, task, try int }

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

// A history is what some files say of one application. Times are epoch milliseconds, and 0 if unknown.
type history struct {
	user, queue string
	properties  map[string]string
	// Those of the AM are of its first attempt.
	submitted, launched, started int64
	first                        int64 // the earliest time of any entity

	dags        map[int]dag
	vertexNames map[key]string
	attempts    map[key]attempt // those that have ended
}

type dag struct {
	plan             *plan
	submitted, ended int64
	status           string // once it has ended
	succeededTasks   *int   // where the history counts them
}

type attempt struct {
	created, start, end int64
	succeeded, threw    bool
}

func newHistory() *history {
	return &history{dags: map[int]dag{}, vertexNames: map[key]string{}, attempts: map[key]attempt{}}
}

// earlier returns the earlier of two times that are known.
func earlier(a, b int64) int64 {
	if a <= 0 || b <= 0 {
		return max(0, a, b)
	}
	return min(a, b)
}

func (h *history) add(id id, e *entity) {
	info := &e.OtherInfo
	h.user, h.queue = cmp.Or(h.user, e.user()), cmp.Or(h.queue, info.QueueName)
	h.first = earlier(h.first, cmp.Or(e.StartTime, e.timeOf("DAG_SUBMITTED")))
	switch id.kind {
	case "application":
		if info.Config != nil {
			h.properties = keepProperties(info.Config)
		}
	case "appattempt":
		h.submitted = earlier(h.submitted, info.AppSubmitTime)
		h.launched = earlier(h.launched, e.timeOf("AM_LAUNCHED"))
		h.started = earlier(h.started, e.timeOf("AM_STARTED"))
	case "dag":
		h.addDAG(id.dag, dag{info.DAGPlan, e.timeOf("DAG_SUBMITTED"), info.EndTime, info.Status, info.NumSucceededTasks})
		for name, text := range info.VertexNameIDMapping {
			if vertex, known := parseID(text); known {
				h.vertexNames[vertex.key] = max(h.vertexNames[vertex.key], name)
			}
		}
	case "vertex":
		h.vertexNames[id.key] = cmp.Or(info.VertexName, h.vertexNames[id.key])
	case "attempt":
		if info.StartTime > 0 && info.EndTime >= info.StartTime {
			// Tez calls an exception in a task a framework error, unless the task reports it itself.
			threw := info.TaskAttemptErrorEnum == "FRAMEWORK_ERROR" || info.TaskAttemptErrorEnum == "APPLICATION_ERROR"
			h.attempts[id.key] = attempt{earlier(info.CreationTime, info.StartTime), info.StartTime, info.EndTime,
				info.Status == "SUCCEEDED", info.Status == "FAILED" && threw}
		}
	}
}

func (h *history) addDAG(number int, more dag) {
	known := h.dags[number]
	if more.ended <= 0 { // an earlier reply says RUNNING
		more.status, more.succeededTasks = "", nil
	}
	h.dags[number] = dag{cmp.Or(known.plan, more.plan), earlier(known.submitted, more.submitted), max(known.ended, more.ended),
		cmp.Or(known.status, more.status), cmp.Or(known.succeededTasks, more.succeededTasks)}
}

// merge adds what another file says.
func (h *history) merge(other *history) {
	h.user, h.queue = cmp.Or(h.user, other.user), cmp.Or(h.queue, other.queue)
	h.submitted, h.launched = earlier(h.submitted, other.submitted), earlier(h.launched, other.launched)
	h.started, h.first = earlier(h.started, other.started), earlier(h.first, other.first)
	if h.properties == nil {
		h.properties = other.properties
	}
	for number, d := range other.dags {
		h.addDAG(number, d)
	}
	for vertex, name := range other.vertexNames {
		h.vertexNames[vertex] = cmp.Or(h.vertexNames[vertex], name)
	}
	maps.Copy(h.attempts, other.attempts)
}
