package calibrate

import (
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"yarnsim/config"
	"yarnsim/internal/files/testfiles"
	"yarnsim/internal/text/human"
	"yarnsim/traces"
	"yarnsim/traces/formats/collected"
	"yarnsim/traces/formats/rest"
	"yarnsim/traces/rmreport"
)

const originMs = 1_700_000_000_000

// twoWaves is an application with an AM of 1 GiB and six tasks of 1 GiB and 100 s, on a node with room for four of them.
func twoWaves(t *testing.T) (*traces.Workload, config.Inputs) {
	in := config.Inputs{Scheduler: "capacity", Nodes: 1, NodeMemory: 5 << 10}
	return recordOf(t, []traces.App{{ID: "a", Queue: "root.prod.etl", SubmitMs: originMs, AMMemoryMB: 1024,
		Tasks: []traces.Tasks{{Count: 6, MemoryMB: 1024, DurationMs: 100_000}}}}, in), in
}

func TestUseIsComparedAtTheMomentsOfTheReadings(t *testing.T) {
	w, in := twoWaves(t)
	readings := []Reading{
		{originMs - 1000, map[string]Use{"etl": {9999, 0}}},
		{originMs + 50_000, map[string]Use{"etl": {5120, 4096}, "root.idle": {}}},
		{originMs + 150_000, map[string]Use{"root.prod.etl": {1024, 0}, "root.other": {2048, 0}}},
		{originMs + 900_000, map[string]Use{"etl": {9999, 0}}},
	}
	c := calibrated(t, w, in, Options{NoFit: true, Readings: readings})
	use := c.Use
	if !slices.Equal(use.TimesMs, []float64{50_000, 150_000}) || len(use.Queues) != 2 {
		t.Fatalf("%+v", use)
	}
	etl := use.Queues[1]
	if !slices.Equal(etl.Held.SimulatedMB, []float64{5120, 3072}) || !slices.Equal(etl.Pending.SimulatedMB, []float64{2048, 0}) {
		t.Errorf("%+v", etl)
	}
	// One queue has 2 GiB too much and the other 2 GiB too little, of the 8 GiB that were recorded.
	got := []float64{*etl.Held.Error, *etl.Pending.Error, *etl.Pending.Bias, *use.Held.Error, *use.Held.Bias}
	if !slices.EqualFunc(got, []float64{1.0 / 3, 0.5, -0.5, 0.5, 0}, func(a, b float64) bool { return math.Abs(a-b) < 1e-9 }) {
		t.Errorf("the errors are %v", got)
	}
	if html, err := c.page(appsInHTML).HTML(); err != nil || !strings.Contains(string(html), "Memory pending") {
		t.Errorf("the report has no chart of it: %v", err)
	}

	if cut := calibrated(t, w, in, Options{NoFit: true, Readings: readings, SomeQueues: true}).Use; len(cut.Queues) != 1 {
		t.Errorf("a trace of one queue is compared in %+v", cut.Queues)
	}
}

func TestReadingsOfAnotherTimeAreReported(t *testing.T) {
	w, in := twoWaves(t)
	options := Options{NoFit: true, Readings: []Reading{{AtMs: originMs + 86_400_000}}}
	if c := calibrated(t, w, in, options); c.Use != nil || !strings.Contains(fmt.Sprint(c.Warnings), "none is within the trace") {
		t.Errorf("%+v, and %q", c.Use, c.Warnings)
	}
	options.NeedsReadings = true
	if _, err := Run(t.Context(), history(t, smallCluster), smallCluster, options); err == nil || !strings.Contains(err.Error(), "no dates") {
		t.Error(err)
	}
}

func TestALongCurveIsThinnedToMeans(t *testing.T) {
	points := means(1201, func(i int) int64 { return int64(i) })
	if len(points) != 401 || points[0] != 1 || points[400] != 1200 {
		t.Errorf("%d points, from %v to %v", len(points), points[0], points[len(points)-1])
	}
}

func queueBean(name, queue string, heldMB int) string {
	return fmt.Sprintf(`{"name":"Hadoop:service=ResourceManager,name=%s","tag.Queue":%q,"AllocatedMB":%d,"PendingMB":1}`, name, queue, heldMB)
}

func dumpOf(beans ...string) string { return `{"beans":[` + strings.Join(beans, ",") + "]}\n" }

