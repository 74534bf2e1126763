package results

import (
	"errors"
	"io/fs"
	"math"
	"slices"

	"yarnsim/internal/files/table"
	"yarnsim/model"
	"yarnsim/sim"
)

// This file has the charges table, which bills are made of.

// A Charge is what one application held in one queue from the window's start on, and what that cost on the nodes where it ran.
type Charge struct {
	App                 string
	Queue               string
	MemoryMBMs, VCoreMs int64
	Measured            MemoryUse
	// LostMBMs is the part of the memory that was in containers which a fault or preemption ended.
	LostMBMs int64
	Cost     float64
}

// hold adds a container's size for some time, or takes it off if that is negative.
func (c *Charge) hold(size model.Resource, peakMB, ms int64) {
	c.MemoryMBMs += size.Memory * ms
	c.VCoreMs += size.VCores * ms
	c.Measured.hold(size.Memory, peakMB, ms)
}

// timeFrom returns how much of a container's life lies after the window's start.
func timeFrom(start, allocated, until sim.Time) int64 {
	return int64(max(0, until-max(allocated, start)))
}

// A queueCharge is a Charge while it is being counted.
type queueCharge struct {
	queue model.QueueID
	Charge
}

// chargeIn searches a list of one, unless the application has been moved.
func (w *appWork) chargeIn(queue model.QueueID) *Charge {
	at := slices.IndexFunc(w.charges, func(c queueCharge) bool { return c.queue == queue })
	if at < 0 {
		at = len(w.charges)
		w.charges = append(w.charges, queueCharge{queue: queue})
	}
	return &w.charges[at].Charge
}

// countLost takes a container that has ended.
func (t *tally) countLost(c *model.ContainerReport, until sim.Time) {
	if !c.Opportunistic && (c.Fault != model.NoFault || c.Exit == model.Preempted) {
		t.apps[c.App].chargeIn(c.Queue).LostMBMs += c.Size.Memory * timeFrom(t.measureFrom, c.Allocated, until)
	}
}

// closeCharges comes after closeApps.
func (t *tally) closeCharges() []Charge {
	charges := make([]Charge, 0, len(t.apps))
	for _, work := range t.apps {
		for _, c := range work.charges {
			c.App, c.Queue = work.id, t.queues[c.queue].path
			c.Cost = max(0, c.Cost) // what a move takes off again may leave an error of rounding
			if c.MemoryMBMs > 0 {
				charges = append(charges, c.Charge)
			}
		}
	}
	return charges
}

var chargeFields = []field[Charge]{
	textField("app_id", func(c *Charge) *string { return &c.App }),
	textField("queue", func(c *Charge) *string { return &c.Queue }),
	wholeField("memory_mb_ms", func(c *Charge) *int64 { return &c.MemoryMBMs }),
	wholeField("vcore_ms", func(c *Charge) *int64 { return &c.VCoreMs }),
	wholeField("measured_memory_mb_ms", func(c *Charge) *int64 { return &c.Measured.HeldMBMs }),
	wholeField("unused_memory_mb_ms", func(c *Charge) *int64 { return &c.Measured.UnusedMBMs }),
	wholeField("lost_memory_mb_ms", func(c *Charge) *int64 { return &c.LostMBMs }),
	{decimal("cost"),
		func(w *table.Writer, c *Charge) { w.Float(c.Cost) },
		func(r *table.Reader, column int, c *Charge) { c.Cost, _ = r.Float(column) }},
}

func writeCharges(path string, r *Result) error { return writeRows(path, chargeFields, r.Charges) }

// readCharges leaves them nil in a folder from before there was such a table.
func readCharges(path string, r *Result) error {
	apps, charges := r.byID(), []Charge{}
	err := readTable(path, chargeFields, len(chargeFields), func(reader *table.Reader, c *Charge) {
		if c.MemoryMBMs <= 0 || !(c.Cost >= 0 && c.Cost <= math.MaxFloat64) {
			reader.Failf("a charge needs memory_mb_ms above 0, and a cost of at least 0")
		} else if apps.find(reader, c.App) != nil {
			charges = append(charges, *c)
		}
	})
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	r.Charges = charges
	return err
}
