package fair

import "yarnsim/schedulers"

// opportunisticAdded counts the container against what was preempted on its node for its application, as Hadoop does with any.
func (s *scheduler) opportunisticAdded(c *schedulers.Container) {
	s.nodes.get(c.Node).allocateContainer(s.attemptOf(c.Attempt), c.Size)
	c.Node.Beat.Wake()
}
