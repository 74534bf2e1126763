package config

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"

	"yarnsim/internal/files/testfiles"
	"yarnsim/internal/hadoopconf"
	"yarnsim/internal/hadoopconf/capacityconf"
	"yarnsim/internal/hadoopconf/fairconf"
	"yarnsim/model"
)

func encoded(t *testing.T, as encoding.Encoding, text string) string {
	t.Helper()
	text, err := as.NewEncoder().String(text)
	if err != nil {
		t.Fatal(err)
	}
	return text
}

func TestPropertiesFollowHadoopsConfiguration(t *testing.T) {
	const final = "<property><name>a.b</name><value>first</value><final>true</final></property>"
	for name, c := range map[string]struct {
		files []string
		want  string // the value of a.b
	}{
		"the last of two wins":        {[]string{hadoopconf.SiteFile, site("a.b=1", "a.b=2")}, "2"},
		"an empty value sets nothing": {[]string{hadoopconf.SiteFile, site("a.b=1", "a.b=")}, "1"},
		"blanks around a name":        {[]string{hadoopconf.SiteFile, site("\ta.b\n=1")}, "1"},
		"attributes":                  {[]string{hadoopconf.SiteFile, site(`<property name="a.b" value="1"/>`)}, "1"},
		"final, across files":         {[]string{"core-site.xml", site(final), hadoopconf.SiteFile, site("a.b=second")}, "first"},
		"yarn-site over mapred-site":  {[]string{"mapred-site.xml", site("a.b=mapred"), hadoopconf.SiteFile, site("a.b=yarn")}, "yarn"},
		"variables within variables":  {[]string{hadoopconf.SiteFile, site("a.b=${c.${d}}!", "d=e", "c.e=1")}, "1!"},
		"an unbound variable":         {[]string{hadoopconf.SiteFile, site("a.b=${hdp.version}")}, "${hdp.version}"},
		"a variable with a default":   {[]string{hadoopconf.SiteFile, site("a.b=${" + nodeMemoryKey + "}")}, "-1"},
		"not this environment":        {[]string{hadoopconf.SiteFile, site("a.b=${env.PATH:-none}")}, "none"},
		"a loop that nothing reads":   {[]string{hadoopconf.SiteFile, site("a.b=${a.b}")}, "${a.b}"},
		"an include":                  {[]string{hadoopconf.SiteFile, site("a.b=1", `<xi:include href="more/x.xml"/>`), "more/x.xml", site("a.b=2")}, "2"},
		"an include from the cluster": {[]string{hadoopconf.SiteFile, site(`<xi:include href="file:///etc/hadoop/x.xml"/>`), "x.xml", site("a.b=2")}, "2"},
		"a fallback": {[]string{hadoopconf.SiteFile,
			site(`<xi:include href="x.xml"><xi:fallback><property name="a.b" value="3"/></xi:fallback></xi:include>`)}, "3"},
		"an entity": {[]string{hadoopconf.SiteFile, `<!DOCTYPE configuration [<!ENTITY n "4">]>` + site("a.b=&n;")}, "4"},
		"XML 1.1":   {[]string{hadoopconf.SiteFile, `<?xml version="1.1"?>` + site("a.b=1")}, "1"},
		"GBK":       {[]string{hadoopconf.SiteFile, encoded(t, simplifiedchinese.GBK, `<?xml version="1.0" encoding="GBK"?>`+site("a.b=队列"))}, "队列"},
		"UTF-16": {[]string{hadoopconf.SiteFile,
			encoded(t, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), `<?xml version="1.0" encoding="UTF-16"?>`+site("a.b=é"))}, "é"},
	} {
		t.Run(name, func(t *testing.T) {
			inFolder(t, c.files...)
			equal(t, "a.b", resolve(t, Inputs{Conf: "."}, nil).Hadoop.Site["a.b"].Value, c.want)
		})
	}
}

