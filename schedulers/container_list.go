package schedulers

import "iter"

// A containerList holds containers or reservations, oldest first, and gives up any of them in constant time.
// Each is in one list at most.
type containerList struct {
	oldest, newest *Container
}

func (l *containerList) add(c *Container) {
	c.older = l.newest
	if c.older != nil {
		c.older.newer = c
	} else {
		l.oldest = c
	}
	l.newest = c
}

func (l *containerList) remove(c *Container) {
	if c.older != nil {
		c.older.newer = c.newer
	} else {
		l.oldest = c.newer
	}
	if c.newer != nil {
		c.newer.older = c.older
	} else {
		l.newest = c.older
	}
	c.older, c.newer = nil, nil
}

// all lets the loop remove the one that it holds.
func (l *containerList) all() iter.Seq[*Container] {
	return func(yield func(*Container) bool) {
		for c := l.oldest; c != nil; {
			next := c.newer
			if !yield(c) {
				return
			}
			c = next
		}
	}
}
