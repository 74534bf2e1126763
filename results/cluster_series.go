package results

import (
	"yarnsim/internal/files/table"
	"yarnsim/sim"
)

// This file has the tables with one row for each interval: cluster and resourcemanager.

// The cluster table has what was paid for, from Summary.MeasureFrom on.
const (
	paidPrefix = "paid_"
	paidNodes  = paidPrefix + "nodes"
)

func clusterColumns(types []string) []string {
	columns := []string{paidNodes}
	for _, resource := range types {
		columns = append(columns, paidPrefix+resource)
	}
	return columns
}

func sumOfMeans(end sim.Time, curves ...curve) []float64 {
	areas := make([]float64, intervalsUpTo(end))
	for _, c := range curves {
		c.addAreasTo(areas)
	}
	return areasToMeans(areas, end)
}

func writeCluster(path string, r *Result) error {
	return writeSeries(path, r, clusterColumns(r.Summary.Resources), r.Timeline.Cluster)
}

func readCluster(path string, r *Result) (err error) {
	if r.Summary.KeepsSpans {
		r.Timeline.Cluster, err = readSeries(path, r, clusterColumns(r.Summary.Resources))
	}
	return err
}

func writeManager(path string, r *Result) error {
	if r.Summary.Manager == nil {
		return nil
	}
	return writeSeries(path, r, managerColumns(), r.Timeline.Manager)
}

func readManager(path string, r *Result) (err error) {
	if r.Summary.Manager != nil {
		r.Timeline.Manager, err = readSeries(path, r, managerColumns())
	}
	return err
}

func seriesFields(columns []string) []field[seriesRow] {
	fields := []field[seriesRow]{wholeField("time_ms", func(row *seriesRow) *sim.Time { return &row.time })}
	for _, name := range columns {
		fields = append(fields, valueField(name))
	}
	return fields
}

func writeSeries(path string, r *Result, columns []string, values map[string][]float64) error {
	series := []any{r.intervalStarts()}
	for _, name := range columns {
		series = append(series, values[name])
	}
	return table.WriteFile(path, columnsOf(seriesFields(columns)), func(w *table.Writer) { w.Series(r.Timeline.Intervals, series...) })
}

func readSeries(path string, r *Result, columns []string) (map[string][]float64, error) {
	values := map[string][]float64{}
	for _, name := range columns {
		values[name] = make([]float64, r.Timeline.Intervals)
	}
	return values, readTable(path, seriesFields(columns), 1+len(columns), func(reader *table.Reader, row *seriesRow) {
		if t, ok := r.intervalAt(reader, row.time); ok {
			for i, value := range row.values {
				values[columns[i]][t] = value
			}
		}
	})
}
