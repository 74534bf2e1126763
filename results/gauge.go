package results

import (
	"slices"

	"yarnsim/sim"
)

// maxIntervals bounds a timeline, however long the run.
const maxIntervals = 600

// busyCells is the number of cells from which a gauge is likely to fill them all, and so gets room for all at once.
const busyCells = 32

// longestRun keeps the arithmetic of intervals from overflowing: some 35,000 years.
const longestRun sim.Time = 1 << 50

// widerInterval returns the next round length, which is a multiple of this one.
func widerInterval(interval sim.Time) sim.Time {
	for _, round := range [...]sim.Time{
		sim.Second, 5 * sim.Second, 10 * sim.Second, 30 * sim.Second, sim.Minute, 5 * sim.Minute,
		10 * sim.Minute, 30 * sim.Minute, sim.Hour, 2 * sim.Hour, 6 * sim.Hour,
	} {
		if round > interval {
			return round
		}
	}
	return 2 * interval
}

// intervalFor returns the shortest round interval that covers the time up to end.
func intervalFor(end sim.Time) sim.Time {
	interval := widerInterval(0)
	for end > interval*maxIntervals {
		interval = widerInterval(interval)
	}
	return interval
}

func intervalsUpTo(end sim.Time) int { return int((end + intervalFor(end) - 1) / intervalFor(end)) }

// A gauge follows an amount through time, and keeps its area and peak in each interval. The run's length is not
// known in advance, so intervals merge as it goes on. An interval in which the amount stays 0 takes no memory.
type gauge struct {
	value    int64
	since    sim.Time
	open     cell     // the latest one
	edge     sim.Time // where its interval ends
	interval sim.Time // 0 while the amount has always been 0
	closed   []cell   // those before it, in order
	warmUp   float64  // the part of the area that does not count
	peak     int64    // since the warm-up
}

// A cell is what a gauge knows of one interval.
type cell struct {
	index int     // of the interval, from 0
	area  float64 // amount × milliseconds
	peak  int64
}

func (c *cell) absorb(area float64, peak int64) {
	c.area += area
	c.peak = max(c.peak, peak)
}

func (g *gauge) add(now sim.Time, change int64) {
	if change != 0 {
		g.advance(now)
		g.value += change
	}
}

func (g *gauge) set(now sim.Time, value int64) { g.add(now, value-g.value) }

// advance accounts for the time up to now.
func (g *gauge) advance(now sim.Time) {
	if now > g.edge && now > g.since && g.value != 0 {
		if now > g.interval*maxIntervals {
			g.widen(intervalFor(now))
		}
		for g.edge < now {
			g.holdUntil(g.edge)
			g.openCell(int(g.since / g.interval))
		}
	}
	g.holdUntil(now)
}

// holdUntil accounts for time within the open cell. A value that lasted no time is no peak.
func (g *gauge) holdUntil(now sim.Time) {
	if now > g.since {
		g.open.absorb(float64(float64(g.value)*float64(now-g.since)), g.value) // the conversion forbids a fused multiply-add
		g.peak = max(g.peak, g.value)
		g.since = now
	}
}

func (g *gauge) openCell(index int) {
	g.closeCell()
	g.open = cell{index: index}
	g.edge = sim.Time(index+1) * g.interval
}

func (g *gauge) closeCell() {
	if g.open.area == 0 && g.open.peak == 0 {
		return
	}
	if len(g.closed) == busyCells {
		g.closed = slices.Grow(g.closed, maxIntervals-busyCells)
	}
	g.closed = append(g.closed, g.open)
}

// discount leaves the time up to now out of the gauge's total area and peak.
func (g *gauge) discount(now sim.Time) {
	g.advance(now)
	for _, c := range g.closed {
		g.warmUp += c.area
	}
	g.warmUp += g.open.area
	g.peak = 0
}

// widen merges the cells into those of a longer interval, if it is one.
func (g *gauge) widen(interval sim.Time) {
	if interval <= g.interval {
		return
	}
	g.closeCell()
	narrow := g.closed
	factor := int(interval / max(g.interval, 1))
	g.closed = narrow[:0] // a wide cell is written only after its parts have been read
	g.open = cell{}
	g.interval = interval
	g.edge = interval
	for _, c := range narrow {
		if index := c.index / factor; index != g.open.index {
			g.openCell(index)
		}
		g.open.absorb(c.area, c.peak)
	}
}

// peakUpTo returns the peak that the gauge would have if it were closed at end.
func (g *gauge) peakUpTo(end sim.Time) int64 {
	if end > g.since {
		return max(g.peak, g.value)
	}
	return g.peak
}

// closeForMeans is a short cut to the means of a gauge that has most likely never moved, such as a queue's maximum.
func (g *gauge) closeForMeans(end sim.Time) []float64 {
	if g.since > 0 || g.value <= 0 || end == 0 {
		return g.close(end).means()
	}
	return slices.Repeat([]float64{float64(g.value)}, intervalsUpTo(end))
}

// close ends the gauge at the end of the run, and uses it up.
func (g *gauge) close(end sim.Time) curve {
	g.advance(end)
	if g.interval == 0 {
		return curve{}
	}
	g.widen(intervalFor(end))
	g.closeCell()
	whole := curve{cells: g.closed, end: end, area: -g.warmUp, peak: g.peak}
	for _, c := range whole.cells {
		whole.area += c.area
	}
	return whole
}

// A curve is a gauge's whole story. Its area and peak leave out the warm-up.
type curve struct {
	cells []cell
	end   sim.Time
	area  float64
	peak  int64
}

// means returns the mean of each interval, or nil if the amount was 0 throughout.
func (c curve) means() []float64 {
	if len(c.cells) == 0 {
		return nil
	}
	areas := make([]float64, intervalsUpTo(c.end))
	c.addAreasTo(areas)
	return areasToMeans(areas, c.end)
}

// peaks returns the peak of each interval, or nil if the amount was 0 throughout.
func (c curve) peaks() []float64 {
	if len(c.cells) == 0 {
		return nil
	}
	peaks := make([]float64, intervalsUpTo(c.end))
	for _, cell := range c.cells {
		peaks[cell.index] = float64(cell.peak)
	}
	return peaks
}

func (c curve) addAreasTo(areas []float64) {
	for _, cell := range c.cells {
		areas[cell.index] += cell.area
	}
}

// areasToMeans divides, in place, the area of each interval by its length. Only the last may be short.
func areasToMeans(areas []float64, end sim.Time) []float64 {
	interval := intervalFor(end)
	for i, area := range areas {
		if area != 0 {
			areas[i] = tidy(area / float64(min(interval, end-sim.Time(i)*interval)))
		}
	}
	return areas
}
