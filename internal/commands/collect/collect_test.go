package collect

import (
	"bytes"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"yarnsim/internal/commands/livecluster"
	"yarnsim/traces/formats"
	"yarnsim/traces/formats/collected"
	"yarnsim/traces/importer"
)

const minute = time.Minute

func TestAFolderGivesTheTraceOfTheRepliesThemselves(t *testing.T) {
	bursty := job{name: "bursty", queue: "a", start: time.Second, phases: []phase{{4 * minute, 2, 0}, {3 * minute, 10, 30}, {8 * minute, 1, 0}}}
	c := newCluster(t, bursty, steady(2*minute+time.Second, 5*minute))
	client, err := livecluster.NewClient([]string{c.url}, "", livecluster.Connection{})
	must(t, err)
	var replies []importer.Reply
	for at := time.Duration(0); at <= 16*minute; at += 30 * time.Second {
		must(t, c.onceAt(at))
		list, err := client.Apps(t.Context(), livecluster.AppsQuery{})
		must(t, err)
		replies = append(replies, importer.Reply{Name: fmt.Sprint(at), Body: list.Body})
	}
	dumps, err := formats.NewImporter().Import(t.Context(), nil, replies...)
	must(t, err)
	totals, err := formats.NewImporter().Import(t.Context(), nil, replies[len(replies)-1])
	must(t, err)
	got := c.imported().Workload
	if !reflect.DeepEqual(got.Apps, dumps.Workload.Apps) || reflect.DeepEqual(got.Apps, totals.Workload.Apps) || got.HadoopVersion != "3.4.1" {
		t.Errorf("the folder gives %+v,\nand the replies %+v", got, dumps.Workload)
	}
	if len(c.warnings) > 0 {
		t.Errorf("cron would send mail: %q", c.warnings)
	}
}

func TestASavedReplyEndsWhatTheFolderSawRunning(t *testing.T) {
	c := newCluster(t, steady(time.Second, 10*minute))
	c.collectUntil(5 * minute)
	c.advance(20 * minute)
	client, err := livecluster.NewClient([]string{c.url}, "", livecluster.Connection{})
	must(t, err)
	list, err := client.Apps(t.Context(), livecluster.AppsQuery{})
	must(t, err)
	joined, err := formats.NewImporter().Import(t.Context(), []string{c.dir}, list.Reply)
	must(t, err)
	c.collectUntil(20 * minute)
	if alone := c.imported().Workload.Apps; !reflect.DeepEqual(joined.Workload.Apps, alone) {
		t.Errorf("%+v, and not %+v", joined.Workload.Apps, alone)
	}
}

func TestItAsksForLittleAndStoresOnlyChanges(t *testing.T) {
	c := newCluster(t, everyMinute(60)...)
	c.collectUntil(62 * minute)
	c.hasAllJobs()
	count := func(page string) int {
		return len(slices.DeleteFunc(slices.Clone(c.asked), func(asked string) bool { return asked != page }))
	}
	polls := c.polls()
	if len(polls) != 125 || c.sent > 5*len(polls) || count("nodes") != 63 || count("conf") != 13 {
		t.Errorf("%d polls were sent %d applications, the nodes %d times and the settings %d times", len(polls), c.sent, count("nodes"), count("conf"))
	}
	var ended, clusters int
	for _, poll := range polls {
		ended += bytes.Count(poll.Apps, []byte("FINISHED"))
		if poll.Nodes != nil || poll.Settings != nil {
			clusters++
		}
	}
	if ended != 60 || clusters != 2 || len(c.segments()) != 2 {
		t.Errorf("stored %d ends, and the cluster %d times in %d segments", ended, clusters, len(c.segments()))
	}
}

func TestNoSecretAndNoRequestForAHostIsStored(t *testing.T) {
	c := newCluster(t, job{name: "import --password hunter2 --table t", queue: "a", phases: []phase{{minute, 1, 5}}})
	c.url += "?delegation=hunter2"
	must(t, c.onceAt(time.Second))
	poll := c.polls()[0]
	text := fmt.Sprint(poll.Header, string(poll.Apps), poll.Settings.Files)
	contains(t, text, "--table t", `"numContainers":5`)
	if strings.Contains(text, "hunter2") || strings.Contains(text, "some-host") {
		t.Error(text)
	}
}

