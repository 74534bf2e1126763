// Package workbench is what yarnsim serve does for its page: it checks drafts of a scenario, runs the commands on them,
// and keeps what they give in a folder. It knows nothing of HTTP, and never changes the files that it was started with.
package workbench

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"yarnsim/config"
	"yarnsim/internal/commands"
	"yarnsim/internal/scenario"
	"yarnsim/results"
	"yarnsim/schedulers"
)

// A Bench is one scenario, and the jobs that have been made from it.
type Bench struct {
	title  string
	start  commands.Setup // with absolute paths, so that its commands hold from any folder
	folder folder
	// readOnly, if set, says why nothing can be run.
	readOnly    error
	maxMemoryMB int64
	first       *job
	whatIfs     whatIfs
	judge       judge

	ctx     context.Context
	stop    context.CancelFunc
	turns   chan struct{} // holds one for each job that runs
	working sync.WaitGroup

	ordering sync.Mutex // is held while an order is taken
	reading  sync.Mutex // is held while the user's files are read again
	mutex    sync.Mutex // guards what follows, and each job's record
	inputs   *inputs
	jobs     []*job // the oldest first
}

// A Refusal says what is wrong with a request.
type Refusal struct {
	Kind    error
	Message string
}

func (r Refusal) Error() string { return r.Message }
func (r Refusal) Unwrap() error { return r.Kind }

// The kinds of Refusal.
var (
	ErrNotFound = errors.New("there is no such thing")
	ErrInvalid  = errors.New("the request has a mistake")
	ErrConflict = errors.New("that cannot be done now")
	ErrBusy     = errors.New("a limit has been reached")
)

func refuse(kind error, format string, args ...any) error {
	return Refusal{kind, fmt.Sprintf(format, args...)}
}

// Open returns once there is something to show: the result that the setup names, or else a run of its trace.
// The setup's Out is the folder for the jobs, or empty for one in the user's cache. Jobs are stopped when the
// process holds more than maxMemoryMB.
func Open(ctx context.Context, s commands.Setup, maxMemoryMB int64, w commands.Watcher) (_ *Bench, err error) {
	b := &Bench{title: cmp.Or(strings.Join(s.Trace.Paths, ", "), "the built-in example"), maxMemoryMB: maxMemoryMB, turns: make(chan struct{}, jobsAtOnce)}
	b.ctx, b.stop = context.WithCancel(ctx)
	s = located(s)
	if slices.ContainsFunc(s.Trace.Paths, commands.IsResult) {
		err = b.openResult(s, w)
	} else {
		err = b.openTrace(s, w)
	}
	if err != nil {
		b.Close()
		return nil, err
	}
	return b, nil
}

func (b *Bench) openTrace(s commands.Setup, w commands.Watcher) (err error) {
	b.start = s
	b.inputs, err = readInputs(b.ctx, s, nil, w)
	if err != nil {
		return err
	}
	if err := b.openFolder(s); err != nil {
		return err
	}
	b.first = b.baselineOf(b.inputs.stamp)
	if b.first != nil {
		return nil
	}
	var task task
	b.first, task, err = b.addBaseline(b.inputs)
	if err != nil {
		return err
	}
	return b.finish(b.first, task(b.ctx, w))
}

func (b *Bench) openResult(s commands.Setup, w commands.Watcher) error {
	if len(s.Trace.Paths) > 1 {
		return commands.Usagef("serve takes one result folder, or traces")
	}
	dir := s.Trace.Paths[0]
	if results.IsComparison(dir) {
		return commands.Usagef("%s holds a comparison; name one of the result folders inside it", b.title)
	}
	result, err := b.judge.read(dir)
	if err != nil {
		return err
	}
	b.readOnly = b.startFrom(&result.Summary, w)
	if b.ctx.Err() != nil {
		return context.Cause(b.ctx)
	}
	if err := b.openFolder(s); err != nil {
		return err
	}
	if at := slices.IndexFunc(b.jobs, func(j *job) bool { return j.Result == dir }); at >= 0 {
		b.first = b.jobs[at]
	} else {
		b.first, err = b.add(record{Job: Job{Kind: storedResult}, Result: dir})
	}
	if err != nil {
		return err
	}
	b.first.Name, b.first.Draft, b.first.Command = b.title, draftOf(b.start), result.Summary.Inputs.Command
	b.first.Targets = rulingOf(&result.Summary)
	if b.readOnly == nil { // the stored one holds only from the folder in which it was typed
		b.first.Command, err = b.first.commandOf(b.start)
	}
	return b.finish(b.first, err)
}

