package results

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"

	"yarnsim/config"
	"yarnsim/model"
	"yarnsim/sim"
	"yarnsim/traces"
)

// The tests here run in a synctest bubble, which fails if a goroutine is left waiting at its end.

// busyRecorder returns a recorder that knows of one application, ten nodes, the root and two leaves.
func busyRecorder() *Recorder {
	r := NewRecorder(&config.Scenario{Nodes: make([]model.NodeSpec, 10)}, &traces.Workload{Apps: []traces.App{{ID: "a"}}})
	for id := range model.NodeID(10) {
		r.NodeChanged(0, &model.NodeReport{ID: id, NodeSpec: model.NodeSpec{Name: fmt.Sprint("n", id), Capacity: gib(64)}, Active: true})
	}
	r.QueueDefined(0, &model.QueueReport{ID: 0, Parent: -1, Path: "root"})
	r.QueueDefined(0, &model.QueueReport{ID: 1, Path: "root.a"})
	r.QueueDefined(0, &model.QueueReport{ID: 2, Path: "root.b"})
	return r
}

// runContainers reports containers one after the other, each of 10 ms, and returns when the last has ended.
func runContainers(r *Recorder, count int) (end sim.Time) {
	random := sim.Stream(1, "containers")
	for number := range int32(count) {
		c := model.ContainerReport{Number: number, Queue: model.QueueID(1 + random.IntN(2)), Node: model.NodeID(random.IntN(10)),
			Size: gib(1 + random.Int64N(8)), Allocated: end, Released: end + 10, Exit: model.Succeeded}
		r.ContainerAllocated(&c)
		r.QueueUsed(c.Allocated, c.Queue, &model.Usage{Used: c.Size, Pending: gib(1)})
		r.ContainerEnded(&c)
		r.QueueUsed(c.Released, c.Queue, &model.Usage{})
		end = c.Released
	}
	return end
}

func create(t *testing.T, dir string, r *Recorder) *Folder {
	t.Helper()
	folder, err := Create(dir, "csv", r)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(folder.Discard)
	return folder
}

func expectEmpty(t *testing.T, dir string) {
	t.Helper()
	if entries, err := os.ReadDir(dir); err != nil || len(entries) > 0 {
		t.Errorf("the folder holds %v (%v)", entries, err)
	}
}

func TestCountingInTheBackgroundGivesTheSameResult(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const containers = 5*batchLength + 7
		alone := busyRecorder()
		want := finish(t, alone, runContainers(alone, containers))

		dir := t.TempDir()
		r := busyRecorder()
		folder := create(t, dir, r)
		got := finish(t, r, runContainers(r, containers))
		if !isSame(got, want) || got.Apps[0].Containers != containers {
			t.Errorf("got %+v, want %+v", got.Summary, want.Summary)
		}
		if err := errors.Join(folder.Write(got, nil), folder.Commit()); err != nil {
			t.Fatal(err)
		}
		table, err := os.ReadFile(filepath.Join(dir, "containers.csv"))
		if err != nil {
			t.Fatal(err)
		}
		rows := strings.Fields(string(table))[1:]
		if len(rows) != containers {
			t.Fatalf("the table has %d rows, want %d", len(rows), containers)
		}
		for number, row := range rows {
			if !strings.HasPrefix(row, fmt.Sprintf("a,0,%d,", number)) {
				t.Fatalf("row %d is %s", number, row)
			}
		}
	})
}

func TestAFailedWriteShowsWhileTheRunGoesOn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dir := t.TempDir()
		r := busyRecorder()
		folder := create(t, dir, r)
		if err := folder.containers.file.Close(); err != nil {
			t.Fatal(err)
		}
		end := runContainers(r, 5*batchLength)
		if err := r.Err(); err == nil || !strings.HasPrefix(err.Error(), "cannot write "+dir+": ") {
			t.Errorf("the recorder's error is %v", err)
		}
		if _, err := r.Finish(model.Outcome{End: end}); !errors.Is(err, os.ErrClosed) {
			t.Errorf("Finish gave %v", err)
		}
		folder.Discard()
		expectEmpty(t, dir)
	})
}

func TestAPanicInTheBackgroundIsTheError(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := busyRecorder()
		create(t, t.TempDir(), r)
		r.QueueUsed(0, 99, &model.Usage{}) // there is no such queue
		_, err := r.Finish(model.Outcome{End: runContainers(r, batchLength)})
		if err == nil || !strings.Contains(err.Error(), "a bug stopped") || !strings.Contains(err.Error(), "index out of range [99]") {
			t.Errorf("Finish gave %v", err)
		}
	})
}

func TestAPanicOfTheReportIsTheError(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dir := t.TempDir()
		r := busyRecorder()
		folder := create(t, dir, r)
		err := folder.Write(finish(t, r, runContainers(r, 10)), func(*Result) ([]byte, error) { panic("no ink") })
		if err == nil || !strings.Contains(err.Error(), "no ink") {
			t.Errorf("Write gave %v", err)
		}
		folder.Discard()
		expectEmpty(t, dir)
	})
}

func TestDiscardEndsTheBackgroundOfAnUnfinishedRun(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dir := t.TempDir()
		r := busyRecorder()
		folder := create(t, dir, r)
		runContainers(r, 3*batchLength)
		folder.Discard()
		expectEmpty(t, dir)
	})
}
