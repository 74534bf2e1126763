package server_test

import (
	"path/filepath"
	"testing"
	"time"

	"yarnsim/internal/files/testfiles"
)

// BenchmarkAChangedShare sets the time from the click on Run until the comparison is drawn against that of yarnsim run,
// which writes its result as the workbench does.
func BenchmarkAChangedShare(b *testing.B) {
	day := testfiles.Shared(b, "faults/day")
	inputs := []string{filepath.Join(day, "day.parquet"), "--conf", filepath.Join(day, "conf"), "--cluster", filepath.Join(day, "nodes.csv")}
	server := browserServe(b, inputs...)
	page := server.visit("")
	var byCommand, byPage time.Duration
	for turn := 0; b.Loop(); turn++ {
		page.Slide(browserSlider("root.production"), 0.4+0.01*float64(turn%20))
		args := append([]string{"run", "--out", filepath.Join(b.TempDir(), "run")}, inputs...)
		for _, queue := range []string{"default", "production", "development", "maintenance"} {
			key := browserCapacity(queue)
			args = append(args, "-D", key+"="+page.value("settings."+key))
		}
		began := time.Now()
		if output, err := server.command(args...).CombinedOutput(); err != nil {
			b.Fatalf("%v: %s", err, output)
		}
		byCommand += time.Since(began)

		began = time.Now()
		page.order(".runbar button", "Run", "comparison")
		byPage += time.Since(began)
	}
	b.ReportMetric(byCommand.Seconds()/float64(b.N), "command-s")
	b.ReportMetric(byPage.Seconds()/float64(b.N), "page-s")
	b.ReportMetric(byPage.Seconds()/byCommand.Seconds(), "page/command")
	b.ReportMetric(0, "ns/op")
}
