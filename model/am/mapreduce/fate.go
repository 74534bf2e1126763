package mapreduce

import (
	"slices"

	"yarnsim/model"
	"yarnsim/sim"
)

// A fate is what chance holds for one attempt.
type fate struct {
	slowdown     float64
	fails, hangs bool
	shareDone    float64 // of its work, when it ends or hangs
}

// fateOf depends on nothing but the seed and the attempt's name, so every scheduler meets the same faults.
func (j *job) fateOf(a *attempt) fate {
	luck, f := &j.settings.luck, fate{slowdown: 1, shareDone: 1}
	if luck.failure+luck.hang+luck.straggler == 0 {
		return f
	}
	own := j.master.Container.ID
	random := sim.Stream(j.master.Env.Seed, "mapreduce "+a.phase().name,
		uint64(own.App), uint64(own.Attempt), uint64(a.task.index), uint64(a.number))
	if random.Float32() < luck.straggler {
		f.slowdown = float64(luck.stragglerFactor)
	}
	f.fails, f.hangs = random.Float32() < luck.failure, random.Float32() < luck.hang
	if f.fails || f.hangs {
		f.shareDone = random.Float64()
	}
	return f
}

// distanceFactor says how much longer a map takes in a container that is away from its input.
func (a *attempt) distanceFactor(c *model.Container) float64 {
	j, row := a.job(), a.task.row
	luck := &j.settings.luck
	if len(row.Hosts) == 0 || !row.phase.isMaps() || luck.rackFactor == 1 && luck.awayFactor == 1 {
		return 1
	}
	switch hosts, racks := j.master.Env.Places(row.Tasks); {
	case slices.Contains(hosts, c.Host):
		return 1
	case slices.Contains(racks, c.Rack):
		return float64(luck.rackFactor)
	default:
		return float64(luck.awayFactor)
	}
}
