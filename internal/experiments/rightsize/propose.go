package rightsize

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"yarnsim/internal/hadoopconf/sparkconf"
	"yarnsim/model"
	"yarnsim/model/am"
	"yarnsim/traces"
	"yarnsim/traces/scope"
)

// A Proposal is one size for the runs of a job that ask for more. A job whose runs need different settings for it has several.
type Proposal struct {
	User string `json:"user"`
	Name string `json:"name"`
	Type string `json:"type"`
	// Runs are all of the job's, and PeakMB is the highest of them all. Resized counts those that get the new size.
	Runs    int     `json:"runs"`
	Resized int     `json:"resized_runs"`
	PeakMB  int64   `json:"peak_memory_mb"`
	FromMB  []int64 `json:"memory_mb"` // the sizes that those ask for today
	ToMB    int64   `json:"new_memory_mb"`
	// HeldGiBHours and NewHeldGiBHours are of those runs in the two replays.
	HeldGiBHours    float64  `json:"held_gib_hours"`
	NewHeldGiBHours float64  `json:"new_held_gib_hours"`
	Settings        []string `json:"settings"`
	// WhatIf has the values of the --what-if flags that make the same change.
	WhatIf []string `json:"what_if"`

	runs []int // the positions of the resized ones in the workload
}

// Kept is a job that has no proposal.
type Kept struct {
	User   string `json:"user"`
	Name   string `json:"name"`
	Runs   int    `json:"runs"`
	Reason Reason `json:"reason"`
}

// A Reason says why a job, or one of its runs, keeps its size.
type Reason string

// The reasons.
const (
	unknownPeak    Reason = "unknown-peak"
	notRecurring   Reason = "not-recurring"
	fits           Reason = "fits"
	sizedElsewhere Reason = "sized-elsewhere"
	severalSizes   Reason = "several-sizes"
	noHeap         Reason = "no-heap"
)

// A plan is the proposals, and the workload that follows them all.
type plan struct {
	rules
	today, workload *traces.Workload
	proposals       []Proposal
	kept            []Kept
	// namesOf has the name of one run of each of a user's jobs.
	namesOf map[string][]string
}

// propose looks at each job of which some run is chosen, by its id.
func propose(w *traces.Workload, isChosen func(id string) bool, r rules) (*plan, error) {
	p := &plan{rules: r, today: w, workload: new(*w), proposals: []Proposal{}, kept: []Kept{}, namesOf: map[string][]string{}}
	p.workload.Apps = slices.Clone(w.Apps)
	jobs, runsOf := traces.JobsOf(w.Apps), map[traces.Job][]int{}
	for i := range w.Apps {
		job := jobs.Of(&w.Apps[i])
		if runsOf[job] == nil {
			p.namesOf[job.User] = append(p.namesOf[job.User], w.Apps[i].Name)
		}
		runsOf[job] = append(runsOf[job], i)
	}
	inOrder := func(a, b traces.Job) int {
		return cmp.Or(a.Compare(b), cmp.Compare(runsOf[a][0], runsOf[b][0]))
	}
	for _, job := range slices.SortedFunc(maps.Keys(runsOf), inOrder) {
		if !slices.ContainsFunc(runsOf[job], func(at int) bool { return isChosen(w.Apps[at].ID) }) {
			continue
		}
		if err := p.addJob(job, runsOf[job]); err != nil {
			return nil, err
		}
	}
	return p, nil
}

func (p *plan) addJob(job traces.Job, runs []int) error {
	if len(runs) == 1 {
		job.Name = p.today.Apps[runs[0]].Name // with its numbers
	}
	peak, reason := p.highestPeak(job, runs)
	var proposals []Proposal
	if reason == "" {
		proposals, reason = p.shrink(Proposal{User: job.User, Name: job.Name, Runs: len(runs), PeakMB: int64(peak.MB), ToMB: p.sizeFor(peak)}, runs)
	}
	if len(proposals) == 0 {
		p.kept = append(p.kept, Kept{job.User, job.Name, len(runs), reason})
	}
	for _, proposal := range proposals {
		proposal.WhatIf = p.whatIf(job, &proposal, reason == fits && len(proposals) == 1)
		p.proposals = append(p.proposals, proposal)
		for _, at := range proposal.runs {
			resized, err := p.today.Apps[at].WithTaskMemoryUpTo(float64(proposal.ToMB))
			if err != nil {
				return fmt.Errorf("application %.80q: %w", resized.ID, err)
			}
			p.workload.Apps[at] = resized
		}
	}
	return nil
}

