package experiments

import (
	"yarnsim/config"
	"yarnsim/traces"
)

// A Setup is what sweep, plan, tune and migrate all start from, and where they write.
type Setup struct {
	Workload *traces.Workload
	Inputs   config.Inputs
	// Seeds is how many runs judge a case, as for a Runner.
	Seeds int

	Out     string // the folder to write, if any
	Tables  string // "parquet", also if empty, or "csv"
	Command string // for the report
}
