package cli_test

import (
	"io"
	"path/filepath"
	"strings"
	"testing"

	"yarnsim/cli"
)

// BenchmarkRun plays busy hours of a large cluster. Its profile guides the compiler: see docs/performance.md.
func BenchmarkRun(b *testing.B) {
	trace, result := filepath.Join(b.TempDir(), "trace.parquet"), filepath.Join(b.TempDir(), "result")
	yarnsim := func(b *testing.B, args ...string) {
		b.Helper()
		var complaint strings.Builder
		if cli.Main(args, io.Discard, &complaint) != 0 {
			b.Fatal(complaint.String())
		}
	}
	yarnsim(b, "generate", "--nodes", "1000", "--duration", "20m", "--containers", "300000", "--utilisation", "1", "--daily-swing", "0", "--queues", "50", "--out", trace)
	for _, scheduler := range []string{"fifo", "capacity", "fair"} {
		b.Run(scheduler, func(b *testing.B) {
			for b.Loop() {
				yarnsim(b, "run", trace, "--nodes", "1000", "--scheduler", scheduler, "--out", result)
			}
		})
	}
}
