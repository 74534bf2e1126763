//go:build unix

package cli_test

import (
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"yarnsim/internal/files/table"
)

// Every kind of input has this in it, followed by a word for the kind.
const plantedWord = "hunter2"

const plantedInputs = `
-- trace.csv --
app_id,submit_ms,queue,count,duration_ms,recorded_start_ms,recorded_finish_ms,recorded_state,conf.spark.hadoop.fs.s3a.secret.key
a1,1700000010000,a,2,1000,1700000010500,1700000016000,FINISHED,hunter2-column
a2,1700000020000,a,2,1000,1700000020500,1700000026000,FINISHED,hunter2-column
-- eventlog --
{"Event":"SparkListenerLogStart","Spark Version":"3.5.3"}
{"Event":"SparkListenerEnvironmentUpdate","Spark Properties":{"spark.master":"yarn","spark.yarn.queue":"a","spark.executor.instances":"1","spark.ssl.keyPassword":"hunter2-log","spark.executor.extraJavaOptions":"-Ddb.password=hunter2-option"}}
{"Event":"SparkListenerApplicationStart","App Name":"job","App ID":"application_1700000000000_0007","Timestamp":1700000000000,"User":"u"}
{"Event":"SparkListenerExecutorAdded","Timestamp":1700000005000,"Executor ID":"1","Executor Info":{"Total Cores":1}}
{"Event":"SparkListenerJobStart","Job ID":0,"Submission Time":1700000006000,"Stage Infos":[{"Stage ID":0,"Number of Tasks":1,"Parent IDs":[]}]}
{"Event":"SparkListenerStageSubmitted","Stage Info":{"Stage ID":0,"Number of Tasks":1,"Parent IDs":[],"Submission Time":1700000006000}}
{"Event":"SparkListenerTaskEnd","Stage ID":0,"Stage Attempt ID":0,"Task End Reason":{"Reason":"Success"},"Task Info":{"Index":0,"Launch Time":1700000006000,"Finish Time":1700000016000,"Executor ID":"1"}}
{"Event":"SparkListenerApplicationEnd","Timestamp":1700000017000}
-- conf/fair-scheduler.xml --
<allocations><!-- the password is hunter2-comment --><queue name="a"/></allocations>
-- conf/yarn-site.xml --
<configuration>
  <property><name>yarn.resourcemanager.scheduler.class</name><value>org.apache.hadoop.yarn.server.resourcemanager.scheduler.fair.FairScheduler</value></property>
  <property><name>yarn.resourcemanager.zk-auth.password</name><value>hunter2-site</value></property>
</configuration>
-- conf/core-site.xml --
<configuration><property><name>fs.s3a.secret.key</name><value>hunter2-core</value></property></configuration>
-- conf/spark-defaults.conf --
spark.authenticate.secret hunter2-defaults
-- conf/yarn.keytab --
hunter2-keytab
-- elsewhere/id_rsa --
hunter2-link
-- export.json --
[{"Classification": "core-site", "Properties": {"fs.s3a.secret.key": "hunter2-export"}}]
-- nodes.csv --
node,memory_mb,vcores,password
n1,65536,16,hunter2-nodes
-- scenario.yaml --
properties:
  fs.azure.account.key.store.blob.core.windows.net: hunter2-scenario
`

var plantedReplies = map[string]string{
	"/ws/v1/cluster/apps": `{"apps":{"app":[{"id":"application_1700000000000_0001","user":"u","queue":"a","diagnostics":"password=hunter2-diagnostics","state":"FINISHED","finalStatus":"SUCCEEDED",
		"startedTime":1700000000000,"launchTime":1700000001000,"finishedTime":1700000100000,"memorySeconds":500000,"vcoreSeconds":480},
		{"id":"application_1700000000000_0002","user":"u","queue":"a","name":"sqoop import --password hunter2-name","state":"RUNNING","startedTime":1700000100000,"elapsedTime":60000,
		"launchTime":1700000101000,"allocatedMB":2048,"allocatedVCores":2,"runningContainers":2,"memorySeconds":120000}]}}`,
	"/ws/v1/cluster/nodes": `{"nodes":{"node":[{"id":"n1:8041","nodeHostName":"n1","rack":"/r","state":"RUNNING","availMemoryMB":32768,"usedMemoryMB":0,"availableVirtualCores":32,"usedVirtualCores":0}]}}`,
	"/ws/v1/cluster/scheduler": `{"scheduler":{"schedulerInfo":{"type":"capacityScheduler","queueName":"root","capacity":100,"maxCapacity":100,
		"queues":{"queue":[{"type":"capacitySchedulerLeafQueueInfo","queueName":"a","state":"RUNNING","capacity":100,"maxCapacity":100}]}}}}`,
	"/conf": `<configuration><property><name>yarn.resourcemanager.zk-auth.password</name><value>hunter2-live</value><source>yarn-site.xml</source></property></configuration>`,
}

