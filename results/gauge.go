package results

import (
	"slices"

	"yarnsim/sim"
)

// maxIntervals bounds a timeline, however long the run.
const maxIntervals = 600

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

// A gauge follows an amount through time, and keeps its area and peak in each interval. The run's
// length is not known in advance, so intervals merge as it goes on. A gauge that stays 0 has no cells.
type gauge struct {
	value    int64
	since    sim.Time
	edge     sim.Time // the end of the last cell
	open     cell     // what the last cell has yet to be given; most changes touch nothing further away
	interval sim.Time
	// The cells lie in two lists, which become the curve's.
	areas, peaks []float64
	warmUp       float64 // the part of the area that does not count
}

type cell struct {
	area float64 // amount × milliseconds
	peak int64
}

// areaOver returns the area of the present value. The conversion forbids a fused multiply-add.
func (g *gauge) areaOver(length sim.Time) float64 { return float64(float64(g.value) * float64(length)) }

// absorb adds to the cell with an index.
func (g *gauge) absorb(i int, area, peak float64) {
	if g.areas[i] += area; peak > g.peaks[i] {
		g.peaks[i] = peak
	}
}

func (g *gauge) add(now sim.Time, change int64) {
	if change != 0 {
		g.change(now, change)
	}
}

func (g *gauge) set(now sim.Time, value int64) { g.add(now, value-g.value) }

func (g *gauge) change(now sim.Time, by int64) {
	if now <= g.edge {
		g.holdUntil(now)
	} else {
		g.advance(now)
	}
	g.value += by
}

// holdUntil accounts for time within the last cell. A value that lasted no time is no peak.
func (g *gauge) holdUntil(now sim.Time) {
	if now > g.since {
		g.open = cell{g.open.area + g.areaOver(now-g.since), max(g.open.peak, g.value)}
		g.since = now
	}
}

// advance accounts for the time up to now, all of it in the cells.
func (g *gauge) advance(now sim.Time) {
	g.flush()
	if g.value != 0 && g.since < now {
		if now > g.interval*maxIntervals {
			g.widen(intervalFor(now))
		}
		g.extendTo(int((now - 1) / g.interval))
		for i := int(g.since / g.interval); g.since < now; i++ {
			edge := min(sim.Time(i+1)*g.interval, now)
			g.absorb(i, g.areaOver(edge-g.since), float64(g.value))
			g.since = edge
		}
	}
	g.since = max(g.since, now)
}

func (g *gauge) flush() {
	if g.open != (cell{}) {
		g.absorb(len(g.areas)-1, g.open.area, float64(g.open.peak))
		g.open = cell{}
	}
}

// discount leaves the time up to now out of the gauge's total area.
func (g *gauge) discount(now sim.Time) {
	g.advance(now)
	for _, area := range g.areas {
		g.warmUp += area
	}
}

// extendTo makes the cell with an index the last one.
func (g *gauge) extendTo(index int) {
	if g.areas == nil {
		g.areas, g.peaks = make([]float64, 0, maxIntervals), make([]float64, 0, maxIntervals)
	}
	g.areas, g.peaks = g.areas[:index+1], g.peaks[:index+1]
	g.edge = sim.Time(index+1) * g.interval
}

func (g *gauge) widen(interval sim.Time) {
	if interval <= g.interval {
		return
	}
	if len(g.areas) > 0 {
		factor, merged := int(interval/g.interval), 0
		for from := 0; from < len(g.areas); from, merged = from+factor, merged+1 {
			g.areas[merged], g.peaks[merged] = g.areas[from], g.peaks[from]
			for i := from + 1; i < min(from+factor, len(g.areas)); i++ {
				g.absorb(merged, g.areas[i], g.peaks[i])
			}
		}
		clear(g.areas[merged:])
		clear(g.peaks[merged:])
		g.areas, g.peaks = g.areas[:merged], g.peaks[:merged]
	}
	g.interval = interval
}

// A curve is a gauge's whole story. Means and peaks are nil if it was 0 throughout.
type curve struct {
	means, peaks []float64
	area         float64
	peak         int64
}

func intervalsUpTo(end sim.Time) int { return int((end + intervalFor(end) - 1) / intervalFor(end)) }

// closeBound ends a gauge of which only the means and the peak are wanted, and which has most likely never moved.
func (g *gauge) closeBound(end sim.Time) curve {
	if g.since > 0 || g.value <= 0 || end == 0 {
		return g.close(end)
	}
	return curve{means: slices.Repeat([]float64{float64(g.value)}, intervalsUpTo(end)), peak: g.value}
}

// close ends the gauge at the end of the run, and uses it up.
func (g *gauge) close(end sim.Time) curve {
	g.advance(end)
	g.widen(intervalFor(end))
	if len(g.areas) == 0 {
		return curve{}
	}
	c := curve{area: -g.warmUp, means: g.areas[:intervalsUpTo(end)], peaks: g.peaks[:intervalsUpTo(end)]}
	for i, area := range g.areas {
		c.means[i] = tidy(area / float64(min(g.interval, end-sim.Time(i)*g.interval)))
		c.area += area
		c.peak = max(c.peak, int64(g.peaks[i]))
	}
	return c
}