func TestBadFilesAreRefusedWithTheirLine(t *testing.T) {
	for name, c := range map[string]struct{ text, want string }{
		"a tag left open":      {site("a.b=1", "<property>"), "yarn-site.xml:4: not well-formed XML"},
		"a bare ampersand":     {site("a.b=x&y"), "write & as &amp;"},
		"nothing":              {"", "holds no element"},
		"after the end":        {site() + "<property/>", "yarn-site.xml:3: not well-formed XML: <property> stands after the end"},
		"undeclared Latin-1":   {site("a.b=\xe9"), "name its encoding"},
		"a variable loop":      {site(nodeMemoryKey+"=${a}", "a=${b}", "b=${a}"), "yarn-site.xml:2: " + nodeMemoryKey + ": its variables refer to themselves"},
		"variables that swell": {site("a="+strings.Repeat("${b}", 19), "b="+strings.Repeat("x", 1<<20)), "more than 64 MiB of text"},
		"it includes itself":   {site(`<xi:include href="./yarn-site.xml"/>`), `yarn-site.xml:2: "./yarn-site.xml" includes itself`},
		"a remote include":     {site(`<xi:include href="https://example.invalid/x.xml"/>`), "copy it into this folder"},
		"swelling entities":    {`<!DOCTYPE c [<!ENTITY n "` + strings.Repeat("x", 1000) + `">]>` + site("a="+strings.Repeat("&n;", 70_000)), "its entities could make more than 64 MiB"},
		"endless nesting":      {strings.Repeat("<a>", 100_000), "nested more than 200 deep"},
		"entities of entities": {`<!DOCTYPE c [<!ENTITY a "x"><!ENTITY b "&a;&a;">]>` + site("a.b=&b;"), "entity"},
		"another scheduler":    {site(hadoopconf.ClassKey + "=com.example.Mine"), "choose one with --scheduler"},
		"no node size":         {site(nodeMemoryKey + "=64g"), `yarn-site.xml:2: ` + nodeMemoryKey + `: "64g" is not a whole number`},
	} {
		t.Run(name, func(t *testing.T) {
			inFolder(t, hadoopconf.SiteFile, c.text)
			_, err := Inputs{Conf: "."}.Resolve(nil)
			mentions(t, err, c.want)
		})
	}
}

func TestOverridesAndOldNames(t *testing.T) {
	inFolder(t, hadoopconf.SiteFile, site("a.b=${c.d}", "c.d=1", "e.f=1"), "mapred-site.xml", site("mapred.task.timeout=5"))
	got := resolve(t, Inputs{Conf: "."}.With("c.d", "2").With("e.f", ""), nil).Hadoop.Site
	equal(t, "a variable that is overridden", got["a.b"].Value, "2")
	equal(t, "a key that is unset", got["e.f"], model.Property{})
	equal(t, "a deprecated key", got["mapreduce.task.timeout"], model.Property{Value: "5", Source: model.Source{File: "mapred-site.xml", Line: 2}})
}

func TestWarnsOfKeysThatDoNothing(t *testing.T) {
	inFolder(t, hadoopconf.SiteFile, site(
		"yarn.nodemanager.resource.memory.mb=1",
		"yarn.resourcemanager.reservation-system.class=com.example.Plans",
		nodeVCoresKey+"=4", nodeVCoresKey+"=8",
		"yarn.federation.enabled=FALSE", "dfs.replication=2"))
	warnings := resolve(t, Inputs{Conf: "."}.With("dfs.blocksize", "1"), nil).Warnings
	mentions(t, warnings, "yarn-site.xml:2: yarn.nodemanager.resource.memory.mb: is not a setting; did you mean "+nodeMemoryKey+"?",
		"yarn-site.xml:3: yarn.resourcemanager.reservation-system.class: is not modelled",
		`"4" is ignored, because it is set again to "8" at yarn-site.xml:5`, "-D: dfs.blocksize")
	equal(t, "the number of warnings", len(warnings), 4)
}

