package results

import (
	"cmp"
	"os"

	"yarnsim/internal/files/table"
	"yarnsim/model"
	"yarnsim/sim"
)

// A containerWriter streams the containers table, in order of release.
type containerWriter struct {
	folder      string // as the user named it
	file        *os.File
	rows        *table.Writer
	customTypes int
	hasPeaks    bool
	nodesQueue  bool
	subClusters []string // nil unless there are several
}

func newContainerWriter(folder string, file *os.File, format table.Format, customTypes []string, hasPeaks, nodesQueue bool, subClusters []string) *containerWriter {
	columns := []table.Column{
		text("app_id"), whole("attempt"), whole("container"), flag("is_am"), text("node"), whole(memoryMB), whole(vcores),
		whole("allocated_ms"), whole("released_ms"), text("exit"), text("locality"), text("fault"),
	}
	for _, name := range customTypes {
		columns = append(columns, whole("resource."+name))
	}
	for i, column := range columns {
		columns[i].Full = column.Name != "released_ms" && column.Name != "exit" && column.Name != "locality" && column.Name != "fault"
	}
	columns = append(columns, text("stage"), whole("task"))
	if hasPeaks {
		columns = append(columns, whole("peak_memory_mb"))
	}
	if nodesQueue {
		columns = append(columns, text("execution_type"), whole("queued_ms"))
	}
	if subClusters != nil {
		columns = append(columns, text("subcluster"))
	}
	return &containerWriter{folder: folder, file: file, rows: table.NewWriter(file, format, columns), customTypes: len(customTypes), hasPeaks: hasPeaks, nodesQueue: nodesQueue,
		subClusters: subClusters}
}

func (cw *containerWriter) write(c *model.ContainerReport, app string, node *nodeRecord) {
	w := cw.rows
	w.Text(app)
	w.Int(int64(c.Attempt))
	w.Int(int64(c.Number))
	w.Bool(c.IsAM)
	w.Text(node.name)
	w.Int(c.Size.Memory)
	w.Int(c.Size.VCores)
	w.Int(int64(c.Allocated))
	w.IntIf(int64(c.Released), c.Released != sim.Never)
	w.Text(c.Exit.String())
	w.Text(c.Locality.String())
	w.Text(c.Fault.String())
	for i := range cw.customTypes {
		w.Int(c.Size.Amount(2 + i))
	}
	w.Text(c.Task.Stage)
	w.IntIf(int64(c.Task.Number), c.Task.Stage != "")
	if cw.hasPeaks {
		w.IntIf(int64(c.PeakMB), c.PeakMB > 0)
	}
	if cw.nodesQueue {
		w.Text(executionType(c))
		w.Int(int64(c.Queued))
	}
	if cw.subClusters != nil {
		w.Text(cmp.Or(node.subCluster, cw.subClusters[0]))
	}
	w.EndRow()
}

func (cw *containerWriter) err() error { return cannotWrite(cw.folder, cw.rows.Err()) }

func (cw *containerWriter) close() error {
	return cannotWrite(cw.folder, cmp.Or(cw.rows.Close(), cw.file.Close()))
}
