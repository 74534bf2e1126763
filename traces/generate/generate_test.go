package generate

import (
	"math"
	"strconv"
	"strings"
	"testing"

	"yarnsim/traces"
)

func TestOptionsThatCannotBeMetAreRefused(t *testing.T) {
	for want, change := range map[string]func(*Options){
		"for a percentage, write 80%": func(o *Options) { o.Utilisation = 80 },
		"fall after --duration":       func(o *Options) { o.Containers = 100 },
		"tasks of 1 ms":               func(o *Options) { o.Nodes, o.DurationMs, o.Containers = 1, 1000, 100_000 },
		"--node-memory":               func(o *Options) { o.NodeMemoryMB = 64 },
	} {
		o := Defaults()
		change(&o)
		if _, err := o.Workload(t.Context()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestAWorkloadMeetsItsOptions(t *testing.T) {
	for _, arrivals := range []string{"poisson", "bursty", "even"} {
		o := Defaults()
		o.Nodes, o.Arrivals, o.DailySwing, o.PeakMs = 200, arrivals, 0.5, dayMs/4
		w, err := o.Workload(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		var containers, work, morning, mapReduce, largest float64
		for _, app := range w.Apps {
			own := float64(app.TaskCount())
			switch app.Type {
			case traces.Spark:
				own, _ = strconv.ParseFloat(app.Conf["spark.executor.instances"], 64)
			case traces.MapReduce:
				mapReduce++
			}
			if app.SubmitMs < dayMs/2 {
				morning++
			}
			containers, work, largest = containers+own+1, work+app.MemoryTime(), max(largest, own)
		}
		apps := float64(len(w.Apps))
		for _, c := range []struct {
			what             string
			got, want, slack float64
		}{
			{"containers", containers, 860_000, 0.001},
			{"utilisation", work / (200 * 65536 * dayMs), 0.7, 0.001},
			{"share of the half day around the peak", morning / apps, 0.5 + 0.5/math.Pi, 0.08},
			{"share of MapReduce", mapReduce / apps, 0.5, 0.05},
		} {
			if math.Abs(c.got/c.want-1) > c.slack {
				t.Errorf("%s: %s is %v, want %v", arrivals, c.what, c.got, c.want)
			}
		}
		if largest < 30*containers/apps {
			t.Errorf("%s: the largest application has only %v containers", arrivals, largest)
		}
	}
}
