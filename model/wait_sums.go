package model

import "slices"

// AddWaits adds to the waits for the same limits, and appends the others.
func AddWaits(waits, more []Wait) []Wait {
	for _, w := range more {
		if at := IndexOfLimit(waits, w); at >= 0 {
			w.Length += waits[at].Length
			w.Open = w.Open || waits[at].Open
			waits[at] = w
		} else if w.Length > 0 || w.Open {
			waits = append(waits, w)
		}
	}
	return waits
}

// IndexOfLimit finds the wait with the same cause, setting and queue, or returns -1.
func IndexOfLimit(waits []Wait, w Wait) int {
	return slices.IndexFunc(waits, func(o Wait) bool { return o.Cause == w.Cause && o.Setting == w.Setting && o.Queue == w.Queue })
}