func TestTheFairFileIsFoundByItsName(t *testing.T) {
	inFolder(t, hadoopconf.SiteFile, site(hadoopconf.ClassKey+"=org.apache.FairScheduler", fairconf.AllocationFileKey+"=/etc/hadoop/pools.xml"),
		"pools.xml", `<allocations><queue name="etl"><weight>1</weight></queue></allocations>`, hadoopconf.FairFile, "<allocations/>", hadoopconf.CapacityFile, "broken")
	resolved := resolve(t, Inputs{Conf: "."}.With("root.etl.weight", "3"), nil)
	equal(t, "the scheduler", resolved.Scheduler, "fair")
	equal(t, "the file", resolved.Hadoop.Allocations.Source.File, "pools.xml")
	equal(t, "the overridden weight", fairconf.Setting{Owner: "root.etl", Element: "weight"}.Text(resolved.Hadoop.Allocations), "3")
}

func TestManagersExports(t *testing.T) {
	const key = capacityconf.Prefix + "maximum-applications"
	for name, text := range map[string]string{
		"rest.json":      `{"property": [{"name": "KEY", "value": "7", "note": "\ud83d\ude00"}]}`,
		"ambari.json":    `{"items": [{"type": "capacity-scheduler", "properties": {"KEY": 7}}]}`,
		"blueprint.json": `{"configurations": [{"capacity-scheduler": {"properties": {"KEY": "7"}}}]}`,
		"emr.json":       "[{\n\t\"Classification\": \"capacity-scheduler\", \"Properties\": {\"KEY\": \"7\"}}]",
		"dataproc.yaml":  "config:\n  softwareConfig:\n    properties:\n      capacity-scheduler:KEY: '7'\n",
		"cdp.json": `{"services": [{"serviceType": "YARN", "configs": [{"name": "resourcemanager_capacity_scheduler_configuration",
			"value": "<configuration><property><name>KEY<\/name><value>7</value></property></configuration>"}]}]}`,
	} {
		t.Run(name, func(t *testing.T) {
			inFolder(t, name, strings.Replace(text, "KEY", key, 1))
			for _, conf := range []string{".", name} {
				equal(t, key, resolve(t, Inputs{Conf: conf}, nil).Hadoop.Capacity[key].Value, "7")
			}
		})
	}
	inFolder(t, "other.json", `{"name": "x"}`, "cut.json", "{\n\"a\": }")
	_, err := Inputs{Conf: "other.json"}.Resolve(nil)
	mentions(t, err, "holds no YARN settings")
	_, err = Inputs{Conf: "cut.json"}.Resolve(nil)
	mentions(t, err, "cut.json:2: not valid JSON")
}

func TestReadsTheCorpus(t *testing.T) {
	corpus := testfiles.Shared(t, "corpus/configs")
	folders, err := os.ReadDir(corpus)
	if err != nil {
		t.Fatal(err)
	}
	read := map[string]*Resolved{}
	for _, folder := range folders {
		if folder.IsDir() && folder.Name() != "fs-not-well-formed" {
			read[folder.Name()] = resolve(t, Inputs{Conf: filepath.Join(corpus, folder.Name())}, nil)
		}
	}
	for _, c := range []struct{ folder, key, want string }{
		{"rest-weights-mixed", capacityconf.Prefix + "root.capacity", "33"},
		{"cdp-cluster-template", capacityconf.Prefix + "maximum-am-resource-percent", "0.33"},
		{"emr-classification-gpu", resourceTypesKey, gpuType},
		{"dataproc-describe", minimumMemoryKey, "1"},
		{"cs-skein-test-cluster", "yarn.scheduler.increment-allocation-mb", "32"},
	} {
		equal(t, c.folder+": "+c.key, read[c.folder].Hadoop.Capacity[c.key].Value, c.want)
	}
	mentions(t, read["dataproc-describe"].Assumptions, "nodes, as in", "from "+nodeMemoryKey)
}
