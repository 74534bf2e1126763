package results

import "yarnsim/sim"

// A ledger adds a result's charges up by group. Its amounts are money, or memory over time if the nodes have no prices.
type ledger struct {
	result   *Result
	paidMBMs float64
	accounts []*account // in order of their first charge
	byKey    map[groupKey]*account
	total    account
	entries  []entry // one for each charge
}

type groupKey struct {
	name string
	kind GroupKind
}

// An entry is the amount of a charge, and who pays it.
type entry struct {
	payer  *account
	queue  string
	amount float64
}

// An account is a Group while it is being added up. Its sums are floats, since those of a large cluster's year pass 63 bits.
type account struct {
	groupKey
	apps       int
	latestApp  *App
	own, idle  float64 // amounts
	heldMBMs   float64
	knownMBMs  float64 // held with a known peak
	unusedMBMs float64
	idleMBMs   float64
	lostMBMs   float64

	vcoreMs      float64
	knownVCoreMs float64 // held by applications whose computing is known
	cpuMs        float64
}

func newLedger(r *Result, by Grouping, isChosen func(id string) bool) *ledger {
	l := &ledger{result: r, paidMBMs: r.paidMBMs(), byKey: map[groupKey]*account{}, total: account{groupKey: groupKey{"all", OfApps}}}
	apps := r.byID()
	for i := range r.Charges {
		c := &r.Charges[i]
		a := apps[c.App]
		key := groupKey{by.of(a, c.Queue), OfApps}
		if !isChosen(a.ID) {
			key = groupKey{"(others)", OfOthers}
		}
		e := entry{l.account(key), c.Queue, c.Cost}
		if !l.isPriced() {
			e.amount = float64(c.MemoryMBMs)
		}
		idleMBMs := a.idleIn(c.Queue, r.Summary.MeasureFrom)
		e.payer.add(a, c, e.amount, idleMBMs)
		l.total.add(a, c, e.amount, idleMBMs)
		l.entries = append(l.entries, e)
	}
	return l
}

func (l *ledger) account(key groupKey) *account {
	if l.byKey[key] == nil {
		l.byKey[key] = &account{groupKey: key}
		l.accounts = append(l.accounts, l.byKey[key])
	}
	return l.byKey[key]
}

// add relies on an application's charges being neighbours.
func (t *account) add(a *App, c *Charge, amount, idleMBMs float64) {
	if a != t.latestApp {
		t.apps++
		t.latestApp = a
	}
	t.own += amount
	t.heldMBMs += float64(c.MemoryMBMs)
	t.knownMBMs += float64(c.Measured.HeldMBMs)
	t.unusedMBMs += float64(c.Measured.UnusedMBMs)
	t.idleMBMs += idleMBMs
	t.lostMBMs += float64(c.LostMBMs)
	t.vcoreMs += float64(c.VCoreMs)
	if a.Use.CPU != nil && a.VCoreMs > 0 {
		// Computing is known only for an application's whole life, so it is spread as its vcores were.
		t.knownVCoreMs += float64(c.VCoreMs)
		t.cpuMs += float64(a.Use.CPU.CPUMs) * float64(c.VCoreMs) / float64(a.VCoreMs)
	}
}

// idleIn returns the memory that it held in a queue, from some moment on, in containers that ran no task.
func (a *App) idleIn(queue string, from sim.Time) (mbMs float64) {
	for i := range a.Holdings {
		if h := &a.Holdings[i]; a.queueOf(h) == queue {
			mbMs += float64(h.IdleMB * timeFrom(from, h.From, h.To))
		}
	}
	return mbMs
}

func (l *ledger) isPriced() bool { return l.result.Summary.Cluster.Cost > 0 }

// whole returns the amount of the cluster.
func (l *ledger) whole() float64 {
	if l.isPriced() {
		return l.result.Summary.Cluster.Cost
	}
	return l.paidMBMs
}

// idle returns the amount that no container held.
func (l *ledger) idle() float64 { return max(0, l.whole()-l.total.own) }

// scale is 1, unless containers held more than was paid for by more than the rounding of the cluster's cost.
func (l *ledger) scale() float64 {
	if tidy(l.total.own) <= l.whole() {
		return 1
	}
	return l.whole() / l.total.own
}

func (l *ledger) money(amount float64) float64 {
	if l.isPriced() {
		return tidy(amount)
	}
	return 0
}

func (l *ledger) close(t *account) Group {
	own := float64(t.own * l.scale())
	g := Group{
		Name: t.name, Kind: t.kind, Apps: t.apps,
		Cost: l.money(own + t.idle), HeldCost: l.money(own), IdleCost: l.money(t.idle), Share: ratio(own+t.idle, l.whole()),
		HeldGiBHours: gibHours(t.heldMBMs), UnknownShare: ratio(t.heldMBMs-t.knownMBMs, t.heldMBMs), LostGiBHours: gibHours(t.lostMBMs),
		HeldVCoreHours: ratio(t.vcoreMs, float64(sim.Hour)), CPUUnknownShare: ratio(t.vcoreMs-t.knownVCoreMs, t.vcoreMs),
	}
	if t.knownMBMs > 0 {
		g.UsedGiBHours = new(gibHours(t.knownMBMs - t.unusedMBMs))
		g.UnusedGiBHours = new(gibHours(t.unusedMBMs))
	}
	if t.knownVCoreMs > 0 {
		g.UsedCoreHours = new(ratio(t.cpuMs, float64(sim.Hour)))
	}
	if l.result.Summary.KeepsSpans {
		g.IdleContainerGiBHours = new(gibHours(t.idleMBMs))
	}
	return g
}
