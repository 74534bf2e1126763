package am

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"yarnsim/model"
	"yarnsim/sim"
	"yarnsim/traces"
)

// An Env is what the ApplicationMasters of one run share.
type Env struct {
	Clock            *sim.Clock
	Config           *model.Config
	Settings         *model.Settings // of Config.Site; its refusals and warnings become the run's
	Topology         *model.Topology
	RM               model.MasterService
	Nodes            model.ContainerManager
	Clients          model.ClientService
	Observer         model.Observer  // for a Client to report to
	Accounts         *model.Accounts // nil if none are kept
	Seed             uint64
	EveryHeartbeat   bool
	TaskCores        *float64 // that a task without cpu_ms keeps busy; nil if its computing is free
	TaskCoresAssumed bool     // no user has said so
	// LaunchContexts are made by Load.
	LaunchContexts model.LaunchContexts

	frameworks map[string]Framework
	timing     Timing
	request    model.AllocateRequest
	running    map[model.AppID]*Master // the latest that was launched, while it lives
	clients    map[model.AppID]Client  // of the applications that have one, until their end
	uses       []*model.Use
	boundPorts map[nodePort]bool

	typeLatencies  map[string]map[traces.Latency]sim.Time // by application type
	failureWindow  sim.Time
	keepContainers bool

	placementHandler model.PlacementHandler
	appIDs           map[string]model.AppID // nil unless some application makes scheduling requests
}

// Load makes the frameworks that a workload needs, and checks that the cluster knows its resource types.
func (e *Env) Load(workload *traces.Workload) error {
	e.frameworks, e.timing = map[string]Framework{}, e.Timing(DefaultTiming())
	e.running = map[model.AppID]*Master{}
	e.clients = map[model.AppID]Client{}
	e.typeLatencies = map[string]map[traces.Latency]sim.Time{}
	e.failureWindow = e.Settings.Millis("yarnsim.am.attempt-failures-validity-interval-ms", 0, 0)
	e.keepContainers = e.Settings.Bool("yarnsim.am.keep-containers", false)
	for i := range workload.Apps {
		app := &workload.Apps[i]
		if err := e.checkResourceTypes(app); err != nil {
			return err
		}
		if e.frameworks[app.Type] != nil {
			continue
		}
		factory, known := frameworks[app.Type]
		if !known {
			return fmt.Errorf("application %q has the app_type %q: use one of %s", app.ID, app.Type, strings.Join(types(), ", "))
		}
		framework, err := factory(e)
		if err != nil {
			return err
		}
		e.frameworks[app.Type] = framework
		e.typeLatencies[app.Type] = e.latenciesOfType(app.Type)
	}
	e.warnOfUnknownTypes()
	e.warnOfUnusedExecutionTypes(workload)
	e.loadPlacements(workload)
	if err := e.readLaunchContexts(workload); err != nil {
		return err
	}
	return e.checkApps(workload)
}

func (e *Env) checkApps(workload *traces.Workload) error {
	for i := range workload.Apps {
		app := &workload.Apps[i]
		if err := cmp.Or(e.applyLatencies(&Timing{}, app), e.checkUnmanaged(app)); err != nil {
			return fmt.Errorf("application %q: %w", app.ID, err)
		}
		if _, err := e.isSystemService(app); err != nil {
			return fmt.Errorf("application %q: %w", app.ID, err)
		}
		if checker, ok := e.frameworks[app.Type].(Checker); ok {
			if err := checker.Check(app); err != nil {
				return fmt.Errorf("application %q: %w", app.ID, err)
			}
		}
	}
	return nil
}

func (e *Env) checkResourceTypes(app *traces.App) error {
	amounts := slices.Clone(app.AMResources)
	for i := range app.Tasks {
		amounts = append(amounts, app.Tasks[i].Resources...)
	}
	for _, amount := range amounts {
		if amount.Value > 0 && !slices.Contains(e.Config.ResourceTypes, amount.Type) {
			return fmt.Errorf("application %q asks for the resource %q: add it to yarn.resource-types", app.ID, amount.Type)
		}
	}
	return nil
}

// Timing lays the general latency settings over a framework's defaults.
func (e *Env) Timing(defaults Timing) Timing {
	return Timing{
		Launch:          e.Settings.Millis("yarnsim.am.launch-ms", defaults.Launch, 0),
		Heartbeat:       e.Settings.Millis("yarnsim.am.heartbeat-ms", defaults.Heartbeat, 1),
		ContainerLaunch: e.Settings.Millis("yarnsim.container.launch-ms", defaults.ContainerLaunch, 0),
		Finish:          e.Settings.Millis("yarnsim.am.finish-ms", defaults.Finish, 0),
		Exit:            e.Settings.Millis("yarnsim.am.exit-ms", defaults.Exit, 0),
	}
}

