package yarnsim_test

import (
	"cmp"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"testing"

	"yarnsim"
	"yarnsim/internal/files/table"
	"yarnsim/model"
	"yarnsim/model/am/tez"
	"yarnsim/results"
	"yarnsim/sim"
)

// An auditor works a bill out again, from the nodes that were rented and the containers table.
type auditor struct {
	model.NopObserver
	from   sim.Time
	rent   float64
	prices map[string]float64 // of a megabyte for a millisecond, by node
	names  map[model.NodeID]string
	// resizes have what the table cannot show, since it has only a container's last size.
	resizes []resize
}

type resize struct {
	app  model.AppID
	node model.NodeID
	mbMs int64
}

func (a *auditor) inWindow(from, to sim.Time) int64 {
	return int64(max(to, a.from) - max(from, a.from))
}

func (a *auditor) NodeChanged(_ sim.Time, node *model.NodeReport) { a.names[node.ID] = node.Name }

func (a *auditor) NodeRented(node *model.NodeSpec, from, to sim.Time) {
	perMs := node.CostPerHour / float64(sim.Hour)
	a.rent += perMs * float64(a.inWindow(from, to))
	a.prices[node.Name] = cmp.Or(a.prices[node.Name], perMs/float64(node.Capacity.Memory))
}

func (a *auditor) ContainerChanged(now sim.Time, before, after *model.ContainerReport) {
	if more := before.Room().Memory - after.Room().Memory; more != 0 {
		a.resizes = append(a.resizes, resize{after.App, after.Node, more * a.inWindow(after.Allocated, now)})
	}
}

// costsByUser returns what each user's containers cost.
func (a *auditor) costsByUser(dir string, result *results.Result) (map[string]float64, error) {
	costs, users := map[string]float64{}, map[string]string{}
	for _, app := range result.Apps {
		users[app.ID] = app.User
	}
	for _, r := range a.resizes {
		costs[result.Apps[r.app].User] += a.prices[a.names[r.node]] * float64(r.mbMs)
	}
	rows, err := table.Open(filepath.Join(dir, "containers.csv"))
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	text := func(name string) string { return rows.Text(rows.Column(name)) }
	number := func(name string) int64 { return rows.IntOr(rows.Column(name), int64(result.Summary.End)) }
	for rows.Next() {
		if text("execution_type") != "opportunistic" {
			ms := a.inWindow(sim.Time(number("allocated_ms")), sim.Time(number("released_ms")))
			costs[users[text("app_id")]] += a.prices[text("node")] * float64(number("memory_mb")*ms)
		}
	}
	return costs, rows.Err()
}

// TestABillAddsUp plays the swarm's cases on nodes of different prices, some with a window or an early end.
func TestABillAddsUp(t *testing.T) {
	t.Parallel()
	const cases = 200
	seen := map[string]bool{}
	for seed := range uint64(cases) {
		c := drawCase(seed + 1)
		if c.chance(0.15) {
			c.drawTezSessions()
		}
		features, err := auditBills(t, c)
		if err != nil {
			t.Errorf("seed %d: %v", seed+1, err)
		}
		for name, has := range features {
			seen[name] = seen[name] || has
		}
	}
	for name, isSeen := range seen {
		if !isSeen {
			t.Errorf("no case had %s", name)
		}
	}
}

