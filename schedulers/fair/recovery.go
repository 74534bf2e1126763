package fair

import "yarnsim/schedulers"

var _ schedulers.Recoverer = (*scheduler)(nil)

// ContainerRecovered counts a recovered attempt's AM with its first container, whichever that is, as Hadoop does.
func (s *scheduler) ContainerRecovered(c *schedulers.Container) {
	s.followCluster()
	a := appOf(c.Attempt)
	if !a.hasAM && a.AM != nil {
		a.hasAM, a.amSize = true, a.AM.Size
		s.addAM(a.queue, a.amSize)
	}
	s.appChanged(a)
}
