package cli

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"yarnsim"
	"yarnsim/internal/files/outdir"
	"yarnsim/internal/files/table"
	"yarnsim/model"
	"yarnsim/sim"
	"yarnsim/traces"
)

// logFlags are --log-events and --log-app.
type logFlags struct{ path, app string }

var logColumns = []table.Column{
	{Name: "time_ms", Type: table.Int}, {Name: "app_id"}, {Name: "machine"}, {Name: "subject"}, {Name: "from"}, {Name: "event"}, {Name: "to"},
}

func addLogFlags(cmd *cobra.Command) *logFlags {
	f := &logFlags{}
	cmd.Flags().StringVar(&f.path, "log-events", "", "write every transition of every state machine to this .csv or .parquet `FILE`")
	cmd.Flags().StringVar(&f.app, "log-app", "", "log only the application with this `APP_ID`")
	return f
}

// around calls run with the hooks set to write the log. The log is kept if the run fails, to show why.
func (f *logFlags) around(workload *traces.Workload, hooks *yarnsim.Hooks, run func() error) error {
	if f.path == "" && f.app == "" {
		return run()
	}
	if err := f.check(workload); err != nil {
		return err
	}
	file, err := outdir.BeginFile(f.path, outdir.EventLog)
	if err != nil {
		return err
	}
	defer file.Discard()
	var runErr error
	err = file.Commit(func(path string) error {
		return table.WriteFile(path, logColumns, func(rows *table.Writer) {
			hooks.Transition = f.transitionWriter(workload, rows)
			runErr = run()
		})
	})
	return cmp.Or(runErr, err)
}

func (f *logFlags) transitionWriter(workload *traces.Workload, rows *table.Writer) func(sim.Time, sim.Transition) {
	return func(now sim.Time, step sim.Transition) {
		app := ""
		if owned, ok := step.Subject.(interface{ AppID() model.AppID }); ok && owned.AppID() >= 0 {
			app = workload.Apps[owned.AppID()].ID
		}
		if f.app != "" && app != f.app {
			return
		}
		rows.Int(int64(now))
		for _, text := range []string{app, step.Machine, fmt.Sprint(step.Subject), step.From, step.Event, step.To} {
			rows.Text(text)
		}
		rows.EndRow()
	}
}

func (f *logFlags) check(workload *traces.Workload) error {
	if f.path == "" {
		return usagef("--log-app needs --log-events, which names the file")
	}
	if _, err := table.FormatOf(f.path); err != nil {
		return usageError{err}
	}
	if f.app != "" && !slices.ContainsFunc(workload.Apps, func(app traces.App) bool { return app.ID == f.app }) {
		return fmt.Errorf("--log-app: the trace has no application with the app_id %q", f.app)
	}
	return nil
}