// A product is a way to make yarnsim write something.
type product struct {
	needs string // a command that makes what args reads
	args  string
	file  string // one of the files that it writes
	// makesInput leaves an earlier output in the same place, of which args can read a part: the word that it has
	// for input then stands for that part.
	makesInput, input, part string
}

const (
	scenarioArgs = " --conf conf --cluster nodes.csv -D spark.hadoop.fs.s3a.secret.key=hunter2-flag"
	runArgs      = " trace.csv eventlog --scenario scenario.yaml" + scenarioArgs
)

func folderProduct(args, file string) product {
	return product{args: args + " --out out", file: "out/" + file,
		makesInput: "anonymize trace.csv --cluster nodes.csv --out out", input: "nodes.csv", part: "out/nodes.csv"}
}

func fileProduct(args, file string) product {
	return product{args: args + " " + file, file: file, makesInput: "import trace.csv -o " + file, input: "trace.csv", part: file}
}

var products = map[string]product{
	"run":              folderProduct("run"+runArgs, "summary.json"),
	"run on an export": folderProduct("run trace.csv --conf export.json --cluster nodes.csv", "summary.json"),
	"compare":          folderProduct("compare"+runArgs, "1-fair/summary.json"),
	"sweep":            folderProduct("sweep"+runArgs+" --vary load=1,2", "answer.json"),
	"plan":             folderProduct("plan"+runArgs+" --seeds 1 --target max(start)<1h", "answer.json"),
	"tune":             folderProduct("tune"+runArgs+" --seeds 1 --target max(start)<1h", "conf/fair-scheduler.xml"),
	"usage":            folderProduct("usage"+runArgs, "usage.csv"),
	"usage as CSV":     fileProduct("usage"+runArgs+" --out", "out.csv"),
	"right-sizing":     folderProduct("usage"+runArgs+" --try", "sizes.csv"),
	"migrate":          folderProduct("migrate"+runArgs+" --seeds 1", "conf/capacity-scheduler.xml"),
	"calibrate":        folderProduct("calibrate"+runArgs+" --seeds 1 --no-fit", "scenario.yaml"),
	"anonymize":        folderProduct("anonymize trace.csv eventlog"+scenarioArgs, "nodes.csv"),
	"import":           fileProduct("import trace.csv eventlog -o", "out.csv"),
	"generate":         fileProduct("generate --like trace.csv --like eventlog --duration 1m -o", "out.parquet"),
	"event log":        fileProduct("run"+runArgs+" --log-events", "out.csv"),
	"mapping":          fileProduct("anonymize trace.csv"+scenarioArgs+" --out copy --mapping", "out.csv"),
	"live import": {args: "import $RM trace.csv -o live.csv --cluster-out out", file: "out/scenario.yaml",
		makesInput: "anonymize trace.csv --out out", input: "trace.csv", part: "out/trace.parquet"},
	"forecast":           {args: "forecast $RM --history trace.csv --history eventlog" + scenarioArgs + " --out out", file: "out/answer.json"},
	"collect":            {args: "collect $RM --once --out out", file: "out/collection.json"},
	"report":             {needs: "run" + runArgs + " --out result", args: "report result -o out.html", file: "out.html"},
	"trials":             {needs: "run" + runArgs + " --out result", args: "explain result --try --out out.html", file: "out.html"},
	"trials in a folder": {needs: "run" + runArgs + " --out result", args: "explain result --try --out out", file: "out/answer.json"},
	"report in place":    {needs: "run" + runArgs + " --out out", args: "report out", file: "out/report.html"},
	"compare results": {needs: "compare" + runArgs + " --out results", args: "compare results --out out", file: "out/report.html",
		makesInput: "compare" + runArgs + " --out out", input: "results", part: "out"},
}

// A desk is a folder with the planted inputs, in which one output is tried.
type desk struct {
	product
	t       *testing.T
	dir, rm string
}

