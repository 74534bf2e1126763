package yarnsim_test

import (
	"cmp"
	"encoding/csv"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"yarnsim/traces"
)

func TestSwarmOfMalleableApplications(t *testing.T) {
	t.Parallel()
	first, last := swarmRange(t)
	scratch := t.TempDir()
	for seed := first; seed <= last; seed += 3 {
		c := drawCase(seed)
		c.drawMalleable()
		if err := c.tryAndRemove(t.Context(), seed, filepath.Join(cmp.Or(*swarmKeep, scratch), fmt.Sprint("malleable-", seed))); err != nil {
			t.Errorf("seed %d: %v", seed, err)
		}
	}
}

// drawMalleable makes malleable applications of the gangs and the MapReduce jobs, whose stages are map and reduce.
func (c *swarmCase) drawMalleable() {
	rows, _ := csv.NewReader(strings.NewReader(c.files["trace.csv"])).ReadAll()
	column := func(name string) int { return slices.Index(rows[0], name) }
	for _, row := range rows[1:] {
		if !slices.Contains([]string{traces.Gang, traces.MapReduce}, row[column("app_type")]) {
			continue
		}
		row[column("app_type")] = traces.Malleable
		if row[column("stage")] == "reduce" {
			row[column("after")] = "map"
		}
	}
	var text strings.Builder
	_ = csv.NewWriter(&text).WriteAll(rows)
	c.files["trace.csv"] = text.String()
	c.maybe(0.5, traces.TurnoverKey, 5000, 12_000)
	c.maybe(0.3, traces.LossKey, 0, 100_000)
}
