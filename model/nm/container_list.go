package nm

// A containerList holds containers in order of arrival, and gives up any of them in constant time.
// A container is in one list at most.
type containerList struct{ first, last *container }

func (l *containerList) add(c *container) {
	c.previous = l.last
	if l.last == nil {
		l.first = c
	} else {
		l.last.next = c
	}
	l.last = c
}

func (l *containerList) remove(c *container) {
	if c.previous == nil {
		l.first = c.next
	} else {
		c.previous.next = c.next
	}
	if c.next == nil {
		l.last = c.previous
	} else {
		c.next.previous = c.previous
	}
	c.previous, c.next = nil, nil
}

// takeAll empties the list.
func (l *containerList) takeAll() (all []*container) {
	for l.first != nil {
		all = append(all, l.first)
		l.remove(l.first)
	}
	return all
}
