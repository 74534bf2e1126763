package page

// A report has hundreds of line charts. Their ECharts options are spelled out here, because a series of
// go-echarts has a field for every kind of chart, and is several times slower to make and to encode.

type lineAxis struct {
	Name string `json:"name,omitempty"`
	Type string `json:"type"`
	Max  any    `json:"max,omitempty"`
}

type lineSeries struct {
	Name       string     `json:"name,omitempty"`
	Type       string     `json:"type"`
	Stack      string     `json:"stack,omitempty"`
	ShowSymbol bool       `json:"showSymbol"`
	Symbol     string     `json:"symbol"`
	SymbolSize int        `json:"symbolSize"`
	Data       [2]numbers `json:"data"` // x and y, which page.js unpacks
	ItemStyle  paint      `json:"itemStyle"`
	LineStyle  paint      `json:"lineStyle"`
	AreaStyle  paint      `json:"areaStyle,omitzero"`
}

type paint struct {
	Color   string   `json:"color,omitempty"`
	Width   float64  `json:"width,omitempty"`
	Type    string   `json:"type,omitempty"`
	Opacity *float64 `json:"opacity,omitempty"`
}

func (l Lines) drawing() drawing {
	d := drawing{Title: l.Title, Kind: "lines", Clock: l.Clock, X: scaleFor(l.X, l.Series, xValues), Y: scaleFor(l.Y, l.Series, yValues)}
	series := make([]lineSeries, len(l.Series))
	for i, s := range l.Series {
		series[i] = s.Style.series()
		series[i].Name = s.Name
		series[i].Data = [2]numbers{d.X.of(s.X), d.Y.of(s.Y)}
		series[i].ItemStyle.Color = s.color(i)
		d.Steps = append(d.Steps, s.StepMs)
	}
	d.Option = map[string]any{
		"xAxis":  []lineAxis{{d.X.name, l.X.kind(), d.X.limit(l.X)}},
		"yAxis":  []lineAxis{{d.Y.name, l.Y.kind(), d.Y.limit(l.Y)}},
		"series": series,
	}
	return d
}

// series returns an empty series in the style.
func (s Style) series() lineSeries {
	series := lineSeries{Type: "line", ShowSymbol: s == Marked || s == Points, Symbol: "circle", SymbolSize: 7, LineStyle: paint{Width: 1.75}}
	switch s {
	case Dashed:
		series.LineStyle.Type = "dashed"
	case Dotted:
		series.LineStyle.Type = "dotted"
	case Points:
		series.LineStyle.Opacity = new(0.0)
	case Area:
		series.Stack = "areas"
		series.LineStyle.Opacity = new(0.0)
		series.AreaStyle.Opacity = new(0.85)
	}
	return series
}
