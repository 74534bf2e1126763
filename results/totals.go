package results

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"yarnsim/sim"
	"yarnsim/traces"
)

// burstiestFolder is a result folder inside that of the smoothest workload.
const burstiestFolder = "burstiest"

// A TotalsPart is the applications of which only totals are known.
type TotalsPart struct {
	Part
	// Sources would tell what the totals leave open, such as "Spark event logs". The last would for any type of application.
	Sources []string `json:"sources"`
}

var sourcesByType = [][2]string{{traces.Spark, "Spark event logs"}, {traces.Tez, "Tez history"}, {traces.MapReduce, "MapReduce job history"}}

func totalsPartOf(w *traces.Workload) *TotalsPart {
	if !w.HasTotalsOnly() {
		return nil
	}
	part := &TotalsPart{Part: *partOf(w, func(r *traces.Recorded) bool { return r.TotalsOnly })}
	for _, source := range sourcesByType {
		if slices.ContainsFunc(w.Apps, func(app traces.App) bool { return app.HasTotalsOnly() && app.Type == source[0] }) {
			part.Sources = append(part.Sources, source[1])
		}
	}
	part.Sources = append(part.Sources, "'yarnsim collect'")
	return part
}

// WouldTell is a clause that names the sources, such as "Spark event logs or 'yarnsim collect' would tell".
func (p *TotalsPart) WouldTell() string {
	text := strings.Join(p.Sources, ", ")
	if at := strings.LastIndex(text, ", "); at >= 0 {
		text = text[:at] + " or " + text[at+len(", "):]
	}
	return text + " would tell"
}

// Figures are the parts of a Summary that depend on how bursty the work is.
type Figures struct {
	End     sim.Time       `json:"end_ms"`
	Stuck   bool           `json:"stuck"`
	Cluster Cluster        `json:"cluster"`
	Totals  Stats          `json:"totals"`
	Queues  []QueueSummary `json:"queues"`
}

// SetBurstiest makes the result one of a range, whose other end is the run of the burstiest workload that fits the totals.
func (r *Result) SetBurstiest(bursty *Result) {
	s := &bursty.Summary
	r.Burstiest = bursty
	r.Summary.Burstiest = &Figures{End: s.End, Stuck: s.Stuck, Cluster: s.Cluster, Totals: s.Totals, Queues: s.Queues}
}

// AsBurstiest returns a copy of the summary with the figures of the burstiest workload, or nil if that was not run.
func (s *Summary) AsBurstiest() *Summary {
	f := s.Burstiest
	if f == nil {
		return nil
	}
	bursty := *s
	bursty.End, bursty.Stuck, bursty.Cluster, bursty.Totals, bursty.Queues = f.End, f.Stuck, f.Cluster, f.Totals, f.Queues
	bursty.Burstiest = nil
	return &bursty
}

// MissingRun returns the run in which to look for why a target is not met: the burstiest, if only that misses it.
func (r *Result) MissingRun(v Verdict) *Result {
	if r.Burstiest == nil || !v.isMissedOnlyInBursts() {
		return r
	}
	// All that it is about may have been submitted outside its hours there.
	if target, err := parseTarget(v.Target); err != nil || len(target.Apps(r.Burstiest)) == 0 {
		return r
	}
	return r.Burstiest
}

func (v Verdict) isMissedOnlyInBursts() bool {
	return v.CannotTell && v.Smoothest != nil && v.Smoothest.Met
}

// inBurstiest returns what became of some applications in the burstiest workload, against the deadlines that they have here.
// So a target is about the same ones in both, although that workload may submit them later.
func (r *Result) inBurstiest(apps []*App) []*App {
	byID := map[string]*App{}
	for i := range r.Burstiest.Apps {
		byID[r.Burstiest.Apps[i].ID] = &r.Burstiest.Apps[i]
	}
	same := make([]*App, len(apps))
	for i, a := range apps {
		same[i] = new(*byID[a.ID])
		same[i].Deadline = a.Deadline
	}
	return same
}

func (r *Result) readBurstiest(dir string) (err error) {
	r.Burstiest, err = Read(filepath.Join(dir, burstiestFolder))
	if err != nil {
		return fmt.Errorf("%s lacks its run of the burstiest workload: %w", dir, err)
	}
	if !slices.EqualFunc(r.Apps, r.Burstiest.Apps, func(a, b App) bool { return a.ID == b.ID }) {
		return fmt.Errorf("%s has other applications than its folder %s; run it again with --out", dir, burstiestFolder)
	}
	return nil
}
