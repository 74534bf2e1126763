package rmreport

import (
	"strings"
	"testing"
)

// afterRestart returns the reports as they are if a ResourceManager takes over at some second, and only the AM outlives the old one.
func afterRestart(reports []*Report, second int64) (changed []*Report) {
	var forgotten int64
	for _, r := range reports {
		r = new(*r)
		if r.ElapsedMs <= 1000*second {
			forgotten = r.MemorySeconds - 1024*r.ElapsedMs/1000
		} else {
			r.ActiveSinceMs, r.MemorySeconds = submitted+1000*second+1, r.MemorySeconds-forgotten
		}
		changed = append(changed, r)
	}
	return changed
}

func TestDumpsFromBeforeARestartBringBackTheWorkThatItForgot(t *testing.T) {
	for name, everySeconds := range map[string]int64{"demand over time": 30, "totals": 3600} {
		reports := polled(everySeconds, stretch{10, 0, 0}, stretch{7300, 20, 0})
		want, got := combined(reports), combined(afterRestart(reports, 7200))
		if !near(float64(got.Recorded.MemorySeconds), float64(want.Recorded.MemorySeconds)) || got.Work != want.Work {
			t.Errorf("%s: %d memory-seconds as %v, want %d as %v", name, got.Recorded.MemorySeconds, got.Work, want.Recorded.MemorySeconds, want.Work)
		}
	}
}

func TestARestartLeavesNoHoleInTheDemand(t *testing.T) {
	got := seconds(combined(afterRestart(polled(60, stretch{10, 0, 0}, stretch{300, 20, 0}), 120)))
	if !near(got[20], 300) || got[0] > 10 {
		t.Errorf("it takes %v; want 20 containers for 300 s, with no pause", got)
	}
}

func TestWorkThatARestartForgotUnseenIsSaidToBeTooLow(t *testing.T) {
	reports := afterRestart(polled(30, stretch{300, 20, 0}), 120)
	end := reports[len(reports)-1]
	if note := combined([]*Report{end}).Work.Note; !strings.Contains(note, "too low") {
		t.Errorf("its work is %q", note)
	}
	end.ActiveSinceMs = end.FinishedMs + 1
	if note := combined([]*Report{end}).Work.Note; strings.Contains(note, "too low") {
		t.Errorf("the work of one that had ended before the restart is %q", note)
	}
}
