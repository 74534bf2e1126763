package plan

import (
	"fmt"

	"yarnsim/internal/experiments/runs"
	"yarnsim/internal/hadoopconf/queuepath"
	"yarnsim/internal/text/human"
	"yarnsim/internal/web/page"
	"yarnsim/traces"
	shaping "yarnsim/traces/shape"
)

// A trend is followed for up to mostMonths, and only until some queue has mostGrowth times its work.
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
	Expected Horizon `json:"expected"`
	Earliest Horizon `json:"earliest"`
	Latest   Horizon `json:"latest"`
}

// A Horizon is the first month after the history's end with a miss, where 0 is now. Month is nil if there is none up to Searched.
type Horizon struct {
	Month    *int `json:"month"`
	Searched int  `json:"searched_months"`
}

// outlook returns nil if the history is too short for trends.
func (p *planner) outlook(nodes int) (_ *Outlook, err error) {
	if p.History == nil || p.History.Weeks() < shaping.LeastWeeks {
		return nil, nil
	}
	o := &Outlook{Weeks: p.History.Weeks()}
	o.Trends, o.Flat = p.History.Trends()
	for _, course := range []struct {
		into *Horizon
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
		*course.into, err = p.horizon(nodes, rates)
		if err != nil {
			return nil, err
		}
	}
	return o, nil
}

// horizon tries now, doubles the months until a target is missed, and then closes in.
func (p *planner) horizon(nodes int, rates map[string]float64) (Horizon, error) {
	h := Horizon{Searched: p.monthsToSearch(rates)}
	meets, misses := -1, h.Searched+1
	for month := 0; misses-meets > 1; {
		point, err := p.inMonth(nodes, rates, month)
		if err != nil {
			return h, err
		}
		if point.Met() {
			meets = month
		} else {
			misses, h.Month = month, new(month)
		}
		month = (meets + misses) / 2
		if h.Month == nil {
			month = min(h.Searched, max(3, 2*meets))
		}
	}
	return h, nil
}

func (p *planner) monthsToSearch(rates map[string]float64) (months int) {
	var fastest float64
	for _, rate := range rates {
		fastest = max(fastest, rate)
	}
	for months < mostMonths && p.History.GrowthFactor(0, fastest, months+1) <= mostGrowth {
		months++
	}
	return months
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
	like := probe{shape: shape{inputs: p.Inputs}, nodes: nodes, load: totalWork(workload) / totalWork(p.Workload), workload: workload}
	return p.judge(fmt.Sprint("month ", month), nil, like)
}

func totalWork(w *traces.Workload) (sum float64) {
	for i := range w.Apps {
		sum += max(1, w.Apps[i].MemoryTime())
	}
	return sum
}

func (h Horizon) String() string {
	switch {
	case h.Month == nil:
		return "not within " + human.Plural(h.Searched, "month")
	case *h.Month == 0:
		return "now"
	default:
		return fmt.Sprint("in month ", *h.Month)
	}
}

func (o *Outlook) verdict() string {
	return fmt.Sprintf("If each queue grows as it did in these %s, the first miss is %s. Within the trends' intervals it is %s at the earliest, and %s at the latest.",
		human.Plural(o.Weeks, "week"), o.Expected, o.Earliest, o.Latest)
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
