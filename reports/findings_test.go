package reports_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"yarnsim/internal/web/browser"
)

func TestFindingsComeFirstAndLeadToTheirEvidence(t *testing.T) {
	t.Parallel()
	for _, k := range append(kinds, kind{name: "costs", sample: costsSample}) {
		if k.fragment != "" {
			continue
		}
		t.Run(k.name, func(t *testing.T) {
			t.Parallel()
			tab := k.sample.open(t, "")
			if first := browser.Eval[string](tab, `probe.find("main > *").className`); first != "findings" {
				t.Fatalf("the page does not begin with findings:\n%.500s", tab.Text("main"))
			}
			links := browser.Eval[[]string](tab, `[...new Set(probe.all(".findings a").map((link) => link.hash))]`)
			if len(links) == 0 {
				t.Errorf("no finding has a link: %q", tab.Texts(".findings li"))
			}
			for _, link := range links {
				tab.Click(fmt.Sprintf(`.findings a[href=%q]`, link), "")
				checkArrival(t, tab)
				tab.Back()
			}
		})
	}
}

// checkArrival requires that what the address names is in sight, and has the focus.
func checkArrival(t *testing.T, tab *browser.Tab) {
	t.Helper()
	place := placeOf(t, tab)
	heading := browser.Eval[string](tab, `{
		const { left, top } = document.activeElement.getBoundingClientRect();
		document.elementFromPoint(left + 5, top + 5)?.closest("h2:focus")?.textContent ?? "";
	}`)
	isThere := heading != "" && heading == place.Get("section")
	if !place.Has("section") {
		isThere = strings.Contains(heading, place.Get("app")) && figuresOf(tab)["state"] != ""
	}
	if !isThere {
		t.Errorf("the link to %v led to the heading %q", place, heading)
	}
}

func TestTheLossOfARackIsToldWithItsTimesAndVictims(t *testing.T) {
	t.Parallel()
	tab := rackSample.open(t, "")
	findings := tab.Texts(".findings li")
	wantIn(t, "the first finding", findings[0], "clicks", "r2", "22m", "33m", "sales")
	wantIn(t, "the first advice", findings[1], "yarn.nm.liveness-monitor.expiry-interval-ms")
}

func TestTheTrialsStandAmongTheFindings(t *testing.T) {
	t.Parallel()
	tab := triedFileSample.open(t, "")
	wantIn(t, "the good news", tab.Text(".findings .good"), "trials", "yarn.nm.liveness-monitor.expiry-interval-ms")
	trial := savedTable(t, tab, "Tried").row(t, "setting", "yarn.nm.liveness-monitor.expiry-interval-ms")
	if effect := trial["effect"]; !strings.HasPrefix(strings.TrimPrefix(effect, "'"), "-") {
		t.Errorf("the advice makes nothing faster: %q", trial)
	}
}

func TestNodesAndTotalsAgreeWhenNodesComeAndGo(t *testing.T) {
	t.Parallel()
	tab := spotSample.open(t, "")
	title := tab.Text("h1")
	var nodes, vcores int
	var tib float64
	if _, err := fmt.Sscanf(title[max(0, strings.IndexAny(title, "0123456789")):], "%d nodes (%f TiB, %d vcores)", &nodes, &tib, &vcores); err != nil {
		t.Fatalf("%s: %v", title, err)
	}
	// Each node has 64 GiB and 16 vcores. The chart has means, which stay a little below the most.
	charted := chartOf(t, tab, "Use of memory by").Peaks["paid for"] / (64 * 1024)
	if math.Abs(tib*1024-float64(64*nodes)) > 10 || vcores != 16*nodes || math.Abs(charted-float64(nodes)) > 2 {
		t.Errorf("the title is %q, and the chart has the memory of %v nodes", title, charted)
	}
}

func TestASweepNamesItsBestCombination(t *testing.T) {
	t.Parallel()
	tab := sweepSample.open(t, "")
	met := slices.DeleteFunc(savedTable(t, tab, "Every combination"), func(row map[string]string) bool { return row["targets"] != "met" })
	if len(met) == 0 || len(met) == 42 {
		t.Fatalf("%d combinations meet the target, so it decides nothing", len(met))
	}
	// The rows begin with the fewest nodes and the least load.
	wantIn(t, "the first finding", tab.Texts(".findings li")[0], "best", "nodes="+met[0]["nodes"]+",", "load="+met[0]["load"]+":")
}

