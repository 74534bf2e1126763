package model

import (
	"math"

	"yarnsim/sim"
)

// A Holding is what an application held in one partition between two moments, on average.
type Holding struct {
	Partition string
	// FormerQueue is the queue that it was in then, if it has been moved since.
	FormerQueue string
	From, To    sim.Time
	Held        Resource
	// AMMB is the part of the memory that its AM had, and IdleMB the part in other containers that ran no task.
	AMMB, IdleMB int64
}

// A holder makes the holdings of one partition. It begins a new one when the amounts have moved by an eighth.
type holder struct {
	account *Account
	into    *[]Holding
	level   Holding // the amounts since its To
	// The areas are the amounts times milliseconds, from the level's From to its To.
	area             [2 + MaxCustomTypes]float64
	amArea, idleArea float64
}

func (a *Account) holderIn(partition string) *holder {
	for _, h := range a.partitions {
		if h.level.Partition == partition {
			return h
		}
	}
	h := &holder{account: a, level: Holding{Partition: partition, From: a.now(), To: a.now()}, into: &a.holdings}
	a.partitions = append(a.partitions, h)
	return h
}

// advance comes before every change of the level. It acts only on what earlier milliseconds have left,
// so the order of the changes within one does not matter.
func (h *holder) advance() {
	level, now := &h.level, h.account.now()
	if now == level.To {
		return
	}
	if max(now-level.To, level.To-level.From) >= h.account.all.ShortestHolding && h.hasMoved() {
		h.cut()
	}
	length := float64(now - level.To)
	for i := range h.area {
		h.area[i] += float64(float64(level.Held.Amount(i)) * length)
	}
	h.amArea += float64(float64(level.AMMB) * length)
	h.idleArea += float64(float64(level.IdleMB) * length)
	level.To = now
}

func (h *holder) hasMoved() bool {
	length := float64(h.level.To - h.level.From)
	held, idle := float64(float64(h.level.Held.Memory)*length), float64(float64(h.level.IdleMB)*length)
	return 8*max(math.Abs(held-h.area[0]), math.Abs(idle-h.idleArea)) > h.area[0] || h.area[0] == 0
}

func (h *holder) cut() {
	level := &h.level
	if h.area[0] > 0 {
		mean := func(area float64) int64 { return int64(math.Round(area / float64(level.To-level.From))) }
		holding := Holding{Partition: level.Partition, From: level.From, To: level.To, AMMB: mean(h.amArea), IdleMB: mean(h.idleArea)}
		for i, area := range h.area {
			holding.Held = holding.Held.With(i, mean(area))
		}
		*h.into = append(*h.into, holding)
	}
	level.From = level.To
	*h = holder{account: h.account, into: h.into, level: *level}
}

// Asked notes a change in what the application has asked for and not been granted.
func (a *Account) Asked(change Resource) {
	if a != nil {
		a.asking.advance()
		a.asking.level.Held = a.asking.level.Held.Plus(change)
	}
}

func (a *Account) closeHoldings() {
	for _, h := range append(a.partitions, &a.asking) {
		if !h.level.Held.IsZero() {
			h.advance()
		}
		h.cut()
	}
}
