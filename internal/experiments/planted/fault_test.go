package planted

import (
	"path/filepath"
	"reflect"
	"testing"
)

const (
	// leastHarm is how many times longer a plant must make the mean duration.
	leastHarm = 1.25
	// worldsPerSetting gives a setting that rarely bites its chance, before another is drawn.
	worldsPerSetting = 5
	valuesPerWorld   = 3
	// mostHealthySlowdown keeps out the worlds that are in trouble before anything is planted.
	mostHealthySlowdown = 4
	// mostContainers keeps out the plants whose runs are too long to be tried many times.
	mostContainers = 5000
)

// A fault is a plant that does harm, with the runs that show it.
type fault struct {
	setting                  string // as the catalogue names it
	plant                    plant
	healthy, planted         outcome
	healthyArgs, plantedArgs []string
}

// drawFault leaves the files of its two runs in dir. It draws the setting first, or the few limits
// that bite in any world would swamp the rest.
func drawFault(t *testing.T, seed uint64, dir string) fault {
	for _, s := range settingsInOrderOf(seed) {
		d := newDice(seed, s.Pattern)
		for range worldsPerSetting {
			if f, found := tryWorld(t, d, s, dir); found {
				return f
			}
		}
	}
	t.Fatalf("seed %d: no setting does harm", seed)
	return fault{}
}

func tryWorld(t *testing.T, d dice, s setting, dir string) (fault, bool) {
	w := drawWorld(d, drawTraits(d, s))
	healthyDir := filepath.Join(dir, "healthy")
	plantedDir := filepath.Join(dir, "planted")
	healthy, err := w.screen(t, healthyDir)
	if err != nil {
		t.Fatalf("the healthy world in %s does not run: %v", healthyDir, err)
	}
	if !healthy.isComplete() || healthy.Slowdown.Mean > mostHealthySlowdown {
		return fault{}, false
	}
	f := fault{setting: s.Pattern, healthy: healthy, healthyArgs: w.runArgs(healthyDir), plantedArgs: w.runArgs(plantedDir)}
	plants := w.drawPlants(d, s)
	for _, f.plant = range plants[:min(len(plants), valuesPerWorld)] {
		f.planted, err = w.with(f.plant).screen(t, plantedDir)
		if err == nil && f.doesHarm() && f.planted.Containers <= mostContainers {
			return f, true
		}
	}
	return fault{}, false
}

func (f fault) doesHarm() bool {
	return !f.planted.isComplete() || f.planted.Duration.Mean >= leastHarm*f.healthy.Duration.Mean
}

func TestASeedAlwaysDrawsTheSameFault(t *testing.T) {
	dir := t.TempDir()
	first := drawFault(t, 7, dir)
	again := drawFault(t, 7, dir)
	if !reflect.DeepEqual(first, again) {
		t.Errorf("first %+v\nthen %+v", first, again)
	}
}

func TestTheFilesOfAPlantRunAQuarterWorse(t *testing.T) {
	for _, seed := range []uint64{7, 11, 13} {
		f := drawFault(t, seed, t.TempDir())
		healthy, err := run(f.healthyArgs...)
		must(t, err)
		planted, err := run(f.plantedArgs...)
		must(t, err)
		if healthy.Finished != healthy.Apps {
			t.Errorf("%v: the healthy run is %v", f.plant, healthy)
		}
		if planted.Finished == healthy.Finished && planted.Duration.Mean < 1.25*healthy.Duration.Mean {
			t.Errorf("%v: it takes %v, and the healthy run %v", f.plant, planted, healthy)
		}
	}
}
