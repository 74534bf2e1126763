package experiments

import (
	"yarnsim/config"
	"yarnsim/results"
	"yarnsim/traces"
	"yarnsim/traces/shape"
)

// A Setup is what sweep, plan, tune and migrate all start from, and where they write.
type Setup struct {
	Workload *traces.Workload
	// Warnings are those from reading the workload. The answer begins with them.
	Warnings []string
	Inputs   config.Inputs
	// Seeds is how many runs judge a case, unless Days do, as for a Runner.
	Seeds int
	Days  []shape.Day
	// History is nil unless days or trends are asked for.
	History *shape.History

	Out     string // the folder to write, if any
	Tables  string // "parquet", also if empty, or "csv"
	Command string // for the report
}

// Runner returns one that judges each variant as the setup says.
func (s Setup) Runner() Runner { return Runner{Workload: s.Workload, Seeds: s.Seeds, Days: s.Days} }

// Basis returns what an answer rests on whose runs gave these warnings.
func (s Setup) Basis(warnings []string) results.Basis {
	basis := results.BasisOf(s.Workload, s.Warnings, warnings)
	basis.Hadoop, _ = s.Inputs.Release(s.Workload) // inputs that cannot be read have failed the runs
	return basis
}
