package page

import (
	"encoding/json"

	"github.com/go-echarts/go-echarts/v2/charts"
	"github.com/go-echarts/go-echarts/v2/opts"
	"github.com/go-echarts/go-echarts/v2/types"
)

// A drawing is ECharts options, and what the front end needs to label the values.
type drawing struct {
	Title  string         `json:"title"`
	Kind   string         `json:"kind"`
	X      Unit           `json:"x"`
	Y      Unit           `json:"y"`
	Option map[string]any `json:"option"`
}

// MarshalJSON draws the charts.
func (c Choice) MarshalJSON() ([]byte, error) {
	drawings := make([]drawing, len(c.Charts))
	for i, chart := range c.Charts {
		drawings[i] = chart.drawing()
	}
	return json.Marshal(map[string]any{"name": c.Name, "drawings": drawings})
}

func (a Axis) kind() string {
	if a.Log {
		return "log"
	}
	return "value"
}

func colored(color string) charts.SeriesOpts {
	return charts.WithItemStyleOpts(opts.ItemStyle{Color: color})
}

// holding gives a series plain values, where the library would wrap each in an object.
func holding(data any) charts.SeriesOpts { return func(s *charts.SingleSeries) { s.Data = data } }

func (l Lines) drawing() drawing {
	chart := charts.NewLine()
	chart.SetGlobalOptions(
		charts.WithXAxisOpts(opts.XAxis{Name: l.X.Name, Type: l.X.kind()}),
		charts.WithYAxisOpts(opts.YAxis{Name: l.Y.Name, Type: l.Y.kind()}))
	for i, s := range l.Series {
		shape := opts.LineChart{Symbol: "circle", SymbolSize: 7, ShowSymbol: opts.Bool(s.Style == Marked || s.Style == Points)}
		if s.Style == Points && len(s.Y) == 1 {
			shape.SymbolSize = 13 // it marks a place
		}
		if l.StepMs > 0 {
			shape.Step = "end"
		}
		chart.AddSeries(s.Name, nil, holding(l.points(s)), colored(s.color(i)), charts.WithLineChartOpts(shape), charts.WithLineStyleOpts(s.Style.stroke()))
	}
	chart.Validate()
	d := drawing{Title: l.Title, Kind: "lines", X: l.X.Unit, Y: l.Y.Unit, Option: chart.JSON()}
	if l.StepMs > 0 {
		d.Kind = "time"
	}
	return d
}

func (l Lines) points(s Series) [][2]Float {
	points := make([][2]Float, len(s.Y))
	for i, y := range s.Y {
		if l.StepMs > 0 {
			points[i] = [2]Float{Float(int64(i) * l.StepMs), Float(y)}
		} else {
			points[i] = [2]Float{Float(s.X[i]), Float(y)}
		}
	}
	if last := len(points) - 1; l.StepMs > 0 && last >= 0 { // where the last step ends
		points = append(points, [2]Float{points[last][0] + Float(l.StepMs), points[last][1]})
	}
	return points
}

func (s Style) stroke() opts.LineStyle {
	return opts.LineStyle{
		Type:    map[Style]string{Dashed: "dashed", Bound: "dotted"}[s],
		Opacity: map[Style]types.Float{Points: opts.Float(0)}[s],
	}
}

func (b Bars) drawing() drawing {
	chart := charts.NewBar()
	chart.SetGlobalOptions(
		charts.WithXAxisOpts(opts.XAxis{Name: b.Value.Name, Type: b.Value.kind()}),
		charts.WithYAxisOpts(opts.YAxis{Type: "category", Data: b.Categories}))
	for i, s := range b.Series {
		chart.AddSeries(s.Name, nil, holding(Floats(s.Y)), colored(s.color(i)))
	}
	chart.Validate()
	return drawing{Title: b.Title, Kind: "bars", X: b.Value.Unit, Option: chart.JSON()}
}
