package shape

import (
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"yarnsim/internal/hadoopconf/queuepath"
	"yarnsim/traces"
)

// This file finds how fast each queue's work grows. It sets each day against the same weekday of the other weeks.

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
	byQueue := h.dailyWork(func(app *traces.App) string { return queuepath.Full(app.Queue) })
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
	return trendOf(h.dailyWork(func(*traces.App) string { return "" })[""])
}

// dailyWork returns each group's work on each day, the latest first. What outlasts a day belongs to none.
func (h *History) dailyWork(groupOf func(*traces.App) string) map[string][]float64 {
	work := map[string][]float64{}
	for _, r := range between(h.runs, h.beginMs, h.beginOf(h.days)) {
		if r.isStanding() {
			continue
		}
		for _, i := range r.apps {
			group := groupOf(&h.apps[i])
			if work[group] == nil {
				work[group] = make([]float64, h.days)
			}
			work[group][h.days-1-h.dayOf(r.startMs)] += workOf(&h.apps[i])
		}
	}
	return work
}

// trendOf fits a line to the logarithms of the days that have work, and takes Student's interval of its slope.
func trendOf(daily []float64) (Trend, bool) {
	const mostRate = 10 // beyond which no month matters
	weeks := slices.Collect(slices.Chunk(daily, 7))[:len(daily)/7]
	if len(weeks) < LeastWeeks || slices.ContainsFunc(weeks, func(week []float64) bool { return slices.Max(week) == 0 }) {
		return Trend{}, false
	}
	months, logs, weekdays := againstWeekdays(daily)
	freedom := float64(len(logs) - weekdays - 1)
	if freedom < 1 {
		return Trend{}, false
	}
	_, slope := stat.LinearRegression(months, logs, nil, true)
	residuals := floats.AddScaledTo(make([]float64, len(logs)), logs, -slope, months)
	variance := floats.Dot(residuals, residuals) / freedom / floats.Dot(months, months)
	if variance > 0 { // Heavy days come in runs, and such days tell less than separate ones would.
		alike := max(0, floats.Dot(residuals[1:], residuals[:len(residuals)-1])/floats.Dot(residuals, residuals))
		variance *= (1 + alike) / (1 - alike)
	}
	margin := math.Sqrt(variance) * distuv.StudentsT{Sigma: 1, Nu: freedom}.Quantile(0.975)
	rate := func(slope float64) float64 { return (math.Round(1e4*min(math.Exp(slope), 1+mostRate)) - 1e4) / 1e4 }
	return Trend{Monthly: rate(slope), Low: rate(slope - margin), High: rate(slope + margin)}, true
}

// againstWeekdays returns the time and the logarithm of the work of each day that has any, less the means of its weekday.
func againstWeekdays(daily []float64) (months, logs []float64, weekdays int) {
	var times, values [7][]float64
	var days []int
	for back, work := range daily {
		if work > 0 {
			month, log := -float64(back)*dayMs/monthMs, math.Log(work)
			days, months, logs = append(days, back%7), append(months, month), append(logs, log)
			times[back%7], values[back%7] = append(times[back%7], month), append(values[back%7], log)
		}
	}
	for i, weekday := range days {
		months[i] -= stat.Mean(times[weekday], nil)
		logs[i] -= stat.Mean(values[weekday], nil)
	}
	slices.Sort(days)
	return months, logs, len(slices.Compact(days))
}

// GrowthFactor returns by how much the work of the history's week at a moment has grown, some months after the history's end.
func (h *History) GrowthFactor(ms int64, monthly float64, months int) float64 {
	sinceThen := (float64(h.weeksBack(ms)) + 0.5) * weekMs / monthMs
	return math.Round(1000*math.Pow(1+monthly, sinceThen+float64(months))) / 1000
}
