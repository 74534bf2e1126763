package results

import (
	"cmp"
	"os"
	"slices"

	"yarnsim/internal/files/table"
	"yarnsim/model"
	"yarnsim/sim"
)

// A Demand is a row of the demands table: what an application lacks in one partition from a moment on.
type Demand struct {
	App, Partition string
	Time           sim.Time
	model.Demand
}

func demandFields(types []string) []field[Demand] {
	fields := slices.Concat([]field[Demand]{
		textField("app_id", func(d *Demand) *string { return &d.App }),
		wholeField("time_ms", func(d *Demand) *sim.Time { return &d.Time }),
		textField("partition", func(d *Demand) *string { return &d.Partition }),
		wholeField("pending_containers", func(d *Demand) *int64 { return &d.PendingContainers }),
		wholeField("reserved_containers", func(d *Demand) *int64 { return &d.ReservedContainers }),
	},
		resourceFields("pending_", types, func(d *Demand) *model.Resource { return &d.Pending }),
		resourceFields("reserved_", types, func(d *Demand) *model.Resource { return &d.Reserved }))
	for i := range fields {
		fields[i].Full = true
	}
	return fields
}

var _ model.DemandObserver = (*Recorder)(nil)

// FollowsDemands implements model.DemandObserver. Like containers, demands are kept only in a folder.
func (r *Recorder) FollowsDemands() bool { return r.keepsFolder }

// DemandChanged implements model.DemandObserver.
func (r *Recorder) DemandChanged(demand *model.DemandReport) {
	r.batch.demands = append(r.batch.demands, *demand)
	r.handOverIfFull()
}

// A demandWriter streams the demands table.
type demandWriter struct {
	folder string // as the user named it
	file   *os.File
	rows   *table.Writer
	fields []field[Demand]
	row    Demand // reused
}

func newDemandWriter(folder string, file *os.File, format table.Format, types []string) *demandWriter {
	fields := demandFields(types)
	return &demandWriter{folder: folder, file: file, rows: table.NewWriter(file, format, columnsOf(fields)), fields: fields}
}

func (dw *demandWriter) write(d *model.DemandReport, app string) {
	dw.row = Demand{app, d.Partition, d.Since, d.Demand}
	for i := range dw.fields {
		dw.fields[i].write(dw.rows, &dw.row)
	}
	dw.rows.EndRow()
}

func (dw *demandWriter) close() error {
	return cannotWrite(dw.folder, cmp.Or(dw.rows.Close(), dw.file.Close()))
}

// ReadDemands gives take each row of a folder's demands table, until that returns an error.
// For a folder of version 1.0.0, which lacks the table, the error is fs.ErrNotExist.
func (r *Result) ReadDemands(dir string, take func(*Demand) error) error {
	return streamTable(tablePaths(dir)("demands"), demandFields(r.Summary.Resources), 5, take)
}
