package confedit_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"yarnsim/config"
	"yarnsim/internal/hadoopconf/confedit"
	"yarnsim/internal/hadoopconf/knob"
)

func TestOnlyTheValueChanges(t *testing.T) {
	const key, site, fair = "yarn.scheduler.minimum-allocation-mb", "yarn-site.xml", "fair-scheduler.xml"
	property := func(value, more string) string {
		return "<property><name>" + key + "</name><value>" + value + "</value>" + more + "</property>"
	}
	inUTF16 := func(text string) string {
		encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
		return encoded
	}
	const latin = "<?xml version='1.0' encoding='ISO-8859-1'?><configuration><!-- caf\xe9 -->"
	for _, c := range []struct{ name, file, setting, before, after string }{
		{"the last of two", site, key, "<configuration>" + property("1", "") + property("2", "") + "</configuration>",
			"<configuration>" + property("1", "") + property("7", "") + "</configuration>"},
		{"a final one", site, key, "<configuration>" + property("1", "<final>true</final>") + property("2", "") + "</configuration>",
			"<configuration>" + property("7", "<final>true</final>") + property("2", "") + "</configuration>"},
		{"beside a comment", site, key, "<configuration>" + property("2<!-- MB -->", "") + "</configuration>", "<configuration>" + property("7<!-- MB -->", "") + "</configuration>"},
		{"Latin-1", site, key, latin + property("2", "") + "</configuration>", latin + property("7", "") + "</configuration>"},
		{"UTF-16", site, key, inUTF16("<configuration>" + property("2", "") + "</configuration>"), inUTF16("<configuration>" + property("7", "") + "</configuration>")},
		{"a byte-order mark", site, key, "\ufeff<configuration>" + property("2", "") + "</configuration>", "\ufeff<configuration>" + property("7", "") + "</configuration>"},
		{"an empty root", site, key, "<configuration/>", "<configuration>\n  <property>\n    <name>" + key + "</name>\n    <value>7</value>\n  </property>\n</configuration>"},
		{"tabs and CRLF", fair, "root.a weight", "<allocations>\r\n\t<pool name=\"a\">\r\n\t\t<maxAMShare>1</maxAMShare>\r\n\t</pool>\r\n</allocations>\r\n",
			"<allocations>\r\n\t<pool name=\"a\">\r\n\t\t<maxAMShare>1</maxAMShare>\r\n\t\t<weight>7</weight>\r\n\t</pool>\r\n</allocations>\r\n"},
		{"an empty queue", fair, "root.é weight", "<allocations>\n  <queue name='é'/>\n</allocations>", "<allocations>\n  <queue name='é'>\n    <weight>7</weight>\n  </queue>\n</allocations>"},
		{"under root", fair, "root.a.b weight", "<allocations><queue name='root'><queue name='a'><queue name='b'><weight>1</weight></queue></queue></queue></allocations>",
			"<allocations><queue name='root'><queue name='a'><queue name='b'><weight>7</weight></queue></queue></queue></allocations>"},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got := edit(t, map[string]string{c.file: c.before}, c.setting)[c.file]; got != c.after {
				t.Errorf("got\n%q, want\n%q", got, c.after)
			}
		})
	}
	t.Run("an included file", func(t *testing.T) {
		including := `<configuration xmlns:xi="http://www.w3.org/2001/XInclude"><xi:include href="more.xml"/></configuration>`
		got := edit(t, map[string]string{site: including, "more.xml": "<configuration>" + property("2", "") + "</configuration>"}, key)
		if got[site] != including || !strings.Contains(got["more.xml"], property("7", "")) {
			t.Errorf("got %q", got)
		}
	})
}

// edit sets a setting to 7 in a folder of these files, requires that it is then in force, and returns the new files.
func edit(t *testing.T, files map[string]string, setting string) map[string]string {
	t.Helper()
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	in := t.TempDir()
	for name, text := range files {
		must(os.WriteFile(filepath.Join(in, name), []byte(text), 0o666))
	}
	scheduler := "fifo"
	if _, ok := files["fair-scheduler.xml"]; ok {
		scheduler = "fair"
	}
	before, err := config.Inputs{Conf: in, Scheduler: scheduler}.Resolve(nil)
	must(err)
	changed := confedit.Open(in, before.Hadoop)
	must(changed.Set(setting, "7"))
	apply(t, changed)
	after, err := config.Inputs{Conf: in, Scheduler: scheduler}.Resolve(nil)
	must(err)
	if k, _ := knob.Read(after.Hadoop).Find(setting); k.Value != "7" {
		t.Errorf("%s is %q", setting, k.Value)
	}
	written := map[string]string{}
	entries, err := os.ReadDir(in)
	must(err)
	for _, entry := range entries {
		text, err := os.ReadFile(filepath.Join(in, entry.Name()))
		must(err)
		written[entry.Name()] = string(text)
	}
	return written
}

// apply runs the command that the user is shown.
func apply(t *testing.T, changed *confedit.Files) {
	t.Helper()
	out := t.TempDir()
	howTo, err := changed.WriteScript(filepath.Join(out, confedit.ScriptFile), out, nil)
	if err != nil || len(howTo.ByHand) > 0 {
		t.Fatal(err, howTo.ByHand)
	}
	if printed, err := exec.CommandContext(t.Context(), "sh", "-c", howTo.Command).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, printed)
	}
}
