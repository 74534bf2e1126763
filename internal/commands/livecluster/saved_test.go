package livecluster

import (
	"fmt"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"yarnsim/internal/files/testfiles"
)

func TestSavedRepliesGiveTheFolderOfTheLiveAddress(t *testing.T) {
	for _, run := range []string{"mr-capacity", "mr-fair", "spark-preemption"} {
		fromFiles, err := ReadSaved(testfiles.Shared(t, "corpus/recorded/"+run+"/rest"))
		if err != nil {
			t.Fatal(err)
		}
		live := fetch(t, serve(t, recordedReplies(t, run)))
		if !reflect.DeepEqual(fromFiles.Files(), live.Files()) {
			t.Errorf("%s: the files give\n%s\nand the address\n%s", run, fromFiles.Files(), live.Files())
		}
		if name := filepath.Base(fromFiles.Replies[0].Name); name == "busy-apps.json" {
			t.Errorf("%s: %s is not the latest list", run, name)
		}
	}
}

func TestTheLatestListChoosesTheRepliesThatWereSavedWithIt(t *testing.T) {
	dir := t.TempDir()
	for name, elapsedMs := range map[string]int{"a": 2000, "b": 3000, "c": 1000} {
		write(t, dir, name+"-apps.json", fmt.Sprintf(`{"apps":{"app":[{"id":"x","startedTime":5,"elapsedTime":%d}]}}`, elapsedMs))
		write(t, dir, name+"-nodes.json", `{"nodes":{"node":[{"id":"`+name+`"}]}}`)
	}
	write(t, dir, "settings", `{"properties":[{"key":"yarn.scheduler.minimum-allocation-mb","value":"64","isFinal":false,"resource":"yarn-site.xml"},`+
		`{"key":"yarn.scheduler.maximum-allocation-mb","value":"8192","isFinal":false,"resource":"yarn-default.xml"}]}`)
	write(t, dir, "job_1_1_conf.xml", `<configuration><property><name>yarn.scheduler.minimum-allocation-mb</name><value>1</value><source>x</source></property></configuration>`)
	s, err := ReadSaved(dir)
	if err != nil {
		t.Fatal(err)
	}
	requireIn(t, s.Replies[0].Body, "3000")
	requireIn(t, s.files["nodes.json"], `"b"`)
	requireIn(t, s.files["conf/yarn-site.xml"], setting("minimum-allocation-mb", "64"))
	if strings.Contains(string(s.files["conf/yarn-site.xml"]), "8192") {
		t.Error("a default is saved as the site's own")
	}
}

func TestASavedListIsSetAgainstTheSavedMetrics(t *testing.T) {
	for running, isThinned := range map[int]bool{2: false, 9: true} {
		dir := t.TempDir()
		write(t, dir, "apps.json", `{"apps":{"app":[{"id":"x","startedTime":5}]}}`)
		write(t, dir, "metrics.json", fmt.Sprintf(`{"clusterMetrics":{"appsRunning":%d}}`, running))
		if _, warnings, err := ReadSavedCluster(dir); err != nil || strings.Contains(fmt.Sprint(warnings), "filter-entity-list-by-user") != isThinned {
			t.Errorf("with %d running: %q (%v)", running, warnings, err)
		}
	}
}