// startFrom takes the trace and the scenario that a result ran.
func (b *Bench) startFrom(stored *results.Summary, w commands.Watcher) (err error) {
	made := stored.Inputs.Located()
	switch {
	case made.Trace.Digest == "":
		return errors.New("this result does not say which trace it ran")
	case made.QueuesFrom != "":
		return fmt.Errorf("this run's queues were converted from the %s scheduler's, so there is no file to change", made.QueuesFrom)
	}
	made.Scenario.TasksCompute = false // which no flag of run can say
	b.start = located(commands.Setup{Trace: commands.Trace{Spec: made.Trace}, Inputs: made.Scenario})
	b.inputs, err = readInputs(b.ctx, b.start, nil, w)
	b.start.Trace.Digest = "" // from here on, a changed trace gets a baseline of its own
	return err
}

// located also hands the scenario's what-ifs over to the trace, so that they are in one place.
func located(s commands.Setup) commands.Setup {
	s.Inputs = s.Inputs.WithPaths(config.Absolute)
	s.Trace.Paths = slices.Clone(s.Trace.Paths)
	for i, path := range s.Trace.Paths {
		s.Trace.Paths[i] = config.Absolute(path)
	}
	s.Trace.WhatIf, s.Inputs.WhatIf = slices.Concat(s.Inputs.WhatIf, s.Trace.WhatIf), nil
	s.Inputs.OneScheduler = true
	return s
}

func (b *Bench) openFolder(s commands.Setup) (err error) {
	b.folder, err = openFolder(s)
	if err == nil {
		b.jobs, err = b.folder.load()
	}
	return err
}

// Close stops the jobs, and waits until they have removed what they had begun to write.
func (b *Bench) Close() {
	b.mutex.Lock() // so that no job is being added
	b.stop()
	b.mutex.Unlock()
	b.working.Wait()
}

// State is all that the page needs to know, but for a draft's review. The OpenAPI description calls it Workbench.
type State struct {
	Title      string            `json:"title"`
	Folder     string            `json:"folder"`
	First      int               `json:"first"`
	ReadOnly   string            `json:"read_only,omitempty"`
	Draft      Draft             `json:"draft"`
	Schedulers []string          `json:"schedulers"`
	Actions    []scenario.Action `json:"actions"`
	Jobs       []Job             `json:"jobs"`
}

// State returns the state as it is now.
func (b *Bench) State() State {
	state := State{Title: b.title, Folder: b.folder.dir, First: b.first.ID, Draft: draftOf(b.start), Schedulers: schedulers.Names()}
	state.Actions = slices.DeleteFunc(scenario.Actions(), func(a scenario.Action) bool { return config.Step{Action: a.Name}.NamesFolder() })
	if b.readOnly != nil {
		state.ReadOnly = b.readOnly.Error()
	}
	b.mutex.Lock()
	defer b.mutex.Unlock()
	for _, j := range slices.Backward(b.jobs) {
		state.Jobs = append(state.Jobs, b.describe(j))
	}
	return state
}

// First returns the id of the job that shows things as they are, and the summary of its result.
func (b *Bench) First() (int, *results.Summary, error) {
	result, err := b.judge.read(b.first.output)
	if err != nil {
		return 0, nil, err
	}
	return b.first.ID, &result.Summary, nil
}
