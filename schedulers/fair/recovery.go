package fair

import "yarnsim/schedulers"

// containerRecovered counts a recovered attempt's AM with its first container, whichever that is, as Hadoop does.
func (s *scheduler) containerRecovered(c *schedulers.Container) {
	s.followCluster()
	a := appOf(c.Attempt)
	if !a.hasAM && a.AM != nil {
		a.hasAM, a.amSize = true, a.AM.Size
		s.addAM(a.queue, a.amSize)
	}
	s.appChanged(a)
}
