package airflow

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"yarnsim/internal/files/table"
)

// An Export is a table of task instances, from Airflow's database or its REST API.
type Export struct {
	name                          string
	rows                          []row
	hasIDs, hasDates, hasUpstream bool // of runs, of runs, and of tasks
}

// A row is one try of a task instance.
type row struct {
	Label
	startMs, endMs  int64 // never, if it has none
	state, operator string
	appName         string
	appIDs          []string
	upstream        []string
}

// columns are the positions of those that are read, or -1.
type columns struct{ dag, task, run, date, index, start, end, state, operator, appID, appName, upstream int }

const (
	success = "success"
	// firstEpochMs tells epoch milliseconds from seconds, and from times since a trace's start.
	firstEpochMs = 100_000_000_000
)

// An id in a list may stand among the brackets and quotes of JSON, Python or PostgreSQL.
var listItem = regexp.MustCompile(`[^\s,;|'"\[\]{}()]+`)

// ReadExport reads a CSV or Parquet file.
func ReadExport(path string) (*Export, error) {
	if strings.EqualFold(filepath.Ext(path), ".json") {
		return nil, fmt.Errorf("%s: task instances are read as CSV or Parquet, and not as JSON; export the table task_instance", path)
	}
	rows, err := table.Open(path, "dag_id", "task_id", "start_date", "end_date", "state")
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	c := findColumns(rows)
	if c.run < 0 && c.date < 0 {
		return nil, fmt.Errorf("%s: no column tells the runs of a DAG apart; add run_id, or execution_date before Airflow 2.2", path)
	}
	export := &Export{name: path, hasIDs: c.run >= 0, hasDates: c.date >= 0}
	for rows.Next() {
		export.rows = append(export.rows, c.read(rows))
		// A column that nobody filled does not say that all tasks are independent.
		export.hasUpstream = export.hasUpstream || text(rows, c.upstream) != ""
	}
	if err := rows.Err(); err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(export.rows, func(r row) bool { return r.state == success }) {
		return nil, fmt.Errorf("%s: no row has the state success, so no step can follow another; export the task instances of runs that have ended", path)
	}
	return export, nil
}

func findColumns(rows *table.Reader) columns {
	find := func(names ...string) int {
		for _, name := range names {
			if column := rows.Column(name); column >= 0 {
				return column
			}
		}
		return -1
	}
	return columns{
		dag: find("dag_id"), task: find("task_id"),
		index: find("map_index", "region_index"), // the second is the database's name since Airflow 3.4
		run:   find("run_id", "dag_run_id"), date: find("logical_date", "execution_date"),
		start: find("start_date"), end: find("end_date"), state: find("state"),
		operator: find("operator", "operator_name"),
		appID:    find("application_id", "app_id"), appName: find("application_name", "app_name"),
		upstream: find("upstream_task_ids", "upstream"),
	}
}

func (c columns) read(rows *table.Reader) row {
	r := row{
		Label:    Label{DAG: strings.Clone(rows.Text(c.dag)), Task: strings.Clone(rows.Text(c.task)), Run: text(rows, c.run)},
		startMs:  moment(rows, c.start),
		endMs:    moment(rows, c.end),
		state:    strings.ToLower(text(rows, c.state)),
		operator: strings.ToLower(text(rows, c.operator)),
		appName:  text(rows, c.appName),
		appIDs:   listItem.FindAllString(text(rows, c.appID), -1),
		upstream: listItem.FindAllString(text(rows, c.upstream), -1),
	}
	r.MapIndex = new(rows.IntOr(c.index, unmapped))
	if date := moment(rows, c.date); date != never {
		r.LogicalMs = date
	}
	switch {
	case !r.namesTask():
		rows.Failf("dag_id or task_id is empty; every task instance has both")
	case r.Run == "" && r.LogicalMs == 0:
		rows.Failf("it names no run; fill run_id or logical_date")
	case r.state == success && r.startMs != never && r.endMs < r.startMs-slackMs:
		rows.Reject(c.end, "that is before start_date; write both in one time zone")
	}
	return r
}

// text returns "" for a null, as databases and Python spell it.
func text(rows *table.Reader, column int) string {
	cell := rows.Text(column)
	if slices.Contains([]string{`\N`, "NULL", "null", "None", "NaT", "NaN", "NA", "set()"}, cell) {
		return ""
	}
	return strings.Clone(cell)
}

func moment(rows *table.Reader, column int) int64 {
	if text(rows, column) == "" {
		return never
	}
	ms, ok := rows.Millis(column)
	if !ok {
		return never
	}
	if ms < firstEpochMs {
		rows.Reject(column, "write a timestamp such as 2024-03-01T14:30:00Z, or epoch milliseconds")
	}
	return ms
}

// A try is a row in its place.
type try struct {
	*row
	instance *instance
}

// add makes the runs of an export, and returns its tries.
func (w *Workflows) add(export *Export) (tries []try) {
	for i := range export.rows {
		r := &export.rows[i]
		d := w.dag(r.DAG)
		t := w.task(d, r.Task)
		s := w.run(d, r.Label).step(t)
		s.declared = export.hasUpstream
		if len(s.upstream) == 0 {
			s.upstream = r.upstream
		}
		in := s.instance(*r.MapIndex)
		if !in.exported {
			in.exported = true
			w.Instances++
		}
		in.note(r)
		t.tries = append(t.tries, try{r, in})
		tries = append(tries, try{r, in})
	}
	return tries
}

// note takes in one try, in any order.
func (in *instance) note(r *row) {
	in.startMs = min(in.startMs, r.startMs)
	if r.state == success {
		in.successMs = min(in.successMs, r.endMs)
	}
	// One that was marked as a success by hand may have no times.
	silent := r.state == "skipped" || r.state == "removed" || r.state == success && r.endMs == never
	in.skipped = (in.skipped || silent) && in.successMs == never
}

// lastMs returns the last moment at which the try can have submitted an application.
func (r *row) lastMs() int64 {
	switch {
	case r.state == "running" || r.state == "deferred":
		return never
	case r.endMs == never:
		return r.startMs + slackMs
	default:
		return r.endMs + slackMs
	}
}
