package sls

import (
	"cmp"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"yarnsim/internal/text/human"
	"yarnsim/traces"
	"yarnsim/traces/importer"
	"yarnsim/traces/internal/draw"
	"yarnsim/traces/internal/foreign"
)

// Synth returns the format of SYNTH specifications, from which it draws jobs.
func Synth(*flag.FlagSet) importer.Format {
	return importer.Format{
		Name:      "SYNTH",
		Recognize: func(_ *importer.File, head []byte) bool { return foreign.HasKey(head, "job_classes") },
		Read: func(file *importer.File, out *importer.Output) error {
			return foreign.Objects(file, func(s *specification) error { return s.generate(out) })
		},
	}
}

type specification struct {
	Jobs      int   `json:"num_jobs"`
	Seed      int64 `json:"rand_seed"`
	Workloads []struct {
		Weight  float64 `json:"workload_weight"`
		Queue   string  `json:"queue_name"`
		Classes []class `json:"job_classes"`
		Times   []span  `json:"time_distribution"`
	}
}

// A span of arrivals lasts from its own time, in seconds, to the next one's.
type span struct {
	Time   int32
	Weight float64
}

type class struct {
	Name           string  `json:"class_name"`
	User           string  `json:"user_name"`
	Weight         float64 `json:"class_weight"`
	Type           string
	DeadlineFactor sample `json:"deadline_factor"`
	Duration       sample // in seconds; it only sets the deadline
	Reservation    sample // the chance of having a deadline
	Tasks          []taskClass
}

type taskClass struct {
	Type      string
	Count     sample
	Time      sample // in milliseconds
	MemoryMB  sample `json:"max_memory"`
	VCores    sample `json:"max_vcores"`
	Execution string `json:"execution_type"`
}

// UnmarshalJSON also reads the older form of a class, which has flat fields for maps and reduces.
func (c *class) UnmarshalJSON(text []byte) error {
	type plain class
	if err := json.Unmarshal(text, (*plain)(c)); err != nil || c.Tasks != nil {
		return err
	}
	var fields map[string]any
	if err := json.Unmarshal(text, &fields); err != nil {
		return err
	}
	old := func(name string) (s sample) {
		s.Val, _ = fields[name+"_avg"].(float64)
		s.Std, _ = fields[name+"_stddev"].(float64)
		return s
	}
	c.Type, c.DeadlineFactor, c.Duration = "mapreduce", old("deadline_factor"), old("dur")
	c.Reservation.Val, _ = fields["chance_of_reservation"].(float64)
	for _, stage := range []string{"map", "reduce"} {
		execution, _ := fields[stage+"_execution_type"].(string)
		c.Tasks = append(c.Tasks, taskClass{
			stage, old(stage[:1] + "tasks"), old(stage[:1] + "time"), old(stage + "_max_memory"), old(stage + "_max_vcores"), execution,
		})
	}
	if c.Tasks[0].Count.Val <= 0 && c.Tasks[1].Count.Val <= 0 {
		return fmt.Errorf("class %.80q has no tasks; give it tasks, or mtasks_avg as a number", c.Name)
	}
	return nil
}

// A sample is a constant, a distribution with that mean, or a choice among values.
type sample struct {
	Val, Std float64
	Dist     string
	Discrete []foreign.Number
	Weights  []float64
}

// A generator keeps its first error, so that a job is drawn without a check after each number.
type generator struct {
	*rand.Rand
	rows int
	err  error
}

func (g *generator) sample(s sample) float64 {
	switch {
	case len(s.Discrete) > 0 && s.Weights == nil:
		return float64(s.Discrete[g.IntN(len(s.Discrete))])
	case len(s.Discrete) != len(s.Weights):
		g.err = errors.New("discrete and weights differ in length; give each value one weight")
	case len(s.Discrete) > 0:
		return float64(s.Discrete[g.choose("weights", len(s.Weights), func(i int) float64 { return s.Weights[i] })])
	case s.Dist == "NORM":
		return max(0, s.Val+float64(s.Std*g.NormFloat64()))
	case s.Dist != "" && s.Dist != "LOGNORM":
		g.err = fmt.Errorf("dist is %.40q; write LOGNORM or NORM", s.Dist)
	case s.Std > 0 && s.Val > 0:
		return draw.WithMean(g.Rand, s.Val, math.Sqrt(math.Log1p(min(1e12, s.Std/s.Val*s.Std/s.Val))))
	}
	return s.Val
}

