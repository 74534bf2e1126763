package tez

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"google.golang.org/protobuf/encoding/protowire"
)

// A run is a made-up application, which the tests write out in each form of history. Its times count from zero.
type run []madeDAG

type madeDAG struct {
	submitted, ended int64
	status           string // SUCCEEDED by default
	vertices         []string
	edges            []edge
	attempts         []madeAttempt
}

type madeAttempt struct {
	vertex, task, try   int
	created, start, end int64
	outcome             string // a status and a cause; SUCCEEDED by default
	diagnostics         string
	counters            map[string]int64
	inputBytes          []int64 // each in a group of its own
}

const (
	zero       = 1_760_000_000_000
	appNumber  = "1760000000000_0007"
	madeApp    = "application_" + appNumber
	madeAM     = "appattempt_" + appNumber + "_000001"
	amStartsAt = 1000
)

// A madeEvent has its data under the names that the JSON and the protobuf history give them.
type madeEvent struct {
	kind, subject string
	at            int64
	data          map[string]any
	dag           int
	message       string // in the AM's log
}

func epoch(ms int64) int64 {
	if ms == 0 {
		return 0
	}
	return zero + ms
}

func (r run) events() []madeEvent {
	config := map[string]string{"tez.am.mode.session": "true", "tez.task.resource.memory.mb": "2048", "tez.am.session.min.held-containers": "3"}
	events := []madeEvent{
		{"APP_LAUNCHED", madeApp, 500, map[string]any{"config": config, "user": "ann"}, 0, "applicationId=" + madeApp},
		{"AM_LAUNCHED", madeAM, 500, map[string]any{"appSubmitTime": zero}, 0,
			fmt.Sprintf("appAttemptId=%s, appSubmitTime=%d, launchTime=%d", madeAM, zero, zero+500)},
		{"AM_STARTED", madeAM, amStartsAt, nil, 0, fmt.Sprintf("appAttemptId=%s, startTime=%d", madeAM, zero+amStartsAt)},
	}
	for i, d := range r {
		events = append(events, d.events(i+1)...)
	}
	return events
}

func dagID(number int) string { return fmt.Sprintf("dag_%s_%d", appNumber, number) }

func vertexID(dag, vertex int) string {
	return fmt.Sprintf("vertex_%s_%d_%02d", appNumber, dag, vertex)
}

func (a madeAttempt) id(dag int) string {
	return fmt.Sprintf("attempt_%s_%d_%02d_%06d_%d", appNumber, dag, a.vertex, a.task, a.try)
}

func (d madeDAG) events(number int) []madeEvent {
	var edges []map[string]string
	for _, e := range d.edges {
		edges = append(edges, map[string]string{"inputVertexName": e.InputVertexName, "outputVertexName": e.OutputVertexName, "dataMovementType": e.DataMovementType})
	}
	events := []madeEvent{{"DAG_SUBMITTED", dagID(number), d.submitted,
		map[string]any{"queueName": "root.bi", "dagPlan": map[string]any{"dagName": "select a, b", "edges": edges}}, number,
		fmt.Sprintf("dagID=%s, submitTime=%d, queueName=root.bi", dagID(number), epoch(d.submitted))}}
	for i, name := range d.vertices {
		events = append(events, madeEvent{"VERTEX_INITIALIZED", vertexID(number, i), d.submitted, map[string]any{"vertexName": name}, number,
			fmt.Sprintf("vertexName=%s, vertexId=%s, initedTime=%d, numTasks=1", name, vertexID(number, i), epoch(d.submitted))})
	}
	succeeded := map[[2]int]bool{}
	for _, a := range d.attempts {
		events = append(events, a.events(number, d.vertices[a.vertex])...)
		if a.outcome == "" {
			succeeded[[2]int{a.vertex, a.task}] = true
		}
	}
	if d.ended == 0 {
		return events
	}
	status := d.status
	if status == "" {
		status = "SUCCEEDED"
	}
	return append(events, madeEvent{"DAG_FINISHED", dagID(number), d.ended, map[string]any{"status": status, "numSucceededTasks": len(succeeded)}, number,
		fmt.Sprintf("dagId=%s, finishTime=%d, status=%s, diagnostics=, counters=Counters: 1, DAGCounter, NUM_SUCCEEDED_TASKS=%d",
			dagID(number), epoch(d.ended), status, len(succeeded))})
}

