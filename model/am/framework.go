// Package am holds what every ApplicationMaster shares: the life of an attempt from its launch to
// its exit, and the registry of frameworks. Each framework is a sub-package.
package am

import (
	"fmt"
	"maps"
	"slices"

	"yarnsim/model"
	"yarnsim/sim"
	"yarnsim/traces"
)

// A Factory makes a framework for one run, before the run starts, if the workload has its type.
type Factory func(env *Env) (Framework, error)

// A Framework runs the applications of one app_type.
type Framework interface {
	// Prepare is called at submission, and may change the job's fields. What must outlive an attempt,
	// such as which tasks are done, lives in the function that it returns, which is called at each launch.
	// The application's own latencies are laid over the job's Timing afterwards.
	Prepare(job *Job) (newAttempt func(*Master) Attempt)
}

// A Checker is a Framework that looks at each application before the run, to refuse properties that it cannot use.
type Checker interface{ Check(app *traces.App) error }

// A Keeper is a Framework whose attempts can take over the containers in RegisterResponse.Kept.
type Keeper interface{ KeepsContainers() }

// An Attempt is a framework's side of one ApplicationMaster process.
//
// Heartbeats sleep. One runs only after Master.Wake, or when the ResourceManager has containers to
// grant or to report. An attempt must wake its master whenever its next heartbeat would send or do
// anything, so that executing them all gives the same result.
type Attempt interface {
	// Registered starts the work. The first heartbeat comes one period later, and always runs.
	Registered(response *model.RegisterResponse)
	// Ask appends to the request of a heartbeat.
	Ask(request *model.AllocateRequest)
	// Answered takes the reply to it.
	Answered(response *model.AllocateResponse)
}

// An Abandoner is an Attempt that wants to know when its process has ended, to cancel its timers.
type Abandoner interface{ Abandon() }

// An Explainer is an Attempt that can say what keeps it from going on, where YARN cannot see that. It returns "" if nothing does.
type Explainer interface{ Obstacle() string }

// A Job is one application of the workload, as it will be submitted.
type Job struct {
	ID          model.AppID
	App         *traces.App
	Timing      Timing
	AMSize      model.Resource
	AMLabel     string
	MaxAttempts int // 0 leaves it to the cluster
	// FailureWindow is how long a failed attempt counts towards MaxAttempts; 0 for ever.
	FailureWindow sim.Time
	Client        Client // nil if its user submits it straight to the ResourceManager

	// Account hears what only the framework knows of where its time goes. It may be nil.
	Account *model.Account

	launcher *Launcher // nil unless it has children
}

// IsLauncher reports whether the job submits other applications.
func (j *Job) IsLauncher() bool { return j.launcher != nil }

var frameworks = map[string]Factory{}

// Register makes a framework available under an app_type. Call it before any run starts.
func Register(appType string, factory Factory) {
	if _, taken := frameworks[appType]; taken {
		panic(fmt.Sprintf("the framework %q is registered twice", appType))
	}
	frameworks[appType] = factory
}

// types returns the registered application types, sorted.
func types() []string { return slices.Sorted(maps.Keys(frameworks)) }

// Timing holds the latencies of an application.
type Timing struct {
	Launch          sim.Time // from the launch of the AM's container to its registration
	Heartbeat       sim.Time
	ContainerLaunch sim.Time // from the launch of a task's container to the start of its work
	Finish          sim.Time // from the end of the work to unregistration
	Exit            sim.Time // from unregistration to the exit of the AM's container
}

// DefaultTiming returns latencies measured on a live cluster, for frameworks that have none of their own.
// ContainerLaunch ends when the process starts, since the task times that clusters record include a JVM's start.
func DefaultTiming() Timing {
	return Timing{Launch: 5124, Heartbeat: 1000, ContainerLaunch: 134, Finish: 253, Exit: 248}
}

// A Forgetter is a Framework whose new attempt runs again the containers that an earlier one has seen succeed.
type Forgetter interface{ StartsAfresh() }
