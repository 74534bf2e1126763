package main

import (
	"archive/zip"
	"encoding/xml"
	"io/fs"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"yarnsim/internal/files/testfiles"
	"yarnsim/internal/hadoopconf/catalog"
)

// hadoopResource reads a file from the one of the referee's jars whose name begins so.
func hadoopResource(t *testing.T, jar, name string) []byte {
	t.Helper()
	testfiles.Tool(t, "mvn")
	testfiles.Tool(t, "javac")
	build, err := output(exec.CommandContext(t.Context(), filepath.Join("hadoop", "build")))
	if err != nil {
		t.Fatal(err)
	}
	jars := filepath.SplitList(strings.TrimSpace(string(read(t, build, "classpath"))))
	i := slices.IndexFunc(jars, func(path string) bool { return strings.HasPrefix(filepath.Base(path), jar) })
	if i < 0 {
		t.Fatalf("the referee has no %s", jar)
	}
	archive, err := zip.OpenReader(jars[i])
	if err != nil {
		t.Fatal(err)
	}
	defer archive.Close()
	text, err := fs.ReadFile(archive, name)
	if err != nil {
		t.Fatal(err)
	}
	return text
}

func TestTheCatalogueHasEveryKeyOfYarnDefault(t *testing.T) {
	var defaults struct {
		Properties []struct {
			Name  string `xml:"name"`
			Value string `xml:"value"`
		} `xml:"property"`
	}
	if err := xml.Unmarshal(hadoopResource(t, "hadoop-yarn-common", "yarn-default.xml"), &defaults); err != nil {
		t.Fatal(err)
	}
	if len(defaults.Properties) < 600 {
		t.Fatalf("only %d keys were read", len(defaults.Properties))
	}
	for _, p := range defaults.Properties {
		switch entry, known := catalog.Lookup(strings.TrimSpace(p.Name)); {
		case !known:
			t.Errorf("%s is not in the catalogue", p.Name)
		case entry.Status == catalog.Ignored && strings.TrimSpace(p.Value) != "" && !entry.IsDefault(p.Value) && !strings.Contains(p.Value, "${"):
			t.Errorf("%s would get a warning for Hadoop's own default, %q", p.Name, p.Value)
		}
	}
}
