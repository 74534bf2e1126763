package plan

import (
	"cmp"
	"fmt"
	"math"

	"yarnsim/internal/experiments/runs"
	"yarnsim/internal/hadoopconf/queuepath"
	"yarnsim/internal/text/human"
	"yarnsim/internal/web/page"
	"yarnsim/traces"
	shaping "yarnsim/traces/shape"
)

// A trend is followed for up to mostMonths, and a queue stops growing at mostGrowth times its work.
const (
	mostMonths = 36
	mostGrowth = 16
)

// An Outlook says how long today's cluster lasts if each queue grows as it did in the history.
type Outlook struct {
	Weeks  int             `json:"weeks"`
	Trends []shaping.Trend `json:"trends"`
	// Flat lists the queues that lack work in some week, and are taken not to grow.
	Flat []string `json:"flat,omitempty"`
	// Expected follows each queue's trend. Earliest follows the top of each one's interval, and Latest the bottom.
	// Each is the first month after the history's end with a miss, where 0 is now, or nil if there is none within mostMonths.
	Expected *int `json:"month"`
	Earliest *int `json:"earliest_month"`
	Latest   *int `json:"latest_month"`
}

// outlook returns nil if the history is too short for trends.
func (p *planner) outlook(nodes int) (_ *Outlook, err error) {
	if p.History == nil || p.History.Weeks() < shaping.LeastWeeks {
		return nil, nil
	}
	o := &Outlook{Weeks: p.History.Weeks()}
	o.Trends, o.Flat = p.History.Trends()
	for _, course := range []struct {
		into **int
		rate func(shaping.Trend) float64
	}{
		{&o.Expected, func(t shaping.Trend) float64 { return t.Monthly }},
		{&o.Earliest, func(t shaping.Trend) float64 { return t.High }},
		{&o.Latest, func(t shaping.Trend) float64 { return t.Low }},
	} {
		rates := map[string]float64{}
		for _, trend := range o.Trends {
			rates[trend.Queue] = course.rate(trend)
		}
		*course.into, err = p.firstMiss(nodes, rates)
		if err != nil {
			return nil, err
		}
	}
	return o, nil
}

// firstMiss tries now, doubles the months until a target is missed, and then closes in.
func (p *planner) firstMiss(nodes int, rates map[string]float64) (first *int, _ error) {
	meets, misses := -1, mostMonths+1
	for month := 0; misses-meets > 1; {
		point, err := p.inMonth(nodes, rates, month)
		if err != nil {
			return nil, err
		}
		if point.Met() {
			meets = month
		} else {
			misses, first = month, new(month)
		}
		month = (meets + misses) / 2
		if first == nil {
			month = min(mostMonths, max(3, 2*meets))
		}
	}
	return first, nil
}

// inMonth runs the history with each of its weeks grown to that month.
func (p *planner) inMonth(nodes int, rates map[string]float64, month int) (runs.Point, error) {
	workload, err := shaping.LoadBy(p.Workload, func(app *traces.App) float64 {
		factor := p.History.GrowthFactor(app.SubmitMs, rates[queuepath.Full(app.Queue)], month)
		return min(max(factor, 1.0/mostGrowth), mostGrowth)
	})
	if err != nil {
		return nil, err
	}
	like := probe{shape: shape{inputs: p.Inputs}, nodes: nodes, load: shaping.TotalWork(workload) / shaping.TotalWork(p.Workload), workload: workload}
	return p.judge(fmt.Sprint("month ", month), nil, like)
}

func when(month *int) string {
	switch {
	case month == nil:
		return "over " + human.Plural(mostMonths, "month") + " away"
	case *month == 0:
		return "now"
	default:
		return fmt.Sprint("in month ", *month)
	}
}

func (o *Outlook) verdict() string {
	text := fmt.Sprintf("If each queue grows as it did in these %s, the first miss is %s. At the top of their intervals it is %s, and at the bottom %s.",
		human.Plural(o.Weeks, "week"), when(o.Expected), when(o.Earliest), when(o.Latest))
	var capped []string
	for _, trend := range o.Trends {
		if math.Pow(1+trend.Monthly, float64(*cmp.Or(o.Expected, new(mostMonths)))) > mostGrowth {
			capped = append(capped, trend.Queue)
		}
	}
	if capped != nil {
		text += fmt.Sprintf(" That has %s stop growing at %d times today's work.", human.List(capped), mostGrowth)
	}
	return text
}

func (o *Outlook) addTrends(p *page.Page) {
	t := page.Table{Columns: []page.Column{{Name: "queue"}, page.Col("a month", page.Percent), page.Col("at least", page.Percent), page.Col("at most", page.Percent)}}
	for _, trend := range o.Trends {
		t.Add(trend.Queue, trend.Monthly, trend.Low, trend.High)
	}
	p.Heading("How each queue's work grows, with its 95% interval")
	p.Table(t)
	if len(o.Flat) > 0 {
		p.Textf("Some week has no work in %s, so no growth is assumed there.", human.List(o.Flat))
	}
}
