package server_test

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"yarnsim/cli"
	"yarnsim/internal/files/testfiles"
	"yarnsim/internal/web/browser"
)

// This file has what the tests in a browser share.

// TestMain is the command line itself when it is started under that name.
func TestMain(m *testing.M) {
	if filepath.Base(os.Args[0]) == "yarnsim" {
		os.Exit(cli.Main(os.Args[1:], os.Stdout, os.Stderr))
	}
	defer browser.Close()
	m.Run()
}

// A browserServer is a process of yarnsim serve.
type browserServer struct {
	t testing.TB
	// dir is where it works, and holds the program and the jobs.
	dir     string
	args    []string
	process *exec.Cmd
	address string
}

func browserServe(t testing.TB, args ...string) *browserServer {
	t.Helper()
	testfiles.Tool(t, "chromium")
	s := &browserServer{t: t, dir: t.TempDir(), args: args}
	program, err := os.Executable()
	err = errors.Join(err, os.Symlink(program, filepath.Join(s.dir, "yarnsim")))
	err = errors.Join(err, os.Symlink(filepath.Join(testfiles.Root(), "examples"), filepath.Join(s.dir, "examples")))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.stop)
	s.start()
	return s
}

// browserExample returns the arguments that open a folder of examples/, and some more.
func browserExample(name string, more ...string) []string {
	return append([]string{"examples/" + name + "/trace.csv", "--scenario", "examples/" + name + "/scenario.yaml"}, more...)
}

func (s *browserServer) command(args ...string) *exec.Cmd {
	command := exec.Command(filepath.Join(s.dir, "yarnsim"), args...)
	command.Dir = s.dir
	return command
}

func (s *browserServer) start(more ...string) {
	s.t.Helper()
	var complaints bytes.Buffer
	process := s.command(slices.Concat([]string{"serve", "--out", "jobs"}, s.args, more)...)
	process.Stderr = &complaints
	output, err := process.StdoutPipe()
	if err = errors.Join(err, process.Start()); err != nil {
		s.t.Fatal(err)
	}
	line, err := bufio.NewReader(output).ReadString('\n')
	if err != nil {
		s.t.Fatalf("serve printed no address: %v\n%s", process.Wait(), &complaints)
	}
	s.process, s.address = process, strings.TrimSpace(line)
}

func (s *browserServer) stop() {
	if s.process != nil {
		_ = s.process.Process.Signal(os.Interrupt)
		_ = s.process.Wait() // its status is for the tests of the command
		s.process = nil
	}
}

// shell returns what a command line prints, whether or not it meets its targets.
func (s *browserServer) shell(line string) string {
	s.t.Helper()
	const missed = 3
	command := exec.Command("sh", "-c", line)
	command.Dir = s.dir
	command.Env = append(os.Environ(), "PATH="+s.dir+string(os.PathListSeparator)+os.Getenv("PATH"))
	output, err := command.CombinedOutput()
	if err != nil && command.ProcessState.ExitCode() != missed {
		s.t.Fatalf("%s: %v\n%s", line, err, output)
	}
	return string(output)
}

// A browserPage is a tab of the workbench.
type browserPage struct {
	*browser.Tab
	t      testing.TB
	server *browserServer
}

func (s *browserServer) visit(rest string) browserPage {
	s.t.Helper()
	return browserPage{browser.Visit(s.t, s.address, rest), s.t, s}
}

func browserCapacity(queue string) string {
	return "yarn.scheduler.capacity.root." + queue + ".capacity"
}
func browserField(name string) string  { return fmt.Sprintf(".editor [name=%q]", name) }
func browserQueue(path string) string  { return fmt.Sprintf(".queue[data-path=%q] ", path) }
func browserSlider(path string) string { return browserQueue(path) + "[type=range]" }

func (p browserPage) value(field string) string {
	p.t.Helper()
	return browser.Call[string](p.Tab, `(selector) => probe.find(selector).value`, browserField(field))
}

// fill types over a control, and waits for what the server makes of that.
func (p browserPage) fill(selector, text string) {
	p.t.Helper()
	p.Fill(selector, text)
	p.Await(selector, "")
}

func (p browserPage) enter(field, text string) {
	p.t.Helper()
	p.fill(browserField(field), text)
}

// set finds a setting by its key, and gives it a value.
func (p browserPage) set(key, value string) {
	p.t.Helper()
	p.fill(`[aria-label="Find a setting"]`, key)
	p.enter("settings."+key, value)
}

