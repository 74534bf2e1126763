package results

import (
	"errors"
	"fmt"
	"io/fs"

	"yarnsim/internal/files/table"
	"yarnsim/model"
	"yarnsim/sim"
)

// This file makes the charges of a folder that has none, as one of version 1.0.0, from its containers.

const (
	evenPricesWarning = "this result does not record what each node cost, so all the memory that a queue held has one price. " +
		"That is exact only if every node costs the same per GiB; otherwise run it again"
	wholeRunWarning = "this result has the cluster's cost only for the whole run, so the bill takes in the warm-up; run it again to bill the window alone"
)

// ReadWithCharges is Read for a bill, which needs the charges even of a folder that has no such table.
func ReadWithCharges(dir string) (*Result, error) {
	r, err := Read(dir)
	if err != nil || r.Charges != nil {
		return r, err
	}
	if s := &r.Summary; s.MeasureFrom > 0 && !s.KeepsSpans && s.Uncounted == 0 {
		s.MeasureFrom = 0
		s.Warn([]string{wholeRunWarning})
	}
	err = r.chargeContainers(tablePaths(dir)("containers"))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s has neither a charges nor a containers table; run it again with --out", dir)
	} else if err != nil {
		return nil, err
	}
	if r.Summary.Cluster.Cost > 0 {
		r.priceByQueue()
		r.Summary.Warn([]string{evenPricesWarning})
	}
	return r, nil
}

type containerRow struct {
	app, exit, fault, execution string
	size                        model.Resource
	peakMB                      int64
	allocated, released         sim.Time
}

var containerFields = []field[containerRow]{
	textField("app_id", func(c *containerRow) *string { return &c.app }),
	wholeField(memoryMB, func(c *containerRow) *int64 { return &c.size.Memory }),
	wholeField(vcores, func(c *containerRow) *int64 { return &c.size.VCores }),
	momentField("allocated_ms", func(c *containerRow) *sim.Time { return &c.allocated }),
	momentField("released_ms", func(c *containerRow) *sim.Time { return &c.released }),
	textField("exit", func(c *containerRow) *string { return &c.exit }),
	textField("fault", func(c *containerRow) *string { return &c.fault }),
	textField("execution_type", func(c *containerRow) *string { return &c.execution }),
	wholeField("peak_memory_mb", func(c *containerRow) *int64 { return &c.peakMB }),
}

func (r *Result) chargeContainers(path string) error {
	const required = 6
	s, apps, charges := &r.Summary, r.byID(), map[*App]*Charge{}
	err := readTable(path, containerFields, required, func(reader *table.Reader, c *containerRow) {
		a := apps.find(reader, c.app)
		ms := timeFrom(s.MeasureFrom, c.allocated, s.orEnd(c.released))
		if a == nil || ms == 0 || c.size.Memory <= 0 || c.execution == "opportunistic" {
			return
		}
		if charges[a] == nil {
			charges[a] = &Charge{App: a.ID, Queue: a.Queue}
		}
		charges[a].hold(c.size, c.peakMB, ms)
		if c.fault != "" || c.exit == model.Preempted.String() {
			charges[a].LostMBMs += c.size.Memory * ms
		}
	})
	r.Charges = make([]Charge, 0, len(charges))
	for i := range r.Apps {
		if charge := charges[&r.Apps[i]]; charge != nil {
			r.Charges = append(r.Charges, *charge)
		}
	}
	return err
}

// priceByQueue spreads the cost that the summary has for each queue over what was held in it.
func (r *Result) priceByQueue() {
	s, apps, paidFor := &r.Summary, r.byID(), map[string]float64{}
	for _, c := range r.Charges {
		// Version 1.0.0, which counts no application as Uncounted, left the warm-up out of a queue's cost.
		if !apps[c.App].WarmUp || s.Uncounted > 0 {
			paidFor[c.Queue] += float64(c.MemoryMBMs)
		}
	}
	prices := map[string]float64{}
	for _, q := range s.Queues {
		if paidFor[q.Queue] > 0 && s.Totals.Cost > 0 {
			prices[q.Queue] = q.Cost / paidFor[q.Queue]
		}
	}
	meanPrice := s.Cluster.Cost / max(1, r.paidMBMs())
	for i := range r.Charges {
		c := &r.Charges[i]
		price, isRecorded := prices[c.Queue]
		if !isRecorded {
			price = meanPrice
		}
		c.Cost = price * float64(c.MemoryMBMs)
	}
}
