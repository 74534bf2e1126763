package generate

import (
	"fmt"
	"math"
	"math/rand/v2"

	"yarnsim/internal/text/human"
	"yarnsim/traces"
	"yarnsim/traces/internal/draw"
)

// This file draws what tasks really use: CPU time, shuffle and peak memory.

// maxMeanShuffleMB leaves room below a trace's limit for the stages that fetch most.
const maxMeanShuffleMB = 100 << 10

func (o Options) checkUse() error {
	if o.ShuffleMB < 0 || o.ShuffleMB > maxMeanShuffleMB {
		return fmt.Errorf("--shuffle is %s; write what one task fetches, up to %s", human.Memory(o.ShuffleMB), human.Memory(int64(maxMeanShuffleMB)))
	}
	if o.CPUShare != nil {
		if err := checkShare("--cpu-share", *o.CPUShare); err != nil {
			return err
		}
	}
	return checkShare("--memory-use", o.MemoryUse)
}

func checkShare(flag string, share float64) error {
	if share >= 0 && share <= 1 {
		return nil
	}
	return fmt.Errorf("%s is %g; write a share from 0 to 1, or a percentage such as 80%%", flag, share)
}

// addUse fills the columns that the options ask for. Each has a random stream of its own, so it changes no other.
func (o Options) addUse(apps []traces.App) {
	if o.CPUShare != nil {
		random := rand.New(rand.NewPCG(o.Seed, 3))
		eachStage(apps, func(rows []traces.Tasks) { addCPU(rows, shareNear(random, *o.CPUShare)) })
	}
	if o.ShuffleMB > 0 {
		random := rand.New(rand.NewPCG(o.Seed, 4))
		eachStage(apps, func(rows []traces.Tasks) { addShuffle(rows, draw.WithMean(random, float64(o.ShuffleMB), 0.8)) })
	}
	if o.MemoryUse > 0 {
		random := rand.New(rand.NewPCG(o.Seed, 5))
		eachStage(apps, func(rows []traces.Tasks) { addPeak(rows, shareNear(random, o.MemoryUse)) })
	}
}

// eachStage visits the rows of each stage, which a maker puts next to each other.
func eachStage(apps []traces.App, visit func(rows []traces.Tasks)) {
	for i := range apps {
		rows, first := apps[i].Tasks, 0
		for next := 1; next <= len(rows); next++ {
			if next == len(rows) || rows[next].Stage != rows[first].Stage {
				visit(rows[first:next])
				first = next
			}
		}
	}
}

// shareNear draws evenly around the mean, up to half the way to the nearer of 0 and 1.
func shareNear(random *rand.Rand, mean float64) float64 {
	width := min(mean, 1-mean)
	return mean + float64(width*(random.Float64()-0.5))
}

func addCPU(rows []traces.Tasks, share float64) {
	for i := range rows {
		rows[i].CPUMs = new(int64(math.Round(share * float64(rows[i].DurationMs))))
	}
}

func addShuffle(rows []traces.Tasks, mb float64) {
	if len(rows[0].After) == 0 && rows[0].Stage != "reduce" {
		return // a first stage has nobody to fetch from
	}
	mb = math.Ceil(100*mb) / 100
	for i := range rows {
		rows[i].ShuffleMB = min(mb, traces.MaxShuffleMB)
	}
}

func addPeak(rows []traces.Tasks, share float64) {
	for i := range rows {
		rows[i].PeakMemoryMB = int32(math.Ceil(share * float64(rows[i].MemoryMB)))
	}
}
