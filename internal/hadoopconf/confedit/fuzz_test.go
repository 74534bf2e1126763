package confedit_test

import (
	"os"
	"path/filepath"
	"testing"

	"yarnsim/config"
	"yarnsim/internal/hadoopconf"
	"yarnsim/internal/hadoopconf/confedit"
	"yarnsim/internal/hadoopconf/knob"
)

// FuzzEdit requires that an edit of any file that loads is refused, or is in force afterwards.
func FuzzEdit(f *testing.F) {
	f.Add("<configuration>\r\n\t<property><name>yarn.b</name><value> 1 <!-- 1 --></value><final>true</final></property></configuration>", false)
	f.Add("<?xml version='1.0' encoding='ISO-8859-1'?><configuration><!-- \xe9 --><property name='yarn.b' value='1'/></configuration>", false)
	f.Add("<allocations>\n <queue name='root'><pool name='a'><weight><![CDATA[2]]></weight></pool></queue></allocations>", true)
	f.Add("<allocations><queue name='a'/></allocations>", true)
	dirs := map[bool]string{false: f.TempDir(), true: f.TempDir()}
	f.Fuzz(func(t *testing.T, text string, fair bool) {
		name, setting := hadoopconf.SiteFile, "yarn.b"
		if fair {
			name, setting = hadoopconf.FairFile, "root.a weight"
		}
		in := config.Inputs{Conf: filepath.Join(dirs[fair], name), Scheduler: "fair"}
		if err := os.WriteFile(in.Conf, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
		before, err := in.Resolve(nil)
		if err != nil {
			return
		}
		changed := confedit.Open(in.Conf, before.Hadoop)
		if changed.Set(setting, "7") != nil {
			return
		}
		diff, _ := changed.Diff()
		apply(t, changed)
		after, err := in.Resolve(nil)
		if err != nil {
			t.Fatal(err, "\n", diff)
		}
		if k, _ := knob.Read(after.Hadoop).Find(setting); k.Value != "7" {
			t.Errorf("%s is %q after\n%s", setting, k.Value, diff)
		}
	})
}
