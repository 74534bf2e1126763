package page

import (
	"math"
	"slices"
	"strconv"

	"github.com/go-echarts/go-echarts/v2/charts"
	"github.com/go-echarts/go-echarts/v2/opts"
)

// A drawing is what page.js draws: ECharts options, and what it needs to unpack and label the values.
type drawing struct {
	Title  string         `json:"title"`
	Kind   string         `json:"kind"`
	Option map[string]any `json:"option"`
	X      scale          `json:"x"`
	Y      scale          `json:"y"`
	Clock  *Clock         `json:"clock,omitempty"`
	Steps  []int64        `json:"steps,omitempty"` // by series
	Rows   int            `json:"rows,omitempty"`  // how many bars, lanes or rows need room
}

// A scale says that an axis counts in Factor of its unit, so that its ticks fall on round GiB or minutes.
type scale struct {
	Unit   Unit    `json:"unit"`
	Factor float64 `json:"factor"`
	name   string
}

func scaleFor(axis Axis, series []Series, values func(Series) []float64) scale {
	largest := axis.Max
	for _, s := range series {
		for _, value := range values(s) {
			if math.Abs(value) > largest {
				largest = math.Abs(value)
			}
		}
	}
	chosen := scale{axis.Unit, 1, axis.Name}
	larger := map[Unit][]scale{
		Memory:   {{Memory, 1, "MiB"}, {Memory, 1 << 10, "GiB"}, {Memory, 1 << 20, "TiB"}, {Memory, 1 << 30, "PiB"}},
		Duration: {{Duration, 1e3, "seconds"}, {Duration, 60e3, "minutes"}, {Duration, 3600e3, "hours"}, {Duration, 86400e3, "days"}},
	}
	for i, unit := range larger[axis.Unit] {
		if !axis.Log && (i == 0 || largest >= 3*unit.Factor) {
			chosen = scale{axis.Unit, unit.Factor, axis.Name + " (" + unit.name + ")"}
		}
	}
	return chosen
}

func (s scale) of(values []float64) numbers { return numbers{values, s.Factor} }

func (s scale) limit(axis Axis) any {
	if axis.Max == 0 {
		return nil
	}
	return axis.Max / s.Factor
}

func (a Axis) kind() string {
	if a.Log {
		return "log"
	}
	return "value"
}

// numbers are written as one text, which is smaller than a list in JSON and quicker to make. Each is in some unit,
// with as many digits as a chart can show, and ends in a comma. An empty one repeats the one before.
type numbers struct {
	values []float64
	unit   float64
}

func (n numbers) MarshalText() ([]byte, error) {
	out := make([]byte, 0, 2*len(n.values))
	for i, value := range n.values {
		value /= n.unit
		switch {
		case i > 0 && n.values[i] == n.values[i-1]:
		case math.IsNaN(value) || math.IsInf(value, 0):
			out = append(out, "null"...)
		case math.Abs(value) >= 1000:
			out = strconv.AppendFloat(out, value, 'f', 0, 64)
		default:
			out = strconv.AppendFloat(out, value, 'g', 4, 64)
		}
		out = append(out, ',')
	}
	return out, nil
}

func xValues(s Series) []float64 { return s.X }
func yValues(s Series) []float64 { return s.Y }

func colored(color string) charts.SeriesOpts {
	return charts.WithItemStyleOpts(opts.ItemStyle{Color: color})
}

// holding gives a series its data in a compact form, which page.js unpacks.
func holding(data any) charts.SeriesOpts { return func(s *charts.SingleSeries) { s.Data = data } }

func (b Bars) drawing() drawing {
	d := drawing{Title: b.Title, Kind: "bars", X: scaleFor(b.Value, b.Series, yValues), Rows: len(b.Categories)}
	stack := "bars"
	if !b.Stacked {
		stack, d.Rows = "", len(b.Categories)*(len(b.Series)+1)/2
	}
	chart := charts.NewBar()
	chart.SetGlobalOptions(
		charts.WithXAxisOpts(opts.XAxis{Name: d.X.name, Type: b.Value.kind(), Max: d.X.limit(b.Value)}),
		charts.WithYAxisOpts(opts.YAxis{Type: "category", Data: b.Categories, Inverse: opts.Bool(true)}))
	for i, s := range b.Series {
		chart.AddSeries(s.Name, nil, colored(s.color(i)), holding(d.X.of(s.Y)), charts.WithBarChartOpts(opts.BarChart{Stack: stack}))
	}
	chart.Validate()
	d.Option = chart.JSON()
	return d
}

func (h HeatMap) drawing() drawing {
	rows := make([]numbers, len(h.Shares))
	for i, shares := range h.Shares {
		rows[i] = numbers{make([]float64, len(shares)), 1}
		for j, share := range shares {
			rows[i].values[j] = math.Round(100 * share)
		}
	}
	chart := charts.NewCustom()
	chart.SetGlobalOptions(
		charts.WithYAxisOpts(opts.YAxis{Type: "category", Data: h.Rows, Inverse: opts.Bool(true)}),
		charts.WithVisualMapOpts(opts.VisualMap{Max: 100, Text: []string{"100%", "0%"},
			InRange: &opts.VisualMapInRange{Color: []string{"#eef3f8", "#7fa6c9", "#16324f"}}}))
	chart.AddSeries("in use", nil, holding(rows))
	chart.Validate()
	return drawing{Title: h.Title, Kind: "heat", Option: chart.JSON(), Clock: &h.Clock, Steps: []int64{h.StepMs}, Rows: len(rows)}
}

func (s Spans) drawing() drawing {
	lanes, count := s.lanes()
	chart := charts.NewCustom()
	chart.SetGlobalOptions(charts.WithYAxisOpts(opts.YAxis{Type: "value", Show: opts.Bool(false), Max: max(count, 1)}))
	for _, kind := range s.Kinds {
		data := make([][]any, len(kind.Spans))
		for i := range kind.Spans {
			span := &kind.Spans[i]
			data[i] = []any{span.FromMs, span.ToMs, lanes[span], span.Label}
		}
		chart.AddSeries(kind.Name, nil, colored(kind.Color), holding(data))
	}
	chart.Validate()
	return drawing{Title: s.Title, Kind: "spans", Option: chart.JSON(), Clock: &s.Clock, Rows: count}
}

// lanes puts each span in the lowest lane that is free, so the height of the pile is how many overlap.
func (s Spans) lanes() (map[*Span]int, int) {
	var spans []*Span
	for _, kind := range s.Kinds {
		for i := range kind.Spans {
			spans = append(spans, &kind.Spans[i])
		}
	}
	slices.SortStableFunc(spans, func(a, b *Span) int { return int(a.FromMs - b.FromMs) })
	lanes := make(map[*Span]int, len(spans))
	var freeFrom []int64
	for _, span := range spans {
		lane := slices.IndexFunc(freeFrom, func(free int64) bool { return free <= span.FromMs })
		if lane < 0 {
			lane, freeFrom = len(freeFrom), append(freeFrom, 0)
		}
		lanes[span], freeFrom[lane] = lane, span.ToMs+s.Clock.EndMs/500 // the gap keeps neighbours apart
	}
	return lanes, len(freeFrom)
}
