package commands

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"yarnsim/config"
	"yarnsim/internal/commands/livecluster"
	"yarnsim/internal/experiments/forecast"
	"yarnsim/internal/experiments/runs"
	"yarnsim/internal/files/outdir"
	"yarnsim/internal/text/human"
	"yarnsim/traces/formats/collected"
	"yarnsim/traces/source"
)

// A ForecastRequest names a cluster's present, and the history to read it by.
type ForecastRequest struct {
	// Sources are the addresses of a cluster's ResourceManagers, or a collected folder, or saved replies and folders of them.
	// With none, the addresses are those in Inputs.Conf.
	Sources    []string
	Connection livecluster.Connection
	// History is a trace, or anything that can be imported. A collected folder is its own, unless this names another.
	History     []string
	SkipDamaged bool
	// Question has the user's own Inputs, which overrule what the cluster says of itself. Forecast fills in its Present and History.
	Question forecast.Question
	Out      string
	Command  string
}

// Forecast says when the live applications of a cluster will start and end. It only reads from the cluster.
func Forecast(ctx context.Context, r ForecastRequest, w Watcher) (_ *Answer, err error) {
	var dir *outdir.Dir
	if r.Out != "" {
		dir, err = outdir.Begin(r.Out)
		if err != nil {
			return nil, err
		}
		defer dir.Discard()
	}
	found, err := r.forecast(ctx, w)
	if err != nil {
		return nil, err
	}
	if dir != nil {
		report := found.Page(math.MaxInt)
		runs.AddCommand(report, r.Command)
		if err := runs.WriteAnswer(dir, report, found); err != nil {
			return nil, err
		}
		if err := dir.Commit(); err != nil {
			return nil, err
		}
	}
	answer := &Answer{Page: found.Page(forecast.MostRows), Data: found, Warnings: found.Warnings}
	if !found.Met() {
		answer.Failure = ErrMissed
	}
	return answer, nil
}

func (r ForecastRequest) forecast(ctx context.Context, w Watcher) (*forecast.Forecast, error) {
	q := r.Question
	if err := r.readHistory(ctx, &q, w); err != nil { // first, so that the present is as fresh as can be
		return nil, err
	}
	snapshot, err := r.snapshot(ctx)
	if err != nil {
		return nil, err
	}
	apps := snapshot.Apps()
	if apps == nil {
		return nil, fmt.Errorf("%s: there is no list of applications; save the reply of %s too", strings.Join(r.Sources, ", "), livecluster.AppsPage)
	}
	q.Present, err = forecast.ReadPresent(apps.Name, apps.Body, snapshot.Files()["nodes.json"], snapshot.MomentMs)
	if err != nil {
		return nil, err
	}
	q.Warnings = slices.Concat(q.Warnings, snapshot.Doubts, dateThePresent(q.Present, snapshot))
	scratch, err := os.MkdirTemp("", "yarnsim-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	cluster := filepath.Join(scratch, "cluster")
	// What the snapshot lacks is said by the settings themselves, if they are used.
	q.Inputs, err = withSnapshot(q.Inputs, snapshot, cluster)
	if err != nil {
		return nil, err
	}
	if q.Inputs.Conf == "" && q.Inputs.Properties == nil {
		q.Warnings = append(q.Warnings, "the queues are not known, so none has a limit; save "+livecluster.SchedulerPage+" as JSON too, or give --conf")
	}
	if snapshot.Hidden > 0 && !r.SkipDamaged {
		return nil, hiddenError(snapshot.Hidden)
	} else if snapshot.Hidden > 0 {
		q.Warnings = append(q.Warnings, livecluster.HiddenMessage(snapshot.Hidden))
	}
	q.Progress = runsProgress(w)
	defer w.EndProgress()
	found, err := q.Forecast(ctx)
	// The files are the cluster's own account of itself, and the user never sees where they were put.
	tidy := strings.NewReplacer(cluster+string(filepath.Separator), "the cluster's ").Replace
	if err != nil && ctx.Err() == nil {
		return nil, fmt.Errorf("%s", tidy(err.Error()))
	} else if err != nil {
		return nil, err
	}
	for i, warning := range found.Warnings {
		found.Warnings[i] = tidy(warning)
	}
	return found, nil
}

// dateThePresent gives it a moment if no live application does, and warns if that is long ago.
func dateThePresent(present *forecast.Present, snapshot *livecluster.Snapshot) (warnings []string) {
	const stale = 15 * time.Minute
	if present.IsIdle() && snapshot.MomentMs == 0 {
		present.NowMs = cmp.Or(snapshot.Saved, time.Now()).UnixMilli()
	}
	if age := time.Since(time.UnixMilli(present.NowMs)); age > stale {
		return []string{fmt.Sprintf("this is the cluster as it was %s ago, and every time counts from then", human.Duration(age.Milliseconds()))}
	}
	return nil
}

func (r ForecastRequest) readHistory(ctx context.Context, q *forecast.Question, w Watcher) error {
	paths := r.History
	if len(paths) == 0 && len(r.Sources) == 1 && collected.IsFolder(r.Sources[0]) {
		paths = r.Sources
	}
	if len(paths) == 0 {
		return nil
	}
	history, err := Trace{Spec: source.Spec{Paths: paths, SkipDamaged: r.SkipDamaged}}.open(ctx, w)
	if err != nil && len(r.History) > 0 {
		return fmt.Errorf("--history: %w", err)
	} else if err != nil {
		return err
	}
	q.History, q.Warnings = history.Workload, history.Warnings
	return nil
}

func (r ForecastRequest) snapshot(ctx context.Context) (*livecluster.Snapshot, error) {
	paths, addresses, err := splitSources(r.Sources)
	switch {
	case err != nil:
		return nil, err
	case len(paths) > 0 && len(addresses) > 0:
		return nil, Usagef("name either addresses or saved replies; earlier runs go after --history")
	case len(paths) > 0:
		return livecluster.ReadSaved(paths...)
	case len(addresses) == 0 && r.Question.Inputs.Conf == "":
		return nil, Usagef("name a ResourceManager's address, a folder of 'yarnsim collect', or saved replies")
	}
	client, err := livecluster.NewClient(addresses, r.Question.Inputs.Conf, r.Connection)
	if err != nil {
		return nil, err
	}
	return client.Snapshot(ctx, livecluster.AppsQuery{})
}

// withSnapshot saves the cluster's nodes and settings in a folder, and fills in from that what the inputs leave open.
func withSnapshot(in config.Inputs, snapshot *livecluster.Snapshot, dir string) (config.Inputs, error) {
	if err := snapshot.Save(dir); err != nil {
		return in, err
	}
	own, err := config.ReadScenario(filepath.Join(dir, livecluster.ScenarioFile))
	if err != nil {
		return in, err
	}
	if !namesNodes(in) {
		if snapshot.NodesFailure != nil {
			return in, fmt.Errorf("the nodes cannot be read: %w; or name them with --cluster", snapshot.NodesFailure)
		}
		in.Cluster = own.Cluster
	}
	if in.Conf == "" {
		if snapshot.QueuesFailure != nil {
			return in, fmt.Errorf("the queues cannot be read: %w; or name their files with --conf", snapshot.QueuesFailure)
		}
		in.Conf = own.Conf
	}
	in.HadoopVersion = cmp.Or(in.HadoopVersion, own.HadoopVersion)
	return in, nil
}
