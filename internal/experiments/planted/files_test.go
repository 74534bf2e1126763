package planted

import (
	"encoding/csv"
	"fmt"
	"html"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const (
	fairFile     = "conf/fair-scheduler.xml"
	sparkFile    = "conf/spark-defaults.conf"
	mapredFile   = "conf/mapred-site.xml"
	tezFile      = "conf/tez-site.xml"
	hiveFile     = "conf/hive-site.xml"
	scenarioFile = "scenario.yaml"
)

// fileOf says where a user would set key.
func fileOf(key string) string {
	startsWith := func(prefixes ...string) bool {
		return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(key, prefix) })
	}
	switch {
	case strings.Contains(key, " ") || !strings.Contains(key, "."):
		return fairFile
	case startsWith(autoscalerPrefix):
		return scenarioFile
	case startsWith(capacityPrefix):
		return "conf/capacity-scheduler.xml"
	case startsWith("spark.", "yarnsim.spark."):
		return sparkFile
	case startsWith("tez.", "yarnsim.tez."):
		return tezFile
	case startsWith("hive."):
		return hiveFile
	case startsWith("mapreduce.", "yarn.app.mapreduce.", "yarnsim.mapreduce."):
		return mapredFile
	case startsWith("hadoop.", "ipc."):
		return "conf/core-site.xml"
	}
	return "conf/yarn-site.xml"
}

// write replaces dir with the world's files.
func (w *world) write(t *testing.T, dir string) {
	must(t, os.RemoveAll(dir))
	must(t, os.MkdirAll(filepath.Join(dir, "conf"), 0o755))
	for name, text := range w.files() {
		must(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644))
	}
}

// runArgs returns the command that runs the files in dir.
func (w *world) runArgs(dir string) []string {
	args := []string{"run", filepath.Join(dir, "trace.csv")}
	if w.needsScenario() {
		return append(args, "--scenario", filepath.Join(dir, scenarioFile))
	}
	return append(args, "--conf", filepath.Join(dir, "conf"), "--cluster", filepath.Join(dir, "nodes.csv"))
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (w *world) needsScenario() bool {
	return w.has[autoscaler] || len(w.events) > 0
}

// files returns the text of each file, by its path.
func (w *world) files() map[string]string {
	keysByFile := map[string][]string{}
	for _, key := range slices.Sorted(maps.Keys(w.properties)) {
		keysByFile[fileOf(key)] = append(keysByFile[fileOf(key)], key)
	}
	files := map[string]string{"trace.csv": w.traceCSV(), "nodes.csv": w.nodesCSV()}
	for name, keys := range keysByFile {
		switch name {
		case scenarioFile: // it is written below, since events need it too
		case fairFile:
			files[name] = w.allocationsXML(keys)
		case sparkFile:
			files[name] = w.sparkDefaults(keys)
		default:
			files[name] = w.siteXML(keys)
		}
	}
	if w.needsScenario() {
		files[scenarioFile] = w.scenarioYAML(keysByFile[scenarioFile])
	}
	return files
}

func (w *world) siteXML(keys []string) string {
	text := "<configuration>\n"
	for _, key := range keys {
		value := html.EscapeString(w.properties[key])
		text += fmt.Sprintf("  <property><name>%s</name><value>%s</value></property>\n", key, value)
	}
	return text + "</configuration>\n"
}

func (w *world) sparkDefaults(keys []string) (text string) {
	for _, key := range keys {
		text += key + " " + w.properties[key] + "\n"
	}
	return text
}

func (w *world) allocationsXML(keys []string) string {
	elements := map[string]string{} // by the queue or user that has them
	for _, key := range keys {
		nameStart := strings.LastIndex(key, " ") + 1
		owner := strings.TrimSpace(key[:nameStart])
		elements[owner] += fmt.Sprintf("<%[1]s>%[2]s</%[1]s>\n", key[nameStart:], w.properties[key])
	}
	text := "<allocations>\n" + elements[""] + w.queueXML("root", elements)
	for _, user := range w.users {
		if own := elements["user "+user]; own != "" {
			text += fmt.Sprintf("<user name=%q>\n%s</user>\n", user, own)
		}
	}
	return text + "</allocations>\n"
}

func (w *world) queueXML(queue string, elements map[string]string) string {
	attributes := fmt.Sprintf("name=%q", shortName(queue))
	if queue == w.creatingQueue() {
		attributes += ` type="parent"`
	}
	text := "<queue " + attributes + ">\n" + elements[queue]
	for _, child := range w.childrenOf(queue) {
		text += w.queueXML(child, elements)
	}
	return text + "</queue>\n"
}

func (w *world) scenarioYAML(autoscalerKeys []string) string {
	text := "conf: conf\ncluster: nodes.csv\n"
	if len(w.events) > 0 {
		text += "timeline:\n  - " + strings.Join(w.events, "\n  - ") + "\n"
	}
	if !w.has[autoscaler] {
		return text
	}
	text += fmt.Sprintf("node_groups:\n  - {name: task, count: 0, memory: %dMiB, vcores: %d}\n", w.nodeMB, w.nodeVcores())
	text += "autoscaling:\n"
	group := "name: task"
	for _, key := range autoscalerKeys {
		name := strings.TrimPrefix(key, autoscalerPrefix)
		if name == "min" || name == "max" {
			group += ", " + name + ": " + w.properties[key]
		} else {
			text += "  " + name + ": " + w.properties[key] + "\n"
		}
	}
	return text + "  groups: [{" + group + "}]\n"
}

func (w *world) nodesCSV() string {
	var rows []cells
	for _, n := range w.nodes {
		row := cells{"node": n.name, "rack": n.rack, "label": n.label}
		row.set("memory_mb", w.nodeMB)
		row.set("vcores", w.nodeVcores())
		if w.has[gpus] {
			row.set("resource."+gpu, 4)
		}
		rows = append(rows, row)
	}
	return tableCSV(rows)
}

func (w *world) traceCSV() string {
	var rows []cells
	for _, a := range w.apps {
		for _, stage := range a.stages {
			row := maps.Clone(a.columns)
			maps.Copy(row, stage)
			rows = append(rows, row)
		}
	}
	return tableCSV(rows)
}

func tableCSV(rows []cells) string {
	union := cells{}
	for _, row := range rows {
		maps.Copy(union, row)
	}
	header := slices.Sorted(maps.Keys(union))
	records := [][]string{header}
	for _, row := range rows {
		var record []string
		for _, column := range header {
			record = append(record, row[column])
		}
		records = append(records, record)
	}
	var text strings.Builder
	_ = csv.NewWriter(&text).WriteAll(records) // a Builder never fails
	return text.String()
}
