package traces_test

import (
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"yarnsim/traces"
)

func TestWhatAnApplicationAsksOfYARNSurvivesARoundTrip(t *testing.T) {
	const text = "app_id,submit_ms,unmanaged_am,lifetime_ms,modify_acl,submit_host,duration_ms,resource_profile,resize_after_ms,resize_memory_mb,resize_vcores\n" +
		"a,0,true,60000,\", eng\",gateway,5000,large,1000,4096,2\n" +
		"b,1,,,,,5000,,,,\n"
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "typed.csv"), []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	typed, _, err := traces.ReadFile(filepath.Join(dir, "typed.csv"))
	if err != nil {
		t.Fatal(err)
	}
	a, want := typed.Apps[0], traces.Sizing{Profile: "large", ResizeAfterMs: 1000, ResizeMemoryMB: 4096, ResizeVCores: 2}
	if !a.UnmanagedAM || a.LifetimeMs != 60000 || a.ModifyACL != ", eng" || a.SubmitHost != "gateway" || *a.Tasks[0].Sizing != want {
		t.Fatalf("it is read as %+v, with %+v", a, a.Tasks[0].Sizing)
	}
	for _, name := range []string{"again.csv", "again.parquet"} {
		if err := typed.WriteFile(filepath.Join(dir, name)); err != nil {
			t.Fatal(err)
		}
		again, _, err := traces.ReadFile(filepath.Join(dir, name))
		if err != nil || !reflect.DeepEqual(again.Apps, typed.Apps) {
			t.Errorf("%s gives %+v and %v, want %+v", name, again, err, typed.Apps)
		}
	}
}
