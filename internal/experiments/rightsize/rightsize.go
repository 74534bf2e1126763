// Package rightsize proposes smaller containers for recurring jobs, and replays the workload to see what they save.
package rightsize

import (
	"context"
	"math"
	"slices"

	"yarnsim/config"
	"yarnsim/internal/experiments"
	"yarnsim/results"
	"yarnsim/sim"
	"yarnsim/traces"
)

// A Question is what to right-size. Its Inputs have today's cluster, and the targets if there are any.
type Question struct {
	experiments.Setup
	// Headroom is the room above a job's highest peak, as a share of that.
	Headroom float64
	// Only, if set, is what results.Result.Find takes. A job is looked at if any of its runs is found.
	Only string

	Progress func(runs int, trying string)
}

// An Answer is the proposals, and what came of them all together. Without any, the parts that compare are nil.
type Answer struct {
	results.Basis
	Headroom  float64    `json:"headroom"`
	Proposals []Proposal `json:"proposals"` // by user and name
	Kept      []Kept     `json:"kept"`
	// Before and After are on today's cluster, without and with the new sizes.
	Before Figures         `json:"before"`
	After  *Figures        `json:"after"`
	Queues []results.Shift `json:"queues"`
	// Targets are the yardstick. Without any, it is that no queue is slower than today and no deadline is newly missed.
	Targets []string `json:"targets"`
	// Nodes is of a cluster of a fixed size, and CostSaved of one that an autoscaler sizes.
	Nodes          *Nodes   `json:"nodes"`
	CostSaved      *float64 `json:"cost_saved"`
	NodeHoursSaved *float64 `json:"node_hours_saved"`
	Runs           int      `json:"runs"`

	assumptions []string
}

// Figures are those of a replay, as means over its seeds. HeldGiBHours is of the first seed.
type Figures struct {
	HeldGiBHours float64 `json:"held_gib_hours"`
	WaitMs       float64 `json:"wait_ms"` // of all applications together
	Late         float64 `json:"late"`
	Incomplete   float64 `json:"incomplete"`
	NodeHours    float64 `json:"node_hours"`
	Cost         float64 `json:"cost"`
	// Met says that it is good enough by the yardstick.
	Met bool `json:"met"`
}

// Ruling says whether the new sizes meet the targets, on today's cluster or on any other that was tried.
func (a *Answer) Ruling() results.Ruling {
	isMet := len(a.Targets) == 0 || a.After == nil || a.After.Met || a.Nodes != nil && a.Nodes.After.Fewest != nil
	return results.RulingOf(isMet, false)
}

// A replayer makes the runs.
type replayer struct {
	Question
	ctx    context.Context
	runs   int
	before results.Runs
}

// Try answers the question.
func (q Question) Try(ctx context.Context) (*Answer, error) {
	q.Inputs.TasksCompute = true // since smaller containers put more tasks on a node
	today, err := q.Inputs.Resolve(q.Workload)
	if err != nil {
		return nil, err
	}
	r := &replayer{Question: q, ctx: ctx}
	r.before, err = r.replay("today's sizes", q.Workload)
	if err != nil {
		return nil, err
	}
	isChosen, err := r.before.Result.Choose(q.Only)
	if err != nil {
		return nil, err
	}
	plan, err := propose(q.Workload, isChosen, rulesOf(today, q.Inputs, q.Headroom))
	if err != nil {
		return nil, err
	}
	a := &Answer{
		Basis: q.Basis(r.before.Result.Summary.Warnings), Headroom: q.Headroom, Proposals: plan.proposals, Kept: plan.kept,
		Before: r.figuresOf(&r.before), Queues: []results.Shift{}, Targets: append([]string{}, q.Inputs.Targets...), assumptions: today.Assumptions,
	}
	if len(a.Proposals) > 0 {
		err = r.compare(a, today, plan.workload)
	}
	a.Runs = r.runs
	return a, err
}

