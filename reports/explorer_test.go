package reports

import (
	"encoding/json"
	"fmt"
	"math"
	"strings"
	"testing"

	"yarnsim/model"
	"yarnsim/results"
	"yarnsim/sim"
)

func TestTheMapOfManyNodesJoinsNeighbours(t *testing.T) {
	r := &results.Result{Timeline: results.Timeline{Intervals: 3}}
	gap := math.NaN()
	for i := range heatRows {
		even, odd := fmt.Sprint("n", 2*i), fmt.Sprint("n", 2*i+1)
		r.Timeline.Nodes = append(r.Timeline.Nodes,
			results.NodeSeries{First: even, Last: even, Nodes: 1, Utilisation: []float64{1, gap, gap}, VCores: []float64{0.2, gap, gap}},
			results.NodeSeries{First: odd, Last: odd, Nodes: 1, Utilisation: []float64{0.5, 0.25, gap}, VCores: []float64{0.4, 0.1, gap}})
	}
	nodes := packNodes(r)
	if got := fmt.Sprint(len(nodes.Rows), " ", nodes.Rows[1], " ", nodes.Percents[0][1], nodes.Percents[1][1]); got != "100 n2 to n3 [75 25 NaN] [30 10 NaN]" {
		t.Errorf("got %s", got)
	}
}

// crowd is a result in which application i waits for i+1 milliseconds, and then holds 4 GiB for ten minutes.
func crowd(apps, queues int) *results.Result {
	const end = 10 * sim.Hour
	r := &results.Result{Summary: results.Summary{End: end, Interval: sim.Minute, KeepsSpans: true, Resources: []string{"memory_mb", "vcores"}}}
	r.Timeline.Intervals = 600
	full := &model.Part{Kind: model.Waiting, Cause: model.ClusterFull}
	for i := range apps {
		submitted := sim.Time(i) * 8 * sim.Hour / sim.Time(apps)
		started := submitted + sim.Time(i) + 1
		finished := started + 10*sim.Minute
		r.Apps = append(r.Apps, results.App{ID: fmt.Sprint("application_1798220405928_", i), Queue: fmt.Sprint("root.q", i%queues), User: fmt.Sprint("u", i%997),
			State: results.Finished, Submitted: submitted, AMAllocated: started, Finished: finished, Containers: 1,
			Spans:    []model.Span{{Part: full, From: submitted, To: started, Length: started - submitted}},
			Holdings: []model.Holding{{From: started, To: finished, Held: model.Resource{Memory: 4096, VCores: 1}}}})
	}
	return r
}

func TestALargeReportStaysSmallAndStillCountsEverything(t *testing.T) {
	const apps = 150_000
	r := crowd(apps, 300)
	html, err := HTML(r)
	if err != nil {
		t.Fatal(err)
	}
	if len(html) > 15e6 || !strings.Contains(string(html), "of 150,000 applications: those that suffered most") {
		t.Errorf("it has %d bytes, or does not say what it leaves out", len(html))
	}
	if !strings.Contains(string(html), `"id":"application_1798220405928_149999"`) {
		t.Error("it lacks the application that waited longest")
	}

	run := mailed.packRun("", r, byInterest(r), 1)
	all := run.Rest
	for _, text := range run.Apps {
		all = append(all, packedApp{})
		if err := json.Unmarshal(text, &all[len(all)-1]); err != nil {
			t.Fatal(err)
		}
	}
	var waited, held, waitedInLast float64
	for _, app := range all {
		for at := 0; at < len(app.Spans); at += 5 {
			waited += float64(app.Spans[at+1] - app.Spans[at+2])
			if app.Queue == "root.q299" {
				waitedInLast += float64(app.Spans[at+1] - app.Spans[at+2])
			}
		}
		for at := 0; at < len(app.Holdings); at += 7 {
			held += float64(app.Holdings[at+1] * app.Holdings[at+5])
		}
	}
	counted := float64(len(run.Apps)) + run.Sample.Weight*float64(len(run.Sample.Rows)/4)
	for name, pair := range map[string][2]float64{
		"waiting": {waited, apps * (apps + 1) / 2}, "memory time": {held, apps * 4096 * float64(10*sim.Minute)}, "applications": {counted, apps},
		"waiting in a small queue": {waitedInLast, 300 * 500 * 501 / 2},
	} {
		if math.Abs(pair[0]/pair[1]-1) > 1e-5 {
			t.Errorf("its %s comes to %g, want %g", name, pair[0], pair[1])
		}
	}
}

func TestOfManyEventsAReportKeepsThoseThatHitMost(t *testing.T) {
	events := make([]results.Event, reportEvents+2)
	for i := range events {
		events[i].Incident = results.Incident{Struck: sim.Time(i), Containers: int64(i)}
	}
	events[0].Queues = []string{"root.etl"}
	var run packedRun
	run.packEvents(events, reportEvents)
	if got := fmt.Sprint(len(run.Events), run.Events[0].Struck, run.Events[1].Struck, len(run.LeftOut)); got != fmt.Sprint(reportEvents, sim.Time(0), sim.Time(3), 1) {
		t.Errorf("got %s; want the refresh, and then from the fourth event on", got)
	}
}
