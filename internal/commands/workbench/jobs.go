package workbench

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"yarnsim/internal/commands"
	"yarnsim/internal/web/page"
)

// The limits on jobs.
const (
	jobsAtOnce     = 2
	mostUnfinished = 8
	mostKept       = 500
)

// A Kind says which command a job runs.
type Kind string

// The kinds. An order may have those that are exported.
const (
	storedResult Kind = "result"
	baseline     Kind = "baseline"
	Run          Kind = "run"
	Plan         Kind = "plan"
	Tune         Kind = "tune"
	Try          Kind = "try"
)

// The states of a job.
const (
	waiting   = "waiting"
	running   = "running"
	done      = "done"
	failed    = "failed"
	cancelled = "cancelled"
)

// A Job is one command that the workbench has run or will run. The OpenAPI description says what each field means.
type Job struct {
	ID        int           `json:"id"`
	Kind      Kind          `json:"kind"`
	Name      string        `json:"name"`
	State     string        `json:"state"`
	Progress  float64       `json:"progress,omitempty"`
	Doing     string        `json:"doing,omitempty"`
	Error     string        `json:"error,omitempty"`
	Started   time.Time     `json:"started"`
	Draft     Draft         `json:"draft"`
	Baseline  int           `json:"baseline,omitempty"`
	Of        int           `json:"of,omitempty"`
	Outdated  bool          `json:"outdated,omitempty"`
	Command   string        `json:"command,omitempty"`
	Targets   string        `json:"targets,omitempty"`
	Remedies  []page.Remedy `json:"remedies,omitempty"`
	Views     []string      `json:"views"`
	Downloads []string      `json:"downloads"`
}

type job struct {
	record
	// dir is the job's own folder, and output the one that its command writes.
	dir, output string
	progress    progress
	cancel      context.CancelCauseFunc // nil unless it was started in the background
}

func (j *job) isUnfinished() bool { return j.State == waiting || j.State == running }

// A task is the work of a job.
type task func(context.Context, commands.Watcher) error

// add gives a job its number and its folder.
func (b *Bench) add(r record) (*job, error) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	r.State, r.Started = waiting, time.Now().UTC().Truncate(time.Second)
	j, err := b.folder.claim(r)
	if err == nil {
		b.jobs = append(b.jobs, j)
	}
	return j, err
}

// checkRoom refuses a job past the limits.
func (b *Bench) checkRoom() error {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	unfinished := slices.DeleteFunc(slices.Clone(b.jobs), func(j *job) bool { return !j.isUnfinished() })
	switch {
	case len(unfinished) >= mostUnfinished:
		return refuse(ErrBusy, "%d jobs are waiting or running, which is the most; cancel one, or let one end", len(unfinished))
	case len(b.jobs) >= mostKept:
		return refuse(ErrBusy, "the workbench keeps at most %d jobs; delete some", mostKept)
	}
	return nil
}

var errCancelled = errors.New("it was cancelled")

// launch does a job's task in the background, when its turn comes.
func (b *Bench) launch(j *job, work task) {
	ctx, cancel := context.WithCancelCause(b.ctx)
	b.mutex.Lock()
	defer b.mutex.Unlock()
	j.cancel = cancel
	b.working.Go(func() {
		defer cancel(nil)
		_ = b.finish(j, b.inTurn(ctx, j, work)) // the job has the error
	})
}

func (b *Bench) inTurn(ctx context.Context, j *job, work task) (err error) {
	select {
	case b.turns <- struct{}{}:
		defer func() { <-b.turns }()
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	defer func() {
		if cause := recover(); cause != nil { // the other jobs are worth more than a trace of the stack
			err = fmt.Errorf("yarnsim has a bug, which the job's command line shows in full: %v", cause)
		}
	}()
	b.change(func() { j.State = running })
	go watchMemory(ctx, b.maxMemoryMB, j.cancel)
	err = work(ctx, &j.progress)
	if err != nil && ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return err
}

// change makes a change to the jobs' records.
func (b *Bench) change(edit func()) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	edit()
}

// finish keeps a job that has succeeded, and removes the folder of any other. It returns the job's error.
func (b *Bench) finish(j *job, err error) error {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if err == nil {
		j.State = done
		err = j.save()
	}
	if err == nil {
		return nil
	}
	j.State, j.Error = failed, err.Error()
	if errors.Is(err, errCancelled) {
		j.State, j.Error = cancelled, ""
	}
	_ = j.remove() // without a record, what is left is never read
	return err
}

func (b *Bench) find(id int) (*job, error) {
	at := slices.IndexFunc(b.jobs, func(j *job) bool { return j.ID == id })
	if at < 0 {
		return nil, refuse(ErrNotFound, "there is no job %d", id)
	}
	return b.jobs[at], nil
}

// baselineOf returns the one that has succeeded or may yet, or nil.
func (b *Bench) baselineOf(stamp string) *job {
	for _, j := range b.jobs {
		if j.Kind == baseline && j.Stamp == stamp && (j.isUnfinished() || j.hasResult()) {
			return j
		}
	}
	return nil
}

// describe is called with the mutex held.
func (b *Bench) describe(j *job) Job {
	described := j.Job
	described.Outdated = j.Stamp != "" && b.inputs != nil && j.Stamp != b.inputs.stamp
	if j.State == running {
		described.Progress, described.Doing = j.progress.read()
	}
	before := b.rivalOf(j)
	if before != nil {
		described.Baseline = before.ID
	}
	described.Views, described.Downloads = j.offers(before)
	return described
}

// rivalOf returns the baseline that a job is set against, or nil.
func (b *Bench) rivalOf(j *job) *job {
	if j.Kind != Run {
		return nil
	}
	return b.baselineOf(j.Stamp)
}

// Job returns one job as it is now.
func (b *Bench) Job(id int) (Job, error) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	j, err := b.find(id)
	if err != nil {
		return Job{}, err
	}
	return b.describe(j), nil
}

// Cancel tells a job to stop, unless it has ended.
func (b *Bench) Cancel(id int) error {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	j, err := b.find(id)
	if err == nil && j.cancel != nil {
		j.cancel(errCancelled)
	}
	return err
}

// Delete removes a job that has ended, and its folder.
func (b *Bench) Delete(id int) error {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	j, err := b.find(id)
	if err != nil {
		return err
	}
	needsIt := func(other *job) bool {
		isCompared := b.rivalOf(other) == j && (other.isUnfinished() || other.State == done)
		return isCompared || other.Of == id && other.isUnfinished() || other.Result == j.ownOutput()
	}
	switch at := slices.IndexFunc(b.jobs, needsIt); {
	case j.isUnfinished():
		return refuse(ErrConflict, "job %d has not ended; cancel it first", id)
	case j == b.first:
		return refuse(ErrConflict, "job %d is what the workbench was started with", id)
	case at >= 0:
		return refuse(ErrConflict, "job %d rests on job %d; delete that one first", b.jobs[at].ID, id)
	case j.State != done: // its folder is gone, and another process may have taken the number
	default:
		err = j.remove()
	}
	if err == nil {
		b.jobs = slices.DeleteFunc(b.jobs, func(other *job) bool { return other == j })
	}
	return err
}
