package sweep

import (
	"archive/zip"
	"bufio"
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"yarnsim/config"
	"yarnsim/internal/experiments/runs"
	"yarnsim/traces"
)

//go:embed driver.py
var driver []byte

const (
	// rowForm is a line of the driver's output that holds a row: the job's number, and JSON in hexadecimal,
	// which no locale on the way can change.
	rowForm   = "yarnsim-row %d %x\n"
	traceName = "trace.parquet"
	shapeName = "shape.json"
	logLines  = 15
)

var errCommand = errors.New("a scheduler that is a command runs only on this machine; leave out --engine spark")

// Spark runs a sweep through spark-submit.
type Spark struct {
	// Args go to spark-submit, such as "--master=yarn".
	Args []string
	// Binary is yarnsim built for the executors; by default this program.
	Binary string
}

func (s *Spark) engine(workload *traces.Workload) engine {
	return func(ctx context.Context, tasks func(yield func(task) bool), done func(task, runs.Row) error) error {
		submit, err := findSubmit()
		if err != nil {
			return err
		}
		dir, err := os.MkdirTemp("", "yarnsim-spark-")
		if err != nil {
			return err
		}
		defer os.RemoveAll(dir)
		shipped, err := s.pack(dir, workload, tasks)
		if err != nil || len(shipped) == 0 {
			return err
		}
		files := filepath.Join(dir, "yarnsim") + "," + filepath.Join(dir, "jobs.zip")
		args := slices.Concat(s.Args, []string{"--deploy-mode", "client", "--files", files, filepath.Join(dir, "driver.py"), strconv.Itoa(len(shipped))})
		return collect(ctx, submit, args, shipped, done)
	}
}

func findSubmit() (string, error) {
	if home := os.Getenv("SPARK_HOME"); home != "" {
		return exec.LookPath(filepath.Join(home, "bin", "spark-submit"))
	}
	path, err := exec.LookPath("spark-submit")
	if err != nil {
		return "", errors.New("--engine spark needs spark-submit; put it on the PATH, or set SPARK_HOME")
	}
	return path, nil
}

// pack writes the program, the driver and the jobs, and returns the tasks without their jobs.
func (s *Spark) pack(dir string, workload *traces.Workload, tasks func(yield func(task) bool)) (shipped []task, err error) {
	self, _ := os.Executable() // without one, reading fails
	program, err := os.ReadFile(cmp.Or(s.Binary, self))
	if err != nil {
		return nil, err
	}
	shape, err := json.Marshal(shapeOf(workload))
	if err != nil {
		return nil, err
	}
	trace := filepath.Join(dir, "trace", traceName)
	err = errors.Join(os.WriteFile(filepath.Join(dir, "yarnsim"), program, 0o755), os.WriteFile(filepath.Join(dir, "driver.py"), driver, 0o644),
		os.Mkdir(filepath.Dir(trace), 0o755), workload.WriteFile(trace), os.WriteFile(filepath.Join(dir, "trace", shapeName), shape, 0o644))
	if err != nil {
		return nil, err
	}
	file, err := os.Create(filepath.Join(dir, "jobs.zip"))
	if err != nil {
		return nil, err
	}
	defer file.Close()
	archive := zip.NewWriter(file)
	if err := archive.AddFS(os.DirFS(filepath.Dir(trace))); err != nil {
		return nil, err
	}
	for t := range tasks {
		if config.IsCommand(t.job.Scenario.Scheduler) {
			return nil, errCommand
		}
		entry, err := archive.Create(strconv.Itoa(len(shipped)))
		if err == nil {
			err = json.NewEncoder(entry).Encode(t.job)
		}
		if err != nil {
			return nil, err
		}
		shipped = append(shipped, task{row: t.row, key: t.key})
	}
	return shipped, errors.Join(archive.Close(), file.Close())
}

