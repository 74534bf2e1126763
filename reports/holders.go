package reports

import (
	"fmt"

	"yarnsim/internal/text/human"
	"yarnsim/internal/web/page"
	"yarnsim/results"
)

// How many applications, and how many queues or users, are named as holders.
const (
	holderRows   = 5
	holderGroups = 3
)

// addRoomHolders names those who held what was lacked, while it was waited for.
func (e *Evidence) addRoomHolders(p *Page) {
	h := &e.holders
	if len(h.Apps) == 0 && h.Own == 0 {
		return
	}
	p.Heading(holdersSection)
	t := page.Table{Columns: []page.Column{
		{Name: "application"}, {Name: "queue"}, {Name: "user"}, page.Col("share", page.Percent), page.Col("idle", page.Percent),
		{Name: "at most"}, {Name: "at"}, {Name: "its queue was"},
	}}
	for _, holder := range first(h.Apps, holderRows) {
		t.Add(label(holder.App), holder.Queue, holder.User, holder.Share, holder.Idle, human.Memory(holder.PeakMB),
			shortMoment(holder.PeakAt, &e.result.Summary), guaranteeWords(holder.OverGuarantee))
	}
	p.Table(t)
	var lines []string
	if len(h.Apps) > 1 {
		lines = append(lines, "By queue: "+groupShares(h.ByQueue())+".", "By user: "+groupShares(h.ByUser())+".")
	}
	lines = append(lines, fmt.Sprintf("The waiting application itself held %s. AMs held %s of it all, and containers without a task %s.",
		human.Percent(h.Own), human.Percent(h.AMs), human.Percent(h.Idle)))
	p.List(lines...)
}

func guaranteeWords(over bool) string {
	if over {
		return "over its guarantee"
	}
	return "within its guarantee"
}

func groupShares(groups []results.HolderGroup) string {
	var shares []string
	for _, group := range first(groups, holderGroups) {
		shares = append(shares, group.Name+" "+human.Percent(group.Share))
	}
	return human.List(shares)
}
