package collected

import (
	"fmt"
	"strings"
	"testing"

	"yarnsim/traces/importer"
)

// specimen is a segment of format version 1, unpacked. Every release must read it.
const specimen = `{"collected":{"format_version":1,"at_ms":1700000030000,"previous_ms":0,"clock_ahead_ms":0,"resourcemanagers":["http://rm:8088"],"hadoop_version":"3.3.6","nodes_read_ms":1700000030000,"settings_read_ms":1700000030000},` +
	`"apps":{"app":[{"id":"application_1700000000000_0001","user":"u","queue":"a","state":"RUNNING","startedTime":1700000000000,"launchTime":1700000001000,"elapsedTime":30000,"memorySeconds":90000,"allocatedMB":3072,"allocatedVCores":3,"runningContainers":3}]},` +
	`"nodes":{"node":[{"id":"n1:8041","nodeHostName":"n1","rack":"/r","state":"RUNNING","availMemoryMB":8192,"availableVirtualCores":8}]},"settings":{"files":{"hadoop-version":"3.3.6\n"},"lacks":0}}
{"collected":{"format_version":1,"at_ms":1700000090000,"previous_ms":1700000030000,"hadoop_version":"3.3.6","last_ended":{"id":"application_1700000000000_0001","at_ms":1700000060000},"gap":{"from_ms":1700000030000,"to_ms":1700000060000}},` +
	`"apps":{"app":[{"id":"application_1700000000000_0001","user":"u","queue":"a","state":"FINISHED","startedTime":1700000000000,"launchTime":1700000001000,"finishedTime":1700000060000,"elapsedTime":60000,"memorySeconds":180000}]}}
`

func TestTheSpecimenOfVersion1IsRead(t *testing.T) {
	result, err := importer.New(Format).Import(t.Context(), nil, importer.Reply{Name: "segment", Body: []byte(specimen)})
	if err != nil {
		t.Fatal(err)
	}
	w := result.Workload
	if len(w.Apps) != 1 || *w.Apps[0].Recorded.FinishMs != 60_000 || w.HadoopVersion != "3.3.6" || !strings.Contains(fmt.Sprint(w.LeftOut), "22:13:50 UTC and") {
		t.Errorf("%+v", w)
	}
}

func TestANodeKeepsItsWholeSize(t *testing.T) {
	gpus := func(n int) string {
		return fmt.Sprintf(`{"resourceInformations":{"resourceInformation":[{"name":"vcores","value":9},{"name":"yarn.io/gpu","value":%d}]}}`, n)
	}
	nodes, err := ParseNodes([]byte(`{"nodes":{"node":[
		{"id":"b:1","state":"RUNNING","usedMemoryMB":1,"availMemoryMB":1,"totalResource":{"memory":4096,"vCores":4}},
		{"id":"a:1","state":"RUNNING","usedMemoryMB":1024,"availMemoryMB":2048,"usedVirtualCores":3,"availableVirtualCores":-1,
		 "usedResource":` + gpus(3) + `,"availableResource":` + gpus(1) + `}]}}`))
	if err != nil {
		t.Fatal(err)
	}
	a, b := nodes.Node[0], nodes.Node[1]
	if got := fmt.Sprint(a.MemoryMB, a.VCores, a.Custom.Types.Amounts, b.MemoryMB, b.VCores); got != "3072 2 [{yarn.io/gpu 4}] 4096 4" {
		t.Error(got)
	}
}

func TestCustomResourceSecondsSurviveAPoll(t *testing.T) {
	poll := &Poll{Apps: []byte(`{"app":[{"id":"a","resourceSecondsMap":{"entry":{"key":"vcores","value":"5"},"entry":{"key":"yarn.io/gpu","value":"7"}}}]}`)}
	for range 2 {
		reports, err := poll.Reports()
		if err != nil || fmt.Sprint(reports[0].ResourceSeconds) != "{[{vcores 5} {yarn.io/gpu 7}]}" {
			t.Fatalf("%v, from %s", err, poll.Apps)
		}
		if poll.Apps, err = AppList(reports); err != nil {
			t.Fatal(err)
		}
	}
}

func FuzzSegment(f *testing.F) {
	f.Add([]byte(specimen))
	f.Fuzz(func(t *testing.T, text []byte) {
		result, err := importer.New(Format).Import(t.Context(), nil, importer.Reply{Name: "segment", Body: text})
		if err == nil && len(result.Workload.Apps) == 0 {
			t.Error("an import without applications is no error")
		}
	})
}
