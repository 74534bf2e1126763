package results

import (
	"yarnsim/model"
	"yarnsim/sim"
)

// A Container is a row of the containers table, with the size that it had last.
type Container struct {
	App, Node           string
	Attempt, Number     int64
	IsAM                bool
	Size                model.Resource
	Allocated, Released sim.Time // Released is Never if it outlived the run
	Exit, Locality      string   // as model.Exit and model.Locality write them
	ExecutionType       string   // empty unless nodes queue
	Queued              sim.Time
}

// IsOpportunistic reports whether the container took no room in the scheduler's books.
func (c *Container) IsOpportunistic() bool {
	return c.ExecutionType == executionType(&model.ContainerReport{Opportunistic: true})
}

// ReadContainers gives take each row of a folder's containers table, until that returns an error.
func (r *Result) ReadContainers(dir string, take func(*Container) error) error {
	fields := []field[Container]{
		textField("app_id", func(c *Container) *string { return &c.App }),
		textField("node", func(c *Container) *string { return &c.Node }),
		wholeField("allocated_ms", func(c *Container) *sim.Time { return &c.Allocated }),
		momentField("released_ms", func(c *Container) *sim.Time { return &c.Released }),
		wholeField("attempt", func(c *Container) *int64 { return &c.Attempt }),
		wholeField("container", func(c *Container) *int64 { return &c.Number }),
		flagField("is_am", func(c *Container) *bool { return &c.IsAM }),
		textField("exit", func(c *Container) *string { return &c.Exit }),
		textField("locality", func(c *Container) *string { return &c.Locality }),
		textField("execution_type", func(c *Container) *string { return &c.ExecutionType }),
		wholeField("queued_ms", func(c *Container) *sim.Time { return &c.Queued }),
	}
	columns := []string{memoryMB, vcores}
	for _, name := range r.Summary.Resources[2:] {
		columns = append(columns, "resource."+name)
	}
	fields = append(fields, resourceFields("", columns, func(c *Container) *model.Resource { return &c.Size })...)
	return streamTable(tablePaths(dir)("containers"), fields, 4, take)
}
