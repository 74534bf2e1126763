package cli

import (
	"github.com/spf13/cobra"

	"yarnsim/config"
	"yarnsim/internal/commands"
	"yarnsim/internal/experiments/forecast"
)

func newForecast() *cobra.Command {
	var request commands.ForecastRequest
	cmd := &cobra.Command{
		Use:   "forecast SOURCE...",
		Short: "Say when the jobs on a cluster will start and end, and when its backlog clears",
		Long: `Forecast starts from the present: running containers are in place, and waiting applications in line.
SOURCE is a ResourceManager's address, a folder of 'yarnsim collect', or saved replies of apps, nodes and
scheduler. --conf and --cluster overrule what those say. The work that each application has left comes from
earlier runs of the same job, its progress, its requests and its event log so far. Jobs that are due are
expected too. It changes nothing on the cluster.`,
		Example: `  yarnsim forecast http://rm:8088 --history last-week.parquet
  yarnsim forecast collected --target 'name=finance_close: max(finish) < 06:00' --try`,
	}
	scenario := addScenarioFlags(cmd, "until", "every-heartbeat", "racks")
	format := addFormatFlags(cmd)
	addConnectionFlags(cmd, &request.Connection)
	horizon, futures := config.Span(forecast.DefaultHorizonMs), seedCount(0)
	set := cmd.Flags()
	set.StringArrayVar(&request.History, "history", nil, "a `TRACE` with earlier runs, or any history that can be imported, such as the event logs of live applications; repeatable")
	set.BoolVar(&request.SkipDamaged, "skip-damaged", false, skipDamagedHelp)
	set.Var(&horizon, "horizon", "for how long from now new applications are expected; 0 for none")
	set.Lookup("horizon").DefValue = "6h"
	set.BoolVar(&request.Question.Try, "try", false, "also rank what could be done now: raise a limit, move or kill a job, or add nodes")
	set.Var(&futures, "seeds", "how many futures to play (default: 59, or 19 for more than 300 applications)")
	set.StringVarP(&request.Out, "out", "o", "", "write report.html and answer.json, with every application, to this `DIR`")

	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		if futures != 0 && futures < forecast.LeastFutures {
			return commands.Usagef("--seeds is %d, and a range that holds nine times in ten takes at least %d futures", futures, forecast.LeastFutures)
		}
		request.Question.Inputs, err = scenario.inputs()
		if err != nil {
			return err
		}
		request.Question.HorizonMs, request.Question.Futures = int64(horizon), int(futures)
		request.Sources, request.Command = args, commandLine(cmd, args)
		return format.answer(commands.Forecast(cmd.Context(), request, newWatcher(cmd)))
	}
	return cmd
}
