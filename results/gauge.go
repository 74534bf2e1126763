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
	cells    []cell
	warmUp   float64 // the part of the area that does not count
}

type cell struct {
	area float64 // amount × milliseconds
	peak int64
}

func (c *cell) absorb(other cell) {
	c.area += other.area
	c.peak = max(c.peak, other.peak)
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
		g.open.absorb(cell{float64(float64(g.value) * float64(now-g.since)), g.value}) // the conversion forbids a fused multiply-add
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
		first := int(g.since / g.interval)
		g.extendTo(int((now - 1) / g.interval))
		cells, since, edge := g.cells[first:], g.since, sim.Time(first)*g.interval
		for i := range cells {
			edge = min(edge+g.interval, now)
			cells[i].absorb(cell{float64(float64(g.value) * float64(edge-since)), g.value})
			since = edge
		}
	}
	g.since = max(g.since, now)
}

func (g *gauge) flush() {
	if g.open != (cell{}) {
		g.cells[len(g.cells)-1].absorb(g.open)
		g.open = cell{}
	}
}

// discount leaves the time up to now out of the gauge's total area.
func (g *gauge) discount(now sim.Time) {
	g.advance(now)
	for _, cell := range g.cells {
		g.warmUp += cell.area
	}
}

// extendTo makes the cell with an index the last one.
func (g *gauge) extendTo(index int) {
	if g.cells == nil {
		g.cells = make([]cell, 0, maxIntervals)
	}
	if missing := index + 1 - len(g.cells); missing > 0 {
		g.cells = append(g.cells, make([]cell, missing)...)
	}
	g.edge = sim.Time(len(g.cells)) * g.interval
}

func (g *gauge) widen(interval sim.Time) {
	if interval <= g.interval {
		return
	}
	if len(g.cells) > 0 {
		factor := int(interval / g.interval)
		for i := 1; i < len(g.cells); i++ {
			from, into := g.cells[i], &g.cells[i/factor]
			if i%factor == 0 {
				*into = cell{}
			}
			into.absorb(from)
		}
		g.cells = g.cells[:(len(g.cells)+factor-1)/factor]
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

// close ends the gauge at the end of the run.
func (g *gauge) close(end sim.Time) curve {
	g.advance(end)
	g.widen(intervalFor(end))
	if len(g.cells) == 0 {
		return curve{}
	}
	c := curve{area: -g.warmUp, means: make([]float64, intervalsUpTo(end)), peaks: make([]float64, intervalsUpTo(end))}
	for i, cell := range g.cells {
		if i > 0 && cell.area == g.cells[i-1].area && i < len(c.means)-1 {
			c.means[i] = c.means[i-1]
		} else {
			c.means[i] = tidy(cell.area / float64(min(g.interval, end-sim.Time(i)*g.interval)))
		}
		c.peaks[i] = float64(cell.peak)
		c.area += cell.area
		c.peak = max(c.peak, cell.peak)
	}
	return c
}
