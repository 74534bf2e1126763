// Package plan finds the fewest nodes that meet some targets, and the growth that a cluster can bear.
package plan

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"yarnsim/config"
	"yarnsim/internal/experiments"
	"yarnsim/internal/experiments/runs"
	"yarnsim/internal/files/outdir"
	"yarnsim/model"
	"yarnsim/results"
	"yarnsim/traces"
	shaping "yarnsim/traces/shape"
)

// A Question is what to plan for. Its Inputs have the targets, and today's cluster if there is one.
// The size that is chosen meets them under all its Seeds, or on enough of its Days.
type Question struct {
	experiments.Setup
	// Shapes, if set, is a cluster file with a row for each kind of node to choose from.
	Shapes string
	// LoseNodes and LoseRack take the largest nodes, or the largest rack, out of every run.
	LoseNodes int
	LoseRack  bool
	// Growth also asks at what load today's cluster first misses. MonthlyRate, such as 0.05, turns that into a month.
	// Without one, the trends of a long History do.
	Growth      bool
	MonthlyRate float64

	Progress func(runs int, trying string)
}

// An Answer is the cheapest size, with all that was tried.
type Answer struct {
	results.Basis
	// Nodes is nil if no size meets the targets. Obstacles then says what is in the way.
	Nodes *int `json:"nodes"`
	// NodesAtLeast is set where some applications have totals only. On fewer nodes a target is missed under both
	// workloads that fit them, and from there up to Nodes they cannot tell.
	NodesAtLeast *int     `json:"nodes_at_least,omitempty"`
	Shape        string   `json:"shape,omitempty"`
	CostPerHour  float64  `json:"cost_per_hour,omitempty"`
	Obstacles    []string `json:"obstacles,omitempty"`
	Options      []Option `json:"options"`
	Today        *Today   `json:"today,omitempty"`
	Growth       *Growth  `json:"growth,omitempty"`
	Runs         int      `json:"runs"`
	Assumptions  []string `json:"assumptions"`
	table        runs.Table
	question     Question
	chosen       *Option
}

// An Option is the answer for one shape of node.
type Option struct {
	Shape        string   `json:"shape,omitempty"`
	Nodes        *int     `json:"nodes"`
	NodesAtLeast *int     `json:"nodes_at_least,omitempty"`
	CostPerHour  float64  `json:"cost_per_hour,omitempty"`
	Obstacles    []string `json:"obstacles,omitempty"`
	Tried        []Size   `json:"tried"`
	points       map[int]runs.Point
	memoryMB     int64
}

// A Size is a number of nodes that was tried.
type Size struct {
	Nodes      int  `json:"nodes"`
	Seeds      int  `json:"seeds"` // or days
	Met        bool `json:"met"`
	CannotTell bool `json:"cannot_tell,omitempty"`
}

func sizeOf(nodes int, point runs.Point) Size {
	return Size{nodes, len(point), point.Met(), point.Ruling() == results.CannotTell}
}

// A planner makes the runs, and keeps their rows.
type planner struct {
	Question
	ctx    context.Context
	answer *Answer
	order  dayOrder
}

// Plan answers the question.
func (q Question) Plan(ctx context.Context) (*Answer, error) {
	q.Seeds = cmp.Or(len(q.Days), max(q.Seeds, 1))
	q.Inputs.TasksCompute = true
	if q.Inputs.Autoscaling != nil {
		return nil, errors.New("the autoscaler decides this cluster's size; plan without it, or sweep its settings")
	}
	var dir *outdir.Dir
	if q.Out != "" {
		var err error
		dir, err = outdir.Begin(q.Out)
		if err != nil {
			return nil, err
		}
		defer dir.Discard()
	}
	p := planner{q, ctx, &Answer{question: q, table: runs.Table{Keys: []string{"shape", "nodes", "load"}, Targets: q.Inputs.Targets}},
		dayOrder{misses: map[int]int{}, rank: map[int]int{}}}
	if err := p.plan(); err != nil {
		return nil, err
	}
	a := p.answer
	a.Runs, a.Basis = len(a.table.Rows), p.Basis(a.table.Warnings())
	if dir == nil {
		return a, nil
	}
	return a, a.table.Write(dir, q.Tables, a.report(), a)
}

func (p *planner) plan() error {
	shapes, err := p.shapes()
	if err != nil {
		return err
	}
	a := p.answer
	for _, shape := range shapes {
		option, err := p.size(shape)
		if err != nil {
			return err
		}
		a.Options = append(a.Options, option)
	}
	a.chosen = new(slices.MinFunc(a.Options, cheaperFirst))
	a.Nodes, a.Shape, a.CostPerHour, a.Obstacles = a.chosen.Nodes, a.chosen.Shape, a.chosen.CostPerHour, a.chosen.Obstacles
	a.NodesAtLeast = a.chosen.NodesAtLeast
	chosen := shapes[slices.IndexFunc(shapes, func(s shape) bool { return s.name == a.Shape })].inputs
	chosen.Nodes = config.Count(a.chosen.Tried[len(a.chosen.Tried)-1].Nodes)
	if a.Nodes != nil {
		chosen.Nodes = config.Count(*a.Nodes)
	}
	resolved, err := chosen.Resolve(p.Workload)
	if err != nil {
		return err
	}
	a.Assumptions = append([]string{}, resolved.Assumptions...)
	a.Today, err = p.today()
	if p.Growth && err == nil {
		a.Growth, err = p.growth()
	}
	return err
}

