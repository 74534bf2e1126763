package reports

import (
	"fmt"
	"maps"
	"slices"

	"yarnsim/internal/text/human"
	"yarnsim/results"
)

// bounds limit what a page holds of the applications. The runs of a comparison share them.
type bounds struct {
	runBytes     int // for a run's queues, events and sizes, and then its applications
	losers, uses int // the rows of the tables that do not follow the range of time
}

var (
	// mailed keeps a report small enough to mail and quick to open.
	mailed = bounds{runBytes: 7_000_000, losers: 8_000, uses: 2_000}
	// served stops only short of the longest text that a browser can read.
	served = bounds{runBytes: 300_000_000, losers: 500_000, uses: 500_000}
)

// HTML returns the report of a run: one file that needs no network.
func HTML(r *results.Result) ([]byte, error) { return Report(Examine(r, results.Always), nil).HTML() }

// Report is the page of a run. It opens with some evidence, and with what came of trying changes unless that is nil.
func Report(e *Evidence, tried *results.Advice) *Page { return mailed.report(e, tried) }

// WholeReport is the page of a run with all its applications, for a server to send.
func WholeReport(r *results.Result) *Page { return served.report(Examine(r, results.Always), nil) }

func (most bounds) report(e *Evidence, tried *results.Advice) *Page {
	r, s := e.result, &e.result.Summary
	p, basis := &Page{Title: runTitle(s)}, s.Basis
	if tried != nil {
		isKnown := func(warning string) bool { return slices.Contains(s.Warnings, warning) }
		basis.Warnings = slices.Concat(s.Warnings, slices.DeleteFunc(slices.Clone(tried.Warnings), isKnown))
	}
	Begin(p, basis)
	p.Findings(findings(e, tried)...)
	addGaps(p, s)
	p.Explore([]*packedRun{most.packRun("", r, append(e.named(), byInterest(r)...), 1)})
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
	addRealUseByApp(p, r, most.uses)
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
