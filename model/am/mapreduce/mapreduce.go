// Package mapreduce is the MapReduce ApplicationMaster: the Job, Task and TaskAttempt state machines,
// and a container allocator that makes the decisions of Hadoop's RMContainerAllocator.
package mapreduce

import (
	"fmt"

	"yarnsim/model"
	"yarnsim/model/am"
	"yarnsim/traces"
)

type framework struct {
	env      *am.Env
	timing   am.Timing
	settings settings
	scratch  scratch
}

func init() { am.Register(traces.MapReduce, newFramework) }

func newFramework(env *am.Env) (am.Framework, error) {
	measured := am.DefaultTiming()
	measured.Exit = 6110 // the AM lingers so that its client can fetch the outcome
	// A container is held for 134 ms before its attempt's recorded start, and for 116 ms after its recorded finish.
	measured.ContainerLaunch = 250
	f := &framework{env: env, timing: env.Timing(measured), settings: defaultSettings()}
	f.settings.read(env.Settings)
	f.settings.noShuffleService = leavesOutShuffleService(env.Settings)
	return f, env.Settings.Err()
}

// A history is what an application's AMs leave to each other.
type history struct {
	last         *job // the latest that got as far as scheduling its tasks
	firstOutages int  // how many outages there had been before any map ran
}

// Check refuses a job whose own properties cannot be used.
func (f *framework) Check(app *traces.App) error {
	_, err := f.settingsUnder(app.Conf)
	return err
}

// Prepare gives a job its settings.
func (f *framework) Prepare(submitted *am.Job) func(*am.Master) am.Attempt {
	own, _ := f.settingsUnder(submitted.App.Conf) // Check has passed
	submitted.Timing, submitted.MaxAttempts = f.timing, own.maxMasters
	submitted.Timing.Heartbeat = own.heartbeat
	past := &history{}
	return func(m *am.Master) am.Attempt {
		return &job{master: m, clock: f.env.Clock, app: submitted.App, settings: own, history: past, scratch: &f.scratch}
	}
}

func (f *framework) settingsUnder(conf map[string]string) (*settings, error) {
	if len(conf) == 0 {
		return &f.settings, nil
	}
	properties := make(model.Properties, len(conf))
	for key, value := range conf {
		properties[key] = model.Property{Value: value}
	}
	own, from := f.settings, model.NewSettings(properties)
	own.read(from)
	if from.Err() != nil {
		return &f.settings, fmt.Errorf("conf.%w", from.Err())
	}
	return &own, nil
}

// Registered starts the job.
func (j *job) Registered(response *model.RegisterResponse) {
	j.registered = j.clock.Now()
	j.allocator.init(j, response)
	if j.history.last == nil {
		j.history.firstOutages = len(j.master.Env.Nodes.Outages())
	}
	j.shuffle.outagesSeen = j.history.firstOutages
	j.speculator.start(j)
	j.fire(jobInit)
	j.fire(jobStart)
}

// Ask fills in a heartbeat.
func (j *job) Ask(request *model.AllocateRequest) {
	j.heartbeatSent()
	j.allocator.ask(request)
}

// Answered lets the allocator finish with the answer before any task hears of it.
func (j *job) Answered(response *model.AllocateResponse) {
	j.heartbeatAnswered()
	if response.Refusal != nil {
		j.kill(response.Refusal.Error())
		return
	}
	j.allocator.take(response)
	j.allocator.deliver()
	if len(response.Unusable) > 0 && j.state == jobRunning {
		j.shuffle.unusable = response.Unusable
		j.fire(jobUpdatedNodes)
	}
	j.review()
}

// Abandon is called when the AM's process has ended.
func (j *job) Abandon() {
	if j.speculator.job != nil { // it has registered
		j.speculator.stop()
	}
}

// review wakes what may have work to do. It ends everything that comes to the job from outside.
func (j *job) review() {
	if j.allocator.needsHeartbeat() {
		j.master.Wake()
	}
	j.speculator.review()
	j.master.SetPace(j.pace())
}

func (j *job) pace() model.Pace {
	switch {
	case len(j.commits.waiting) > 0:
		return model.HeldBackBy(commitWindowKey)
	case j.maps.isAtLimit():
		return model.HeldBackBy("mapreduce.job.running.map.limit")
	case j.reduces.isAtLimit() && j.maps.completed == len(j.maps.tasks):
		return model.HeldBackBy("mapreduce.job.running.reduce.limit")
	default:
		return model.Pace{}
	}
}

func (j *job) finish() {
	switch j.state {
	case jobSucceeded:
		j.master.Finish(model.FinalSucceeded, "")
	case jobFailed:
		j.master.Finish(model.FinalFailed, j.diagnostics)
	default:
		j.master.Finish(model.FinalKilled, j.diagnostics)
	}
}

// recall returns the success that an earlier AM knew of a task, or nil.
func (j *job) recall(t *task) *attempt {
	if j.history.last == nil || !j.settings.recovery {
		return nil
	}
	return j.history.last.phaseOf(t.row.Tasks).tasks[t.index].successful()
}
