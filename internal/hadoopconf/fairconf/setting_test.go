package fairconf_test

import (
	"os"
	"path/filepath"
	"testing"

	"yarnsim/config"
	"yarnsim/internal/hadoopconf/fairconf"
)

// Hadoop's AllocationFileQueueParser lays a second declaration of a queue over the first.
const declaredTwice = `<queue name="a"><maxRunningApps>3</maxRunningApps><schedulingMode>fifo</schedulingMode></queue>
	<pool name=" a "><weight>2</weight></pool><user name="ann "><maxRunningApps>4</maxRunningApps></user>`

func overridden(t *testing.T, body string, overrides map[string]string) *config.Resolved {
	t.Helper()
	path := filepath.Join(t.TempDir(), "fair-scheduler.xml")
	if err := os.WriteFile(path, []byte("<allocations>"+body+"</allocations>"), 0o600); err != nil {
		t.Fatal(err)
	}
	resolved, err := config.Inputs{Conf: path, Scheduler: "fair", Properties: overrides}.Resolve(nil)
	if err != nil {
		t.Fatal(err)
	}
	return resolved
}

func TestTextIsWhatTheSchedulerReads(t *testing.T) {
	for _, body := range []string{declaredTwice, `<queue name="root"><queue name="a"><maxRunningApps>3</maxRunningApps>
		<schedulingPolicy>fifo</schedulingPolicy><weight>1</weight><weight>2</weight></queue></queue>`} {
		file := overridden(t, body, nil).Hadoop.Allocations
		for name, want := range map[string]string{
			"root.a maxRunningApps": "3", "root.a.weight": "2", "root.a schedulingPolicy": "fifo",
			"root weight": "", "root.b weight": "", "user ann maxRunningApps": "",
		} {
			if setting, _ := fairconf.ParseSetting(name); setting.Text(file) != want {
				t.Errorf("%s is %q, want %q", name, setting.Text(file), want)
			}
		}
	}
}

func TestSetReachesTheScheduler(t *testing.T) {
	resolved := overridden(t, declaredTwice, map[string]string{
		"root.a maxRunningApps": "", "root.a schedulingPolicy": "", "root.b.c weight": "5", "root maxRunningApps": "7", "user ann maxRunningApps": "1",
	})
	file, err := fairconf.Read(resolved.Hadoop)
	if err != nil {
		t.Fatal(err)
	}
	if a := file.Queue("root.a"); a.MaxRunningApps != fairconf.UnlimitedApps || a.Policy != fairconf.Fair || a.Weight != 2 {
		t.Errorf("with its limit and its policy taken out, root.a has %+v", a.Settings)
	}
	if weight, root, ann := file.Queue("root.b.c").Weight, file.Root.MaxRunningApps, file.MaxAppsOf("ann"); weight != 5 || root != 7 || ann != 1 {
		t.Errorf("root.b.c has the weight %v, and root and ann may run %d and %d applications; want 5, 7 and 1", weight, root, ann)
	}
}