// mistakeAt returns what a screen reader says of a field that is marked as wrong.
func (p browserPage) mistakeAt(field string) string {
	p.t.Helper()
	return browser.Call[string](p.Tab, `(selector) => {
		const field = probe.find(selector);
		return field.ariaInvalid ? field.ariaDescribedByElements.map((element) => element.textContent).join() : "";
	}`, browserField(field))
}

// order clicks a button that starts a job, and waits until the page shows a view of that job by itself.
func (p browserPage) order(selector, button, view string) {
	p.t.Helper()
	shown := browser.Eval[string](p.Tab, `document.querySelector(".view")?.dataset.job ?? ""`)
	p.Click(selector, button)
	p.Await(fmt.Sprintf(".view[data-view=%s]:not([data-job=%q]) h1, .alerts p, .job > .error", view, shown), "")
	if refusal := p.Text(".alerts p, .job > .error"); refusal != "" {
		p.t.Fatal(refusal)
	}
}

func (p browserPage) run() {
	p.t.Helper()
	p.order(".runbar button", "Run", "comparison")
}

func (p browserPage) openView(name string) {
	p.t.Helper()
	p.Click("[aria-label=Views] a", name)
}

// want requires that the elements of a selector have each of some parts in their text.
func (p browserPage) want(selector string, parts ...string) {
	p.t.Helper()
	text := p.Text(selector)
	for _, part := range parts {
		if !strings.Contains(text, part) {
			p.t.Errorf("%s lacks %q:\n%.3000s", selector, part, text)
		}
	}
}

func (p browserPage) wantNo(selector string) {
	p.t.Helper()
	if texts := p.Texts(selector); len(texts) > 0 {
		p.t.Errorf("the page has %s: %.1000q", selector, texts)
	}
}

func (p browserPage) wantValue(field, want string) {
	p.t.Helper()
	if got := p.value(field); got != want {
		p.t.Errorf("%s is %q, want %q", field, got, want)
	}
}

func browserSqueeze(text string) string { return strings.Join(strings.Fields(text), " ") }

// wantPrinted requires that an output has each row of the view's tables, or of those with some titles.
func (p browserPage) wantPrinted(output string, titles ...string) {
	p.t.Helper()
	tables := slices.DeleteFunc(p.Tables(), func(table browser.Table) bool { return titles != nil && !slices.Contains(titles, table.Title) })
	if len(tables) < max(1, len(titles)) {
		p.t.Fatalf("the view has only %d tables, under %q", len(tables), p.Texts(".view h2"))
	}
	for _, table := range tables {
		for _, row := range table.Rows {
			if line := browserSqueeze(strings.Join(row, " ")); !strings.Contains(browserSqueeze(output), line) {
				p.t.Fatalf("%s has the row %q, and the command prints:\n%s", table.Title, line, output)
			}
		}
	}
}

// wantAsItsCommand holds a job's answer to what its command line prints, and returns that.
func (p browserPage) wantAsItsCommand() string {
	p.t.Helper()
	p.openView("Answer")
	p.Click(".origin button", "Command line")
	output := p.server.shell(p.Text(".origin pre"))
	p.wantPrinted(output)
	return output
}

// wantRunAsItsCommands does so for each view of a run, and ends in its comparison. It returns what compare prints.
func (p browserPage) wantRunAsItsCommands() string {
	p.t.Helper()
	output := p.wantAsItsCommand()

	// The browser works these out itself: the start's p95, and the duration's p50 and p95.
	p.openView("Report")
	if figures := strings.Join(p.Texts(".figures dd")[1:4], " "); !strings.Contains(browserSqueeze(output), figures) {
		p.t.Errorf("the report has the figures %q, and the command prints:\n%s", figures, output)
	}

	p.openView("Take away")
	output = p.server.shell(browser.Eval[string](p.Tab, `probe.find(".view pre", "yarnsim compare").textContent`))
	p.openView("Comparison")
	p.wantPrinted(output, "Side by side")
	return output
}

// checkLooks holds the page as it is now to axe-core in both themes, and to both widths.
func (p browserPage) checkLooks() {
	p.t.Helper()
	p.CheckAccess()
	p.Click(".brand button", "Dark theme")
	p.want("[data-theme=dark] .brand", "yarnsim")
	p.CheckAccess()
	p.Click(".brand button", "Dark theme")
	p.CheckLayout()
}
