package livecluster

import (
	"compress/gzip"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"yarnsim"
	"yarnsim/config"
	"yarnsim/internal/commands/livecluster/clustertest"
	"yarnsim/internal/files/testfiles"
	"yarnsim/internal/hadoopconf"
	"yarnsim/internal/hadoopconf/capacityconf"
	"yarnsim/traces/formats"
)

// serve answers on loopback with replies by path, and fails the test on anything but GET.
func serve(t *testing.T, replies map[string]string) string {
	return clustertest.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if reply, known := replies[r.URL.Path]; known {
			_, _ = io.WriteString(w, reply)
		} else {
			http.Error(w, "no", http.StatusBadRequest)
		}
	}))
}

func corpus(t *testing.T, name string) string {
	file, err := os.Open(testfiles.Shared(t, "corpus/"+name))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	var r io.Reader = file
	if strings.HasSuffix(name, ".gz") {
		r, err = gzip.NewReader(file)
		if err != nil {
			t.Fatal(err)
		}
	}
	text, err := io.ReadAll(r)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func fetch(t *testing.T, address string) *Snapshot {
	t.Helper()
	s, err := Fetch(t.Context(), []string{address}, "", Connection{})
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func requireIn(t *testing.T, text []byte, pieces ...string) {
	t.Helper()
	flat := strings.Join(strings.Fields(string(text)), "")
	for _, piece := range pieces {
		if !strings.Contains(flat, piece) {
			t.Errorf("%s is not in\n%s", piece, text)
		}
	}
}

func setting(key, value string) string { return key + "</name><value>" + value + "</value>" }

func recordedReplies(t *testing.T, run string) map[string]string {
	dir := "recorded/" + run + "/rest/"
	replies := map[string]string{"/conf": corpus(t, dir+"conf.xml.gz")}
	for _, name := range []string{"apps", "nodes", "scheduler", "info"} {
		replies[api+name] = corpus(t, dir+name+".json")
	}
	return replies
}

func saved(t *testing.T, s *Snapshot) config.Inputs {
	out := filepath.Join(t.TempDir(), "cluster")
	if err := s.Save(out); err != nil {
		t.Fatal(err)
	}
	in, err := config.ReadScenario(filepath.Join(out, ScenarioFile))
	if err != nil {
		t.Fatal(err)
	}
	return in
}

func TestRebuiltSettingsRunLikeTheClustersOwn(t *testing.T) {
	for _, run := range []string{"mr-capacity", "mr-fair", "spark-preemption"} {
		s := fetch(t, serve(t, recordedReplies(t, run)))
		imported, err := formats.NewImporter().Import(t.Context(), nil, s.Replies...)
		if err != nil {
			t.Fatal(err)
		}
		finishes := func(in config.Inputs) (times []int64) {
			scenario, err := in.Resolve(imported.Workload)
			if err != nil {
				t.Fatal(err)
			}
			result, err := yarnsim.Run(t.Context(), scenario, imported.Workload, yarnsim.Options{})
			if err != nil {
				t.Fatal(err)
			}
			for _, app := range result.Apps {
				times = append(times, int64(app.Finished))
			}
			return times
		}
		dir := testfiles.Shared(t, "corpus/recorded/"+run)
		own := config.Inputs{Conf: filepath.Join(dir, "conf"), Cluster: filepath.Join(dir, "rest/nodes.json")}
		if got, want := finishes(saved(t, s)), finishes(own); !slices.Equal(got, want) {
			t.Errorf("%s: applications finish at %v, and under the cluster's own files at %v", run, got, want)
		}
	}
}

func TestRecordedClustersGiveAScenarioThatLoads(t *testing.T) {
	for scheduler, want := range map[string][]string{
		"capacity": {setting("root.analytics.capacity", "60"), setting("root.analytics.minimum-user-limit-percent", "50"),
			setting("root.etl.user-limit-factor", "1.5"), setting(capacityconf.Prefix+"maximum-am-resource-percent", "0.25")},
		"fair": {`"etl"><weight>0.8<`, `"analytics"><weight>1.2<`},
	} {
		replies := recordedReplies(t, "mr-"+scheduler)
		s := fetch(t, serve(t, replies)+"/cluster/apps/RUNNING")
		requireIn(t, s.files["conf/"+scheduler+"-scheduler.xml"], want...)
		requireIn(t, s.files["conf/yarn-site.xml"], setting("yarn.scheduler.maximum-allocation-mb", "4096"))
		if string(s.Replies[0].Body) != replies[api+"apps"] || len(s.Warnings) != 1 || strings.Contains(string(s.files["conf/yarn-site.xml"]), "classpath") {
			t.Errorf("warnings %q, site:\n%s", s.Warnings, s.files["conf/yarn-site.xml"])
		}

		resolved, err := saved(t, s).Resolve(nil)
		if err != nil {
			t.Fatal(err)
		}
		if resolved.Scheduler != scheduler || len(resolved.Nodes) != 3 || resolved.Nodes[0].Capacity.Memory != 6144 {
			t.Errorf("got %s on %v", resolved.Scheduler, resolved.Nodes)
		}
	}
}

func TestCorpusSchedulersMatchTheirFacts(t *testing.T) {
	for name, want := range map[string][]string{
		"scheduler-3.4.json": {setting("root.a.capacity", "12.5"), setting("root.a.maximum-capacity", "50"),
			setting("root.b.capacity", "50"), setting("root.c.capacity", "37.5")},
		"scheduler-2.9-partitions.json": {setting("root.default.capacity", "90"), setting("root.default.maximum-capacity", "95"),
			setting("root.vc_a.maximum-capacity", "10"), setting("root.test_vc.accessible-node-labels.test_vc.capacity", "100")},
	} {
		s := fetch(t, serve(t, map[string]string{api + "apps": "{}", api + "scheduler": corpus(t, "traces/rm-rest/"+name)}))
		requireIn(t, s.files["conf/capacity-scheduler.xml"], want...)
	}
}

const bareScheduler = `{"scheduler":{"schedulerInfo":{"type":"capacityScheduler"}}}`

func TestStoredQueuesArePreferredAndSecretsDropped(t *testing.T) {
	s := fetch(t, serve(t, map[string]string{api + "apps": "{}", api + "scheduler": bareScheduler,
		api + "info":           `{"clusterInfo":{"resourceManagerVersion":"3.4.1"}}`,
		api + "scheduler-conf": `{"property":[{"name":"yarn.scheduler.capacity.root.queues","value":"a"},{"name":"password","value":"secret"}]}`,
		"/conf":                `<configuration><property><name>fs.s3a.secret.key</name><value>secret</value></property></configuration>`}))
	requireIn(t, s.files["conf/capacity-scheduler.xml"], setting("root.queues", "a"))
	for name, text := range s.files {
		if strings.Contains(string(text), "secret") {
			t.Errorf("%s holds a secret", name)
		}
	}
	if len(s.Warnings) != 1 || !strings.Contains(s.Warnings[0], "the nodes are not saved") {
		t.Errorf("warnings are %q", s.Warnings)
	}
}

func TestWhatCouldNotBeReadTravelsWithTheFiles(t *testing.T) {
	s := fetch(t, serve(t, map[string]string{api + "apps": "{}", api + "scheduler": twoLeaves(`"state":"RUNNING"`, `"state":"RUNNING"`)}))
	scenario, err := saved(t, s).Resolve(nil)
	if err != nil {
		t.Fatal(err)
	}
	if got := fmt.Sprint(scenario.Warnings); !strings.Contains(got, "imported without the settings of yarn-site.xml; what the scheduler does not show") {
		t.Errorf("a run warns of %s", got)
	}
	if got := s.Content(); !strings.Contains(got, "no nodes") {
		t.Errorf("it claims to hold %s", got)
	}
}

func twoLeaves(a, b string) string {
	return `{"scheduler":{"schedulerInfo":{"type":"capacityScheduler","queues":{"queue":[` +
		`{"queueName":"a","capacity":50,"userLimit":100,"userLimitFactor":2,` + a + `},` +
		`{"queueName":"b","capacity":50,"userLimit":100,"userLimitFactor":2,` + b + `}]}}}}`
}

func TestWhatLeavesOnlyInheritIsNotSavedAsTheirOwn(t *testing.T) {
	const off, on = `"preemptionDisabled":true,"intraQueuePreemptionDisabled":true`, `"preemptionDisabled":false,"intraQueuePreemptionDisabled":true`
	s := fetch(t, serve(t, map[string]string{api + "apps": "{}", api + "scheduler": twoLeaves(off, off)}))
	queues := s.files["conf/capacity-scheduler.xml"]
	requireIn(t, queues, setting(capacityconf.Prefix+"user-limit-factor", "2"))
	if strings.Contains(string(queues), "preemption") || strings.Contains(string(queues), "a.user-limit-factor") {
		t.Errorf("a leaf has an inherited setting:\n%s", queues)
	}

	s = fetch(t, serve(t, map[string]string{api + "apps": "{}", api + "scheduler": twoLeaves(off, on+`,"maxApplicationLifetime":60`)}))
	queues = s.files["conf/capacity-scheduler.xml"]
	requireIn(t, queues, setting("root.a.disable_preemption", "true"), setting("root.b.maximum-application-lifetime", "60"))
	requireIn(t, s.files["conf/yarn-site.xml"], setting(hadoopconf.MonitorKey, "true"))
	if strings.Count(string(queues), "disable_preemption") != 1 {
		t.Errorf("only root.a opts out:\n%s", queues)
	}
}

func TestLabelsKeepTheirExclusivity(t *testing.T) {
	for _, labels := range []string{
		`{"nodeLabelInfo":{"name":"CORE","exclusivity":"false"}}`,
		`{"nodeLabelsInfo":{"nodeLabelInfo":[{"name":"gpu","exclusivity":true},{"name":"CORE","exclusivity":false}]}}`,
	} {
		s := fetch(t, serve(t, map[string]string{api + "apps": "{}", api + "get-node-labels": labels,
			api + "nodes": `{"nodes":{"node":[{"id":"a","nodeLabels":["CORE"]}]}}`}))
		requireIn(t, s.files["conf/yarn-site.xml"], setting("yarnsim.node-labels.non-exclusive", "CORE"))
	}
}

func TestSecretsAmongTheSchedulersSettingsAreDropped(t *testing.T) {
	s := fetch(t, serve(t, map[string]string{api + "apps": "{}", api + "scheduler": bareScheduler,
		api + "info":           `{"clusterInfo":{"resourceManagerVersion":"3.4.1"}}`,
		api + "scheduler-conf": `{"property":[{"name":"yarn.scheduler.capacity.root.queues","value":"a"},{"name":"yarn.scheduler.capacity.plugin.password","value":"hunter2"}]}`,
		"/conf":                `<configuration><property><name>yarn.scheduler.configuration.db.password</name><value>hunter2</value></property></configuration>`}))
	for name, text := range s.files {
		if strings.Contains(string(text), "hunter2") {
			t.Errorf("%s holds a secret", name)
		}
	}
}

func TestTheTraceAndTheSavedClusterKeepTheRelease(t *testing.T) {
	replies := map[string]string{
		api + "apps": `{"apps":{"app":[{"id":"application_1700000000000_0001","user":"ann","queue":"default","state":"FINISHED",` +
			`"finalStatus":"SUCCEEDED","startedTime":1700000001000,"finishedTime":1700000061000}]}}`,
		api + "info": `{"clusterInfo":{"resourceManagerVersion":"3.3.3-amzn-1"}}`,
	}
	for _, site := range []string{"", "<configuration><property><name>" + setting("yarn.scheduler.minimum-allocation-mb", "32") + "</property></configuration>"} {
		replies["/conf"] = site
		s := fetch(t, serve(t, replies))
		imported, err := formats.NewImporter().Import(t.Context(), nil, s.Replies...)
		if err != nil {
			t.Fatal(err)
		}
		release, err := saved(t, s).Release(nil)
		if err != nil || release.Version != "3.3.3-amzn-1" || imported.Workload.HadoopVersion != release.Version {
			t.Errorf("with the site %q, the folder says %v (%v) and the trace %q", site, release, err, imported.Workload.HadoopVersion)
		}
	}
}