func (a madeAttempt) events(dag int, vertexName string) []madeEvent {
	status, cause, _ := strings.Cut(a.outcome, " ")
	if status == "" {
		status = "SUCCEEDED"
	}
	var list []map[string]any
	logged := ""
	for _, name := range slices.Sorted(maps.Keys(a.counters)) {
		list = append(list, map[string]any{"counterName": name, "counterValue": a.counters[name]})
		logged += fmt.Sprintf(", %s=%d", name, a.counters[name])
	}
	groups := []any{map[string]any{"counters": list}}
	for i, fetched := range a.inputBytes {
		group := fmt.Sprintf("TaskCounter_Reducer_2_INPUT_Map_%d", i)
		groups = append(groups, map[string]any{"counterGroupName": group, "counters": []any{map[string]any{"counterName": "SHUFFLE_BYTES", "counterValue": fetched}}})
		logged += fmt.Sprintf(", %s, SHUFFLE_BYTES=%d", group, fetched)
	}
	data := map[string]any{
		"creationTime": epoch(a.created), "startTime": epoch(a.start), "status": status, "taskAttemptErrorEnum": cause,
		"diagnostics": a.diagnostics, "counters": map[string]any{"counterGroups": groups},
	}
	events := []madeEvent{{"TASK_ATTEMPT_FINISHED", a.id(dag), a.end, data, dag,
		fmt.Sprintf("vertexName=%s, taskAttemptId=%s, creationTime=%d, startTime=%d, finishTime=%d, status=%s, errorEnum=%s, diagnostics=%s",
			vertexName, a.id(dag), epoch(a.created), epoch(a.start), epoch(a.end), status, cause, a.diagnostics)}}
	if a.outcome != "" {
		events[0].message += ", counters=Counters: 9, TaskCounter" + logged
		return events
	}
	task := fmt.Sprintf("task_%s_%d_%02d_%06d", appNumber, dag, a.vertex, a.task)
	return append(events, madeEvent{"TASK_FINISHED", task, a.end, map[string]any{"status": status}, dag,
		fmt.Sprintf("vertexName=%s, taskId=%s, status=SUCCEEDED, successfulAttemptID=%s, diagnostics=, counters=Counters: 9, TaskCounter%s",
			vertexName, task, a.id(dag), logged)})
}

func mustJSON(value any) string {
	encoded, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(encoded)
}

func (e madeEvent) entity() map[string]any {
	info := map[string]any{}
	maps.Copy(info, e.data)
	if strings.HasSuffix(e.kind, "_FINISHED") {
		info["endTime"] = epoch(e.at)
	}
	return map[string]any{"entity": e.subject, "entitytype": "TEZ_", "otherinfo": info,
		"events": []any{map[string]any{"eventtype": e.kind, "ts": epoch(e.at)}}}
}

func (r run) simpleLog() string {
	var log strings.Builder
	for _, e := range r.events() {
		log.WriteString(mustJSON(e.entity()) + "\x01\n")
	}
	return log.String()
}

// timeline returns a Timeline Server's reply, which has only the last value of each field of an entity.
func (r run) timeline() string {
	var entities []map[string]any
	byID := map[string]map[string]any{}
	for _, e := range r.events() {
		more := e.entity()
		known := byID[e.subject]
		if known == nil {
			byID[e.subject] = more
			entities = append(entities, more)
			continue
		}
		maps.Copy(known["otherinfo"].(map[string]any), more["otherinfo"].(map[string]any))
		known["events"] = append(known["events"].([]any), more["events"].([]any)...)
	}
	return mustJSON(map[string]any{"entities": entities})
}