func TestItSlowsDownForASlowResourceManager(t *testing.T) {
	c := newCluster(t, everyMinute(10)...)
	c.latency = 5 * time.Second
	c.collectUntil(60 * minute)
	if busy := time.Duration(len(c.asked)) * c.latency; busy > 8*minute {
		t.Errorf("it kept the ResourceManager busy for %v of an hour", busy)
	}
	contains(t, c.warnings, "answers slowly")
	c.hasAllJobs()
}

func TestTimesAreOnTheResourceManagersClock(t *testing.T) {
	for _, behind := range []time.Duration{3 * time.Hour, -3 * time.Hour} {
		c := newCluster(t, everyMinute(5)...)
		c.behind = behind
		c.collectUntil(10 * minute)
		c.hasAllJobs()
		present, err := livecluster.ReadSaved(c.dir)
		must(t, err)
		if present.MomentMs != epochMs(10*minute) {
			t.Errorf("the last poll is at %s", collected.Moment(present.MomentMs))
		}
	}
}

func TestThePresentIsTheLastPoll(t *testing.T) {
	c := newCluster(t, steady(time.Second, minute), steady(time.Second, time.Hour))
	c.changes[11*minute] = func() { c.nodes, c.queues["root.a.maximum-capacity"] = c.nodes[1:], "77" }
	c.collectUntil(17 * minute)
	present, err := livecluster.ReadSaved(c.dir)
	must(t, err)
	apps, files := string(present.Replies[0].Body), present.Files()
	contains(t, apps, `{"apps":{"app":[{"id":"application_1709286600000_0002"`, `"elapsedTime":1019000`)
	contains(t, string(files["conf/capacity-scheduler.xml"]), "77")
	if nodes := string(files["nodes.json"]); strings.Contains(apps, "_0001") || strings.Contains(nodes, "n1") || !strings.Contains(nodes, "n2") {
		t.Error(apps, nodes)
	}
}

func TestNothingIsLostAcrossARestartOrAnOutage(t *testing.T) {
	c := newCluster(t, everyMinute(100)...)
	c.collectUntil(5 * minute)
	c.advance(45 * minute)
	c.changes[50*minute] = func() { c.refused[""] = http.StatusForbidden }
	c.changes[70*minute] = func() { c.refused[""] = 0 }
	c.collectUntil(110 * minute)
	c.hasAllJobs()
	contains(t, c.imported().Warnings, "1 pause", "from 2024-03-01 09:55:00 UTC to 2024-03-01 10:35:00 UTC")
	if len(c.warnings) != 1 || !strings.Contains(c.warnings[0], "keeps trying") {
		t.Errorf("%q", c.warnings)
	}
}

func TestAResourceManagerThatIsStillStartingHasForgottenNothing(t *testing.T) {
	c := newCluster(t, everyMinute(10)...)
	c.changes[5*minute] = func() { c.isStarting = true }
	c.changes[6*minute] = func() { c.isStarting = false }
	c.collectUntil(12 * minute)
	c.hasAllJobs()
	contains(t, c.warnings, "still starting", "keeps trying")
}

func TestNoPollIsLostInAFailover(t *testing.T) {
	c := newCluster(t, everyMinute(10)...)
	var active atomic.Int32
	var addresses [2]string
	for i := range int32(2) {
		manager := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			switch {
			case active.Load() == i:
				c.ServeHTTP(w, r)
			case r.URL.Path == livecluster.InfoPage:
				fmt.Fprint(w, `{"clusterInfo":{"haState":"STANDBY"}}`)
			default:
				http.Redirect(w, r, addresses[1-i]+r.URL.RequestURI(), http.StatusTemporaryRedirect)
			}
		}))
		t.Cleanup(manager.Close)
		addresses[i] = manager.URL
	}
	c.url = strings.Join(addresses[:], " ")
	c.changes[3*minute] = func() { active.Store(1) }
	c.changes[10*minute] = func() { active.Store(0) }
	c.collectUntil(12 * minute)
	c.hasAllJobs()
	c.hasEvents()
	if polls := c.polls(); len(polls) != 25 || len(polls[24].Managers) != 2 || len(c.warnings) > 0 {
		t.Errorf("%d polls, and %q", len(polls), c.warnings)
	}
}

func TestAnEndThatIsSavedLateIsFound(t *testing.T) {
	c := newCluster(t, everyMinute(10)...)
	c.jobs[0].savedAfter = 6 * minute
	c.collectUntil(12 * minute)
	c.hasAllJobs()
}

