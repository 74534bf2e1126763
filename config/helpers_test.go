package config

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"yarnsim/traces"
)

// inFolder makes a new folder the current one, and writes files there, given as name and content in turn.
func inFolder(t *testing.T, files ...string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for i := 0; i < len(files); i += 2 {
		if err := os.MkdirAll(filepath.Dir(files[i]), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(files[i], []byte(files[i+1]), 0o666); err != nil {
			t.Fatal(err)
		}
	}
}

// site returns a Hadoop file whose second line is the first entry. An entry is XML, or key=value.
func site(entries ...string) string {
	text := `<configuration xmlns:xi="http://www.w3.org/2001/XInclude">` + "\n"
	for _, entry := range entries {
		if key, value, _ := strings.Cut(entry, "="); entry[0] != '<' {
			entry = fmt.Sprintf("<property><name>%s</name><value>%s</value></property>", key, value)
		}
		text += entry + "\n"
	}
	return text + "</configuration>\n"
}

func resolve(t *testing.T, in Inputs, workload *traces.Workload) *Resolved {
	t.Helper()
	resolved, err := in.Resolve(workload)
	if err != nil {
		t.Fatal(err)
	}
	return resolved
}

func workloadOf(t *testing.T, csv string) *traces.Workload {
	t.Helper()
	workload, _, err := traces.Read("trace.csv", strings.NewReader(csv))
	if err != nil {
		t.Fatal(err)
	}
	return workload
}

// mentions requires the text of a value, such as an error or a list of warnings, to hold each part.
func mentions(t *testing.T, value any, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if text := filepath.ToSlash(fmt.Sprint(value)); !strings.Contains(text, part) {
			t.Errorf("want %q in: %.600s", part, text)
		}
	}
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s is %v, want %v", what, got, want)
	}
}