func appendText(message []byte, field protowire.Number, text string) []byte {
	return protowire.AppendString(protowire.AppendTag(message, field, protowire.BytesType), text)
}

func appendNumber(message []byte, field protowire.Number, n int64) []byte {
	return protowire.AppendVarint(protowire.AppendTag(message, field, protowire.VarintType), uint64(n))
}

func (e madeEvent) protobuf() []byte {
	message := appendNumber(appendText(nil, 1, e.kind), 2, epoch(e.at))
	message = appendText(appendText(message, 3, "ann"), 4, madeApp)
	kind, _, _ := strings.Cut(e.subject, "_")
	message = appendText(message, map[string]protowire.Number{"application": 4, "appattempt": 5, "dag": 6, "vertex": 7, "task": 8, "attempt": 9}[kind], e.subject)
	for _, name := range slices.Sorted(maps.Keys(e.data)) {
		value, isText := e.data[name].(string)
		if !isText {
			value = mustJSON(e.data[name])
		}
		message = appendText(message, 10, string(appendText(appendText(nil, 1, name), 2, value)))
	}
	return message
}

// sequenceFileOf has a sync marker before every third record.
func sequenceFileOf(messages ...[]byte) string {
	const sync = "0123456789abcdef"
	file := []byte(protobufHeader + "\x01\x00\x2a" + defaultCodec + "\x00\x00\x00\x00" + sync)
	for i, message := range messages {
		if i%3 == 2 {
			file = append(file, "\xff\xff\xff\xff"+sync...)
		}
		var value bytes.Buffer
		deflater := zlib.NewWriter(&value)
		_, _ = deflater.Write(protowire.AppendBytes(nil, message)) // a buffer takes all
		deflater.Close()
		file = binary.BigEndian.AppendUint32(file, uint32(value.Len()))
		file = append(append(file, 0, 0, 0, 0), value.Bytes()...)
	}
	return string(file)
}

const (
	appDataPath  = "sys.db/app_data/date=2025-10-09/" + madeAM
	manifestPath = "sys.db/dag_meta/date=2025-10-09/" + madeAM
)

// dagDataPath puts each DAG on a day of its own.
func dagDataPath(number int) string {
	return fmt.Sprintf("sys.db/dag_data/date=2025-10-%02d/%s_1", 8+number, dagID(number))
}

// files are contents by their names.
type files map[string]string

func (f files) list() (namesAndContents []string) {
	for _, name := range slices.Sorted(maps.Keys(f)) {
		namesAndContents = append(namesAndContents, name, f[name])
	}
	return namesAndContents
}

func (r run) protobuf() files {
	messages := map[string][][]byte{}
	for _, e := range r.events() {
		path := appDataPath
		if e.dag > 0 {
			path = dagDataPath(e.dag)
		}
		messages[path] = append(messages[path], e.protobuf())
		if e.kind == "DAG_FINISHED" {
			messages[manifestPath] = append(messages[manifestPath], appendNumber(appendText(appendText(nil, 1, e.subject), 2, madeApp), 4, 900))
		}
	}
	written := files{}
	for path, inFile := range messages {
		written[path] = sequenceFileOf(inFile...)
	}
	return written
}

// logLine is stamped in a zone that is two hours ahead.
func logLine(at int64, logger, format string, args ...any) string {
	stamp := time.UnixMilli(zero + at).UTC().Add(2 * time.Hour).Format("2006-01-02 15:04:05,000")
	return fmt.Sprintf("%s [INFO] [Dispatcher thread {Central}] |%s|: %s\n", stamp, logger, fmt.Sprintf(format, args...))
}

func dagLogPath(number int) string { return "syslog_" + dagID(number) }

