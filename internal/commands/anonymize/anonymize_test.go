package anonymize

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"pgregory.net/rapid"

	"yarnsim"
	"yarnsim/config"
	"yarnsim/internal/files/outdir"
	"yarnsim/internal/files/testfiles"
	"yarnsim/model"
	"yarnsim/sim"
	"yarnsim/traces"
	"yarnsim/traces/source"
)

// A history is a run without its names: applications, stages, nodes and queues are positions.
type history struct{ lines, stages []string }

func (*history) NodeChanged(sim.Time, *model.NodeReport)         {}
func (*history) QueueDefined(sim.Time, *model.QueueReport)       {}
func (*history) QueueUsed(sim.Time, model.QueueID, *model.Usage) {}
func (*history) ContainerAllocated(*model.ContainerReport)       {}
func (h *history) ContainerEnded(c *model.ContainerReport) {
	if !slices.Contains(h.stages, c.Task.Stage) {
		h.stages = append(h.stages, c.Task.Stage)
	}
	nameless := *c
	nameless.Task.Stage = fmt.Sprint(slices.Index(h.stages, c.Task.Stage))
	h.lines = append(h.lines, fmt.Sprintf("container %+v", nameless))
}

func (h *history) AppEnded(a *model.AppReport) {
	h.lines = append(h.lines, fmt.Sprint("app ", a.ID, a.State, a.Submitted, a.AMAllocated, a.Finished))
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func load(t *testing.T, folder, trace string) (*traces.Workload, *config.Scenario) {
	t.Helper()
	workload, _, err := traces.ReadFile(filepath.Join(folder, trace))
	must(t, err)
	in := config.Inputs{Conf: filepath.Join(folder, "conf"), Cluster: filepath.Join(folder, "nodes.csv")}
	if _, err := os.Stat(filepath.Join(folder, "events.csv")); err == nil {
		in.Events = filepath.Join(folder, "events.csv")
	}
	resolved, err := in.Resolve(workload)
	must(t, err)
	return workload, &resolved.Scenario
}

func run(t *testing.T, workload *traces.Workload, scenario *config.Scenario) []string {
	t.Helper()
	h := &history{}
	_, err := yarnsim.Simulate(t.Context(), scenario, workload, h, yarnsim.Hooks{})
	must(t, err)
	return h.lines
}

// checkSameRun anonymises the case in folder, and returns where the copy is.
func checkSameRun(t *testing.T, folder string) (out string, lines []string) {
	workload, scenario := load(t, folder, "trace.csv")
	return checkCopy(t, workload, scenario)
}

func checkCopy(t *testing.T, workload *traces.Workload, scenario *config.Scenario) (out string, lines []string) {
	c, err := New(t.Context(), workload, scenario)
	must(t, err)
	out = filepath.Join(t.TempDir(), "out")
	if len(c.doubts) > 0 {
		t.Errorf("in doubt: %q", c.doubts)
	}
	dir, err := outdir.Begin(out)
	must(t, err)
	must(t, c.Write(dir))
	must(t, dir.Commit())
	want := run(t, workload, scenario)
	workload, scenario = load(t, out, "trace.parquet")
	if got := run(t, workload, scenario); len(want) == 0 || !slices.Equal(got, want) {
		t.Errorf("the copy's run of %d lines differs from the original's of %d", len(got), len(want))
	}
	return out, want
}

var moreCases = flag.String("cases", "", "check every referee case in the folders that match this pattern, instead of the usual ones")

func TestRefereeCasesRunTheSame(t *testing.T) {
	pattern := *moreCases
	if pattern == "" {
		pattern = filepath.Join(testfiles.Shared(t, "hadoop/cases"), "*")
	}
	folders, _ := filepath.Glob(pattern)
	if len(folders) == 0 {
		t.Fatal("no case matches", pattern)
	}
	for _, folder := range folders {
		// Further seeds of a family add time, and no kind of setting.
		if name := filepath.Base(folder); *moreCases != "" || !strings.HasSuffix(name, "-2") && !strings.HasSuffix(name, "-3") {
			t.Run(name, func(t *testing.T) { checkSameRun(t, folder) })
		}
	}
}

// Imported applications bring their own properties, stages and workflows.
func TestImportedHistoryRunsTheSame(t *testing.T) {
	for _, history := range []string{"mr-capacity/jhist", "mr-fair/jhist", "spark-preemption/spark"} {
		t.Run(history, func(t *testing.T) {
			path := filepath.Join(testfiles.Shared(t, "corpus/recorded"), history)
			opened, err := source.Spec{Paths: []string{path}}.Open(t.Context(), nil)
			must(t, err)
			folder := filepath.Dir(path)
			resolved, err := config.Inputs{Conf: filepath.Join(folder, "conf"), Cluster: filepath.Join(folder, "nodes.csv")}.Resolve(opened.Workload)
			must(t, err)
			checkCopy(t, opened.Workload, &resolved.Scenario)
		})
	}
}

// plant puts a name into every text of a value.
func plant(v reflect.Value) {
	switch v.Kind() {
	case reflect.String:
		v.SetString("secret")
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		plant(v.Elem())
	case reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		plant(v.Index(0))
	case reflect.Map:
		key, value := reflect.New(v.Type().Key()).Elem(), reflect.New(v.Type().Elem()).Elem()
		plant(key)
		plant(value)
		v.Set(reflect.MakeMap(v.Type()))
		v.SetMapIndex(key, value)
	case reflect.Struct:
		for i := range v.NumField() {
			if v.Field(i).CanSet() {
				plant(v.Field(i))
			}
		}
	default:
	}
}

// Applications and nodes are copied whole, so a new field of text must not slip through.
func TestEveryTextFieldIsReplaced(t *testing.T) {
	workload, scenario := &traces.Workload{}, &config.Scenario{}
	plant(reflect.ValueOf(workload).Elem())
	plant(reflect.ValueOf(&scenario.Nodes).Elem())
	workload.Apps[0].Type = traces.Generic                        // New refuses an unknown one
	workload.Apps[0].Tasks[0].Plan.Edges[0].Kind = traces.Shuffle // likewise
	c := rename(workload, scenario)
	text, err := json.Marshal([]any{c.workload, c.scenario.Nodes})
	must(t, err)
	if bytes.Contains(text, []byte("secret")) {
		t.Errorf("a name is left in %s", text)
	}
}

// Every name in these cases contains "secret".
func TestNoPlantedNameSurvives(t *testing.T) {
	for _, name := range []string{"capacity", "capacity-json", "fair"} {
		t.Run(name, func(t *testing.T) {
			folder := filepath.Join(t.TempDir(), "secret")
			for _, part := range []string{"common", name} {
				archive, err := txtar.ParseFile("testdata/" + part + ".txtar")
				must(t, err)
				for _, file := range archive.Files {
					path := filepath.Join(folder, file.Name)
					must(t, os.MkdirAll(filepath.Dir(path), 0o777))
					must(t, os.WriteFile(path, file.Data, 0o666))
				}
			}
			out, lines := checkSameRun(t, folder)
			for _, state := range []string{"FINISHED", "FAILED", "KILLED"} {
				if !strings.Contains(strings.Join(lines, "\n"), state) {
					t.Errorf("no application is %s, so the case has lost its point", state)
				}
			}
			// Compression could hide a name from a search of the bytes.
			workload, _ := load(t, out, "trace.parquet")
			must(t, workload.WriteFile(filepath.Join(out, "unpacked.csv")))
			must(t, fs.WalkDir(os.DirFS(out), ".", func(path string, _ fs.DirEntry, err error) error {
				content, _ := os.ReadFile(filepath.Join(out, path))
				if bytes.Contains(bytes.ToLower(append(content, path...)), []byte("secret")) {
					t.Errorf("%s holds a name:\n%s", path, content)
				}
				return err
			}))
		})
	}
}

func TestACopyThatRunsDifferentlyIsRefused(t *testing.T) {
	workload, _, err := traces.ReadFile(filepath.Join(testfiles.Root(), "examples", "idle-cluster", "trace.csv"))
	must(t, err)
	resolved, err := config.Inputs{}.Resolve(workload)
	must(t, err)
	c := rename(workload, &resolved.Scenario)
	must(t, c.checkRun(t.Context(), workload, &resolved.Scenario))
	c.workload.Apps[0].Tasks[0].DurationMs += 5000
	if c.checkRun(t.Context(), workload, &resolved.Scenario) == nil {
		t.Error("a longer task goes unnoticed")
	}
}

func TestPathsKeepTheirOrder(t *testing.T) {
	part := rapid.StringMatching(`(default|root|a|e|z)(-|_|-b|b|2)?(-c)?`)
	rapid.Check(t, func(t *rapid.T) {
		paths := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) string {
			return strings.Join(rapid.SliceOfN(part, 1, 2).Draw(t, "parts"), ".")
		}), 2, 12).Draw(t, "paths")
		var apps []traces.App
		for _, path := range paths {
			apps = append(apps, traces.App{Queue: path})
		}
		renamed := rename(&traces.Workload{Apps: apps}, &config.Scenario{}).workload.Apps
		for i, a := range renamed {
			for j, b := range renamed {
				if strings.Compare(a.Queue, b.Queue) != strings.Compare(paths[i], paths[j]) {
					t.Fatalf("%s and %s became %s and %s", paths[i], paths[j], a.Queue, b.Queue)
				}
			}
		}
	})
}

