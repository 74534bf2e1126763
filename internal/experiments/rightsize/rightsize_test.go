package rightsize

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"yarnsim/config"
	"yarnsim/internal/experiments"
	"yarnsim/internal/files/testfiles"
	"yarnsim/traces"
	"yarnsim/traces/shape"
)

const columns = "app_id,name,app_type,stage,memory_mb,peak_memory_mb,submit_ms,duration_ms"

func read(t *testing.T, text string) *traces.Workload {
	t.Helper()
	w, _, err := traces.Read("trace.csv", strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	return w
}

// planFor takes rows with the first six columns, and then the extra ones.
func planFor(t *testing.T, in config.Inputs, extra string, rows ...string) *plan {
	t.Helper()
	text := columns + extra + "\n"
	for _, row := range rows {
		cells := strings.Split(row, ",")
		text += strings.Join(slices.Insert(cells, 6, "0", "1000"), ",") + "\n"
	}
	w := read(t, text)
	cluster, err := in.Resolve(w)
	if err != nil {
		t.Fatal(err)
	}
	p, err := propose(w, func(string) bool { return true }, rulesOf(cluster, in, 0.2))
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// outcome is each row's size afterwards, and the reasons for which jobs were kept.
func (p *plan) outcome() string {
	var words []string
	for _, app := range p.workload.Apps {
		for _, row := range app.Tasks {
			words = append(words, fmt.Sprint(row.MemoryMB))
		}
	}
	for _, job := range p.kept {
		words = append(words, string(job.Reason))
	}
	return strings.Join(words, " ")
}

func TestWhatIsProposed(t *testing.T) {
	twice := func(row string) []string { return []string{"a," + row, "b," + row} }
	for name, c := range map[string]struct {
		in    config.Inputs
		extra string
		rows  []string
		want  string
	}{
		"the highest peak of all runs and stages": {rows: []string{"a,j,tez,m,16384,1000", "a,j,tez,r,16384,5000", "b,j,tez,m,16384,1000"}, want: "6144 6144 6144"},
		"no run grows":                {rows: []string{"a,j,spark,s,16384,5000", "b,j,spark,s,4096,1000"}, want: "6144 4096"},
		"no stage grows":              {rows: []string{"a,j,tez,m,2048,1000", "a,j,tez,r,16384,5000", "b,j,tez,m,2048,1000"}, want: "2048 16384 2048 several-sizes"},
		"small maps stay":             {rows: []string{"a,j,mapreduce,map,2048,1000", "a,j,mapreduce,reduce,16384,5000", "b,j,mapreduce,map,2048,1000"}, want: "2048 6144 2048"},
		"one run without a peak":      {rows: []string{"a,j,spark,s,16384,5000", "b,j,spark,s,16384,5000", "c,j,spark,s,16384,"}, want: "16384 16384 16384 unknown-peak"},
		"a driver needs no peak":      {rows: []string{"a,j,spark,s,16384,5000", "a,j,spark,driver,16384,", "b,j,spark,s,16384,5000"}, want: "6144 6144 6144"},
		"one run":                     {rows: []string{"a,j,spark,s,16384,5000"}, want: "16384 not-recurring"},
		"no name":                     {rows: twice(",spark,s,16384,5000"), want: "16384 16384 not-recurring"},
		"names that differ in a date": {rows: []string{"a,j_0101,spark,s,16384,1000", "b,j_0102,spark,s,16384,5000"}, want: "6144 6144"},
		"a date's retry":              {rows: []string{"a,j_20260101,spark,s,16384,1000", "b,j_20260102,spark,s,16384,5000", "c,j_20260102,spark,s,16384,5000"}, want: "6144 6144 6144"},
		"a counter's retry":           {rows: []string{"a,j1,spark,s,16384,1000", "b,j2,spark,s,16384,1000", "c,j3,spark,s,16384,1000", "d,j4,spark,s,16384,5000", "e,j4,spark,s,16384,5000"}, want: "6144 6144 6144 6144 6144"},
		"a size that fits":            {rows: twice("j,spark,s,6000,5000"), want: "6000 6000 fits"},
		"Capacity's step":             {in: config.Inputs{}.With("yarn.scheduler.minimum-allocation-mb", "4096"), rows: twice("j,spark,s,16384,5000"), want: "8192 8192"},
		"Fair's step":                 {in: config.Inputs{Scheduler: "fair"}.With("yarn.scheduler.increment-allocation-mb", "100"), rows: twice("j,spark,s,16384,5000"), want: "6000 6000"},
		"virtual memory":              {extra: ",peak_virtual_memory_mb", rows: twice("j,generic,s,16384,1000,21000"), want: "12288 12288"},
		"a size that -D sets":         {in: config.Inputs{}.With("spark.executor.memory", "8g"), rows: twice("j,spark,s,16384,5000"), want: "16384 16384 sized-elsewhere"},
		"a size that Hive sets":       {extra: ",conf.hive.tez.container.size", rows: twice("j,tez,s,,1000,8192"), want: "2048 2048"},
		"no room for a heap":          {extra: ",conf.yarnsim.recorded.spark.executor.memoryOverhead", rows: twice("j,spark,s,16384,1000,8g"), want: "16384 16384 no-heap"},
	} {
		if got := planFor(t, c.in, c.extra, c.rows...).outcome(); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestTheSettingsAndTheFlagsGiveTheSizeThatIsReplayed(t *testing.T) {
	p := planFor(t, config.Inputs{}, ",conf.yarnsim.recorded.spark.executor.memoryOverhead,conf.yarnsim.recorded.spark.memory.offHeap.enabled,conf.yarnsim.recorded.spark.memory.offHeap.size",
		"a,j*: x,spark,s,16384,5000,,,", "b,j*: x,spark,s,16384,5000,,,", "c,j2: x,spark,s,16384,,,,",
		"d,k,spark,s,16384,5000,2g,,", "e,k,spark,s,16384,5000,,true,1g", "f,k,spark,s,2048,1000,,,",
		"g,q,tez,s,8192,1000,,,", "h,q,tez,s,4096,1000,,,", "i,x_1,tez,s,8192,1000,,,", "j,x_2,tez,s,8192,1000,,,",
		"k,y_1,tez,s,8192,1000,,,", "l,y_2,tez,s,8192,1000,,,", "m,y_not,tez,s,8192,1000,,,")
	if len(p.proposals) != 6 || len(p.proposals[4].WhatIf) != 1 {
		t.Fatalf("got %+v", p.proposals)
	}
	byFlags := p.today
	for _, proposal := range p.proposals {
		for _, text := range proposal.WhatIf {
			var err error
			if byFlags, err = shape.WhatIf(byFlags, text); err != nil {
				t.Fatal(err)
			}
		}
		app := p.today.Apps[proposal.runs[0]]
		for _, setting := range proposal.Settings {
			key, value, _ := strings.Cut(setting, "=")
			app, _ = app.WithProperty(key, value)
		}
		if got := int64(app.Tasks[0].MemoryMB); got != proposal.ToMB {
			t.Errorf("%q give %d MB, want %d", proposal.Settings, got, proposal.ToMB)
		}
	}
	if !reflect.DeepEqual(byFlags.Apps, p.workload.Apps) {
		t.Errorf("the flags give\n%+v\nwant\n%+v", byFlags.Apps, p.workload.Apps)
	}
}

func TestMapsThatFitGetNoSetting(t *testing.T) {
	p := planFor(t, config.Inputs{}, "", "a,j,mapreduce,map,2048,1000", "a,j,mapreduce,reduce,16384,5000", "b,j,mapreduce,map,2048,1000")
	if got := p.proposals[0].Settings; !slices.Equal(got, []string{"mapreduce.reduce.memory.mb=6144", "mapreduce.reduce.java.opts=-Xmx4915m"}) {
		t.Errorf("got %q", got)
	}
}

func TestASearchPassesOverASizeThatDoesByChance(t *testing.T) {
	for name, c := range map[string]struct {
		isMet func(nodes int) bool
		want  int
	}{
		"fewer than today": {func(n int) bool { return n >= 37 }, 37},
		"one node":         {func(int) bool { return true }, 1},
		"more than today":  {func(n int) bool { return n >= 150 }, 150},
		"a lucky size":     {func(n int) bool { return n == 50 || n >= 70 }, 70},
		"none":             {func(int) bool { return false }, 0},
	} {
		s := newSearch(nil, 100, c.isMet(100))
		for s.next() > 0 {
			s.tried = append(s.tried, Size{s.next(), c.isMet(s.next())})
		}
		if _, got := s.bounds(); got != c.want || len(s.tried) > 20 {
			t.Errorf("%s: got %d after %v, want %d", name, got, s.tried, c.want)
		}
	}
}

// Eight tasks of 16 GiB need four nodes of 36 GiB. At 4 GiB one node holds them, if it has the cores.
func TestOnlyTheNodesThatTheSizesSaveAreCounted(t *testing.T) {
	w := read(t, columns+",count\na,j,generic,s,16384,3000,0,600000,8\nb,j,generic,s,16384,3000,3600000,600000,8\n")
	for vcores, want := range map[config.Count][2]int{16: {4, 1}, 4: {4, 2}} {
		in := config.Inputs{Nodes: 10, NodeMemory: 36 << 10, NodeVCores: vcores}
		a, err := Question{Setup: experiments.Setup{Workload: w, Inputs: in}, Headroom: 0.2}.Try(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		if got := [2]int{*a.Nodes.Before.Fewest, *a.Nodes.After.Fewest}; got != want || *a.Nodes.Saved != want[0]-want[1] {
			t.Errorf("with %d cores: got %v and %d saved, want %v", vcores, got, *a.Nodes.Saved, want)
		}
	}
}

func TestTheDaysNotebooksGetOneSizeAndNoneGrows(t *testing.T) {
	w, _, err := traces.ReadFile(testfiles.Shared(t, "faults/day/day.parquet"))
	if err != nil {
		t.Fatal(err)
	}
	p, err := propose(w, func(string) bool { return true }, rules{headroom: 0.2, minimumMB: 1024, stepMB: 1024})
	if err != nil {
		t.Fatal(err)
	}
	for i, app := range p.workload.Apps {
		was, is := w.Apps[i].Tasks[0].MemoryMB, app.Tasks[0].MemoryMB
		if strings.HasPrefix(app.Name, "notebook_") && is != min(was, 14<<10) || app.User == "hive" && is != was {
			t.Errorf("%s goes from %d to %d MB", app.Name, was, is)
		}
	}
}
