package formats_test

import (
	"math"
	"testing"

	"yarnsim/traces/formats/jhist"
	"yarnsim/traces/formats/rumen"
	"yarnsim/traces/formats/spark"
	"yarnsim/traces/internal/importtest"
)

// The totals are those of the raw files. Spark's CPU time may fall short of its total by the executors' warm-up.
func TestRealHistoryKeepsItsTotalsOfUsage(t *testing.T) {
	for _, c := range []struct {
		format             importtest.Format
		name               string
		cpuMs, warmUpCPUMs int64
		shuffleMB          float64
		peakMB             int32
	}{
		{spark.Format, "spark/dataproc-q72-3.5.3.zstd", 6_023_308, 12_000, 19639.2, 17481},
		{jhist.Format, "jhist/teragen-map-only.jhist", 1060, 0, 0, 135},
		{jhist.Format, "jhist/sleep-10maps-2012.jhist", 5530, 0, 240.0 / (1 << 20), 0}, // its containers' size is unknown
		{rumen.Format, "rumen/59jobs.json.gz", 0, 0, 4670.18, 0},
	} {
		cpuMs, shuffleMB, peakMB := importtest.UsageTotals(importtest.Corpus(t, c.format, "traces/"+c.name).Workload.Apps)
		if cpuMs > c.cpuMs || cpuMs < c.cpuMs-c.warmUpCPUMs || math.Abs(shuffleMB-c.shuffleMB) > c.shuffleMB/2000 || peakMB != c.peakMB {
			t.Errorf("%s: %d ms of CPU, %g MB of shuffle and a peak of %d MB; want %d, %g and %d", c.name, cpuMs, shuffleMB, peakMB, c.cpuMs, c.shuffleMB, c.peakMB)
		}
	}
}
