package airflow

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
	"time"

	"yarnsim/traces"
)

// A Label is what an application says of the task instance that submitted it. Any part may be missing.
type Label struct {
	DAG, Task, Run string
	LogicalMs      int64 // the run's logical date
	MapIndex       *int64
}

var (
	// A tag is a key and a value, as in dag_id=nightly or airflow.ctx.task_id:load.
	keyedTag = regexp.MustCompile(`^(?:airflow[._:-](?:ctx[._])?)?([a-z_-]+)\s*[=:]\s*(.+)$`)
	// HiveOperator names its jobs by the worker's host, the DAG, the task and the logical date.
	hiveName = regexp.MustCompile(`^Airflow HiveOperator task for [^.]*\.(.+)\.([^.]+)\.(\d{4}-\d\d-\d\dT[\d:.]+(?:[+-]\d\d:\d\d)?)`)
)

// contextPrefixes begin the properties that hold Airflow's context. HiveOperator sets the first itself.
var contextPrefixes = []string{"airflow.ctx.", "spark.airflow.ctx.", "spark.hadoop.airflow.ctx.", "spark.yarn.appMasterEnv.AIRFLOW_CTX_"}

// LabelIn finds Airflow's context among an application's properties.
func LabelIn(properties map[string]string) Label {
	var label Label
	for _, prefix := range contextPrefixes {
		for _, key := range []string{"dag_id", "task_id", "dag_run_id", "run_id", "execution_date", "logical_date", "map_index"} {
			label.set(key, cmp.Or(properties[prefix+key], properties[prefix+strings.ToUpper(key)]))
		}
	}
	return label
}

// labelOf adds what the tags and the name say to what the properties did.
func labelOf(app *traces.App, label Label) Label {
	for tag := range strings.SplitSeq(strings.ToLower(app.Tags), ",") {
		if pair := keyedTag.FindStringSubmatch(strings.TrimSpace(tag)); pair != nil {
			label.set(strings.ReplaceAll(pair[1], "-", "_"), pair[2])
		}
	}
	// Both ids may hold dots. To cut at the last one may part a DAG in two, but never joins two DAGs.
	if name := hiveName.FindStringSubmatch(app.Name); name != nil {
		label.set("dag_id", name[1])
		label.set("task_id", name[2])
		label.set("logical_date", name[3])
	}
	return label
}

// set fills the part that a key names, unless that is known. It puts ids in lower case, as YARN does with tags.
func (l *Label) set(key, value string) {
	value = strings.ToLower(strings.TrimSpace(value))
	switch key {
	case "dag_id", "dagid", "dag":
		l.DAG = cmp.Or(l.DAG, value)
	case "task_id", "taskid", "task":
		l.Task = cmp.Or(l.Task, value)
	case "run_id", "runid", "run", "dag_run_id":
		l.Run = cmp.Or(l.Run, value)
	case "logical_date", "execution_date":
		l.LogicalMs = cmp.Or(l.LogicalMs, parseDate(value))
	case "map_index":
		if index, err := strconv.ParseInt(value, 10, 64); err == nil {
			l.MapIndex = cmp.Or(l.MapIndex, &index)
		}
	}
}

// parseDate reads a moment as Airflow's templates write it, or returns 0. A bare day could be any of that day's runs.
func parseDate(text string) int64 {
	text = strings.Replace(strings.ToUpper(text), " ", "T", 1)
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05", "20060102T150405", "20060102T150405Z0700"} {
		if moment, err := time.Parse(layout, text); err == nil {
			return moment.UnixMilli()
		}
	}
	return 0
}

func (l Label) namesTask() bool { return l.DAG != "" && l.Task != "" }

// taskKey is the same wherever HiveOperator's name was cut.
func (l Label) taskKey() string { return strings.ToLower(l.DAG + "." + l.Task) }

// runKeys does not take a date from the run's id: since Airflow 3, that need not be the logical date.
func (l Label) runKeys() (keys []string) {
	if l.Run != "" {
		keys = append(keys, "id "+strings.ToLower(l.Run))
	}
	if l.LogicalMs != 0 {
		keys = append(keys, "date "+strconv.FormatInt(l.LogicalMs, 10))
	}
	return keys
}