func TestWhatWasForgottenIsAGapThatTheTraceRemembers(t *testing.T) {
	for name, test := range map[string]struct {
		firstUntil time.Duration
		meanwhile  func(*cluster)
		want       []string
	}{
		"too many have ended": {5 * minute, func(c *cluster) { c.remembered = 10 },
			[]string{"between 2024-03-01 09:55:00 UTC and 2024-03-01 13:00:41 UTC may be missing", "the end of 1 application"}},
		"a restart without recovery": {5 * minute, func(c *cluster) { c.restarted = 199 * minute },
			[]string{"between 2024-03-01 09:55:00 UTC and 2024-03-01 13:10:00 UTC"}},
		"before anything had run": {0, func(c *cluster) { c.remembered = 10 }, []string{"between 2024-03-01 09:50:00 UTC"}},
	} {
		t.Run(name, func(t *testing.T) {
			c := newCluster(t, everyMinute(200)...)
			c.collectUntil(test.firstUntil)
			test.meanwhile(c)
			c.advance(200 * minute)
			c.collectUntil(205 * minute)
			leftOut := c.imported().Workload.LeftOut
			contains(t, leftOut, test.want...)
			if len(leftOut) != 1 || !slices.Equal(c.warnings, leftOut) {
				t.Errorf("left out %q, and warned %q", leftOut, c.warnings)
			}
		})
	}
}

func TestForgettingWhatWasCollectedIsNoGap(t *testing.T) {
	c := newCluster(t, everyMinute(30)...)
	c.remembered = 2
	c.collectUntil(90 * minute)
	c.hasAllJobs()
}

func TestApplicationsThatMayNotBeViewedAreReported(t *testing.T) {
	c := newCluster(t, steady(time.Second, minute), job{hidden: true})
	c.collectUntil(3 * minute)
	contains(t, c.imported().Workload.LeftOut, "not allowed to view")
	if len(c.warnings) != 1 {
		t.Errorf("%q", c.warnings)
	}
}

func TestAKillAtAnyByteOfAPollLosesNothing(t *testing.T) {
	c := newCluster(t, everyMinute(4)...)
	c.collectUntil(150 * time.Second)
	path := c.segments()[0].Path
	before, err := os.ReadFile(path)
	must(t, err)
	c.collectUntil(3 * minute) // in which the second job ends
	after, err := os.ReadFile(path)
	must(t, err)
	for size := len(before); size < len(after); size++ {
		if written := size - len(before); written > 20 && size < len(after)-20 && written%25 != 0 {
			continue
		}
		c.dir = t.TempDir()
		must(t, os.WriteFile(filepath.Join(c.dir, collected.MarkerFile), []byte(collected.Marker), 0o666))
		must(t, os.WriteFile(filepath.Join(c.dir, draftFile), after[:9], 0o666))
		must(t, os.WriteFile(filepath.Join(c.dir, filepath.Base(path)), after[:size], 0o666))
		if apps := c.imported().Workload.Apps; len(apps) != 3 {
			t.Fatalf("while the poll is written, an import finds %d applications", len(apps))
		}
		_, err := livecluster.ReadSaved(c.dir)
		must(t, err)
		must(t, c.onceAt(6*minute))
		c.hasAllJobs()
	}
}

func TestAFullDiskLosesNoPoll(t *testing.T) {
	c := newCluster(t, everyMinute(20)...)
	isFull := false
	c.prepare = func(collector *collector) {
		collector.folder.write = func(file *os.File, content []byte) (int, error) {
			if !isFull {
				return file.Write(content)
			}
			n, _ := file.Write(content[:len(content)/2])
			return n, &os.PathError{Op: "write", Path: file.Name(), Err: syscall.ENOSPC}
		}
	}
	c.changes[3*minute] = func() { isFull = true }
	c.changes[15*minute] = func() { isFull = false }
	c.collectUntil(22 * minute)
	c.hasAllJobs()
	if polls := c.polls(); len(polls) != 45 || len(c.segments()) != 2 || len(c.warnings) != 1 {
		t.Errorf("%d polls in %d segments, and %q", len(polls), len(c.segments()), c.warnings)
	}
	contains(t, c.warnings, "cannot be written: no space left")

	// Under cron there is no memory to wait in. The second time is in a new hour.
	c.jobs, isFull = everyMinute(80), true
	for _, at := range []time.Duration{30 * minute, 75 * minute} {
		if err := c.onceAt(at); !errors.Is(err, syscall.ENOSPC) || len(c.polls()) != 45 || len(c.segments()) != 2 {
			t.Errorf("%v, and %d polls", err, len(c.polls()))
		}
	}
	isFull = false
	must(t, c.onceAt(90*minute))
	c.hasAllJobs()
}