func (g *generator) choose(name string, n int, weight func(i int) float64) int {
	weights := make([]float64, n)
	for i := range weights {
		weights[i] = weight(i)
	}
	if slices.Min(weights) < 0 || slices.Max(weights) == 0 {
		g.err = fmt.Errorf("%s: write no weight below 0, and at least one above", name)
		return 0
	}
	return draw.NewChoice(weights).Pick(g.Rand)
}

func (s *specification) check() error {
	if s.Jobs < 1 || s.Jobs > foreign.MaxRows || len(s.Workloads) == 0 {
		return fmt.Errorf("it asks for %d jobs from %s; write num_jobs from 1 to %d, and at least one workload",
			s.Jobs, human.Plural(len(s.Workloads), "workload"), foreign.MaxRows)
	}
	for _, w := range s.Workloads {
		if len(w.Classes) == 0 || len(w.Times) == 0 {
			return errors.New("a workload lacks job_classes or time_distribution; give it both")
		}
	}
	return nil
}

func (s *specification) generate(out *importer.Output) error {
	err := s.check()
	if err != nil {
		return err
	}
	g := &generator{Rand: rand.New(rand.NewPCG(uint64(s.Seed), 0))}
	drawn := importer.Basis{Trust: importer.Estimated, Note: "drawn from the specification"}
	for n := range s.Jobs {
		w := &s.Workloads[g.choose("workload_weight", len(s.Workloads), func(i int) float64 { return s.Workloads[i].Weight })]
		c := &w.Classes[g.choose("class_weight", len(w.Classes), func(i int) float64 { return w.Classes[i].Weight })]
		app := traces.App{
			ID: fmt.Sprintf("job_%d", n), Name: c.Name, User: c.User, Queue: w.Queue,
			SubmitMs: 1000 * g.arrival(w.Times), AMMemoryMB: defaultMemoryMB, Tasks: g.tasks(c), Recorded: foreign.Guessed(),
		}
		if g.Float64() < g.sample(c.Reservation) {
			app.DeadlineMs = new(app.SubmitMs + foreign.Whole(1000*g.sample(c.Duration)*g.sample(c.DeadlineFactor)))
		}
		app.Type, err = appType(c.Type)
		err = cmp.Or(g.err, err)
		if err == nil {
			err = foreign.Add(out, importer.Part{App: app, Submission: drawn, Work: drawn})
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// arrival draws a whole second.
func (g *generator) arrival(times []span) int64 {
	i := g.choose("time_distribution", len(times), func(i int) float64 { return times[i].Weight })
	start, end := int64(times[i].Time), int64(times[min(i+1, len(times)-1)].Time)
	return start + g.Int64N(max(1, end-start))
}

// tasks draws one size for each kind of task, and a time for each task.
func (g *generator) tasks(c *class) (tasks []traces.Tasks) {
	for _, kind := range c.Tasks {
		whole := func(s sample) int32 { return foreign.Amount(math.Round(g.sample(s))) }
		t := traces.Tasks{Stage: kind.Type, Count: 1, MemoryMB: max(defaultMemoryMB, whole(kind.MemoryMB)), VCores: max(1, whole(kind.VCores))}
		var err error
		t.Execution, err = execution(kind.Execution)
		g.err = cmp.Or(g.err, err)
		rows := max(0, whole(kind.Count))
		if kind.Time.Std == 0 && kind.Time.Discrete == nil {
			t.Count, rows = rows, 1
		}
		g.rows += int(rows)
		if g.rows > foreign.MaxRows {
			g.err = fmt.Errorf("it makes more than %s rows, which is the limit; ask for fewer jobs or tasks", human.Count(foreign.MaxRows))
			return nil
		}
		for range rows {
			t.DurationMs = foreign.Whole(g.sample(kind.Time))
			tasks = append(tasks, t)
		}
	}
	return tasks
}