func TestDumpsAreRead(t *testing.T) {
	const runtime = `{"name":"java.lang:type=Runtime","Name":"7@rm","StartTime":1700000000000,"Uptime":5000}`
	leaf := queueBean("QueueMetrics,q0=root,q1=a", "root.a", 10)
	reading := func(atMs, heldMB, pendingMB int64) Reading {
		return Reading{atMs, map[string]Use{"root.a": {heldMB, pendingMB}}}
	}
	for name, test := range map[string]struct {
		file, text string
		want       []Reading
		refusal    string
	}{
		"parents, users and partitions": {"jmx.json", "\uFEFF" + dumpOf(runtime, leaf, `{"name":"other","State":7}`,
			queueBean("QueueMetrics,q0=root", "root", 10),
			queueBean("QueueMetrics,q0=root,q1=a,user=u", "root.a", 10),
			queueBean("PartitionQueueMetrics,partition=,q0=root,q1=a", "root.a", 10),
			queueBean("PartitionQueueMetrics,partition=gpu,q0=root,q1=a", "root.a", 5)), []Reading{reading(originMs+5000, 15, 2)}, ""},
		"appended": {"all", dumpOf(strings.Replace(runtime, "5000}", "9000}", 1), leaf) + dumpOf(runtime, leaf),
			[]Reading{reading(originMs+5000, 10, 1), reading(originMs+9000, 10, 1)}, ""},
		"seconds in the name":      {"jmx-1700000007.json", dumpOf(leaf), []Reading{reading(originMs+7000, 10, 1)}, ""},
		"milliseconds in the name": {"1700000007001", dumpOf(leaf), []Reading{reading(originMs+7001, 10, 1)}, ""},
		"no moment":                {"jmx.json", dumpOf(leaf), nil, "jmx.json: nothing tells when"},
		"one name for two":         {"jmx-1700000007.json", dumpOf(leaf) + dumpOf(leaf), nil, "nothing tells when"},
		"a standby": {"jmx.json", dumpOf(runtime, leaf, `{"name":"Hadoop:service=ResourceManager,name=RMInfo","State":"standby"}`),
			nil, "the active ResourceManager's /jmx"},
		"cut short":    {"jmx.json", dumpOf(runtime, leaf)[:150], nil, "dump 1 breaks off"},
		"another page": {"apps.json", `{"apps":null}`, nil, "no metrics of queues"},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			if err := os.WriteFile(filepath.Join(dir, test.file), []byte(test.text), 0o666); err != nil {
				t.Fatal(err)
			}
			got, err := ReadMetrics(t.Context(), []string{dir})
			if !reflect.DeepEqual(got, test.want) || !strings.Contains(fmt.Sprint(err), test.refusal) {
				t.Errorf("%v, %v", got, err)
			}
		})
	}
}

// collectedFrom stores a recording's saved lists of applications as a collector would have.
func collectedFrom(t *testing.T, recording string, readings []Reading) string {
	lists, _ := filepath.Glob(filepath.Join(recording, "rest", "busy-*-apps.json"))
	var segment []byte
	for i, list := range lists {
		file, err := os.Open(list)
		if err != nil {
			t.Fatal(err)
		}
		var reports []*rmreport.Report
		err = rest.Decode(file, func(report *rmreport.Report) error {
			reports = append(reports, report)
			return nil
		})
		apps, listErr := collected.AppList(reports)
		packed, packErr := (&collected.Poll{Header: collected.Header{AtMs: readings[i].AtMs}, Apps: apps}).Pack()
		if err := errors.Join(err, listErr, packErr, file.Close()); err != nil {
			t.Fatal(err)
		}
		segment = append(segment, packed...)
	}
	dir := t.TempDir()
	err := errors.Join(os.WriteFile(filepath.Join(dir, collected.MarkerFile), []byte(collected.Marker), 0o666),
		os.WriteFile(filepath.Join(dir, collected.SegmentName(time.Time{})), segment, 0o666))
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestLiveRunsHoldWhatTheirMetricsSay(t *testing.T) {
	table := columns("recording", "readings", "held", "pending")
	dirs, _ := filepath.Glob(filepath.Join(testfiles.Shared(t, "live/recorded"), "modern-*"))
	for _, dir := range dirs {
		dumps, err := ReadMetrics(t.Context(), []string{filepath.Join(dir, "rest")})
		if err != nil {
			t.Fatal(err)
		}
		polls, err := ReadMetrics(t.Context(), []string{collectedFrom(t, dir, dumps)})
		if err != nil {
			t.Fatal(err)
		}
		// The two pages were fetched a moment apart.
		differing := 0
		for i, poll := range polls {
			for queue, use := range dumps[i].Queues {
				if poll.Queues[queue] != use {
					differing++
				}
			}
		}
		t.Logf("%s: the applications add up to their queue's metrics in all but %d of %d cases", filepath.Base(dir), differing, 3*len(polls))
		if len(polls) < 8 || differing > 3*len(polls)/10 {
			t.Error("that is too many")
		}

		r := importRecording(t, dir, "rest/apps.json", "spark", "tez", "jhist")
		use := calibrated(t, r.workload, r.inputs, Options{Readings: dumps}).Use
		table.Add(r.name, fmt.Sprint(use.Readings), human.Percent(*use.Held.Error), human.Percent(*use.Pending.Error))
		if *use.Held.Error > 0.25 {
			t.Errorf("%s: %+v", r.name, *use.Held.Error)
		}
	}
	logTable(t, table)
}
