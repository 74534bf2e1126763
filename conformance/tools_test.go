package main

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func read(t *testing.T, path ...string) []byte {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		t.Fatal(err)
	}
	return text
}

func TestComparisonFindsEachKindOfDifference(t *testing.T) {
	const container = "a,1,2,n02,1024,1,4500,20000,killed\n"
	hadoop := filepath.Join(unpacked(t, "testdata/kill-app.txtar"), "expected")
	for _, c := range []struct{ name, file, from, to, want string }{
		{"another number", "containers.csv", container, "a,1,99,n02,1024,1,4500,20000,killed\n", ""},
		{"another node", "containers.csv", container, "a,1,2,n01,1024,1,4500,20000,killed\n", "at 4500 ms, only Hadoop: allocated"},
		{"a late release", "containers.csv", container, "a,1,2,n02,1024,1,4500,20001,killed\n", "at 20000 ms, only Hadoop: killed"},
		{"another exit", "containers.csv", container, "a,1,2,n02,1024,1,4500,20000,lost\n", "only yarnsim: lost"},
		{"one container twice", "containers.csv", container, container + container, "at 4500 ms, only yarnsim: allocated"},
		{"another state", "apps.csv", "KILLED", "FAILED", `a has state "FAILED"; Hadoop "KILLED"`},
		{"another queue", "apps.csv", "b,root.default", "b,root.other", "b has queue"},
		{"one application more", "apps.csv", "\nb,", "\nc,,,NEW,0,,,\nb,", "yarnsim has 3 applications"},
	} {
		t.Run(c.name, func(t *testing.T) {
			changed := filepath.Join(unpacked(t, "testdata/kill-app.txtar"), "expected")
			text := string(read(t, changed, c.file))
			if !strings.Contains(text, c.from) {
				t.Fatalf("%s lacks %q", c.file, c.from)
			}
			if err := os.WriteFile(filepath.Join(changed, c.file), []byte(strings.Replace(text, c.from, c.to, 1)), 0o666); err != nil {
				t.Fatal(err)
			}
			if err := compare(hadoop, changed); (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
				t.Errorf("got %v, want %q", err, c.want)
			}
		})
	}
}

func TestAKeptCaseUnpacksAsItWas(t *testing.T) {
	for _, recording := range []string{"kill-app.txtar", "fair-1.txtar.gz"} {
		folder, kept := unpacked(t, filepath.Join("testdata", recording)), t.TempDir()
		if err := pack(folder, kept); err != nil {
			t.Fatal(err)
		}
		again := unpacked(t, filepath.Join(kept, filepath.Base(folder)+recording[strings.Index(recording, "."):]))
		for _, name := range []string{"trace.csv", "conf/yarn-site.xml", "expected/containers.csv"} {
			if !bytes.Equal(read(t, folder, name), read(t, again, name)) {
				t.Errorf("%s of %s has changed", name, recording)
			}
		}
	}
}

func TestASeedStillMeansTheRecordedCase(t *testing.T) {
	if _, err := exec.LookPath("python3"); err != nil {
		t.Skip("the generator needs python3")
	}
	w := workshop{source: "."}
	families, err := w.generate(t.Context(), "families")
	if err != nil {
		t.Fatal(err)
	}
	for family := range strings.FieldsSeq(families) {
		recorded, fresh := unpacked(t, "testdata/"+family+"-1.txtar.gz"), t.TempDir()
		if _, err := w.generate(t.Context(), "random", family, "1", fresh); err != nil {
			t.Fatal(err)
		}
		for _, name := range []string{"trace.csv", "nodes.csv", "conf/yarn-site.xml"} {
			if !bytes.Equal(read(t, recorded, name), read(t, fresh, name)) {
				t.Errorf("%s of %s-1 is not the recorded one", name, family)
			}
		}
	}
}

func TestABenchAgainstAnotherBuildRunsThatBuild(t *testing.T) {
	if _, err := exec.LookPath("taskset"); err != nil {
		t.Skip("it needs taskset")
	}
	w := workshop{yarnsim: "yarnsim"}
	folder := unpacked(t, "testdata/kill-app.txtar")
	var out strings.Builder
	if err := w.benchAgainstBuild(t.Context(), &out, "small", "fifo", folder, w.yarnsim); err != nil {
		t.Fatal(err)
	}
	if !regexp.MustCompile(`^small +fifo +.*B +.*B( +\d+\.\d{3}){3}\n$`).MatchString(out.String()) {
		t.Errorf("got %q, want two peaks and three ratios", out.String())
	}
	err := w.benchAgainstBuild(t.Context(), &out, "small", "fifo", folder, "no-such-build")
	if err == nil || !strings.Contains(err.Error(), "no-such-build") {
		t.Errorf("got %v, want an error that names the missing build", err)
	}
}