// highestPeak is over all runs and stages. It comes with a reason if no size can be based on it.
func (p *plan) highestPeak(job traces.Job, runs []int) (peak model.Peak, _ Reason) {
	recorded := 0
	for _, at := range runs {
		app := &p.today.Apps[at]
		rows := rowsInContainers(app)
		if len(rows) == 0 || slices.ContainsFunc(rows, func(row traces.Tasks) bool { return row.PeakMemoryMB == 0 }) {
			return peak, unknownPeak
		}
		for i := range app.Tasks {
			peak = peak.Max(am.PeakOf(&app.Tasks[i]))
		}
		if p.today.NameOf(app) == app.Name { // a copy that --load has made is no further evidence
			recorded++
		}
	}
	if recorded < 2 || job.Name == "" {
		return peak, notRecurring
	}
	return peak, ""
}

// rowsInContainers leaves out the time that a Spark driver spends alone.
func rowsInContainers(app *traces.App) []traces.Tasks {
	return slices.DeleteFunc(slices.Clone(app.Tasks), func(row traces.Tasks) bool {
		return app.Type == traces.Spark && row.Stage == sparkconf.DriverStage
	})
}

// shrink returns a copy of the draft for each set of settings that some runs need. If there is none, the reason says why.
func (p *plan) shrink(draft Proposal, runs []int) (proposals []Proposal, reason Reason) {
	reason = fits
	positions := map[string]int{}
	for _, at := range runs {
		app := &p.today.Apps[at]
		sizes, obstacle := p.sizesAbove(app, draft.ToMB)
		settings, hasHeap := p.settingsFor(app, draft.ToMB)
		if obstacle == "" && !hasHeap {
			obstacle = noHeap
		}
		if obstacle != "" {
			if obstacle != fits {
				reason = obstacle
			}
			continue
		}
		key := app.Type + " " + strings.Join(settings, " ")
		if _, isKnown := positions[key]; !isKnown {
			positions[key] = len(proposals)
			draft.Type, draft.Settings = app.Type, settings
			proposals = append(proposals, draft)
		}
		proposal := &proposals[positions[key]]
		proposal.Resized++
		proposal.runs = append(proposal.runs, at)
		proposal.FromMB = append(proposal.FromMB, sizes...)
	}
	for i := range proposals {
		slices.Sort(proposals[i].FromMB)
		proposals[i].FromMB = slices.Compact(proposals[i].FromMB)
	}
	return proposals, reason
}

// sizesAbove returns the larger sizes that a run asks for, or the reason why one smaller size cannot take their place.
func (p *plan) sizesAbove(app *traces.App, toMB int64) (sizes []int64, _ Reason) {
	stated, err := app.WithTaskMemory(func(mb float64) float64 { return mb }) // which takes in a size that only a property gives
	isUnstated := sizingKeys[app.Type] != nil && !stated.StatesMemory()
	hasSizing := slices.ContainsFunc(app.Tasks, func(row traces.Tasks) bool { return row.Sizing != nil })
	if err != nil || isUnstated || hasSizing || p.overrules(app) {
		return nil, sizedElsewhere
	}
	for _, row := range rowsInContainers(&stated) {
		sizes = append(sizes, int64(row.MemoryMB))
	}
	least, most := slices.Min(sizes), slices.Max(sizes)
	switch {
	case most <= toMB:
		return nil, fits
	case least < toMB && app.Type == traces.Tez: // one property sizes all its stages, and would enlarge one
		return nil, severalSizes
	case least < most && app.Type == traces.Spark: // its program sizes its resource profiles, and no property does
		return nil, severalSizes
	default:
		return slices.DeleteFunc(sizes, func(mb int64) bool { return mb <= toMB }), ""
	}
}

// whatIf goes by the job's name if all its other runs fit the size, and otherwise by the id of each resized run.
func (p *plan) whatIf(job traces.Job, proposal *Proposal, othersFit bool) (texts []string) {
	change := fmt.Sprintf(": memory<=%dMiB", proposal.ToMB)
	if name, isAlone := p.patternOf(job); othersFit && isAlone && job.User != "" {
		return []string{"user=" + scope.Literal(job.User) + ", name=" + name + change}
	}
	for _, at := range proposal.runs {
		texts = append(texts, "id="+scope.Literal(p.today.Apps[at].ID)+change)
	}
	return texts
}

// patternOf returns what finds a job's runs by name, and whether that finds no other job of its user.
func (p *plan) patternOf(job traces.Job) (pattern string, isAlone bool) {
	if !job.IsLoose {
		return scope.Literal(job.Name), true
	}
	parts := strings.Split(job.Name, "*")
	start := parts[0]
	for i := range parts {
		parts[i] = scope.Literal(parts[i])
	}
	pattern = strings.Join(parts, "*")
	glob, found := scope.Glob(pattern), 0
	for _, name := range p.namesOf[job.User] {
		if strings.HasPrefix(name, start) && glob.MatchString(name) {
			found++
		}
	}
	return pattern, found == 1
}
