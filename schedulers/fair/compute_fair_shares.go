package fair

import "yarnsim/model"

const (
	// unlimitedShare is a maximum that holds nothing back, and is small enough to add up.
	unlimitedShare = 1 << 40
	// computeFairSharesIterations bounds the search as in Hadoop, so that it rounds alike: the shares may add up to slightly more than the whole.
	computeFairSharesIterations = 25
)

// A sharer stands for some queues or applications that have the same terms in the division of one resource type.
type sharer struct {
	weight             float32
	minShare, maxShare int64
	count              int64
}

func newSharer(weight float32, minShare, maxShare int64) sharer {
	return sharer{weight: weight, minShare: min(minShare, unlimitedShare), maxShare: min(maxShare, unlimitedShare), count: 1}
}

// appendSharer counts a sharer with the last one if their terms are the same, as those of queues created on demand are.
func appendSharer(sharers []sharer, s sharer) []sharer {
	if len(sharers) > 0 {
		last := &sharers[len(sharers)-1]
		if last.weight == s.weight && last.minShare == s.minShare && last.maxShare == s.maxShare {
			last.count += s.count
			return sharers
		}
	}
	return append(sharers, s)
}

// A weightToResourceRatio is an amount for each unit of weight.
type weightToResourceRatio float64

// times returns the share of a weight that has neither minimum nor maximum.
func (r weightToResourceRatio) times(weight float32) int64 {
	return int64(min(float64(weight)*float64(r), unlimitedShare))
}

// isFixed reports that the share does not depend on the ratio.
func (s sharer) isFixed() bool { return s.maxShare <= 0 || s.weight <= 0 }

// shareAt returns what each of the sharer's queues or applications gets at a ratio.
func (s sharer) shareAt(ratio weightToResourceRatio) int64 {
	switch {
	case s.maxShare <= 0:
		return 0
	case s.weight <= 0:
		return max(s.minShare, 0)
	default:
		return min(max(ratio.times(s.weight), s.minShare), s.maxShare)
	}
}

// computeShares searches for the ratio at which the shares use up a total.
func computeShares(total int64, sharers []sharer) weightToResourceRatio {
	var totalMaxShare int64
	for _, s := range sharers {
		if s.isFixed() {
			total -= s.shareAt(0) * s.count
		} else {
			totalMaxShare += s.maxShare * s.count
		}
	}
	total = min(max(total, 0), totalMaxShare)

	var low, high weightToResourceRatio = 0, 1
	for resourceUsedWithRatio(high, sharers) < total {
		high *= 2
	}
	for range computeFairSharesIterations {
		middle := (low + high) / 2
		used := resourceUsedWithRatio(middle, sharers)
		switch {
		case used == total:
			return middle
		case used < total:
			low = middle
		default:
			high = middle
		}
	}
	return high
}

// resourceUsedWithRatio sums the shares that are not fixed.
func resourceUsedWithRatio(ratio weightToResourceRatio, sharers []sharer) int64 {
	var used int64
	for _, s := range sharers {
		if !s.isFixed() {
			used += s.shareAt(ratio) * s.count
		}
	}
	return used
}

// A division shares an amount among sibling queues, in each of the types that their parent's policy divides.
// Of any other type, a queue keeps the share that it had.
type division struct {
	types, queues int
	sharers       [maxTypes][]sharer
	ratios        [maxTypes]weightToResourceRatio
}

func (d *division) reset(types int) {
	d.types = types
	d.queues = 0
	for t := range d.sharers {
		d.sharers[t] = d.sharers[t][:0]
	}
}

func (d *division) add(q *fsQueue) {
	d.queues++
	for t := range d.types {
		d.sharers[t] = appendSharer(d.sharers[t], sharerOf(q, t))
	}
}

func (d *division) compute(total model.Resource) {
	for t := range d.types {
		d.ratios[t] = computeShares(total.Amount(t), d.sharers[t])
	}
}

// shareOf returns the new share of a queue that has been added.
func (d *division) shareOf(q *fsQueue, share model.Resource) model.Resource {
	for t := range d.types {
		share = share.With(t, sharerOf(q, t).shareAt(d.ratios[t]))
	}
	return share
}

// noShare returns the new share of a queue that has been left out.
func (d *division) noShare(share model.Resource) model.Resource {
	for t := range d.types {
		share = share.With(t, 0)
	}
	return share
}

func sharerOf(q *fsQueue, resourceType int) sharer {
	return newSharer(q.Weight, q.Min.Amount(resourceType), q.maxShare().Amount(resourceType))
}
