package page

// A Chart is Lines, Bars, HeatMap or Spans. Only HTML shows charts. In all of them NaN is a gap.
type Chart interface{ drawing() drawing }

// A Choice is the charts that a Picker shows under one name.
type Choice struct {
	Name   string
	Charts []Chart
}

type chartGroup struct {
	Label   string // of the menu, if there is one
	Choices []Choice
}

// Charts adds charts, two abreast where the screen is wide. One alone takes the whole width.
func (p *Page) Charts(charts ...Chart) {
	if len(charts) > 0 {
		p.blocks = append(p.blocks, block{Charts: &chartGroup{Choices: []Choice{{Charts: charts}}}})
	}
}

// Picker adds a menu of charts. Only those chosen are drawn, so there may be hundreds.
func (p *Page) Picker(label string, choices ...Choice) {
	if len(choices) > 0 {
		p.blocks = append(p.blocks, block{Charts: &chartGroup{label, choices}})
	}
}

// Color returns the colour of the i-th of some named things, such as runs or queues. They are
// from Paul Tol's muted scheme, which suits colour-blind readers.
func Color(i int) string {
	colors := [...]string{"#332288", "#44aa99", "#cc6677", "#ddcc77", "#88ccee", "#882255", "#117733", "#999933", "#aa4499"}
	return colors[i%len(colors)]
}

// An Axis says what is measured along one side of a chart.
type Axis struct {
	Name string
	Unit Unit
	Log  bool
	Max  float64 // 0 follows the data
}

// A Clock is simulated time along the x axis. All of a page's charts that have one zoom together.
type Clock struct {
	EndMs    int64 `json:"end"`
	OriginMs int64 `json:"origin"` // the epoch time of 0, to show the time of day; or 0
}

// A Style is a way to draw a series of Lines.
type Style uint8

// The styles.
const (
	Line   Style = iota
	Marked       // a line with a dot at each value
	Points       // dots alone
	Dashed
	Dotted
	Area // stacked on the chart's other areas
)

// A Series is a named row of values. Without a Color it takes that of its position.
type Series struct {
	Name   string
	Color  string
	Style  Style
	X      []float64 // unused in Bars, and where StepMs is set
	StepMs int64     // under a Clock: Y has the mean of each such interval from 0
	Y      []float64
}

func (s Series) color(position int) string {
	if s.Color == "" {
		return Color(position)
	}
	return s.Color
}

// Lines is a chart of Y against X, or against the Clock if it has one.
type Lines struct {
	Title  string
	Clock  *Clock
	X, Y   Axis
	Series []Series
}

// Bars is a chart with a horizontal bar for each category and series.
type Bars struct {
	Title      string
	Value      Axis
	Categories []string
	Series     []Series
	Stacked    bool
}

// A HeatMap shows a share of 1 for each row in each interval of StepMs.
type HeatMap struct {
	Title  string
	Clock  Clock
	StepMs int64
	Rows   []string
	Shares [][]float64
}

// Spans is a timeline with a bar for each span, packed into lanes.
type Spans struct {
	Title string
	Clock Clock
	Kinds []SpanKind
}

// A SpanKind is the spans of one colour.
type SpanKind struct {
	Name, Color string
	Spans       []Span
}

// A Span is a stretch of time, and what pointing at it shows.
type Span struct {
	FromMs, ToMs int64
	Label        string
}