func TestSparksPoolsAndVersionRunTheSame(t *testing.T) {
	workload, _, err := traces.Read("t.csv", strings.NewReader(
		"app_id,submit_ms,app_type,stage,pool,count,duration_ms,conf.spark.scheduler.mode,conf.spark.executor.instances,conf.yarnsim.spark.version\n"+
			"a,0,spark,result-1,bulk,30,10000,FAIR,4,3.3.0-acme-1\n"+
			"a,0,spark,result-2,acme.night,6,10000,,,\n"+
			"a,0,spark,result-3,acme.night,3,100000,,,\n"))
	must(t, err)
	const pool = model.DefaultPrefix + "yarnsim.spark.pool.acme.night."
	properties := map[string]string{pool + "weight": "9", pool + "minShare": "3", pool + "schedulingMode": "FAIR"}
	resolved, err := config.Inputs{Nodes: 4, Properties: properties}.Resolve(workload)
	must(t, err)
	out, _ := checkCopy(t, workload, &resolved.Scenario)
	copied, _ := load(t, out, "trace.parquet")
	if app := copied.Apps[0]; strings.Contains(fmt.Sprint(app.Conf, app.Tasks[1].Plan), "acme") {
		t.Errorf("a name is left in %v or %v", app.Conf, app.Tasks[1].Plan)
	}
}
