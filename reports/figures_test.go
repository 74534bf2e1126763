package reports_test

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"yarnsim/internal/text/human"
	"yarnsim/internal/web/browser"
)

// The page works its figures out again, to follow the range. This file holds them to those of Go.

type spread struct{ Mean, P50, P95, Max float64 }

type measures struct {
	Queue       string
	Leaf        bool
	Apps        float64
	Start       spread `json:"start_ms"`
	Duration    spread `json:"duration_ms"`
	Utilisation map[string]float64
}

type summaryFile struct {
	Cluster struct{ Cost float64 }
	Totals  measures
	Queues  []measures
}

func summaryOf(t testing.TB, s *sample) (summary summaryFile) {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(s.folder(t), "summary.json"))
	if err == nil {
		err = json.Unmarshal(content, &summary)
	}
	if err != nil {
		t.Fatal(err)
	}
	return summary
}

type explanation struct {
	SufferedMost string `json:"suffered_most"`
	Parts        []struct {
		Part, Cause, Setting string
		Length               float64 `json:"length_ms"`
	}
	Holders []struct {
		ID    string `json:"app_id"`
		Share float64
		Peak  float64 `json:"peak_memory_mb"`
	}
}

func explain(t testing.TB, s *sample, args ...string) (e explanation) {
	t.Helper()
	if err := json.Unmarshal([]byte(yarnsim(t, append([]string{"explain", s.folder(t), "--json"}, args...)...)), &e); err != nil {
		t.Fatal(err)
	}
	return e
}

func wantNear(t *testing.T, what string, got, want, within float64) {
	t.Helper()
	if math.Abs(got-want) > within {
		t.Errorf("%s: the page has %v, and Go %v", what, got, want)
	}
}

// shareError allows for the four decimals of a saved table, and for amounts that are rounded to keep the page small.
const shareError = 0.001

func TestTheFiguresOfAWholeRunAreThoseOfItsSummary(t *testing.T) {
	t.Parallel()
	for name, s := range map[string]*sample{"limits": limitsSample, "spot": spotSample, "version-1.0.0": oldSample} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			tab, summary := s.open(t, ""), summaryOf(t, s)
			figures, all := figuresOf(tab), summary.Totals
			for label, want := range map[string]string{
				"applications submitted": fmt.Sprint(all.Apps),
				"start, p95":             human.Duration(int64(all.Start.P95)),
				"duration, p50":          human.Duration(int64(all.Duration.P50)),
				"duration, p95":          human.Duration(int64(all.Duration.P95)),
				"memory in use":          human.Percent(all.Utilisation["memory_mb"]),
			} {
				wantList(t, label, []string{figures[label]}, want)
			}
			queues := savedTable(t, tab, "Queues")
			for _, queue := range summary.Queues {
				if !queue.Leaf || queue.Apps == 0 {
					continue
				}
				row := queues.row(t, "queue", queue.Queue)
				for column, want := range map[string]float64{
					"submitted": queue.Apps, "start p50 (ms)": queue.Start.P50, "start p95 (ms)": queue.Start.P95,
					"duration p50 (ms)": queue.Duration.P50, "duration p95 (ms)": queue.Duration.P95, "duration max (ms)": queue.Duration.Max,
					"memory (share of 1)": queue.Utilisation["memory_mb"],
				} {
					wantNear(t, column+" of "+queue.Queue, numberIn(t, row[column]), want, shareError)
				}
			}
		})
	}
}

func TestThePageExplainsAsGoDoes(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		name     string
		sample   *sample
		app      string
		from, to int64
		// has is what the case is there for.
		has []string
	}{
		{"limits", limitsSample, "", 0, 0, []string{"queue-max", "user-limit", "am-limit", "cluster-full"}},
		{"limits in a range", limitsSample, "", 7*minute + 13*second, 21*minute + 47*second, []string{"queue-max", "user-limit", "am-limit"}},
		{"limits in a minute", limitsSample, "", 12*minute + 20*second, 13*minute + 20*second, []string{"waiting"}},
		{"a workflow", limitsSample, "job-29", 0, 0, []string{"upstream"}},
		{"a workflow in a range", limitsSample, "job-29", 20*minute + 5*second, 45 * minute, []string{"upstream"}},
		{"a dated workflow", pipelineSample, "report", 0, 0, []string{"working"}},
		{"a fault in a range", rackSample, "", 10 * minute, 40 * minute, []string{"noticed"}},
		{"spot nodes in a range", spotSample, "", 2 * hour, 3 * hour, []string{"again"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			var args []string
			fragment, partsTitle := "#", "Where the time went"
			if c.app != "" {
				args, fragment, partsTitle = []string{c.app}, linkTo("app", c.app), "Where its time went"
			}
			if c.to > 0 {
				args = append(args, "--from", fmt.Sprint(c.from, "ms"), "--to", fmt.Sprint(c.to, "ms"))
				fragment += fmt.Sprintf("&from=%d&to=%d", c.from, c.to)
			}
			tab, want := c.sample.open(t, fragment), explain(t, c.sample, args...)
			parts := savedTable(t, tab, partsTitle)
			wantIn(t, "the parts", fmt.Sprint(want.Parts, parts), c.has...)
			checkParts(t, parts, want)
			checkHolders(t, tab, want)
			if c.app == "" {
				wantList(t, "who suffered most", shownTable(t, tab, "Applications").column("application")[:1], want.SufferedMost)
			}
			if c.app == "" && c.to > 0 {
				wantIn(t, "the findings of the range", tab.Text("main > .findings ~ .figures ~ .findings"), want.SufferedMost+" ")
			}
		})
	}
}

// checkParts pairs the parts by their order, which in both is from the longest.
func checkParts(t *testing.T, parts sheet, want explanation) {
	t.Helper()
	if len(parts) != len(want.Parts) {
		t.Fatalf("the page has the parts %q, and Go %v", parts, want.Parts)
	}
	for i, part := range want.Parts {
		wantNear(t, fmt.Sprint(part), numberIn(t, parts[i]["time (ms)"]), part.Length, 10) // each span that is cut is rounded
		if parts[i]["setting"] != part.Setting || !strings.HasSuffix(parts[i]["part"], part.Cause) {
			t.Errorf("the page has the part %q, and Go %v", parts[i], part)
		}
	}
}

func checkHolders(t *testing.T, tab *browser.Tab, want explanation) {
	t.Helper()
	holders := savedTable(t, tab, "Who held the room")
	ids := holders.column("application")
	if len(want.Holders) == 0 || len(holders) != len(want.Holders) {
		t.Errorf("the page has the holders %q, and Go %v", ids, want.Holders)
	}
	for _, holder := range want.Holders {
		at := slices.Index(ids, holder.ID)
		if at < 0 {
			t.Errorf("the page lacks the holder %v", holder)
			continue
		}
		wantNear(t, "the share of "+holder.ID, numberIn(t, holders[at]["share (share of 1)"]), holder.Share, shareError)
		wantNear(t, "the peak of "+holder.ID, numberIn(t, holders[at]["at most (MiB)"]), holder.Peak, 1)
	}
}
