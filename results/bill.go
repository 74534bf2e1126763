package results

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"yarnsim/sim"
	"yarnsim/traces"
)

// A Billing says how to make a bill.
type Billing struct {
	By   Grouping   `json:"by"`
	Idle IdlePolicy `json:"idle"`
	// Only, if set, is what Result.Find takes. The other applications are one group together.
	Only string `json:"only,omitempty"`
}

// A Bill gives all that a cluster cost in the counted window to groups of applications.
type Bill struct {
	Basis
	Billing
	Period
	// Cost is the cluster's, and 0 if its nodes have no prices. Shares are then of its memory over time.
	Cost         float64 `json:"cost"`
	IdleCost     float64 `json:"idle_cost"`
	PaidGiBHours float64 `json:"paid_gib_hours"`
	IdleGiBHours float64 `json:"idle_gib_hours"`
	// PooledQueries counts the applications that ran in HiveServer2's sessions, which pay in their place.
	PooledQueries int `json:"pooled_queries,omitempty"`
	// Groups has the dearest applications first, and the other kinds last.
	Groups []Group `json:"groups"`
	Total  Group   `json:"total"`
}

// A GroupKind tells the groups that a bill adds from any that a user has named alike.
type GroupKind string

// The kinds of group.
const (
	OfApps   GroupKind = "apps"
	OfOthers GroupKind = "others" // the applications outside Billing.Only
	OfIdle   GroupKind = "idle"   // capacity that no application pays for
)

// A Group is a line of a bill. A figure that is not known is nil.
type Group struct {
	Name string    `json:"name"`
	Kind GroupKind `json:"kind"`
	Apps int       `json:"apps"`
	// Cost is HeldCost, for its own containers, plus IdleCost, for its part of the idle capacity.
	Cost     float64 `json:"cost"`
	HeldCost float64 `json:"held_cost"`
	IdleCost float64 `json:"idle_cost"`
	Share    float64 `json:"share"`

	HeldGiBHours float64 `json:"held_gib_hours"`
	// UsedGiBHours lies below the containers' peaks, and UnusedGiBHours above. UnknownShare of what was held has no peak, and is in neither.
	UsedGiBHours   *float64 `json:"used_gib_hours"`
	UnusedGiBHours *float64 `json:"unused_gib_hours"`
	UnknownShare   float64  `json:"unknown_share"`
	// IdleContainerGiBHours was held in containers that ran no task, and LostGiBHours in those that a fault or preemption ended.
	IdleContainerGiBHours *float64 `json:"idle_container_gib_hours"`
	LostGiBHours          float64  `json:"lost_gib_hours"`

	HeldVCoreHours  float64  `json:"held_vcore_hours"`
	UsedCoreHours   *float64 `json:"used_core_hours"`
	CPUUnknownShare float64  `json:"cpu_unknown_share"`
}

// Bill makes the bill of a result that has its charges.
func (r *Result) Bill(billing Billing) (*Bill, error) {
	if r.Charges == nil {
		return nil, errors.New("this result has no charges table; run it again with --out")
	}
	isChosen, err := r.Choose(billing.Only)
	if err != nil {
		return nil, err
	}
	key := billing.By.TagKey()
	if key != "" && !slices.ContainsFunc(r.Apps, func(a App) bool { return a.tagValue(key) != "" }) {
		return nil, fmt.Errorf("no application has a tag such as %.80q", key+"=VALUE")
	}
	l := newLedger(r, billing.By, isChosen)
	l.shareIdle(billing.Idle)
	s := &r.Summary
	b := &Bill{
		Basis: s.Basis, Billing: billing, Period: Period{min(s.MeasureFrom, s.End), s.End},
		Cost: s.Cluster.Cost, IdleCost: l.money(l.idle()), PooledQueries: len(r.Select(ranInPool)),
		PaidGiBHours: gibHours(l.paidMBMs), IdleGiBHours: gibHours(max(0, l.paidMBMs-l.total.heldMBMs)),
		Groups: make([]Group, len(l.accounts)), Total: l.close(&l.total),
	}
	for i, a := range l.accounts {
		b.Groups[i] = l.close(a)
	}
	slices.SortStableFunc(b.Groups, dearestFirst)
	if l.scale() < 1 && s.Cluster.Cost > 0 {
		b.Warnings = append(slices.Clone(b.Warnings), "containers held more than was paid for, as on a node that was made larger, so their costs are scaled down to the cluster's")
	}
	return b, nil
}

// Choose tells, by their ids, the applications that Find finds, or all if the text is empty.
// It takes in those outside the window too, since they hold memory inside it.
func (r *Result) Choose(text string) (isChosen func(id string) bool, err error) {
	if text == "" {
		return func(string) bool { return true }, nil
	}
	all := *r
	all.Apps = slices.Clone(r.Apps)
	for i := range all.Apps {
		all.Apps[i].WarmUp = false
	}
	apps, err := all.Find(text)
	ids := make(map[string]bool, len(apps))
	for _, a := range apps {
		ids[a.ID] = true
	}
	return func(id string) bool { return ids[id] }, err
}

// ranInPool tells a query of the pool by its start without a container of its own.
func ranInPool(a *App) bool {
	return a.Type == traces.Tez && a.AMAllocated != sim.Never && a.Containers == 0
}

func dearestFirst(a, b Group) int {
	kinds := []GroupKind{OfApps, OfOthers, OfIdle}
	return cmp.Or(cmp.Compare(slices.Index(kinds, a.Kind), slices.Index(kinds, b.Kind)),
		cmp.Compare(b.Share, a.Share), cmp.Compare(b.HeldGiBHours, a.HeldGiBHours), cmp.Compare(a.Name, b.Name))
}

func gibHours(mbMs float64) float64 { return ratio(mbMs, float64(1024*sim.Hour)) }

// paidMBMs returns the memory that was paid for in the window, times how long.
func (r *Result) paidMBMs() (sum float64) {
	s := &r.Summary
	if len(r.Sizes) == 0 { // as in version 1.0.0
		return s.Cluster.NodeHours * float64(sim.Hour) * float64(s.Cluster.MemoryMB) / float64(max(1, s.Cluster.Nodes))
	}
	for i, size := range r.Sizes {
		until := s.End
		if i+1 < len(r.Sizes) {
			until = r.Sizes[i+1].Time
		}
		sum += float64(float64(size.Paid.Memory) * float64(timeFrom(s.MeasureFrom, size.Time, until)))
	}
	return sum
}