// Size returns what each task of a row asks for.
func (e *Env) Size(row *traces.Tasks) model.Resource {
	size := model.Resource{Memory: int64(row.MemoryMB), VCores: int64(row.VCores)}
	for _, amount := range row.Resources {
		if i := slices.Index(e.Config.ResourceTypes, amount.Type); i >= 0 {
			size = size.With(2+i, amount.Value)
		}
	}
	return size
}

// Places returns the hosts that a row prefers and their racks, each once.
func (e *Env) Places(row *traces.Tasks) (hosts, racks []model.ResourceName) {
	if len(row.Hosts) == 0 {
		return nil, nil
	}
	both := make([]model.ResourceName, 2*len(row.Hosts))
	hosts, racks = both[:0:len(row.Hosts)], both[len(row.Hosts):][:0]
	for _, name := range row.Hosts {
		host := e.Topology.Host(name)
		if !slices.Contains(hosts, host) {
			hosts = append(hosts, host)
		}
		if rack := e.Topology.Rack(host); !slices.Contains(racks, rack) {
			racks = append(racks, rack)
		}
	}
	return hosts, racks
}

// CrashMaster makes an application's ApplicationMaster exit with a failure, if one is running.
func (e *Env) CrashMaster(id model.AppID) {
	if m := e.running[id]; m != nil {
		m.Crash()
	}
}

// HasMaster reports whether an ApplicationMaster of the application is running.
func (e *Env) HasMaster(id model.AppID) bool { return e.running[id] != nil }

// Submission prepares an application of the loaded workload for the ResourceManager.
// The launcher is nil unless the application has children.
func (e *Env) Submission(id model.AppID, app *traces.App, launcher *Launcher) *model.Submission {
	job := &Job{ID: id, App: app, Timing: e.timing, FailureWindow: e.failureWindow, launcher: launcher, Account: e.Accounts.Of(id),
		AMSize: e.Size(&traces.Tasks{MemoryMB: app.AMMemoryMB, VCores: app.AMVCores, Resources: app.AMResources}), AMLabel: app.AMLabel}
	newAttempt := e.frameworks[app.Type].Prepare(job)
	_ = e.applyLatencies(&job.Timing, app) // Load has checked them
	if app.InPlace != nil {
		job.Timing.Launch = 0
	}
	job.Account.SetLaunches(job.Timing.Launch, job.Timing.ContainerLaunch)
	if job.Client != nil {
		e.clients[id] = job.Client
	}
	_, canKeep := e.frameworks[app.Type].(Keeper)
	submission := &model.Submission{
		App: id, Name: app.Name, Type: app.Type, Tags: app.Tags, Queue: app.Queue, User: app.User,
		Priority: app.Priority, AMSize: job.AMSize, AMLabel: job.AMLabel, MaxAttempts: job.MaxAttempts,
		FailureWindow: job.FailureWindow, KeepContainers: e.keepContainers && canKeep,
		Lifetime:  (sim.Time(app.LifetimeMs) + sim.Second - 1) / sim.Second * sim.Second,
		Outline:   e.outlineOf(app),
		Launch:    e.LaunchContexts.Of(id),
		Obstacle:  func() string { return e.obstacleOf(id) },
		NewMaster: func(c *model.Container) model.Process { return newMaster(e, job, c, newAttempt) },
	}
	_, submission.StartsAfresh = e.frameworks[app.Type].(Forgetter)
	submission.Host, submission.ModifyACL = app.SubmitHost, app.ModifyACL
	submission.SystemService, _ = e.isSystemService(app) // Load has checked it
	submission.InPlace, submission.Admitted = e.inPlace(app), app.Admitted
	if app.UnmanagedAM {
		e.unmanage(submission, job)
	}
	return submission
}

func (e *Env) obstacleOf(id model.AppID) string {
	if m := e.running[id]; m != nil {
		if explainer, ok := m.attempt.(Explainer); ok {
			return explainer.Obstacle()
		}
	}
	return ""
}

// Defaults returns the properties that hold for the applications which do not set them.
func (e *Env) Defaults() map[string]string {
	defaults := map[string]string{}
	for _, key := range e.Settings.Keys(model.DefaultPrefix) {
		defaults[key[len(model.DefaultPrefix):]] = e.Settings.String(key, "")
	}
	return defaults
}
