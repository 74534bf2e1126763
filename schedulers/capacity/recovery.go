package capacity

import "yarnsim/schedulers"

// containerRecovered charges the container to its attempt, which need not be active yet.
func (s *scheduler) containerRecovered(c *schedulers.Container) {
	s.charge(appOf(c.Attempt), c.Node.Partition, c.Size)
}

// byTurn orders the attempts that wait for the AM limit. Those whose AM has outlived a ResourceManager come first.
func byTurn(a, b *app) int {
	switch {
	case (a.AM == nil) == (b.AM == nil):
		return byArrival(a, b)
	case a.AM == nil:
		return 1
	default:
		return -1
	}
}
