package mapreduce

// An attemptList holds attempts in order of arrival, and gives up any of them in constant time.
// An attempt is in at most one list.
type attemptList struct {
	first, last *attempt
	len         int
}

func (l *attemptList) pushBack(a *attempt) { l.insert(a, l.last, nil) }

func (l *attemptList) pushFront(a *attempt) { l.insert(a, nil, l.first) }

func (l *attemptList) insert(a, previous, next *attempt) {
	a.list = l
	l.join(previous, a)
	l.join(a, next)
	l.len++
}

func (l *attemptList) remove(a *attempt) {
	l.join(a.previous, a.next)
	a.list, a.previous, a.next = nil, nil, nil
	l.len--
}

// join makes two attempts neighbours. Nil stands for an end of the list.
func (l *attemptList) join(left, right *attempt) {
	if left == nil {
		l.first = right
	} else {
		left.next = right
	}
	if right == nil {
		l.last = left
	} else {
		right.previous = left
	}
}

// An attemptQueue picks some attempts out of a list, oldest first. Those that have left the list are dropped when met.
type attemptQueue []*attempt

func (q *attemptQueue) oldestIn(list *attemptList) *attempt {
	for ; len(*q) > 0; *q = (*q)[1:] {
		if a := (*q)[0]; a.list == list {
			return a
		}
	}
	return nil
}

func (q *attemptQueue) takeOldestIn(list *attemptList) *attempt {
	a := q.oldestIn(list)
	if a != nil {
		*q = (*q)[1:]
	}
	return a
}

// takeNewestIfIn drops the last attempt of a queue that is not empty, and returns it unless it has left the list.
func (q *attemptQueue) takeNewestIfIn(list *attemptList) *attempt {
	last := len(*q) - 1
	a := (*q)[last]
	*q = (*q)[:last]
	if a.list != list {
		return nil
	}
	return a
}
