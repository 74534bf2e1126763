package experiments

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"yarnsim"
	"yarnsim/config"
	"yarnsim/internal/experiments/convert"
	"yarnsim/internal/files/outdir"
	"yarnsim/internal/hadoopconf/secret"
	"yarnsim/internal/text/human"
	"yarnsim/results"
	"yarnsim/schedulers"
	"yarnsim/schedulers/reference"
	"yarnsim/traces/shape"
)

// A Contest says what to compare: each of the schedulers under each of the configurations, on each of the releases.
type Contest struct {
	Inputs config.Inputs
	// Confs stand in for that of Inputs. None means that one.
	Confs []string
	// Releases are versions of Hadoop. None means that of each configuration, or of the trace.
	Releases []string
	// Schedulers may be empty. Then several configurations or releases each run the one that they name; and a
	// single one runs its own first, then all that are registered but for the reference policies.
	Schedulers []string
	// Federation sets the nodes as one cluster against the same nodes in their sub-clusters.
	Federation bool
	// WhatIf, if set, sets the workload as it is against the same with these changes.
	WhatIf []string
	// NoWorseThan, if set, is the share by which a queue may get worse than in the first scenario.
	NoWorseThan *float64
	// Options go to every run. Their Out is the folder of the whole comparison.
	Options yarnsim.Options
	// Explain, if set, may add to the comparison before it is written.
	Explain func(*results.Comparison) error
	// Report, if set, makes that folder's report.html.
	Report func(*results.Comparison) ([]byte, error)
}

// HasSides reports whether it names several configurations, releases, schedulers or layouts.
func (contest Contest) HasSides() bool {
	return len(contest.Schedulers) > 1 || len(contest.Confs) > 1 || len(contest.Releases) > 1 || contest.Federation
}

// Compare runs the contest. A scheduler that the configuration has no file for gets the nearest
// equivalent of the queues of one that it has.
func (r Runner) Compare(ctx context.Context, contest Contest) (*results.Comparison, error) {
	c := &results.Comparison{FormatVersion: results.FormatVersion, Notes: []string{}}
	contenders := r.contenders
	if r.Traces != nil {
		contenders = r.contendersOnEachTrace
	}
	variants, err := contenders(ctx, contest, c)
	if err != nil {
		return nil, err
	}
	if contest.Options.Out == "" {
		return c, r.runContest(ctx, contest, variants, c)
	}
	dir, err := outdir.Begin(contest.Options.Out)
	if err != nil {
		return nil, err
	}
	defer dir.Discard()
	for i := range variants {
		variants[i].Options.Out = dir.Path(results.Subfolder(i, variants[i].Name))
	}
	if err := r.runContest(ctx, contest, variants, c); err != nil {
		return nil, err
	}
	if err := c.Write(dir.Path("")); err != nil {
		return nil, err
	}
	if contest.Report != nil {
		report, err := contest.Report(c)
		if err == nil {
			err = os.WriteFile(dir.Path("report.html"), report, 0o666)
		}
		if err != nil {
			return nil, err
		}
	}
	return c, dir.Commit()
}

func (r Runner) runContest(ctx context.Context, contest Contest, variants []Variant, c *results.Comparison) (err error) {
	c.Runs, err = r.RunAll(ctx, variants)
	if err != nil {
		return err
	}
	c.Review()
	if contest.NoWorseThan != nil {
		if err := c.HoldQueues(*contest.NoWorseThan); err != nil {
			return err
		}
	}
	if contest.Explain == nil {
		return nil
	}
	return contest.Explain(c)
}

// A cluster is one of a contest's configurations, on one of its releases.
type cluster struct {
	name   string // empty if it is the only one
	inputs config.Inputs
	whatIf []string
}

