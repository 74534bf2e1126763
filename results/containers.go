package results

import (
	"errors"
	"os"

	"yarnsim/internal/table"
	"yarnsim/model"
	"yarnsim/sim"
)

// burstRows is how many rows are written in one go. Between bursts the caches belong to the simulation.
const burstRows = 2048

// A containerWriter streams the containers table, in order of release.
type containerWriter struct {
	file        *os.File
	rows        *table.Writer
	customTypes int
	pending     []containerRow
}

type containerRow struct {
	model.ContainerReport
	app, node *string // the names, which are not looked at until the row is written
}

func newContainerWriter(path string, format table.Format, customTypes []string) (*containerWriter, error) {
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
	file, err := os.Create(path)
	if err != nil {
		return nil, err
	}
	return &containerWriter{file: file, rows: table.NewWriter(file, format, columns), customTypes: len(customTypes)}, nil
}

func (cw *containerWriter) add(c *model.ContainerReport, app, node *string) {
	if cw.pending = append(cw.pending, containerRow{*c, app, node}); len(cw.pending) == burstRows {
		cw.flush()
	}
}

func (cw *containerWriter) flush() {
	for i := range cw.pending {
		cw.write(&cw.pending[i])
	}
	cw.pending = cw.pending[:0]
}

func (cw *containerWriter) write(c *containerRow) {
	w := cw.rows
	w.Text(*c.app)
	w.Int(int64(c.Attempt))
	w.Int(int64(c.Number))
	w.Bool(c.IsAM)
	w.Text(*c.node)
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
	w.EndRow()
}

func (cw *containerWriter) close() error {
	cw.flush()
	return errors.Join(cw.rows.Close(), cw.file.Close())
}
