package spark

import (
	"fmt"
	"reflect"

	"yarnsim/internal/hadoopconf/sparkconf"
	"yarnsim/traces"
)

// rowsOf lays the attempts end to end, and closes them with the driver's time after the last job.
func rowsOf(attempts []*attempt) []traces.Tasks {
	tasks := 1
	for _, a := range attempts {
		for _, s := range a.program.stages {
			tasks += len(s.works)
		}
	}
	rows := make([]traces.Tasks, 0, tasks)
	var before []traces.Edge // the stages that the next attempt, or the end, waits for
	var carried int64        // the driver's time since they ended
	for i, a := range attempts {
		suffix := ""
		if i > 0 {
			suffix = fmt.Sprintf(".%d", a.number)
			carried += max(0, min(a.ready, a.end)-attempts[i-1].end)
		}
		for _, s := range a.program.stages {
			row, known := a.shapes[s.profile]
			if !known {
				row = a.shapes[0]
			}
			row.Stage = s.name + suffix
			row.DelayMs = s.delayMs
			plan := withSuffix(s.plan, suffix)
			if plan.Edges == nil {
				plan.Edges = before
				row.DelayMs += carried
			}
			rows = appendTasks(rows, withPlan(row, plan), s)
		}
		if a.program.stages == nil {
			carried += max(0, a.end-a.ready)
		} else {
			before = withSuffix(traces.StagePlan{Edges: a.program.last}, suffix).Edges
			carried = max(0, a.end-a.program.end)
		}
	}
	closing := attempts[len(attempts)-1].shapes[0]
	closing.Stage = sparkconf.DriverStage
	closing.DelayMs = carried
	closing.Count = 1
	return append(rows, withPlan(closing, traces.StagePlan{Edges: before}))
}

// withSuffix returns a plan with other names for the stages that it speaks of.
func withSuffix(plan traces.StagePlan, suffix string) traces.StagePlan {
	renamed := plan
	renamed.Edges, renamed.Uncaches = nil, nil
	for _, edge := range plan.Edges {
		renamed.Edges = append(renamed.Edges, traces.Edge{Stage: edge.Stage + suffix, Kind: edge.Kind})
	}
	for _, name := range plan.Uncaches {
		renamed.Uncaches = append(renamed.Uncaches, name+suffix)
	}
	return renamed
}

// withPlan puts a row after the stages that a plan's edges name, and keeps of the plan what the defaults do not say.
func withPlan(row traces.Tasks, plan traces.StagePlan) traces.Tasks {
	edges := plan.Edges
	plan.Edges = nil
	for _, edge := range edges {
		row.After = append(row.After, edge.Stage)
		if edge.Kind != (&traces.App{Type: traces.Spark}).EdgeKind(&row, edge.Stage) {
			plan.Edges = append(plan.Edges, edge)
		}
	}
	if !reflect.ValueOf(plan).IsZero() {
		row.Plan = &plan
	}
	return row
}

// appendTasks adds a row for each run of equal tasks. Only the first has the plan.
func appendTasks(rows []traces.Tasks, row traces.Tasks, s programStage) []traces.Tasks {
	for i, work := range s.works {
		if i == 0 || work != s.works[i-1] || s.hosts != nil && s.hosts[i] != s.hosts[i-1] {
			work.Fill(&row)
			row.Hosts = nil
			if s.hosts != nil && s.hosts[i] != "" {
				row.Hosts = []string{s.hosts[i]}
			}
			rows = append(rows, row)
			row.Plan = nil
		}
		rows[len(rows)-1].Count++
	}
	return rows
}