func (contest Contest) clusters() (all []cluster, err error) {
	confs := contest.Confs
	if len(confs) == 0 {
		confs = []string{contest.Inputs.Conf}
	}
	short := human.ShortPaths(confs)
	for i, conf := range confs {
		one := cluster{inputs: contest.Inputs}
		one.inputs.Conf = conf
		if len(confs) > 1 {
			one.name = short[i]
		}
		if len(contest.Releases) == 0 {
			all = append(all, one)
		}
		for _, version := range contest.Releases {
			in, err := one.inputs.WithVersion(version)
			if err != nil {
				return nil, err
			}
			all = append(all, cluster{name: strings.TrimSpace(one.name + " " + version), inputs: in})
		}
	}
	return all, nil
}

// whatIfSides keeps a cluster that is assumed from following the change.
func (r Runner) whatIfSides(in config.Inputs, whatIf []string) ([]cluster, error) {
	today, err := in.Resolve(r.Workload)
	if err != nil {
		return nil, err
	}
	changed := in
	if today.CountAssumed {
		changed = in.OnClusterOf(today)
	}
	return []cluster{{name: "today", inputs: in}, {name: "what-if", inputs: changed, whatIf: whatIf}}, nil
}

func (r Runner) contenders(ctx context.Context, contest Contest, c *results.Comparison) ([]Variant, error) {
	if contest.Federation {
		contest.Inputs = contest.Inputs.With(config.FederationKey, "true")
	}
	clusters, err := contest.clusters()
	if err == nil && contest.WhatIf != nil {
		clusters, err = r.whatIfSides(clusters[0].inputs, contest.WhatIf)
	}
	if err != nil {
		return nil, err
	}
	var variants []Variant
	for _, cluster := range clusters {
		in := cluster.inputs
		workload, err := shape.WhatIf(r.Workload, cluster.whatIf...)
		if err != nil {
			return nil, err
		}
		own, err := in.Resolve(workload)
		if err != nil {
			return nil, err
		}
		if contest.Federation && len(own.SubClusters) < 2 {
			return nil, errOneSubCluster
		}
		names := contest.Schedulers
		if len(names) == 0 {
			names = []string{own.Scheduler}
			if len(clusters) == 1 && !contest.Federation {
				names = append(names, slices.DeleteFunc(schedulers.Names(), func(name string) bool {
					return name == own.Scheduler || slices.Contains(reference.Names(), name)
				})...)
			}
		}
		for _, name := range names {
			variant := Variant{Name: secret.Scheduler(name), Inputs: in, Workload: workload, Options: contest.Options}
			variant.Options.Inputs.Trace.WhatIf = slices.Concat(contest.Options.Inputs.Trace.WhatIf, cluster.whatIf)
			variant.Inputs.Scheduler = name
			if len(clusters) > 1 && len(names) > 1 {
				variant.Name = cluster.name + " " + variant.Name
			} else if len(clusters) > 1 {
				variant.Name = cluster.name
			}
			if in.Conf != "" && !hasQueueFile(name) && hasQueueFile(own.Scheduler) {
				// A target on a queue must mean the same applications as where there are queues.
				seen, err := observePlacement(ctx, own.Scenario, workload)
				if err != nil {
					return nil, err
				}
				variant.Workload = seen.placed
			}
			for _, variant := range contest.layouts(variant, len(clusters)*len(names) == 1) {
				from, err := r.BorrowQueues(ctx, &variant)
				if err != nil {
					return nil, fmt.Errorf("%s: %w", variant.Name, err)
				}
				if from != "" {
					c.Notes = append(c.Notes, fmt.Sprintf("There is no queue file for %s, so it runs the nearest equivalent of %s's queues: %s. Each application goes to the queue that %[2]s chose for it.",
						variant.Name, from, convert.Carried))
				}
				variants = append(variants, variant)
			}
		}
	}
	return variants, nil
}

func hasQueueFile(scheduler string) bool {
	return strings.EqualFold(scheduler, convert.Capacity) || strings.EqualFold(scheduler, convert.Fair)
}
