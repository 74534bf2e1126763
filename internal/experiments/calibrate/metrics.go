package calibrate

import (
	"cmp"
	"context"
	"slices"

	"yarnsim/traces/formats/collected"
	"yarnsim/traces/rmreport"
)

// A Reading is the queues' use at one moment, as a cluster recorded it. A queue that it lacks had none.
type Reading struct {
	AtMs int64 // epoch time
	// Queues has the leaves, by their paths or by their names alone.
	Queues map[string]Use
}

// Use is the memory that a queue's applications hold, and what they have asked for and not been granted.
type Use struct{ HeldMB, PendingMB int64 }

func (u Use) plus(other Use) Use { return Use{u.HeldMB + other.HeldMB, u.PendingMB + other.PendingMB} }

// ReadMetrics returns the readings, in order of time, in collected folders and in saved dumps of the
// ResourceManager's /jmx. A folder of dumps may hold other files too.
func ReadMetrics(ctx context.Context, paths []string) (readings []Reading, err error) {
	for _, path := range paths {
		read := readDumps
		if collected.IsFolder(path) {
			read = readCollected
		}
		more, err := read(ctx, path)
		if err != nil {
			return nil, err
		}
		readings = append(readings, more...)
	}
	slices.SortStableFunc(readings, func(a, b Reading) int { return cmp.Compare(a.AtMs, b.AtMs) })
	return slices.CompactFunc(readings, func(a, b Reading) bool { return a.AtMs == b.AtMs }), nil
}

// readCollected adds up the live applications of each poll, as the ResourceManager does for its own metrics.
func readCollected(ctx context.Context, dir string) (readings []Reading, err error) {
	err = collected.Walk(dir, func(poll *collected.Poll) {
		if ctx.Err() != nil {
			return
		}
		reports, damaged := poll.Reports()
		if damaged != nil {
			return // an import reports it
		}
		reading := Reading{poll.AtMs, map[string]Use{}}
		for _, report := range reports {
			if !report.Ended() {
				reading.Queues[report.Queue] = reading.Queues[report.Queue].plus(useOf(report))
			}
		}
		readings = append(readings, reading)
	})
	return readings, cmp.Or(err, ctx.Err())
}

func useOf(report *rmreport.Report) Use {
	sample := report.Sample()
	return Use{HeldMB: sample.HeldMB, PendingMB: sample.PendingMB}
}
