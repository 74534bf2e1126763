package config

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"yarnsim/internal/external"
	"yarnsim/internal/hadoopconf"
	"yarnsim/internal/hadoopconf/secret"
	"yarnsim/model"
	"yarnsim/model/am/tez"
	"yarnsim/schedulers"
	"yarnsim/sim"
	"yarnsim/traces"
)

// Resolved is a Scenario with what its user should be told about it.
type Resolved struct {
	Scenario
	Release     ChosenRelease
	Targets     []string
	Assumptions []string // what was not given, and what stands in for it
	Warnings    []model.Finding
	// MemoryAssumed and VCoresAssumed say that nothing gave that amount for some of the nodes.
	MemoryAssumed, VCoresAssumed bool
	// CountAssumed says that nothing gave the number of nodes.
	CountAssumed bool
	// GroupsExported says that the configuration gave the groups of nodes, as an export does.
	GroupsExported bool

	// exportedPolicy is the autoscaling that the run has from its export, or nil.
	exportedPolicy *Autoscaling
}

// Preempts reports whether the Capacity or the Fair scheduler is in use with its preemption switched on.
func (r *Resolved) Preempts() bool {
	site := model.NewSettings(r.Hadoop.Site)
	if r.Scheduler == capacityScheduler {
		policies := site.String("yarn.resourcemanager.scheduler.monitor.policies", "ProportionalCapacityPreemptionPolicy")
		return site.Bool(hadoopconf.MonitorKey, false) && strings.Contains(policies, "PreemptionPolicy")
	}
	return r.Scheduler == fairScheduler && site.Bool("yarn.scheduler.fair.preemption", false)
}

// The schedulers that Hadoop has.
const (
	fifoScheduler     = "fifo"
	capacityScheduler = "capacity"
	fairScheduler     = "fair"
)

var hadoopSchedulers = []string{fifoScheduler, capacityScheduler, fairScheduler}

// IsCommand reports whether a scheduler is a program to start, or to call at a socket.
func IsCommand(scheduler string) bool { return external.IsProgram(scheduler) }

var errCommand = errors.New("a file cannot name a command to run or a socket; give this scheduler with --scheduler")

// A resolver fills in a Resolved, step by step.
type resolver struct {
	Resolved
	in         Inputs
	warned     map[model.Finding]bool
	demand     demand
	folder     folder
	release    model.Release
	ownFolders map[string][]folder // by sub-cluster: the first, and those that refreshes have brought
	site       model.Properties    // as written, before anything is assumed
	types      []string
	groups     []NodeGroup    // as listed
	hardware   model.Hardware // of the nodes that do not give their own
	queues     queueNames
	redacted   secret.Patterns
	// written has the keys that the files set, and variables those that a value refers to.
	written, variables map[string]bool
	sizesNodes         map[string]bool // the NodeManager's settings that a node's size was taken from
	// sharedLabels are those that the cluster file marks as not exclusive.
	sharedLabels []string
	// isPrimaryOnly says that Dataproc's primary workers have been given a label for ApplicationMasters.
	isPrimaryOnly bool
	// originMs is the epoch time of the start of the workload, or 0.
	originMs int64
	// traceVersion is that of the Hadoop which ran the workload, or "".
	traceVersion string

	// settingsOf names the one of Hadoop's schedulers whose file is read: the chosen one, or the one that it wraps.
	settingsOf string
}

// Resolve reads the files that in names, and assumes what they leave open so that it suits the
// workload. Without a workload (nil), it assumes one queue and ten nodes.
func (in Inputs) Resolve(workload *traces.Workload) (*Resolved, error) {
	if len(in.WhatIf) > 0 {
		return nil, errors.New("the scenario's what_if changes a trace, and has been applied to none here; leave it out, or in a program move it to the source.Spec")
	}
	r := in.newResolver(workload)
	if err := r.readSite(); err != nil {
		return nil, err
	}
	r.demand = measure(workload, model.NewSettings(r.site).Int(minimumMemoryKey, 1024))
	if r.demand.frameworks[traces.Tez] {
		r.demand.queues = tez.WithPoolQueues(r.demand.queues, r.site)
		slices.Sort(r.demand.queues)
	}
	for _, step := range []func() error{r.chooseRelease, r.chooseScheduler, r.readHardware, r.adoptScaling, r.buildCluster, r.reviewHardware, r.checkDataCentres, r.configure,
		r.findAssumedQueues, r.federate, r.readHosts, r.readEvents, r.checkOverrides, r.readFaults, r.readAutoscaling} {
		if err := step(); err != nil {
			return nil, r.Release.Explain(err)
		}
	}
	r.reviewClients(workload)
	return &r.Resolved, nil
}

