package plan_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"yarnsim/config"
	"yarnsim/internal/experiments"
	"yarnsim/internal/experiments/plan"
	"yarnsim/traces"
	"yarnsim/traces/shape"
)

// Each night one queue has a batch that grows by a tenth a month. The other is ten times
// as large, runs by day, and does not grow. So only the first one's own trend gives the month.
func TestGrowthFollowsEachQueuesOwnTrend(t *testing.T) {
	const hourMs, days, monthDays = 3_600_000, 28, 365.25 / 12
	var csv strings.Builder
	csv.WriteString("app_id,name,queue,submit_ms,duration_ms,memory_mb,am_memory_mb,count\n")
	for d := range days {
		wobble := 1 + 0.03*float64(d%3-1)
		for i := range 20 {
			minutes := 3 * wobble * math.Pow(1.1, float64(d-days)/monthDays)
			fmt.Fprintf(&csv, "n%d_%d,night,night,%d,%.0f,40960,1024,1\n", d, i, d*24*hourMs, minutes*60_000)
		}
		fmt.Fprintf(&csv, "s%d,try,sandbox,%d,%d,1024,1024,1\n", d, (d*24+6)*hourMs, 1<<(2*(d/7))) // too small to matter, however it grows
		fmt.Fprintf(&csv, "d%d,day,day,%d,%d,40960,1024,1\n", d, (d*24+12)*hourMs+hourMs/2, 10*hourMs)
	}
	w, _, err := traces.Read("trace.csv", strings.NewReader(csv.String()))
	if err != nil {
		t.Fatal(err)
	}
	history, err := shape.NewHistory(w)
	if err != nil {
		t.Fatal(err)
	}
	in := config.Inputs{Nodes: 1, Scheduler: "fifo", NodeMemory: 120 << 10, Targets: []string{"night: max(duration) < 1h"}}
	answer, err := plan.Question{Setup: experiments.Setup{Workload: w, Inputs: in, History: history}, Growth: true}.Plan(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	// Two of the 20 run at once, for 3 minutes and their launch. An hour holds about 37, which a tenth a month passes in month 6 or 7.
	o := answer.Growth.Outlook
	if month := *o.Expected; month < 6 || month > 7 || *o.Earliest >= month || *o.Latest <= month {
		t.Errorf("the first miss is in month %d, from %d to %d, by %+v", month, *o.Earliest, *o.Latest, o.Trends)
	}
}
