package forecast

import (
	"testing"

	"yarnsim/config"
	"yarnsim/sim"
	"yarnsim/traces/generate"
)

// BenchmarkLargeCluster forecasts 1,000 nodes that have had twice the work that they can do, until about 2,000 applications are live.
func BenchmarkLargeCluster(b *testing.B) {
	options := generate.Defaults()
	options.Nodes = 2000
	history, err := options.Workload(b.Context())
	if err != nil {
		b.Fatal(err)
	}
	history.OriginMs = midnight
	in := config.Inputs{Nodes: 1000}
	stopped := in
	stopped.Until = config.Span(12 * sim.Hour)
	tr := playTruth(b, nextDay(history, 0.15), stopped)
	var present *Present
	for at := sim.Hour; present == nil || len(present.live) < 2000; at += 10 * sim.Minute {
		if present, err = ReadPresent("apps", tr.appsAt(at), nil, 0); err != nil || at > 12*sim.Hour {
			b.Fatal("no moment has 2,000 live applications", err)
		}
	}
	for _, c := range []struct {
		name string
		q    Question
	}{
		{"no-history", Question{Present: present, Inputs: in, HorizonMs: DefaultHorizonMs}},
		{"history", Question{Present: present, History: history, Inputs: in, HorizonMs: DefaultHorizonMs}},
	} {
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				f, err := c.q.Forecast(b.Context())
				if err != nil {
					b.Fatal(err)
				}
				b.ReportMetric(float64(len(f.Apps)), "live")
				b.ReportMetric(float64(len(f.Expected)), "expected")
			}
		})
	}
}