func (in Inputs) newResolver(workload *traces.Workload) *resolver {
	r := &resolver{in: in, warned: map[model.Finding]bool{}, variables: map[string]bool{}, written: map[string]bool{},
		sizesNodes: map[string]bool{}, queues: queueNames{}}
	r.Targets = in.Targets
	r.Scenario = Scenario{Seed: uint64(in.Seed), Until: sim.Time(in.Until), Nudge: in.Nudge,
		EveryHeartbeat: in.EveryHeartbeat, CheckInvariants: in.CheckInvariants}
	if workload != nil {
		r.originMs, r.traceVersion = workload.OriginMs, workload.HadoopVersion
	}
	return r
}

func (r *resolver) assume(format string, args ...any) {
	if text := fmt.Sprintf(format, args...); !slices.Contains(r.Assumptions, text) {
		r.Assumptions = append(r.Assumptions, text)
	}
}

func (r *resolver) warn(at model.Source, setting, format string, args ...any) {
	r.addWarnings(model.Finding{Source: at, Setting: setting, Message: fmt.Sprintf(format, args...)})
}

func (r *resolver) addWarnings(warnings ...model.Finding) {
	for _, warning := range warnings {
		if !r.warned[warning] {
			r.warned[warning] = true
			r.Warnings = append(r.Warnings, warning)
		}
	}
}

func (r *resolver) readSite() (err error) {
	r.folder, err = openFolder(r.in.Conf)
	if err != nil {
		return err
	}
	r.addWarnings(r.folder.warnings...)
	r.redacted = r.in.sitePatterns(r.folder)
	r.site, err = r.properties(r.folder, siteFiles)
	return err
}

func (r *resolver) chooseScheduler() error {
	class := r.site[hadoopconf.ClassKey]
	name := strings.TrimSpace(class.Value)
	name = strings.TrimPrefix(name[strings.LastIndex(name, ".")+1:], "SLS") // the load simulator's wrappers
	switch {
	case IsCommand(r.in.Scheduler) && !r.in.AllowCommand:
		return errCommand
	case slices.Contains(hadoopSchedulers, strings.ToLower(r.in.Scheduler)):
		r.Scheduler = strings.ToLower(r.in.Scheduler)
	case r.in.Scheduler != "":
		r.Scheduler = r.in.Scheduler
	case name == "FifoScheduler" || name == "CapacityScheduler" || name == "FairScheduler":
		r.Scheduler = strings.ToLower(strings.TrimSuffix(name, "Scheduler"))
	case class.Value != "":
		return model.Finding{Source: class.Source, Setting: hadoopconf.ClassKey,
			Message: fmt.Sprintf("%q is none of Hadoop's three schedulers; correct it, or choose one with --scheduler", class.Value)}
	case r.folder.isCDH:
		r.Scheduler = fairScheduler
		r.assume("the Fair scheduler, CDH's default")
	case r.folder.hasAllocations(r.site) && !r.folder.has(hadoopconf.CapacityFile):
		r.Scheduler = fairScheduler
		r.assume("the Fair scheduler, since the configuration names none and holds only that one's file")
	default:
		r.Scheduler = capacityScheduler
		r.assume("the Capacity scheduler, Hadoop's default")
	}
	r.settingsOf = r.Scheduler
	if !slices.Contains(hadoopSchedulers, r.Scheduler) {
		r.settingsOf = schedulers.SettingsOf(r.Scheduler)
	}
	return nil
}

func (r *resolver) configure() (err error) {
	r.Hadoop, err = r.hadoopConfig(r.folder)
	return err
}
