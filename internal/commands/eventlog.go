package commands

import (
	"cmp"
	"fmt"
	"slices"

	"yarnsim"
	"yarnsim/internal/files/outdir"
	"yarnsim/internal/files/table"
	"yarnsim/model"
	"yarnsim/sim"
	"yarnsim/traces"
)

// An EventLog asks a run to write every transition of every state machine. The zero value asks for none.
type EventLog struct {
	Path string // a .csv or .parquet file
	App  string // the id of the only application to log, if set
}

var logColumns = []table.Column{
	{Name: "time_ms", Type: table.Int}, {Name: "app_id"}, {Name: "machine"}, {Name: "subject"}, {Name: "from"}, {Name: "event"}, {Name: "to"},
}

// around calls run with the hooks set to write the log. The log is kept if the run fails, to show why.
func (l EventLog) around(workload *traces.Workload, hooks *yarnsim.Hooks, run func() error) error {
	if l.Path == "" && l.App == "" {
		return run()
	}
	if err := l.check(workload); err != nil {
		return err
	}
	file, err := outdir.BeginFile(l.Path, outdir.EventLog)
	if err != nil {
		return err
	}
	defer file.Discard()
	var runErr error
	err = file.Commit(func(path string) error {
		return table.WriteFile(path, logColumns, func(rows *table.Writer) {
			hooks.Transition = l.transitionWriter(workload, rows)
			runErr = run()
		})
	})
	return cmp.Or(runErr, err)
}

func (l EventLog) transitionWriter(workload *traces.Workload, rows *table.Writer) func(sim.Time, sim.Transition) {
	return func(now sim.Time, step sim.Transition) {
		app := ""
		if owned, ok := step.Subject.(interface{ AppID() model.AppID }); ok && owned.AppID() >= 0 {
			app = workload.Apps[owned.AppID()].ID
		}
		if l.App != "" && app != l.App {
			return
		}
		rows.Int(int64(now))
		for _, text := range []string{app, step.Machine, fmt.Sprint(step.Subject), step.From, step.Event, step.To} {
			rows.Text(text)
		}
		rows.EndRow()
	}
}

func (l EventLog) check(workload *traces.Workload) error {
	if l.Path == "" {
		return Usagef("--log-app needs --log-events, which names the file")
	}
	if _, err := table.FormatOf(l.Path); err != nil {
		return UsageError{err}
	}
	if l.App != "" && !slices.ContainsFunc(workload.Apps, func(app traces.App) bool { return app.ID == l.App }) {
		return fmt.Errorf("--log-app: the trace has no application with the app_id %q", l.App)
	}
	return nil
}
