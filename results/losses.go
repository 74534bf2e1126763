package results

import (
	"cmp"
	"slices"

	"yarnsim/model"
)

// A Loss is the work that one kind of failure cost: the containers that it ended, and what they had
// held from their allocation until the ResourceManager took them back.
type Loss struct {
	Fault      string `json:"fault"`
	Containers int64  `json:"containers"`
	MemoryMBMs int64  `json:"memory_mb_ms"`
	VCoreMs    int64  `json:"vcore_ms"`
}

// losses are in the order in which their kinds first struck.
type losses []Loss

func (l *losses) count(c *model.ContainerReport, life int64) {
	if c.Fault == model.NoFault {
		return
	}
	i := slices.IndexFunc(*l, func(loss Loss) bool { return loss.Fault == c.Fault.String() })
	if i < 0 {
		i = len(*l)
		*l = append(*l, Loss{Fault: c.Fault.String()})
	}
	loss := &(*l)[i]
	loss.Containers++
	loss.MemoryMBMs += c.Size.Memory * life
	loss.VCoreMs += c.Size.VCores * life
}

func (l losses) largestFirst() []Loss {
	return slices.SortedStableFunc(slices.Values(l), func(a, b Loss) int { return cmp.Compare(b.MemoryMBMs, a.MemoryMBMs) })
}
