package results

import (
	"slices"

	"yarnsim/internal/files/table"
	"yarnsim/model"
	"yarnsim/sim"
)

// A SubClusterSummary describes one of the several sub-clusters of a federation. Its AppStats are of the applications whose home it is.
type SubClusterSummary struct {
	Name string `json:"name"`
	// Nodes and MemoryMB are the most that its scheduler had.
	Nodes    int64 `json:"nodes"`
	MemoryMB int64 `json:"memory_mb"`
	// Utilisation is the share of its memory that was in use.
	Utilisation float64 `json:"memory_utilisation"`
	// Granted counts the containers on its nodes, and Guests those among them of applications with another home.
	Granted int64 `json:"granted_containers"`
	Guests  int64 `json:"guest_containers"`
	// Inactive is how long the router left it out.
	Inactive sim.Time `json:"inactive_ms"`
	AppStats
}

// A SubClusterSeries is one sub-cluster's rows of the subclusters table: the mean of each interval.
type SubClusterSeries struct {
	Name                        string
	MemoryMB, UsedMB, PendingMB []float64
	Inactive                    []float64 // the share of the interval
}

func (s *SubClusterSeries) columns() []*[]float64 {
	return []*[]float64{&s.MemoryMB, &s.UsedMB, &s.PendingMB, &s.Inactive}
}

// A subClusterRecord follows the reports of one sub-cluster.
type subClusterRecord struct {
	last                                   model.SubClusterReport
	nodes, memory, used, pending, inactive gauge
	measuring                              bool // the warm-up is over
}

var _ model.SubClusterObserver = (*Recorder)(nil)

// isFederated is false for one sub-cluster alone, whose results are those of any cluster.
func (r *Recorder) isFederated() bool { return len(r.scenario.SubClusters) > 1 }

func (r *Recorder) subClusterNames() []string {
	if !r.isFederated() {
		return nil
	}
	return r.scenario.SubClusterNames()
}

// AppRouted implements model.SubClusterObserver.
func (r *Recorder) AppRouted(app model.AppID, subCluster int) {
	if r.isFederated() {
		r.apps[app].SubCluster = r.scenario.SubClusters[subCluster].Name
	}
}

// SubClusterChanged implements model.SubClusterObserver.
func (r *Recorder) SubClusterChanged(now sim.Time, report *model.SubClusterReport) {
	s := &r.subClusters[report.Index]
	s.endWarmUp(now, r.measureFrom)
	s.last = *report
	s.nodes.set(now, int64(report.Nodes))
	s.memory.set(now, report.Capacity.Memory)
	s.used.set(now, report.Used.Memory)
	s.pending.set(now, report.Pending.Memory)
	if report.Active {
		s.inactive.set(now, 0)
	} else {
		s.inactive.set(now, 1)
	}
}

func (s *subClusterRecord) endWarmUp(now, measureFrom sim.Time) {
	if !s.measuring && now >= measureFrom {
		s.measuring = true
		s.memory.discount(measureFrom)
		s.used.discount(measureFrom)
		s.inactive.discount(measureFrom)
	}
}

func (r *Recorder) closeSubClusters(result *Result) {
	if !r.isFederated() {
		return
	}
	end, homed := result.Summary.End, map[string][]*App{}
	for _, a := range result.Select(nil) {
		homed[a.SubCluster] = append(homed[a.SubCluster], a)
	}
	for i, name := range r.scenario.SubClusterNames() {
		s := &r.subClusters[i]
		s.endWarmUp(end, min(end, r.measureFrom))
		memory, used, inactive := s.memory.close(end), s.used.close(end), s.inactive.close(end)
		result.Summary.SubClusters = append(result.Summary.SubClusters, SubClusterSummary{
			Name: name, Nodes: s.nodes.peakUpTo(end), MemoryMB: memory.peak, Utilisation: ratio(used.area, memory.area),
			Granted: s.last.Containers, Guests: s.last.GuestContainers, Inactive: sim.Time(inactive.area), AppStats: result.Describe(homed[name]),
		})
		series := SubClusterSeries{name, memory.means(), used.means(), s.pending.close(end).means(), inactive.means()}
		result.addSubClusterSeries(series)
	}
}

// addSubClusterSeries fills the columns that the series lacks with zeros.
func (r *Result) addSubClusterSeries(series SubClusterSeries) {
	for _, column := range series.columns() {
		if *column == nil {
			*column = make([]float64, r.Timeline.Intervals)
		}
	}
	r.Timeline.SubClusters = append(r.Timeline.SubClusters, series)
}

// homeFields are the columns that the apps table has only in a federation.
func homeFields(s *Summary) []field[appRow] {
	if len(s.SubClusters) == 0 {
		return nil
	}
	return []field[appRow]{textField("subcluster", func(a *appRow) *string { return &a.SubCluster })}
}

func subClusterFields() []field[seriesRow] {
	return []field[seriesRow]{
		wholeField("time_ms", func(row *seriesRow) *sim.Time { return &row.time }),
		textField("subcluster", func(row *seriesRow) *string { return &row.name }),
		valueField(memoryMB), valueField("used_memory_mb_mean"), valueField("pending_memory_mb_mean"), valueField("inactive"),
	}
}

func writeSubClusters(path string, r *Result) error {
	if len(r.Summary.SubClusters) == 0 {
		return nil
	}
	return table.WriteFile(path, columnsOf(subClusterFields()), func(w *table.Writer) {
		times := r.intervalStarts()
		for _, s := range r.Timeline.SubClusters {
			w.Series(len(times), times, s.Name, s.MemoryMB, s.UsedMB, s.PendingMB, s.Inactive)
		}
	})
}

func readSubClusters(path string, r *Result) error {
	if len(r.Summary.SubClusters) == 0 {
		return nil
	}
	for _, s := range r.Summary.SubClusters {
		r.addSubClusterSeries(SubClusterSeries{Name: s.Name})
	}
	return readTable(path, subClusterFields(), len(subClusterFields()), func(reader *table.Reader, row *seriesRow) {
		at := slices.IndexFunc(r.Timeline.SubClusters, func(s SubClusterSeries) bool { return s.Name == row.name })
		if at < 0 {
			reader.Failf("sub-cluster %q is not in %s", row.name, summaryFile)
		} else if t, ok := r.intervalAt(reader, row.time); ok {
			for i, column := range r.Timeline.SubClusters[at].columns() {
				(*column)[t] = row.values[i]
			}
		}
	})
}
