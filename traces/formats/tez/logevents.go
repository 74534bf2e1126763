package tez

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// historyMark begins the message that HistoryEventHandler logs for each event.
const historyMark = "[HISTORY][DAG:"

// A loggedEvent says which fields of an event's message name its subject and its time.
type loggedEvent struct{ subject, time string }

var loggedEvents = map[string]loggedEvent{
	"AM_LAUNCHED":           {"appAttemptId", "launchTime"},
	"AM_STARTED":            {"appAttemptId", "startTime"},
	"DAG_SUBMITTED":         {"dagID", "submitTime"},
	"DAG_FINISHED":          {"dagId", "finishTime"},
	"VERTEX_INITIALIZED":    {"vertexId", "initedTime"},
	"TASK_ATTEMPT_STARTED":  {"taskAttemptId", "startTime"},
	"TASK_ATTEMPT_FINISHED": {"taskAttemptId", "finishTime"},
}

var (
	finalStates = []string{"SUCCEEDED", "FAILED", "KILLED", "ERROR"}
	// A vertex's name is the user's text, and comes before the first id.
	loggedVertexName = regexp.MustCompile(`^vertexName=(.*?), (?:vertexId=vertex|taskId=task|taskAttemptId=attempt)_`)
)

// earliestTimeMs is in 2001. A time before it has lost some of its digits.
const earliestTimeMs = 1_000_000_000_000

// readEvent reads the text after historyMark, such as "N/A][Event:AM_STARTED]: appAttemptId=..., startTime=...".
func (r *logReader) readEvent(line, text string) error {
	_, text, _ = strings.Cut(text, "][Event:")
	eventType, text, _ := strings.Cut(text, "]: ")
	if eventType == "TASK_FINISHED" {
		r.readTaskCounters(parseFields(text))
		return nil
	}
	keys, used := loggedEvents[eventType]
	if !used {
		return nil
	}
	f := parseFields(text)
	subject, known := parseID(f.values[keys.subject])
	at := f.number(keys.time)
	isEnd := strings.HasSuffix(eventType, "_FINISHED")
	if !known || at < earliestTimeMs || isEnd && !slices.Contains(finalStates, f.values["status"]) {
		return fmt.Errorf("the event %s is cut short or wrong", eventType)
	}
	e := entity{Events: []event{{EventType: eventType, TS: at}}, OtherInfo: f.otherInfo()}
	if isEnd {
		e.OtherInfo.EndTime = at
	}
	h := r.found.of(subject.app)
	switch eventType {
	case "DAG_SUBMITTED":
		h.dag(subject.dag).merge(&dag{name: r.nextDAGName})
		r.nextDAGName = ""
	case "DAG_FINISHED":
		h.logged.lastDAGEnded = max(h.logged.lastDAGEnded, localTimeMs(line))
		for c := range f.counters {
			if c.name == "NUM_SUCCEEDED_TASKS" {
				e.OtherInfo.NumSucceededTasks = new(int(c.value))
			}
		}
	}
	h.add(subject, &e, logForm)
	if isEnd && subject.kind == "attempt" { // one that did not succeed has its counters here
		h.addAttempt(subject.key, attempt{used: usedBy(f.counters)})
	}
	r.current = subject
	return nil
}

// readTaskCounters gives a task's counters to its successful attempt, whose own message has none.
func (r *logReader) readTaskCounters(f fields) {
	subject, known := parseID(f.values["successfulAttemptID"])
	if !known || subject.kind != "attempt" {
		return
	}
	var a attempt
	a.count(f.counters)
	r.found.of(subject.app).addAttempt(subject.key, a)
}

// fields are those of an event's message.
type fields struct {
	values map[string]string
	tail   string // the diagnostics, which may be any text, and what follows them
}

func parseFields(text string) fields {
	f := fields{values: map[string]string{}}
	if match := loggedVertexName.FindStringSubmatch(text); match != nil {
		f.values["vertexName"] = match[1]
		text = text[len("vertexName=")+len(match[1]):]
	}
	text, f.tail, _ = strings.Cut(text, ", diagnostics=")
	for field := range strings.SplitSeq(text, ", ") {
		name, value, _ := strings.Cut(field, "=")
		f.values[name] = cmp.Or(f.values[name], strings.TrimSpace(value))
	}
	return f
}

func (f fields) number(name string) int64 {
	n, _ := strconv.ParseInt(f.values[name], 10, 64) // a field that a release lacks is 0
	return n
}

// otherInfo copies the texts that are kept, so that they do not hold on to their lines.
func (f fields) otherInfo() otherInfo {
	info := otherInfo{
		VertexName: strings.Clone(f.values["vertexName"]), ContainerID: strings.Clone(f.values["containerId"]),
		Status: strings.Clone(f.values["status"]), TaskAttemptErrorEnum: f.values["errorEnum"], Diagnostics: f.tail,
		AppSubmitTime: f.number("appSubmitTime"), CreationTime: f.number("creationTime"),
		AllocationTime: f.number("allocationTime"), StartTime: f.number("startTime"),
	}
	if queue := f.values["queueName"]; queue != "null" {
		info.QueueName = strings.Clone(queue)
	}
	return info
}

// counters yields each. The name of a group stands before its counters, without a value.
func (f fields) counters(yield func(counter) bool) {
	_, list, _ := strings.Cut(f.tail, ", counters=")
	group := ""
	for item := range strings.SplitSeq(list, ", ") {
		name, digits, hasValue := strings.Cut(item, "=")
		name = strings.TrimSpace(name)
		if !hasValue {
			group = name
		}
		value, err := strconv.ParseInt(strings.TrimSpace(digits), 10, 64)
		if err == nil && !yield(counter{group, name, value}) {
			return
		}
	}
}

// localTimeMs returns the time that opens a line, in a zone that the log does not name, or 0.
func localTimeMs(line string) int64 {
	const layout = "2006-01-02 15:04:05,000"
	at, err := time.Parse(layout, strings.Replace(line[:min(len(line), len(layout))], "T", " ", 1))
	if err != nil {
		return 0
	}
	return at.UnixMilli()
}
