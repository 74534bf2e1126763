package reports

import (
	"yarnsim/internal/text/human"
	"yarnsim/results"
	"yarnsim/sim"
)

func addOpportunistic(p *Page, s *results.Summary) {
	use := &s.Opportunistic
	if use.Containers == 0 {
		return
	}
	p.Heading("Opportunistic containers")
	p.Textf("Of %s, %s succeeded, %s gave way to guaranteed ones, and %s found too long a queue.",
		human.Count(use.Containers), human.Count(use.Succeeded), human.Count(use.Evicted), human.Count(use.Dequeued))
	p.Textf("They waited %s on their nodes on average, and then held %.1f GiB-hours, which the figures of use leave out.",
		human.Duration(use.Queued/sim.Time(use.Containers)), hours(use.MemoryMBMs)/1024)
}
