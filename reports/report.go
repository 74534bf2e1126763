package reports

import (
	"fmt"
	"maps"
	"slices"

	"yarnsim/internal/text/human"
	"yarnsim/results"
)

// The most rows of a report's tables that do not follow its range of time.
const (
	reportLosers = 8_000 // in all the scenarios of a comparison
	reportUses   = 2_000
)

// HTML returns the report of a run: one file that needs no network.
func HTML(r *results.Result) ([]byte, error) { return Report(Examine(r, results.Always), nil).HTML() }

// Report is the page of a run. It opens with some evidence, and with what came of trying changes unless that is nil.
func Report(e *Evidence, tried *results.Advice) *Page {
	r, s := e.result, &e.result.Summary
	p, basis := &Page{Title: runTitle(s)}, s.Basis
	if tried != nil {
		isKnown := func(warning string) bool { return slices.Contains(s.Warnings, warning) }
		basis.Warnings = slices.Concat(s.Warnings, slices.DeleteFunc(slices.Clone(tried.Warnings), isKnown))
	}
	Begin(p, basis)
	p.Findings(findings(e, tried)...)
	addGaps(p, s)
	p.Explore([]*packedRun{packRun("", r, append(e.named(), byInterest(r)...), 1)})
	addSubClusters(p, s)
	addSubClusterCharts(p, r)
	addManager(p, r)
	if tried != nil && len(tried.Trials) > 0 {
		addAdvice(p, tried)
	}
	addTargets(p, s.Targets)
	addStuck(p, r)
	addFailures(p, s, r.Select(nil))
	addCriticalPaths(p, r, reportPaths, reportWorkflows)
	addOpportunistic(p, s)
	addReservations(p, s, reportReservations)
	addLosses(p, s)
	addCosts(p, s)
	addUsage(p, r)
	addRealUse(p, s)
	addRealUseByApp(p, r, reportUses)
	addInputs(p, s)
	return p
}

func addInputs(p *Page, s *results.Summary) {
	p.Heading("Inputs")
	p.List(inputLines(s)...)
	addCommand(p, s)
	AddAssumptions(p, s.Assumptions)
}

func addCommand(p *Page, s *results.Summary) {
	if s.Inputs.Command != "" {
		p.Textf("This command makes it again, with yarnsim %s:", s.Version)
		p.Code(s.Inputs.Command)
	}
}

func inputLines(s *results.Summary) []string {
	in := s.Inputs.Scenario
	var lines []string
	if trace := s.Inputs.Trace; len(trace.Paths) > 0 {
		lines = append(lines, "Trace: "+human.Command(trace.Args()))
	} else if trace.Digest != "" {
		lines = append(lines, "Trace: the built-in example "+human.Command(trace.Args()))
	}
	for _, file := range [][2]string{{"Configuration", in.Conf}, {"Nodes", in.Cluster}, {"Events", in.Events}} {
		if file[1] != "" {
			lines = append(lines, file[0]+": "+file[1])
		}
	}
	for _, key := range slices.Sorted(maps.Keys(in.Properties)) {
		lines = append(lines, "Set: "+key+"="+in.Properties[key])
	}
	return append(lines, fmt.Sprintf("Seed: %d", s.Seed))
}
