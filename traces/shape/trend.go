package shape

import (
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"yarnsim/internal/hadoopconf/queuepath"
	"yarnsim/traces"
)

// This file finds how fast each queue's work grows. It goes by whole weeks, in which weekdays even out.

const (
	// LeastWeeks of history give a trend and its uncertainty.
	LeastWeeks = 3
	weekMs     = 7 * dayMs
	monthMs    = 365.25 / 12 * dayMs
)

// A Trend is the share by which a queue's work grows in a month, with its 95% interval.
type Trend struct {
	Queue   string  `json:"queue"`
	Monthly float64 `json:"monthly"`
	Low     float64 `json:"low"`
	High    float64 `json:"high"`
}

// Weeks returns how many whole weeks the history has.
func (h *History) Weeks() int { return h.days / 7 }

// weeksBack is 0 for a moment in the history's last week, 1 in the one before, and so on.
func (h *History) weeksBack(ms int64) int { return int(max(0, h.beginOf(h.days)-1-ms) / weekMs) }

// Trends returns those of the queues that have work in every week, and the names of the others.
func (h *History) Trends() (trends []Trend, without []string) {
	byQueue := h.weeklyWork(func(app *traces.App) string { return queuepath.Full(app.Queue) })
	for _, queue := range slices.Sorted(maps.Keys(byQueue)) {
		if trend, ok := trendOf(byQueue[queue]); ok {
			trend.Queue = queue
			trends = append(trends, trend)
		} else {
			without = append(without, queue)
		}
	}
	return trends, without
}

// wholeTrend returns that of all the work.
func (h *History) wholeTrend() (Trend, bool) {
	return trendOf(h.weeklyWork(func(*traces.App) string { return "" })[""])
}

// weeklyWork returns each group's work in each week, the latest first. What outlasts a day belongs to no week.
func (h *History) weeklyWork(groupOf func(*traces.App) string) map[string][]float64 {
	work := map[string][]float64{}
	for _, r := range between(h.runs, h.beginOf(h.days-7*h.Weeks()), h.beginOf(h.days)) {
		if r.isStanding() {
			continue
		}
		for _, i := range r.apps {
			group := groupOf(&h.apps[i])
			if work[group] == nil {
				work[group] = make([]float64, h.Weeks())
			}
			work[group][h.weeksBack(r.startMs)] += workOf(&h.apps[i])
		}
	}
	return work
}

// trendOf fits a line to the logarithms, and takes Student's interval of its slope.
func trendOf(weekly []float64) (Trend, bool) {
	if len(weekly) < LeastWeeks || slices.Min(weekly) == 0 {
		return Trend{}, false
	}
	months, logs := make([]float64, len(weekly)), make([]float64, len(weekly))
	for back, work := range weekly {
		months[back], logs[back] = -float64(back)*weekMs/monthMs, math.Log(work)
	}
	level, slope := stat.LinearRegression(months, logs, nil, false)
	var squares float64
	for i := range logs {
		residual := logs[i] - level - slope*months[i]
		squares += residual * residual
	}
	weeks := float64(len(weekly))
	standardError := math.Sqrt(squares / (weeks - 2) / (stat.Variance(months, nil) * (weeks - 1)))
	margin := standardError * distuv.StudentsT{Sigma: 1, Nu: weeks - 2}.Quantile(0.975)
	rate := func(slope float64) float64 { return float64(int64(math.Round(1e4*math.Expm1(slope)))) / 1e4 } // never -0
	return Trend{Monthly: rate(slope), Low: rate(slope - margin), High: rate(slope + margin)}, true
}

// GrowthFactor returns by how much the work of the history's week at a moment has grown, some months after the history's end.
func (h *History) GrowthFactor(ms int64, monthly float64, months int) float64 {
	sinceThen := (float64(h.weeksBack(ms)) + 0.5) * weekMs / monthMs
	return math.Round(1000*math.Pow(1+monthly, sinceThen+float64(months))) / 1000
}