func TestASweepSortsDurationsByTheirLength(t *testing.T) {
	t.Parallel()
	const title = "Every combination"
	tab := sweepSample.open(t, "")
	tab.Click(inTable(title)+"th button", "duration mean")
	fastest := shownTable(t, tab, title)[0]
	sorted := savedTable(t, tab, title)
	var durations []float64
	for _, cell := range sorted.column("duration mean (ms)") {
		durations = append(durations, numberIn(t, cell))
	}
	if len(durations) != 42 || !slices.IsSorted(durations) || durations[41] < 10*durations[0] {
		t.Errorf("want 42 rising durations that lie far apart: %v", durations)
	}
	wantList(t, "the first row", []string{fastest["nodes"], fastest["load"]}, sorted[0]["nodes"], sorted[0]["load"])
	tab.Click(inTable(title)+"th[aria-sort=ascending] button", "duration mean")
	slowest := shownTable(t, tab, title)[0]
	wantList(t, "the first row in falling order", []string{slowest["nodes"], slowest["load"]}, sorted[41]["nodes"], sorted[41]["load"])
}

func TestAHeatMapIsShadedByValue(t *testing.T) {
	t.Parallel()
	tab := sweepSample.open(t, "")
	var values []float64
	for _, record := range recordsOf(t, tab.Save(saveButton("Heat map", "CSV")))[1:] {
		for _, cell := range record[1:] {
			values = append(values, numberIn(t, cell))
		}
	}
	reds := browser.Eval[[]float64](tab, `probe.all("td.heat").map((cell) => {
		const pen = new OffscreenCanvas(1, 1).getContext("2d");
		pen.fillStyle = getComputedStyle(cell).backgroundColor;
		pen.fillRect(0, 0, 1, 1);
		return pen.getImageData(0, 0, 1, 1).data[0];
	})`)
	if len(reds) != 42 || len(values) != 42 || slices.Max(reds)-slices.Min(reds) < 50 {
		t.Fatalf("the shades are %v, of the values %v", reds, values)
	}
	share := func(of []float64, i int) float64 { return (of[i] - slices.Min(of)) / (slices.Max(of) - slices.Min(of)) }
	for i, value := range values {
		if shade := 1 - share(reds, i); math.Abs(shade-share(values, i)) > 0.02 {
			t.Errorf("%v is %.2f of the way to the highest, and its shade %.2f", value, share(values, i), shade)
		}
	}
}

func TestAPlanIsHeldAgainstToday(t *testing.T) {
	t.Parallel()
	tab := planSample.open(t, "")
	sizes := shownTable(t, tab, "Sizes tried")
	const today = 2
	more := numberIn(t, sizes.row(t, "targets", "met")["nodes"]) - today
	wantIn(t, "the findings", tab.Text(".findings"), fmt.Sprintf("%v more node", more), "than today", "2 nodes miss")
	wantIn(t, "today's row", sizes.row(t, "nodes", "2")["targets"], "MISSED")
	wantIn(t, "the tip", tab.Hover(tab.Datum(0)), "nodes: ", "mean over seeds: ")
}

func TestAComparisonSaysWhatItCosts(t *testing.T) {
	t.Parallel()
	tab := costsSample.open(t, "")
	cost := func(s *sample) string { return fmt.Sprintf("%.1f", summaryOf(t, s).Cluster.Cost) }
	wantIn(t, "the findings", tab.Text(".findings"), "cost", cost(fixedSample), cost(spotSample), "root.etl")
}

func TestTheCurvesOfAComparisonNameEachSchedulerOnce(t *testing.T) {
	t.Parallel()
	tab := compareSample.open(t, "")
	curves := slices.IndexFunc(tab.Charts(), func(chart browser.Chart) bool { return strings.Contains(chart.Title, "finished within") })
	if curves < 0 {
		t.Fatal("there are no curves")
	}
	var names []string
	for _, line := range strings.Split(tab.Hover(tab.Datum(curves)), "\n")[1:] {
		name, _, _ := strings.Cut(line, ":")
		names = append(names, name)
	}
	wantList(t, "the names in the tip", names, "capacity", "fair", "fifo")
}
