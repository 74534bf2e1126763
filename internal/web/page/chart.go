package page

// A Chart is Lines or Bars. Only HTML shows charts. In both, NaN is a gap.
type Chart interface{ drawing() drawing }

// A Choice is the charts that a Picker shows under one name.
type Choice struct {
	Name   string
	Charts []Chart
}

type chartGroup struct {
	Label   string   `json:"label"` // of the menu, if there is one
	Choices []Choice `json:"choices"`
}

// Charts adds charts, two abreast where the screen is wide. One alone takes the whole width.
func (p *Page) Charts(charts ...Chart) {
	if len(charts) > 0 {
		p.Picker("", Choice{Charts: charts})
	}
}

// Picker adds a menu of charts. Only those chosen are drawn, so there may be hundreds.
func (p *Page) Picker(label string, choices ...Choice) {
	if len(choices) > 0 {
		p.blocks = append(p.blocks, block{Charts: &chartGroup{label, choices}})
	}
}

// colors tell named things apart, such as runs or queues. They are from Paul Tol's muted scheme, which suits colour-blind readers.
var colors = []string{"#332288", "#44aa99", "#cc6677", "#ddcc77", "#88ccee", "#882255", "#117733", "#999933", "#aa4499"}

// Color returns the colour of the i-th of some named things.
func Color(i int) string { return colors[i%len(colors)] }

// An Axis says what is measured along one side of a chart.
type Axis struct {
	Name string
	Unit Unit
	Log  bool
}

// A Style is a way to draw a series of Lines.
type Style uint8

// The styles.
const (
	Line   Style = iota
	Marked       // a line with a dot at each value
	Points       // dots alone
	Dashed
	Bound // of an interval around the earlier series with the same name
)

// A Series is a named row of values. Without a Color it takes that of its position.
type Series struct {
	Name  string
	Color string
	Style Style
	X     []float64 // unused in Bars, and where the chart has a StepMs
	Y     []float64
}

func (s Series) color(position int) string {
	if s.Color == "" {
		return Color(position)
	}
	return s.Color
}

// Lines is a chart of Y against X.
type Lines struct {
	Title string
	// StepMs makes it a chart of time, which follows the page's range. Y then has the mean of each such interval from 0.
	StepMs int64
	X, Y   Axis
	Series []Series
}

// Bars is a chart with a horizontal bar for each category and series.
type Bars struct {
	Title      string
	Value      Axis
	Categories []string
	Series     []Series
}
