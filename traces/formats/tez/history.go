package tez

import (
	"cmp"
	"slices"

	"yarnsim/traces/airflow"
)

// A form is a way in which history is kept. A set of forms is their union.
type form uint8

const (
	jsonForm form = 1 << iota // the simple log, or the Timeline Server's
	protobufForm
	logForm
)

// A history is what some files say of one application. Times are epoch milliseconds, and 0 if unknown.
type history struct {
	forms       form
	user, queue string
	label       airflow.Label
	properties  map[string]string // nil if no file has the AM's configuration
	// The submission and the launch are those of the AM's first attempt.
	submitted, launched int64
	amStarts            map[int]int64 // by the number of the AM's attempt
	first               int64         // the earliest time of any entity

	dags        map[int]*dag
	vertexNames map[key]string
	attempts    map[key]attempt

	logged logged
}

// logged is what only the AM's log says.
type logged struct {
	properties map[string]string // the few that its messages show
	sizes      map[key]size      // of each vertex's containers
	// These two are on the log's local clock, so only their difference means something.
	lastDAGEnded, sessionClosed int64
}

type size struct {
	memoryMB, vcores int32
	reused           bool // it is that of a container which was granted for another task
}

type dag struct {
	forms            form // those that mention it
	name             string
	plan             *plan
	submitted, ended int64
	status           string // once it has ended
	succeededTasks   *int   // where the history counts them

	loggedEdges []edge // an edge may come several times, with and without its type
	logsEdges   bool   // the log has the messages of its vertices, and so all its edges
	inManifest  bool   // the protobuf history's manifest says that it has ended
}

func newHistory() *history {
	return &history{
		amStarts: map[int]int64{}, dags: map[int]*dag{}, vertexNames: map[key]string{}, attempts: map[key]attempt{},
		logged: logged{properties: map[string]string{}, sizes: map[key]size{}},
	}
}

// earlier returns the earlier of two times that are known.
func earlier(a, b int64) int64 {
	if a <= 0 || b <= 0 {
		return max(0, a, b)
	}
	return min(a, b)
}

// latestUpTo returns the latest of some sorted times that is not after limit, or 0.
func latestUpTo(times []int64, limit int64) int64 {
	n, found := slices.BinarySearch(times, limit)
	switch {
	case found:
		return limit
	case n == 0:
		return 0
	}
	return times[n-1]
}

func (h *history) dag(number int) *dag {
	if h.dags[number] == nil {
		h.dags[number] = &dag{}
	}
	return h.dags[number]
}

func (h *history) add(id id, e *entity, from form) {
	info := &e.OtherInfo
	h.forms |= from
	h.user = cmp.Or(h.user, e.related("user"), info.User)
	filteredQueue, _ := e.PrimaryFilters.QueueName.(string)
	h.queue = cmp.Or(h.queue, info.QueueName, filteredQueue)
	h.first = earlier(h.first, cmp.Or(info.CreationTime, e.StartTime, e.timeOf("DAG_SUBMITTED")))
	switch id.kind {
	case "application":
		if info.Config != nil {
			h.properties, h.label = keepProperties(info.Config), airflow.LabelIn(info.Config)
		}
	case "appattempt":
		h.submitted = earlier(h.submitted, info.AppSubmitTime)
		h.launched = earlier(h.launched, e.timeOf("AM_LAUNCHED"))
		h.addAMStart(id.amAttempt(), e.timeOf("AM_STARTED"))
	case "dag":
		h.dag(id.dag).merge(dagOf(e, from))
		for name, text := range info.VertexNameIDMapping {
			if vertex, known := parseID(text); known {
				h.nameVertex(vertex.key, name)
			}
		}
	case "vertex":
		h.nameVertex(id.key, info.VertexName)
	case "attempt":
		h.dag(id.dag).forms |= from
		h.nameVertex(id.ofVertex(), info.VertexName)
		h.addAttempt(id.key, attemptOf(e))
	}
}

func (h *history) addAMStart(amAttempt int, at int64) {
	if at > 0 {
		h.amStarts[amAttempt] = earlier(h.amStarts[amAttempt], at)
	}
}

// nameVertex keeps the greater of two names, so that the order in which they come plays no part.
func (h *history) nameVertex(vertex key, name string) {
	h.vertexNames[vertex] = max(h.vertexNames[vertex], name)
}

func (h *history) addAttempt(k key, more attempt) {
	h.attempts[k] = h.attempts[k].merged(more)
}

// addSize keeps the size that is nearest to what a vertex asked for: a grant is rounded up, and a reused container may have any size.
func (h *history) addSize(vertex key, s size) {
	known, seen := h.logged.sizes[vertex]
	switch {
	case !seen, known.reused && !s.reused:
		h.logged.sizes[vertex] = s
	case known.reused == s.reused:
		h.logged.sizes[vertex] = size{min(s.memoryMB, known.memoryMB), min(s.vcores, known.vcores), s.reused}
	}
}

func dagOf(e *entity, from form) *dag {
	info := &e.OtherInfo
	d := &dag{forms: from, plan: info.DAGPlan, submitted: e.timeOf("DAG_SUBMITTED")}
	if d.plan != nil {
		d.name = d.plan.DAGName
	}
	if info.EndTime > 0 { // before that, the status is RUNNING
		d.ended, d.status, d.succeededTasks = info.EndTime, info.Status, info.NumSucceededTasks
	}
	return d
}

func (d *dag) merge(other *dag) {
	d.forms |= other.forms
	d.name = cmp.Or(d.name, other.name)
	d.plan = cmp.Or(d.plan, other.plan)
	d.submitted = earlier(d.submitted, other.submitted)
	d.ended = max(d.ended, other.ended)
	d.status = cmp.Or(d.status, other.status)
	d.succeededTasks = cmp.Or(d.succeededTasks, other.succeededTasks)
	d.loggedEdges = append(d.loggedEdges, other.loggedEdges...)
	d.logsEdges = d.logsEdges || other.logsEdges
	d.inManifest = d.inManifest || other.inManifest
}

// edges returns those of the DAG, and whether any file gives them.
func (d *dag) edges() (edges []edge, known bool) {
	if d.plan != nil {
		return d.plan.Edges, true
	}
	return d.loggedEdges, d.logsEdges
}

// merge adds what another file says.
func (h *history) merge(other *history) {
	h.forms |= other.forms
	h.user = cmp.Or(h.user, other.user)
	h.queue = cmp.Or(h.queue, other.queue)
	h.submitted = earlier(h.submitted, other.submitted)
	h.launched = earlier(h.launched, other.launched)
	h.first = earlier(h.first, other.first)
	if h.properties == nil {
		h.properties, h.label = other.properties, other.label
	}
	for amAttempt, at := range other.amStarts {
		h.addAMStart(amAttempt, at)
	}
	for number, d := range other.dags {
		h.dag(number).merge(d)
	}
	for vertex, name := range other.vertexNames {
		h.nameVertex(vertex, name)
	}
	for k, a := range other.attempts {
		h.addAttempt(k, a)
	}
	for vertex, s := range other.logged.sizes {
		h.addSize(vertex, s)
	}
	for property, value := range other.logged.properties {
		h.logged.properties[property] = cmp.Or(h.logged.properties[property], value)
	}
	h.logged.lastDAGEnded = max(h.logged.lastDAGEnded, other.logged.lastDAGEnded)
	h.logged.sessionClosed = max(h.logged.sessionClosed, other.logged.sessionClosed)
}