func auditBills(t *testing.T, c *swarmCase) (features map[string]bool, err error) {
	for _, group := range c.scenario["node_groups"].([]record) {
		group["cost_per_hour"] = pick(c, 90, 360, 1000)
	}
	dir := t.TempDir()
	scenario, workload, err := c.load(dir)
	if err != nil {
		return nil, err
	}
	if c.chance(0.3) {
		workload.MeasureFromMs = workload.Apps[c.IntN(len(workload.Apps))].SubmitMs
		workload.MeasureToMs = pick(c, 0, workload.MeasureFromMs+20_000)
	}
	if c.chance(0.2) {
		scenario.Until = sim.Time(10+c.IntN(60)) * sim.Second
	}
	a := &auditor{from: sim.Time(workload.MeasureFromMs), prices: map[string]float64{}, names: map[model.NodeID]string{}}
	withPool, err := tez.WithSessionPool(workload, scenario.Hadoop.Site) // as Run will have it
	if err != nil {
		return nil, err
	}
	if _, err := yarnsim.Simulate(t.Context(), &scenario.Scenario, withPool, a, yarnsim.Hooks{}); err != nil {
		return nil, err
	}
	out := filepath.Join(dir, "out")
	if _, err := yarnsim.Run(t.Context(), scenario, workload, yarnsim.Options{Out: out, Tables: "csv"}); err != nil {
		return nil, err
	}
	result, err := results.Read(out)
	if err != nil {
		return nil, err
	}
	costs, err := a.costsByUser(out, result)
	if err != nil {
		return nil, err
	}
	hasPool := false
	for _, by := range []results.Grouping{results.ByQueue, results.ByUser, results.ByName} {
		for _, idle := range []results.IdlePolicy{results.IdleApart, results.IdleByUse, results.IdleByGuarantee} {
			bill, err := result.Bill(results.Billing{By: by, Idle: idle})
			if err == nil {
				err = a.check(bill, &result.Summary, costs)
			}
			if err != nil {
				return nil, fmt.Errorf("by %s, idle %s: %w", by, idle, err)
			}
			hasPool = bill.PooledQueries > 0
		}
	}
	s := &result.Summary
	return map[string]bool{
		"autoscaling": hasEvent(result, "scale-out"), "spot nodes": hasEvent(result, "spot-reclaim"), "a window": s.MeasureFrom > 0 && s.MeasureTo > 0,
		"resized containers": len(a.resizes) > 0, "pooled sessions": hasPool, "a stuck run": s.Stuck, "an early end": s.End == scenario.Until,
		"moves": len(result.Charges) > len(result.Apps),
	}, nil
}

func hasEvent(result *results.Result, action string) bool {
	return slices.ContainsFunc(result.Events, func(e results.Event) bool { return e.Action == action })
}

func (a *auditor) check(bill *results.Bill, s *results.Summary, byUser map[string]float64) error {
	differs := func(got, want float64) bool { return !(math.Abs(got-want) < 1e-4) }
	var held float64
	for _, cost := range byUser {
		held += cost
	}
	// Only a node that was made larger, or whose end the RM has missed, holds more than is paid for.
	scale := min(1, a.rent/cmp.Or(held, 1))
	var sum, heldSum, idleSum float64
	for _, g := range bill.Groups {
		sum, heldSum, idleSum = sum+g.Cost, heldSum+g.HeldCost, idleSum+g.IdleCost
		want := g.HeldCost
		if bill.By == results.ByUser {
			want = scale * byUser[g.Name]
		} else if at := slices.IndexFunc(s.Queues, func(q results.QueueSummary) bool { return q.Leaf && q.Queue == g.Name }); at >= 0 {
			want = scale * s.Queues[at].Cost
		}
		if g.HeldCost < 0 || g.IdleCost < 0 || differs(g.HeldCost, want) || differs(g.Cost, g.HeldCost+g.IdleCost) {
			return fmt.Errorf("%s costs %v, of which %v for its containers and %v idle; its containers cost %v", g.Name, g.Cost, g.HeldCost, g.IdleCost, want)
		}
	}
	if differs(sum, a.rent) || differs(sum, s.Cluster.Cost) || differs(heldSum, scale*held) || differs(idleSum, a.rent-scale*held) {
		return fmt.Errorf("the groups cost %v, %v held and %v idle; the nodes cost %v, the cluster %v and the containers %v", sum, heldSum, idleSum, a.rent, s.Cluster.Cost, held)
	}
	return nil
}
