package tune

import (
	"fmt"
	"slices"
	"strings"

	"yarnsim/config"
	"yarnsim/internal/experiments/runs"
	"yarnsim/internal/text/human"
	"yarnsim/internal/web/page"
	"yarnsim/reports"
	"yarnsim/sim"
)

// Page returns the answer in brief.
func (a *PolicyAnswer) Page() *reports.Page {
	p := &page.Page{Title: "Autoscaling for " + strings.Join(a.table.Targets, " and "), Subtitle: human.Plural(a.Runs, "run")}
	verdict := a.verdict()
	verdict.Link.Section = targetsSection
	p.Findings(verdict)
	p.Table(runs.ChangeTable(a.Changes))
	t := targetTable(&a.table, a.Before, a.After)
	t.Add(a.Measure, page.Number.Cell(a.cost(a.Before).Interval()), "", page.Number.Cell(a.cost(a.After).Interval()), "")
	p.Heading(targetsSection)
	p.Table(t)
	runs.AddIntervals(p, runs.PointFor(a.After, 0))
	if totals := &a.After.Summaries[0].Totals; !a.Met && len(totals.Waits) > 0 {
		p.Textf("%s. 'yarnsim tune' without --autoscaling searches the queues' settings.", longestLoss(totals))
	}
	reports.Begin(p, a.Basis)
	if len(a.Changes) > 0 {
		p.Append(reports.Gains(comparison(a.Before, a.After)))
		a.addPolicy(p)
	}
	return p
}

func (a *PolicyAnswer) report(command string) *page.Page {
	p := a.Page()
	if len(a.Changes) > 0 {
		p.Append(reports.Explorer(comparison(a.Before, a.After).Runs))
	}
	runs.AddCommand(p, command)
	return p
}

func (a *PolicyAnswer) verdict() page.Note {
	values := human.Plural(len(a.Changes), "value")
	cost := fmt.Sprintf("from %s to %s", human.Number(a.CostBefore), human.Number(a.CostAfter))
	if a.Measure == byPrice {
		cost = "The cost goes " + cost
	} else {
		cost = "The node-hours go " + cost
	}
	switch {
	case a.Met && len(a.Changes) == 0:
		return page.Note{Tone: page.Good, Text: "Every target is met already, and no policy that was tried meets them for less."}
	case a.Met:
		return page.Note{Tone: page.Good, Text: fmt.Sprintf("Change %s, and every target is met. %s.", values, cost)}
	case a.CannotTell:
		return untoldNote(a.Changes)
	case len(a.Changes) == 0:
		return page.Note{Tone: page.Bad, Text: "No policy that was tried comes nearer to the targets."}
	default:
		return page.Note{Tone: page.Bad, Text: fmt.Sprintf("No policy that was tried meets every target. Changing %s comes nearest. %s.", values, cost)}
	}
}

// addPolicy gives the changes as the vendor takes them, and as yarnsim does.
func (a *PolicyAnswer) addPolicy(p *page.Page) {
	p.Heading("The policy")
	switch {
	case a.Policy == "":
	case a.is.Vendor == config.DataprocScaling:
		p.Textf("Save this as %s, for 'gcloud dataproc autoscaling-policies import POLICY --source=%[1]s':", a.policyFile)
		p.Code(a.Policy)
	default:
		p.Textf("Save this as %s, for 'aws emr put-managed-scaling-policy --cluster-id ID --managed-scaling-policy file://%[1]s':", a.policyFile)
		p.Code(a.Policy)
	}
	if a.is.Vendor == config.EMRScaling && a.is.GracefulTimeout != a.was.GracefulTimeout {
		p.Textf("EMR takes the timeout from yarn-site:")
		p.Code(fmt.Sprintf("yarn.resourcemanager.nodemanager-graceful-decommission-timeout-secs=%d", a.is.GracefulTimeout/sim.Second))
	}
	if a.lowersDataNodes() {
		p.Textf("Fewer nodes may now be left to hold HDFS, whose data is not simulated. If it needs them, keep the minimum with --pin.")
	}
	var flags []string
	for _, change := range a.Changes {
		flags = append(flags, change.Flags)
	}
	p.Textf("To run the scenario with it, add:")
	p.Code(strings.Join(flags, " "))
}

func (a *PolicyAnswer) lowersDataNodes() bool {
	if was, is := a.was.Compute, a.is.Compute; was != nil {
		return min(is.Minimum, is.MaximumCore) < min(was.Minimum, was.MaximumCore)
	}
	core := slices.IndexFunc(a.was.Pools, func(p config.Pool) bool { return p.Core })
	if a.was.HasPrimaryWorkers() || a.was.FixedNodes == 0 && len(a.was.Pools) == 1 {
		core = 0
	}
	return core >= 0 && a.is.Pools[core].Min < a.was.Pools[core].Min
}
