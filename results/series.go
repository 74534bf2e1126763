package results

import (
	"math"
	"slices"

	"yarnsim/internal/files/table"
	"yarnsim/sim"
)

// A seriesRow is one interval of a queue or of some nodes, as it is read. These tables have millions of cells,
// so they are written as whole series, in the order of their fields.
type seriesRow struct {
	time       sim.Time
	name, last string
	nodes      int64
	values     []float64
}

// valueField reads into the end of values.
func valueField(name string) field[seriesRow] {
	return field[seriesRow]{Column: decimal(name),
		read: func(r *table.Reader, column int, row *seriesRow) {
			value, ok := r.Float(column)
			if !ok {
				value = math.NaN()
			}
			row.values = append(row.values, value)
		}}
}

func queueFields(types []string) (fields []field[seriesRow], valueColumns []string) {
	fields = []field[seriesRow]{
		wholeField("time_ms", func(row *seriesRow) *sim.Time { return &row.time }),
		textField("queue", func(row *seriesRow) *string { return &row.name }),
	}
	for _, resource := range types {
		valueColumns = append(valueColumns, queueColumns(resource)...)
	}
	for _, name := range valueColumns {
		fields = append(fields, valueField(name))
	}
	for i := range fields {
		fields[i].Full = true
	}
	return fields, valueColumns
}

func writeQueues(path string, r *Result) error {
	fields, columns := queueFields(r.Summary.Resources)
	return table.WriteFile(path, columnsOf(fields), func(w *table.Writer) {
		times, zeros := r.intervalStarts(), make([]float64, r.Timeline.Intervals)
		for i, q := range r.Timeline.Queues {
			if r.Summary.Queues[i].NoTimeline {
				continue
			}
			series := []any{times, q.Queue}
			for _, column := range columns {
				if values := q.Columns[column]; values != nil {
					series = append(series, values)
				} else {
					series = append(series, zeros)
				}
			}
			w.Series(len(times), series...)
		}
	})
}

func (r *Result) intervalStarts() []int64 {
	times := make([]int64, r.Timeline.Intervals)
	for t := range times {
		times[t] = int64(t) * int64(r.Summary.Interval)
	}
	return times
}

func readQueues(path string, r *Result) error {
	byPath := map[string]map[string][]float64{}
	for _, q := range r.Summary.Queues {
		byPath[q.Queue] = map[string][]float64{}
		r.Timeline.Queues = append(r.Timeline.Queues, QueueSeries{q.Queue, byPath[q.Queue]})
	}
	fields, columns := queueFields(r.Summary.Resources)
	return readTable(path, fields, len(fields), func(reader *table.Reader, row *seriesRow) {
		series := byPath[row.name]
		if series == nil {
			reader.Failf("queue %q is not in %s", row.name, summaryFile)
			return
		}
		t, ok := r.intervalAt(reader, row.time)
		for i, value := range row.values {
			if ok && value > 0 {
				if series[columns[i]] == nil {
					series[columns[i]] = make([]float64, r.Timeline.Intervals)
				}
				series[columns[i]][t] = value
			}
		}
	})
}

func (r *Result) intervalAt(reader *table.Reader, time sim.Time) (int, bool) {
	if time < 0 || time >= r.Summary.End {
		reader.Failf("time_ms %d is outside the run", time)
		return 0, false
	}
	return int(time / r.Summary.Interval), true
}

func nodeFields() []field[seriesRow] {
	fields := []field[seriesRow]{
		wholeField("time_ms", func(row *seriesRow) *sim.Time { return &row.time }),
		textField("first_node", func(row *seriesRow) *string { return &row.name }),
		textField("last_node", func(row *seriesRow) *string { return &row.last }),
		wholeField("nodes", func(row *seriesRow) *int64 { return &row.nodes }),
	}
	for i := range fields {
		fields[i].Full = true
	}
	return append(fields, valueField("memory_utilisation"), valueField("vcore_utilisation"))
}

func writeNodes(path string, r *Result) error {
	return table.WriteFile(path, columnsOf(nodeFields()), func(w *table.Writer) {
		times := r.intervalStarts()
		for _, group := range r.Timeline.Nodes {
			w.Series(len(group.Utilisation), times, group.First, group.Last, group.Nodes, group.Utilisation, group.VCores)
		}
	})
}

func readNodes(path string, r *Result) error {
	index := map[string]int{}
	return readTable(path, nodeFields(), len(nodeFields())-1, func(reader *table.Reader, row *seriesRow) {
		at, known := index[row.name]
		if !known {
			at = len(index)
			index[row.name] = at
			gaps := slices.Repeat([]float64{math.NaN()}, r.Timeline.Intervals)
			r.Timeline.Nodes = append(r.Timeline.Nodes, NodeSeries{row.name, row.last, row.nodes, gaps, slices.Clone(gaps)})
		}
		t, ok := r.intervalAt(reader, row.time)
		if ok {
			r.Timeline.Nodes[at].Utilisation[t] = row.values[0]
			r.Timeline.Nodes[at].VCores[t] = row.values[1]
		}
	})
}

// queueColumns names the columns of the queues table for one resource type.
func queueColumns(resource string) []string {
	var names []string
	for _, kind := range []string{"used_", "pending_", "reserved_"} {
		names = append(names, kind+resource+"_mean", kind+resource+"_peak")
	}
	return append(names, "guarantee_"+resource, "maximum_"+resource)
}