// Ruling says whether some size meets the targets.
func (a *Answer) Ruling() results.Ruling { return a.chosen.ruling() }

func (o Option) ruling() results.Ruling {
	return results.RulingOf(o.Nodes != nil, o.NodesAtLeast != nil)
}

func cheaperFirst(a, b Option) int {
	if a.Nodes == nil || b.Nodes == nil {
		return cmp.Or(cmp.Compare(a.ruling(), b.ruling()), cmp.Compare(len(a.Obstacles), len(b.Obstacles)))
	}
	return cmp.Or(cmp.Compare(a.CostPerHour, b.CostPerHour), cmp.Compare(*a.Nodes, *b.Nodes))
}

// A shape is a kind of node, or today's mix of them.
type shape struct {
	name   string
	inputs config.Inputs
	price  float64 // 0 where the inputs have the prices
}

func (p *planner) shapes() ([]shape, error) {
	if p.Shapes == "" {
		return []shape{{inputs: p.Inputs}}, nil
	}
	listed, err := config.Inputs{Cluster: p.Shapes}.Resolve(nil)
	if err != nil {
		return nil, err
	}
	var shapes []shape
	for _, node := range listed.Nodes {
		if node.CostPerHour == 0 || node.Group != "" {
			return nil, fmt.Errorf("%s: the shape %q needs a cost_per_hour, and no count", p.Shapes, cmp.Or(node.Group, node.Name))
		}
		in := p.Inputs.WithHardware(node.Hardware)
		in.Cluster, in.NodeGroups, in.Nodes = "", nil, 0
		in.NodeMemory, in.NodeVCores = config.Megabytes(node.Capacity.Memory), config.Count(node.Capacity.VCores)
		for i, name := range listed.Hadoop.ResourceTypes {
			in = in.With("yarn.nodemanager.resource-type."+name, strconv.FormatInt(node.Capacity.Amount(2+i), 10))
		}
		shapes = append(shapes, shape{node.Name, in, node.CostPerHour})
	}
	return shapes, nil
}

// A probe is one run to make.
type probe struct {
	shape    shape
	nodes    int
	load     float64
	workload *traces.Workload
	repeat   int
	day      *shaping.Day
}

// judge adds runs like the probe to a point, until its ruling is known.
func (p *planner) judge(trying string, point runs.Point, like probe) (runs.Point, error) {
	if p.Days != nil {
		return p.onDays(trying, point, like, len(p.Days), nil)
	}
	var probes []probe
	for like.repeat = len(point); like.repeat < p.Seeds && point.Ruling() != results.Missed; like.repeat++ { // one miss decides
		probes = append(probes, like)
	}
	rows, _, err := p.run(trying, probes)
	return append(point, rows...), err
}

// run makes the probes side by side. Their results are whole, so the caller should not keep them.
func (p *planner) run(trying string, probes []probe) ([]runs.Row, []experiments.Outcome, error) {
	variants := make([]experiments.Variant, len(probes))
	for i, probe := range probes {
		variants[i] = experiments.Variant{Inputs: runs.Nudged(probe.shape.inputs, probe.repeat), Workload: probe.workload, Adjust: p.lose}
		variants[i].Inputs.Nodes = config.Count(probe.nodes)
		if probe.day != nil {
			variants[i].Draw = p.draw(*probe.day)
		}
	}
	runner, before := experiments.Runner{Workload: p.Workload}, len(p.answer.table.Rows)
	if p.Progress != nil {
		runner.Progress = func(done float64, _ int) { p.Progress(before+int(done), trying) }
	}
	outcomes, err := runner.Run(p.ctx, variants)
	rows := make([]runs.Row, len(outcomes))
	for i, outcome := range outcomes {
		settings := []string{probes[i].shape.name, strconv.Itoa(probes[i].nodes), strconv.FormatFloat(probes[i].load, 'g', 4, 64)}
		if outcome.Err != nil {
			rows[i] = runs.Row{Settings: settings, Seed: uint64(variants[i].Inputs.Seed), Error: outcome.Err.Error()}
		} else {
			rows[i] = runs.Of(outcome.Summaries[0], settings...)
		}
		if day := probes[i].day; day != nil {
			rows[i].Day = day.Number
		}
	}
	p.answer.table.Rows = append(p.answer.table.Rows, rows...)
	return rows, outcomes, err
}

var errNothingLeft = errors.New("no node would be left")

// lose takes away the nodes whose loss the cluster must survive.
func (p *planner) lose(scenario *config.Resolved) error {
	nodes := slices.Clone(scenario.Nodes)
	if p.LoseRack {
		memory, largest := map[string]int64{}, ""
		for _, node := range nodes {
			memory[node.Rack] += node.Capacity.Memory
			if memory[node.Rack] > memory[largest] {
				largest = node.Rack
			}
		}
		nodes = slices.DeleteFunc(nodes, func(node model.NodeSpec) bool { return node.Rack == largest })
	}
	for range min(p.LoseNodes, len(nodes)) {
		largest := 0
		for i, node := range nodes {
			if node.Capacity.Memory >= nodes[largest].Capacity.Memory {
				largest = i
			}
		}
		nodes = slices.Delete(nodes, largest, largest+1)
	}
	scenario.Nodes = nodes
	if len(nodes) == 0 {
		return errNothingLeft
	}
	return nil
}
