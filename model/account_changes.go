package model

// This file is how an account follows a container that changes its size, and an application that changes its queue.

// NoteResized is called when the container's Room has changed.
func (c *Container) NoteResized(was Resource) {
	h := c.activity.holder
	if h == nil {
		return
	}
	h.advance()
	change := c.Room().Minus(was)
	h.level.Held = h.level.Held.Plus(change)
	switch {
	case c.activity.isAM:
		h.level.AMMB += change.Memory
	case c.activity.tasks == 0:
		h.level.IdleMB += change.Memory
	}
}

// LeftQueue ends the holdings that the application had in a queue, and marks them as being of that.
func (a *Account) LeftQueue(path string) {
	if a == nil {
		return
	}
	for _, h := range a.partitions {
		h.advance()
		h.cut()
	}
	if now := a.now(); len(a.holdings) == 0 || a.holdings[len(a.holdings)-1].To < now {
		a.holdings = append(a.holdings, Holding{From: now, To: now}) // it held nothing, and this row keeps the time of the move
	}
	for i := len(a.holdings) - 1; i >= 0 && a.holdings[i].FormerQueue == ""; i-- {
		a.holdings[i].FormerQueue = path
	}
}
