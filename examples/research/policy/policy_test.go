package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"yarnsim/internal/files/testfiles"
)

// A module is a researcher's own folder, outside the repository.
type module struct {
	*testing.T
	dir string
}

func (m module) run(name string, args ...string) string {
	m.Helper()
	cmd := exec.CommandContext(m.Context(), name, args...)
	cmd.Dir, cmd.Env = m.dir, append(os.Environ(), "GOPROXY=off", "GOWORK=off", "GOFLAGS=-buildvcs=false")
	out, err := cmd.CombinedOutput()
	if err != nil {
		m.Fatalf("%s %q: %v\n%s", name, args, err, out)
	}
	return string(out)
}

func (m module) read(path string) []byte {
	m.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		m.Fatal(err)
	}
	return text
}

func (m module) write(name string, text []byte) {
	m.Helper()
	if err := os.WriteFile(filepath.Join(m.dir, name), text, 0o666); err != nil {
		m.Fatal(err)
	}
}

// contendedTrace overloads four nodes with jobs whose maps prefer hosts.
func contendedTrace() []byte {
	trace := []byte("app_id,submit_ms,app_type,stage,count,duration_ms,memory_mb,hosts\n")
	for i := range 30 {
		app := fmt.Sprintf("app%d,%d,%s", i, 3000*i, []string{"mapreduce", "generic"}[i%2])
		for block := range 3 {
			trace = fmt.Appendf(trace, "%s,map,%d,%d,2048,n%d\n", app, 1+i%7, 9000+700*i, 1+(i+block)%4)
		}
		trace = fmt.Appendf(trace, "%s,reduce,2,8000,3072,\n", app)
	}
	return trace
}

func TestInAModuleOfItsOwn(t *testing.T) {
	m, root := module{t, t.TempDir()}, testfiles.Root()
	source := m.read("main.go")
	if lines := bytes.Count(source, []byte("\n")); lines >= 60 {
		t.Errorf("main.go has %d lines, and must have under 60", lines)
	}
	if !bytes.Contains(m.read(filepath.Join(root, "docs", "research.md")), source[bytes.Index(source, []byte("package main")):]) {
		t.Error("docs/research.md does not show main.go as it is")
	}
	m.write("main.go", source)
	m.write("policy.py", m.read("policy.py"))
	m.write("trace.csv", contendedTrace())
	// go mod tidy would need the network. With yarnsim's own requirements, the module cache has all that the build reads.
	m.write("go.mod", m.read(filepath.Join(root, "go.mod")))
	m.write("go.sum", m.read(filepath.Join(root, "go.sum")))
	m.run("go", "mod", "edit", "-module", "mypolicy", "-require", "yarnsim@v0.0.0", "-replace", "yarnsim="+root)
	m.run("go", "build", "-o", "mypolicy.exe", ".")
	program := filepath.Join(m.dir, "mypolicy.exe")
	scenario := []string{"trace.csv", "--nodes", "4", "--racks", "2", "--node-memory", "16GiB", "--tables", "csv"}

	compared := m.run(program, append([]string{"compare", "--seeds", "2", "--out", "comparison"}, scenario...)...)
	if want := "Comparison of capacity, fair, fifo and local-first\n"; !strings.HasPrefix(compared, want) {
		t.Errorf("want %sgot %s", want, compared)
	}
	if explained := m.run(program, "explain", "comparison/4-local-first", "--try"); !strings.Contains(explained, "Change yarnsim.policy.max-am-share") {
		t.Errorf("explain does not run the policy again with its limit changed:\n%s", explained)
	}
	if swept := m.run(program, "sweep", "trace.csv", "--vary", "scheduler=fair,local-first", "--vary", "nodes=4,8"); strings.Count(swept, "\n  local-first ") != 2 {
		t.Errorf("sweep does not have a row for each size:\n%s", swept)
	}

	t.Run("the Python twin gives the same tables", func(t *testing.T) {
		m := module{t, m.dir}
		testfiles.Tool(t, "python3")
		m.run(program, append([]string{"run", "--scheduler", "exec:python3 policy.py", "--out", "python"}, scenario...)...)
		table := func(folder, name string) []byte { return m.read(filepath.Join(m.dir, folder, name+".csv")) }
		for _, name := range []string{"apps", "containers", "waits", "queues", "nodes"} {
			if !bytes.Equal(table("python", name), table("comparison/4-local-first", name)) {
				t.Errorf("%s differs", name)
			}
		}
		m.run(program, append([]string{"run", "--scheduler", "least-attained", "--out", "other"}, scenario...)...)
		if bytes.Equal(table("python", "containers"), table("other", "containers")) {
			t.Error("another policy gives the same too, so the trace shows nothing")
		}
	})
}
