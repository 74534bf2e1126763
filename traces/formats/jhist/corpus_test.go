package jhist

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"yarnsim/internal/files/testfiles"
	"yarnsim/traces/internal/importtest"
)

func (p *phase) facts() string {
	var counts [preempted + 1]int
	var ms int64
	for _, a := range p.attempts {
		counts[a.outcome]++
		if a.outcome == succeeded {
			ms += a.endMs - a.startMs
		}
	}
	return fmt.Sprintf("%d planned, %d/%d/%d/%d, %d ms, %d MB", p.planned, len(p.attempts), counts[succeeded], counts[failed], counts[killed], ms, p.memoryMB)
}

// Attempts are counted as started/finished/failed/killed.
func TestCorpusMatchesItsFacts(t *testing.T) {
	const noReduce = "0/0/0/0, 0 ms, 0 MB"
	for name, want := range map[string][]string{
		"sleep-10maps-2012": {"53 events: job_1329348432655_0001 user default 1329348443227 1329348445605 FINISHED 1329348468601 false",
			"10 planned, 10/10/0/0, 93081 ms, 0 MB", "1 planned, 2/2/0/0, 7210 ms, 0 MB"},
		"failed-killed-0.23.9": {"27 events: job_1399356417814_19732 rushabhs unfunded 1400251470231 1400251473264 FAILED 1400251500181 false",
			"2 planned, 8/0/7/1, 0 ms, 0 MB", "1 planned, " + noReduce},
		"failed-2.4.0": {"20 events: job_1400204860297_0001 user unfunded 1400204977186 1400204979801 FAILED 1400205004196 false",
			"2 planned, 4/0/4/0, 0 ms, 0 MB", "1 planned, " + noReduce},
		"teragen-map-only": {"14 events: job_1416424547277_0002 root default 1416424775281 1416424776369 FINISHED 1416424785433 false",
			"2 planned, 2/2/0/0, 5956 ms, 1024 MB", "0 planned, " + noReduce},
		"pi-2018": {"13 events: job_1526555215992_0001 user default 1526555642677 1526555646448 FINISHED 1526555658299 false",
			"1 planned, 1/1/0/0, 2097 ms, 1024 MB", "1 planned, 1/1/0/0, 2211 ms, 1024 MB"},
		"uber-unfinished": {"7 events: job_1410289045532_259974 user35 root.someQueueName 1411647985641 1411647988893  0 true",
			"1 planned, 1/0/0/0, 0 ms, 0 MB", "0 planned, " + noReduce},
	} {
		name = "traces/jhist/" + name + ".jhist"
		text, err := os.ReadFile(testfiles.Shared(t, "corpus/"+name))
		if err != nil {
			t.Fatal(err)
		}
		events := 0
		if err := readEvents(strings.NewReader(string(text)), func(string, *event) { events++ }); err != nil {
			t.Fatal(err)
		}
		j, err := readJob(strings.NewReader(string(text)), false)
		if err != nil {
			t.Fatal(err)
		}
		got := []string{fmt.Sprintf("%d events: %s %s %s %d %d %s %d %t", events, j.id, j.user, j.queue, j.submitMs, j.amStartMs, j.state, j.finishMs, j.uber),
			j.maps.facts(), j.reduces.facts()}
		if fmt.Sprint(got) != fmt.Sprint(want) {
			t.Errorf("%s:\n got %q\nwant %q", name, got, want)
		}
		if warned := len(importtest.Corpus(t, Format, name).Warnings) > 0; warned != (j.state != "FINISHED") {
			t.Errorf("%s: warned is %t", name, warned)
		}
	}
}

func TestARenamedConfigurationFindsItsJob(t *testing.T) {
	result := importtest.Corpus(t, Format, "traces/jhist/pi-2018_conf.xml", "traces/jhist/pi-2018.jhist")
	app := result.Workload.Apps[0]
	if result.Work[0].Note != "task times and sizes" || app.AMMemoryMB != 1536 || app.Conf["mapreduce.job.reduce.slowstart.completedmaps"] != "" ||
		importtest.Rows(app) != "map 1x2097ms 1024MB; reduce 1x2211ms 1024MB" {
		t.Errorf("got %+v from %+v", app, result.Work)
	}
}

func TestRecordedJobsHoldWhatWasSubmitted(t *testing.T) {
	for _, run := range importtest.Runs {
		apps := importtest.Corpus(t, Format, "recorded/"+run+"/jhist").Workload.Apps
		for i, asked := range importtest.Table(t, "recorded/"+run+"/submitted.csv") {
			app, killed := apps[i], asked["kill_at_s"] != ""
			if app.Name != asked["name"] || app.User != asked["user"] || app.Queue != "root."+asked["queue"] || app.Recorded.Estimated != killed {
				t.Errorf("%s: got %+v, want %v", run, app, asked)
			}
			counts := map[string]int64{}
			for _, row := range app.Tasks {
				counts[row.Stage] += int64(row.Count)
				// The rest of a task's time is the start of its JVM. A waiting reduce ran for minutes.
				extra := row.DurationMs - 1000*asked.Int(row.Stage+"_s")
				if int64(row.MemoryMB) != asked.Int(row.Stage+"_mb") || !killed && (extra < 0 || extra > 20_000) {
					t.Errorf("%s: %s has %+v", run, app.Name, row)
				}
			}
			if counts["map"] != asked.Int("maps") || counts["reduce"] != asked.Int("reduces") {
				t.Errorf("%s: %s has %v, want %v", run, app.Name, counts, asked)
			}
		}
	}
}