// compare fills in what the resized workload changes.
func (r *replayer) compare(a *Answer, today *config.Resolved, resized *traces.Workload) error {
	after, err := r.replay("the new sizes", resized)
	if err != nil {
		return err
	}
	a.Basis = r.Basis(slices.Concat(a.Warnings, after.Result.Summary.Warnings))
	a.After = new(r.figuresOf(&after))
	a.Queues = append(a.Queues, queueShifts(&r.before, &after)...)
	for i := range a.Proposals {
		p := &a.Proposals[i]
		p.HeldGiBHours = heldBy(r.before.Result, p.runs)
		p.NewHeldGiBHours = heldBy(after.Result, p.runs)
	}
	if today.Scaling != nil {
		a.CostSaved = new(rounded(a.Before.Cost - a.After.Cost))
		a.NodeHoursSaved = new(rounded(a.Before.NodeHours - a.After.NodeHours))
		return nil
	}
	a.Nodes, err = r.fewestNodes(newSearch(r.Workload, len(today.Nodes), a.Before.Met), newSearch(resized, len(today.Nodes), a.After.Met))
	return err
}

// replay runs a workload on today's cluster.
func (r *replayer) replay(trying string, w *traces.Workload) (results.Runs, error) {
	outcomes, err := r.run(trying, []experiments.Variant{r.variant(w, r.Inputs)})
	if err != nil {
		return results.Runs{}, err
	}
	return outcomes[0].Runs, outcomes[0].Err
}

// variant assumes what the inputs leave open from today's workload, so that the new sizes do not get another cluster.
func (r *replayer) variant(w *traces.Workload, in config.Inputs) experiments.Variant {
	return experiments.Variant{Inputs: in, Workload: w, Adjust: func(scenario *config.Resolved) error {
		asToday, err := in.Resolve(r.Workload)
		if err == nil {
			*scenario = *asToday
		}
		return err
	}}
}

func (r *replayer) run(trying string, variants []experiments.Variant) ([]experiments.Outcome, error) {
	runner, earlier := experiments.Runner{Seeds: r.Seeds}, r.runs
	if r.Progress != nil {
		runner.Progress = func(done float64, _ int) { r.Progress(earlier+int(done), trying) }
	}
	r.runs += len(variants) * max(1, r.Seeds)
	return runner.Run(r.ctx, variants)
}

func (r *replayer) figuresOf(runs *results.Runs) Figures {
	mean := func(figure func(*results.Summary) float64) float64 { return rounded(runs.Estimate(figure).Mean) }
	return Figures{
		HeldGiBHours: heldIn(runs.Result),
		WaitMs:       mean(totalWait),
		Late:         mean(func(s *results.Summary) float64 { return float64(s.Totals.Late) }),
		Incomplete:   mean(func(s *results.Summary) float64 { return float64(s.Totals.Incomplete()) }),
		NodeHours:    mean(func(s *results.Summary) float64 { return s.Cluster.NodeHours }),
		Cost:         mean(func(s *results.Summary) float64 { return s.Cluster.Cost }),
		Met:          isGoodEnough(&r.before, runs),
	}
}

func totalWait(s *results.Summary) (ms float64) {
	for _, wait := range s.Totals.Waits {
		ms += float64(wait.Length)
	}
	return ms
}

const mbMsPerGiBHour = float64(1024 * sim.Hour)

// heldIn returns the GiB-hours that were held in the counted window.
func heldIn(result *results.Result) (sum float64) {
	for _, c := range result.Charges {
		sum += float64(c.MemoryMBMs)
	}
	return rounded(sum / mbMsPerGiBHour)
}

// heldBy returns the GiB-hours of the applications at some positions of the workload.
func heldBy(result *results.Result, apps []int) (sum float64) {
	for _, at := range apps {
		sum += float64(result.Apps[at].MemoryMBMs)
	}
	return rounded(sum / mbMsPerGiBHour)
}

func rounded(x float64) float64 { return math.Round(x*1e6) / 1e6 }
