package planted

import (
	"cmp"
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

const (
	// fixedSeeds are quick to draw.
	fixedSeeds = "21-32"
	// leastMendedShare is what the advice must reach on the fixed seeds.
	leastMendedShare = 0.9
)

var (
	seedsFlag = flag.String("planted", "", "the seeds that TestAdvice measures, as FIRST-LAST")
	keepFlag  = flag.String("planted-keep", "", "a folder in which TestAdvice leaves each seed's files and commands")
)

// A tally counts faults.
type tally struct{ planted, mended int }

func (c tally) add(v verdict) tally {
	c.planted++
	if v.miss == "" {
		c.mended++
	}
	return c
}

// TestAdviceMendsPlantedFaults holds the fixed seeds to a share, and only measures those of -planted.
func TestAdviceMendsPlantedFaults(t *testing.T) {
	var first, last uint64
	if _, err := fmt.Sscanf(cmp.Or(*seedsFlag, fixedSeeds), "%d-%d", &first, &last); err != nil || first > last {
		t.Fatalf("-planted must be FIRST-LAST, not %q", *seedsFlag)
	}
	folder, err := filepath.Abs(cmp.Or(*keepFlag, t.TempDir()))
	must(t, err)

	var total tally
	bySetting := map[string]tally{}
	for seed := first; seed <= last; seed++ {
		dir := filepath.Join(folder, fmt.Sprint(seed))
		must(t, os.RemoveAll(filepath.Join(dir, "result")))
		f := drawFault(t, seed, dir)
		v := judge(t, f, dir)
		total = total.add(v)
		bySetting[f.setting] = bySetting[f.setting].add(v)
		if v.miss != "" {
			t.Logf("seed %d: %v: healthy %v, planted %v, %v", seed, f.plant, f.healthy, f.planted, v)
		}
	}

	for _, name := range slices.Sorted(maps.Keys(bySetting)) {
		t.Logf("%d of %d: %s", bySetting[name].mended, bySetting[name].planted, name)
	}
	share := float64(total.mended) / float64(total.planted)
	t.Logf("mended %d of %d (%.1f%%), with %d distinct settings planted", total.mended, total.planted, 100*share, len(bySetting))
	if *seedsFlag == "" && share < leastMendedShare {
		t.Errorf("the share mended is below %.1f%%", 100*leastMendedShare)
	}
}