// collect runs spark-submit, and takes the rows out of what it prints.
func collect(ctx context.Context, submit string, args []string, shipped []task, done func(task, runs.Row) error) error {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	cmd := exec.CommandContext(ctx, submit, args...)
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) } // so that it gives its executors back
	cmd.WaitDelay = 20 * time.Second
	var log tail
	cmd.Stderr = &log
	stdout, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return err
	}
	left, lines, printed := len(shipped), bufio.NewReader(stdout), &tail{}
	for line, err := lines.ReadString('\n'); err == nil; line, err = lines.ReadString('\n') {
		var at int
		var text []byte
		var row runs.Row
		if _, err := fmt.Sscanf(line, rowForm, &at, &text); err != nil || json.Unmarshal(text, &row) != nil || at < 0 || at >= len(shipped) {
			_, _ = printed.Write([]byte(line))
			continue
		}
		left--
		if ctx.Err() == nil {
			if err := done(shipped[at], row); err != nil {
				stop(err)
			}
		}
	}
	err = cmd.Wait()
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if left > 0 {
		return fmt.Errorf("spark-submit ended with %d of %d runs left (%v); the same command goes on from there. It said:\n%s\n%s",
			left, len(shipped), cmp.Or(err, errors.New("no error")), log.String(), printed.String())
	}
	return nil
}

// A tail keeps the end of a log.
type tail struct{ text []byte }

func (t *tail) Write(p []byte) (int, error) {
	t.text = append(t.text[max(0, len(t.text)-1<<16):], p...)
	return len(p), nil
}

// String leaves out Java's stack frames and Spark's routine lines.
func (t *tail) String() string {
	lines := slices.DeleteFunc(strings.Split(string(t.text), "\n"), func(line string) bool {
		return strings.TrimSpace(line) == "" || strings.HasPrefix(line, "\t") || strings.Contains(line, " INFO ")
	})
	return strings.Join(lines[max(0, len(lines)-logLines):], "\n")
}

// RunShipped is the executor's side of Spark: it runs one job of an archive, and prints its row for the driver.
func RunShipped(ctx context.Context, archivePath string, number int, out io.Writer) error {
	archive, err := zip.OpenReader(archivePath)
	if err != nil {
		return err
	}
	defer archive.Close()
	var j job
	entry, err := archive.Open(strconv.Itoa(number))
	if err == nil {
		err = json.NewDecoder(entry).Decode(&j)
	}
	if err != nil || j.Scenario == nil {
		return fmt.Errorf("%s has no job %d", archivePath, number)
	} else if config.IsCommand(j.Scenario.Scheduler) {
		return errCommand
	}
	workload, err := readShippedTrace(archive, j)
	if err != nil {
		return err
	}
	row, err := json.Marshal(j.run(ctx, workload, nil))
	err = cmp.Or(ctx.Err(), err)
	if err == nil {
		_, err = fmt.Fprintf(out, rowForm, number, row)
	}
	return err
}

func readShippedTrace(archive *zip.ReadCloser, j job) (*traces.Workload, error) {
	entry, err := archive.Open(traceName)
	if err != nil {
		return nil, err
	}
	trace, _, err := traces.Read(traceName, entry)
	if err != nil {
		return nil, err
	}
	shape, err := fs.ReadFile(archive, shapeName)
	if err != nil {
		return nil, err
	}
	var rest workloadShape
	if err := json.Unmarshal(shape, &rest); err != nil {
		return nil, err
	}
	rest.Apps = trace.Apps
	for i := range rest.Apps {
		app := &rest.Apps[i]
		app.Admitted, app.ShiftedMs = rest.Admitted[app.ID], rest.ShiftedMs[app.ID]
	}
	return j.Change.of(&rest.Workload)
}

// A workloadShape is what a trace does not hold of a workload: its window, and which applications a what-if has moved or shifted.
type workloadShape struct {
	traces.Workload
	Admitted  map[string]bool
	ShiftedMs map[string]int64
}

func shapeOf(w *traces.Workload) workloadShape {
	s := workloadShape{*w, map[string]bool{}, map[string]int64{}}
	for _, app := range w.Apps {
		if app.Admitted || app.ShiftedMs != 0 {
			s.Admitted[app.ID], s.ShiftedMs[app.ID] = app.Admitted, app.ShiftedMs
		}
	}
	s.Apps = nil
	return s
}