var hazards = map[string]func(desk){
	"an input inside the output": func(d desk) {
		if d.makesInput == "" {
			d.t.Skip("it reads no file of a kind that it writes")
		}
		d.succeeds(d.makesInput)
		d.refuses(strings.Replace(d.args, " "+d.input, " "+d.part, 1))
		link := "link" + filepath.Ext(d.part)
		must(d.t, os.Symlink(d.part, d.path(link)))
		d.refuses(strings.Replace(d.args, " "+d.input, " "+link, 1))
	},
	"an edited earlier output": func(d desk) {
		d.succeeds(d.args)
		d.write(d.file, d.files()[d.file]+"\n")
		d.refuses(d.args)
	},
	"a foreign file in its place": func(d desk) {
		d.write(d.file, "mine")
		d.refuses(d.args)
	},
	"a foreign file beside it": func(d desk) {
		d.succeeds(d.args)
		notes := filepath.Join(filepath.Dir(d.file), "notes.txt")
		d.write(notes, "mine")
		if _, err := d.run(d.args); d.files()[notes] != "mine" {
			d.t.Errorf("the notes are lost, and the command gave %v", err)
		}
	},
	"a link": func(d desk) {
		d.succeeds(d.args)
		d.write("mine"+filepath.Ext(d.file), "mine")
		must(d.t, os.Remove(d.path(d.file)))
		must(d.t, os.Symlink(d.path("mine"+filepath.Ext(d.file)), d.path(d.file)))
		d.refuses(d.args)
	},
	"a private earlier output": func(d desk) {
		d.succeeds(d.args)
		must(d.t, os.Chmod(d.path(d.file), 0o600))
		d.succeeds(d.args)
		if info, err := os.Stat(d.path(d.file)); err != nil || info.Mode() != 0o600 {
			d.t.Errorf("the file is now %v (%v)", info, err)
		}
	},
	"planted secrets": func(d desk) {
		texts := map[string]string{"the terminal": d.succeeds(d.args)}
		maps.Copy(texts, d.files())
		for _, input := range txtar.Parse([]byte(plantedInputs)).Files {
			delete(texts, input.Name)
		}
		for name, text := range texts {
			if filepath.Ext(name) == ".parquet" {
				text += d.cells(name)
			}
			if packed, err := gzip.NewReader(strings.NewReader(text)); err == nil {
				unpacked, err := io.ReadAll(packed)
				must(d.t, err)
				text = string(unpacked)
			}
			if at := strings.Index(text, plantedWord); at >= 0 {
				d.t.Errorf("%s has %.20s", name, text[at:])
			}
		}
	},
}

func TestNoCommandLosesAFileOrLeaksASecret(t *testing.T) {
	rm := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if plantedReplies[r.URL.Path] == "" {
			http.NotFound(w, r)
		}
		fmt.Fprint(w, plantedReplies[r.URL.Path])
	}))
	t.Cleanup(rm.Close)
	for name, o := range products {
		for hazard, try := range hazards {
			t.Run(name+"/"+hazard, func(t *testing.T) {
				t.Parallel()
				d := desk{product: o, t: t, dir: t.TempDir(), rm: rm.URL}
				for _, file := range txtar.Parse([]byte(plantedInputs)).Files {
					d.write(file.Name, string(file.Data))
				}
				must(t, os.Symlink("../elsewhere/id_rsa", d.path("conf/key")))
				if d.needs != "" {
					d.succeeds(d.needs)
				}
				try(d)
			})
		}
	}
}

func (d desk) path(name string) string { return filepath.Join(d.dir, name) }

func (d desk) write(name, text string) {
	must(d.t, os.MkdirAll(filepath.Dir(d.path(name)), 0o777))
	must(d.t, os.WriteFile(d.path(name), []byte(text), 0o666))
}

func (d desk) run(args string) (string, error) {
	words := strings.Fields("yarnsim " + strings.ReplaceAll(args, "$RM", d.rm))
	said, err := commandIn(d.dir, words...).CombinedOutput()
	return string(said), err
}

func (d desk) succeeds(args string) string {
	d.t.Helper()
	said, err := d.run(args)
	if err != nil {
		d.t.Fatalf("%s: %v\n%s", args, err, said)
	}
	return said
}

// refuses requires that the command fails because of its output, and that every file stays as it was.
func (d desk) refuses(args string) {
	d.t.Helper()
	before := d.files()
	said, err := d.run(args)
	if err == nil || !slices.ContainsFunc([]string{"would be lost", "left as it is", "would be left", "would be shared"}, func(cause string) bool { return strings.Contains(said, cause) }) {
		d.t.Errorf("%s: %v\n%s", args, err, said)
	}
	after := d.files()
	for name, text := range before {
		if after[name] != text {
			d.t.Errorf("%s: %s has changed", args, name)
		}
	}
}

// files returns the content of each file, and where each link leads.
func (d desk) files() map[string]string {
	files := map[string]string{}
	must(d.t, fs.WalkDir(os.DirFS(d.dir), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || entry.IsDir():
		case entry.Type() == fs.ModeSymlink:
			files[name], err = os.Readlink(d.path(name))
		default:
			var content []byte
			content, err = os.ReadFile(d.path(name))
			files[name] = string(content)
		}
		return err
	}))
	return files
}

// cells returns the text of a Parquet table, which is compressed in the file.
func (d desk) cells(name string) string {
	reader, err := table.Open(d.path(name))
	must(d.t, err)
	var text strings.Builder
	for reader.Next() {
		for column := range reader.Columns() {
			text.WriteString(reader.Text(column) + ",")
		}
	}
	must(d.t, errors.Join(reader.Err(), reader.Close()))
	return text.String()
}