func TestAtTheBoundItStopsAndDeletesNothing(t *testing.T) {
	c := newCluster(t, everyMinute(60)...)
	const bound = 30_000
	c.prepare = func(collector *collector) { collector.folder.maxBytes = bound }
	err := c.tryUntil(2 * time.Hour)
	contains(t, err, "reached its bound", "raise --max-size")
	contains(t, c.warnings, "near its bound")
	var size int64
	for _, segment := range c.segments() {
		info, err := os.Stat(segment.Path)
		must(t, err)
		size += info.Size()
	}
	if size > bound || size < bound*9/10 {
		t.Errorf("the folder has %d bytes", size)
	}
	c.prepare = nil
	c.collectUntil(65 * minute)
	c.hasAllJobs()
}

func TestOnlyTheOldestSegmentsMayBeMovedAway(t *testing.T) {
	c := newCluster(t, everyMinute(80)...)
	c.collectUntil(85 * minute)
	segments := c.segments()
	must(t, os.Remove(segments[1].Path))
	_, err := formats.NewImporter().Import(t.Context(), []string{c.dir})
	contains(t, err, "the polls after 2024-03-01 09:59:30 UTC and up to 2024-03-01 10:59:30 UTC are missing", "--skip-damaged")

	must(t, os.Remove(segments[0].Path))
	snapshot, err := Cluster([]string{c.dir}, c.imported().Workload)
	must(t, err)
	contains(t, snapshot.Content(), "the nodes and settings")
}

func TestADamagedSegmentIsNamedAndLeftAlone(t *testing.T) {
	c := newCluster(t, everyMinute(5)...)
	c.collectUntil(4 * minute)
	path := c.segments()[0].Path
	content, err := os.ReadFile(path)
	must(t, err)
	content[len(content)*3/4] ^= 0xff
	must(t, os.WriteFile(path, content, 0o666))
	c.collectUntil(8 * minute)
	if after, _ := os.ReadFile(path); !bytes.Equal(after, content) {
		t.Error("the damaged segment has changed")
	}
	im := formats.NewImporter()
	_, err = im.Import(t.Context(), []string{c.dir})
	contains(t, err, filepath.Base(path), "--skip-damaged")
	im.SkipDamaged = true
	result, err := im.Import(t.Context(), []string{c.dir})
	must(t, err)
	if len(result.Workload.Apps) != 5 {
		t.Errorf("%d applications", len(result.Workload.Apps))
	}
}

func TestASecondCollectorIsKeptOut(t *testing.T) {
	c := newCluster(t)
	first, err := c.open()
	must(t, err)
	contains(t, c.onceAt(0), "another collector")
	first.folder.close()
	must(t, c.onceAt(0))
}

func TestAFolderIsOfOneCluster(t *testing.T) {
	c := newCluster(t, everyMinute(10)...)
	c.collectUntil(5 * minute)

	other := newCluster(t)
	other.dir = c.dir
	contains(t, other.tryUntil(minute), "was collected from "+c.url, "left as it is")

	// After a failover the same applications are at another address.
	standby := newCluster(t, c.jobs...)
	standby.dir = c.dir
	standby.advance(6 * minute)
	standby.collectUntil(12 * minute)
	standby.hasAllJobs()
}

func TestAnAddressThatNeverWorkedIsAnError(t *testing.T) {
	c := newCluster(t)
	c.refused[""] = http.StatusForbidden
	contains(t, c.tryUntil(time.Hour), "403")
}

func TestANewerFolderIsRefused(t *testing.T) {
	c := newCluster(t, everyMinute(1)...)
	c.collectUntil(minute)
	must(t, os.WriteFile(filepath.Join(c.dir, collected.MarkerFile), []byte(`{"collected":{"format_version":2}}`+"\n"), 0o666))
	_, err := formats.NewImporter().Import(t.Context(), []string{c.dir})
	contains(t, err, "format_version 2 is newer than this yarnsim, which reads 1")
	contains(t, c.onceAt(2*minute), "format_version 2 is newer")
}