// amLogs returns the files in the AM's log folder.
func (r run) amLogs() files {
	logs := files{"syslog": logLine(400, "app.DAGAppMaster", "Creating DAGAppMaster for applicationId=%s, attemptNum=1, userFromEnv=ann, cliSessionOption=true, pwd=/x", madeApp) +
		logLine(450, "rm.DagAwareYarnTaskScheduler", "scheduler initialized with maxRMHeartbeatInterval:1000 reuseEnabled:true sessionMinHeldContainers:3")}
	for _, e := range r.events() {
		path, dag := "syslog", "N/A"
		if e.dag > 0 {
			path, dag = dagLogPath(e.dag), dagID(e.dag)
		}
		if e.kind == "DAG_SUBMITTED" {
			logs[path] += logLine(e.at, "app.DAGAppMaster", "Running DAG: select a, b, callerContext=context=HIVE, callerType=HIVE_QUERY_ID")
		}
		logs[path] += logLine(e.at, "HistoryEventHandler.criticalEvents", "[HISTORY][DAG:%s][Event:%s]: %s", dag, e.kind, e.message)
	}
	for i, d := range r {
		logs[dagLogPath(i+1)] += d.otherMessages(i + 1)
	}
	return logs
}

func (d madeDAG) otherMessages(number int) (lines string) {
	for i, name := range d.vertices {
		lines += logLine(d.submitted, "impl.VertexImpl", "Setting vertexManager to ShuffleVertexManager for %s [%s]", vertexID(number, i), name)
	}
	for _, e := range d.edges {
		lines += logLine(d.submitted, "impl.VertexImpl", "Source vertex started: %s for vertex: %s [%s] numStartedSources: 1 numSources: 1",
			vertexID(number, slices.Index(d.vertices, e.InputVertexName)), vertexID(number, slices.Index(d.vertices, e.OutputVertexName)), e.OutputVertexName)
		lines += logLine(d.submitted, "impl.Edge", "Routing to begin for edge: EdgeInfo: sourceVertexName=%s, destinationVertexName=%s. EdgeProperty: { %s : In >> PERSISTED >> Out >> NullEdgeManager }",
			e.InputVertexName, e.OutputVertexName, e.DataMovementType)
	}
	for _, a := range d.attempts {
		lines += logLine(a.start, "rm.DagAwareYarnTaskScheduler", "Assigning container container_%s_01_000002 to task %s host=n1 priority=5 capability=<memory:2048, vCores:1> match=* lastTask=null",
			appNumber, a.id(number))
	}
	return lines
}

// yarnLogs returns what `yarn logs` prints for a task's container, which fills more than the head of the file, and then the AM's.
func yarnLogs(ofAM files) string {
	var out strings.Builder
	write := func(container int, name, content string) {
		fmt.Fprintf(&out, "Container: container_e12_%s_01_%06d on n1_8041\nLogAggregationType: AGGREGATED\n=====\nLogType:%s\n", appNumber, container, name)
		fmt.Fprintf(&out, "LogLastModifiedTime:Thu Oct 09 11:00:00 +0200 2025\nLogLength:%d\nLogContents:\n%s\nEnd of LogType:%s\n*****\n\n", len(content), content, name)
	}
	write(2, "stdout", strings.Repeat("a row of the user's\n", 5000))
	for _, name := range slices.Sorted(maps.Keys(ofAM)) {
		write(1, name, ofAM[name])
	}
	return out.String()
}

// forms returns the run in every form, and in all of them at once.
func (r run) forms() map[string]files {
	forms := map[string]files{
		"simple": {"history.txt": r.simpleLog()}, "timeline": {"reply.json": r.timeline()}, "protobuf": r.protobuf(),
		"AM's logs": r.amLogs(), "yarn logs": {"app.log": yarnLogs(r.amLogs())},
	}
	all := files{}
	for _, f := range forms {
		maps.Copy(all, f)
	}
	forms["all"] = all
	return forms
}
