package calibrate

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"yarnsim"
	"yarnsim/config"
	"yarnsim/traces"
)

var smallCluster = config.Inputs{Scheduler: "fifo", Nodes: 4}

// history returns applications whose record is a simulation under the inputs.
func history(t *testing.T, in config.Inputs) *traces.Workload {
	var apps []traces.App
	for i := range int64(6) {
		apps = append(apps, traces.App{ID: fmt.Sprint("app", i), SubmitMs: i * 20_300, Tasks: []traces.Tasks{{Count: 3, DurationMs: 5000 + 7000*i}}})
	}
	w, err := traces.New(apps)
	if err != nil {
		t.Fatal(err)
	}
	scenario, err := in.Resolve(w)
	if err != nil {
		t.Fatal(err)
	}
	result, err := yarnsim.Run(t.Context(), scenario, w, yarnsim.Options{})
	if err != nil {
		t.Fatal(err)
	}
	for i, app := range result.Apps {
		w.Apps[i].Recorded = &traces.Recorded{StartMs: new(int64(app.AMAllocated)), FinishMs: new(int64(app.Finished)), State: app.State}
	}
	return w
}

func calibrated(t *testing.T, w *traces.Workload, in config.Inputs, options Options) *Calibration {
	t.Helper()
	c, err := Run(t.Context(), w, in, options)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestAPlantedLatencyIsFound(t *testing.T) {
	c := calibrated(t, history(t, smallCluster.With("yarnsim.am.launch-ms", "13000")), smallCluster, Options{Seeds: 1})
	if !slices.Equal(c.Latencies, []Latency{{"yarnsim.am.launch-ms", 13000, true}}) || c.Error.P90Duration != 0 || c.Before.Bias > -0.1 {
		t.Errorf("fitted %v, from %+v to %+v", c.Latencies, c.Before, c.Error)
	}
}

func TestAGivenLatencyIsKept(t *testing.T) {
	w := history(t, smallCluster.With("yarnsim.am.launch-ms", "13000"))
	c := calibrated(t, w, smallCluster.With("yarnsim.am.launch-ms", "1234"), Options{Seeds: 1})
	if c.Latencies[0] != (Latency{"yarnsim.am.launch-ms", 1234, false}) {
		t.Errorf("got %v", c.Latencies)
	}
}

func TestNoApplicationIsDroppedWithoutAWord(t *testing.T) {
	w := history(t, smallCluster)
	w.Apps[0].KilledMs, w.Apps[1].Recorded = new(int64(2000)), nil
	in := smallCluster
	in.Until = config.Span(*w.Apps[5].Recorded.FinishMs - 1000)
	c := calibrated(t, w, in, Options{NoFit: true, Seeds: 1})
	if e := c.Error; e.Apps != 4 || e.Unfinished != 1 || e.MedianDuration > 0.01 || e.P90Duration != 1 {
		t.Errorf("got %+v", e)
	}
	var text strings.Builder
	if err := c.Page().WriteText(&text); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{"did not finish 1 application", "1 application (killed), 1 application (no recorded finish)"} {
		if !strings.Contains(text.String(), want) {
			t.Errorf("%q is not in\n%s", want, &text)
		}
	}
}

func TestAGainWithinChanceIsNotFitted(t *testing.T) {
	steady, noisy := trial{losses: []float64{0.2, 0.21, 0.19}}, trial{losses: []float64{0.1, 0.2, 0.3}}
	better := trial{losses: []float64{0.15, 0.15, 0.15}}
	if !better.beats(steady) || better.beats(noisy) {
		t.Errorf("against steady losses %v, against noisy ones of the same mean %v", better.beats(steady), better.beats(noisy))
	}
}
