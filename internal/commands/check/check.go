// Package check answers, without a workload, whether a configuration does what was meant.
package check

import (
	"cmp"
	"errors"
	"slices"

	"yarnsim/config"
	"yarnsim/internal/external"
	"yarnsim/internal/hadoopconf/catalog"
	"yarnsim/internal/hadoopconf/secret"
	"yarnsim/model"
	"yarnsim/model/rm"
	"yarnsim/model/rm/opportunistic"
	"yarnsim/schedulers"
	"yarnsim/traces"
)

// Options are what a check takes besides the configuration and the cluster.
type Options struct {
	Previous string           // the configuration that is running, if this one is to be refreshed over it
	AMMemory config.Megabytes // 0 means that of MapReduce's ApplicationMaster
	// Workload, if set, is what the nodes and queues that are left open must suit, as in a run.
	Workload *traces.Workload
}

// A Report is the answer. It has at most one error, since the ResourceManager stops at the first.
type Report struct {
	Scheduler   string          `json:"scheduler,omitempty"`
	Errors      []model.Finding `json:"errors"`
	Warnings    []model.Finding `json:"warnings"`
	Queues      []Queue         `json:"queues"`
	Assumptions []string        `json:"assumptions"`
	Nodes       int             `json:"nodes"`
	AMMemoryMB  int64           `json:"am_memory_mb"`
	// Changes is nil unless both this configuration and a previous one load. An error is then the refresh's.
	Changes []Change `json:"changes,omitzero"`

	countedBefore    []string // the resources that the previous scheduler counts
	previousMemoryMB int64    // of the nodes that the previous configuration describes, if they are others
	memoryOnly       bool
	types            []string
}

// A Queue is what one queue really gets in one partition.
type Queue struct {
	Place
	Leaf bool `json:"leaf"`
	Figures
}

// A Place is a queue in a partition.
type Place struct {
	Path       string `json:"queue"`
	SubCluster string `json:"subcluster,omitempty"` // in a federation of several
	Partition  string `json:"partition"`
}

// Figures are what a queue gets.
type Figures struct {
	Guarantee Amounts `json:"guarantee"`
	Maximum   Amounts `json:"maximum"`
	// The rest is for leaves.
	UserMaximum Amounts `json:"user_maximum,omitempty"`
	AMs         *int    `json:"ams,omitempty"`
}

// Amounts holds a resource under the names of the cluster file's columns.
type Amounts map[string]int64

// Run checks a configuration. Whatever keeps it from loading is in the report's Errors.
func Run(in config.Inputs, options Options) *Report {
	report := &Report{Errors: []model.Finding{}, Warnings: []model.Finding{}, Queues: []Queue{}, Assumptions: []string{}}
	if err := report.fill(in, options); err != nil {
		finding, ok := errors.AsType[model.Finding](err)
		if !ok {
			finding.Message = err.Error()
		}
		report.Errors = append(report.Errors, finding)
	}
	slices.SortStableFunc(report.Warnings, func(a, b model.Finding) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line))
	})
	return report
}

func (r *Report) fill(in config.Inputs, options Options) error {
	in.Events, in.Timeline = "", nil // they are about a workload
	resolved, err := in.Resolve(options.Workload)
	if err != nil {
		return err
	}
	r.Scheduler, r.Nodes, r.types = secret.Scheduler(resolved.Scheduler), len(resolved.Nodes), resolved.Hadoop.ResourceTypes
	r.Assumptions = append(r.Assumptions, resolved.Assumptions...)
	r.warn(resolved.Warnings...)
	if in.Conf != "" && !readsAnything(&resolved.Hadoop) && !resolved.GroupsExported {
		r.warn(model.Finding{Source: model.Source{File: in.Conf}, Message: "none of its settings bears on scheduling, so only defaults were checked"})
	}
	factory, err := external.Inspectable(resolved.Scheduler)
	if err != nil {
		return err
	}
	site := model.NewSettings(resolved.Hadoop.Site)
	r.AMMemoryMB = cmp.Or(int64(options.AMMemory), max(site.Int(amMemoryKey, 1536), 1))
	amSize := model.Resource{Memory: r.AMMemoryMB, VCores: 1}
	if err := r.reviewFederation(resolved); err != nil {
		return err
	}
	for _, name := range managerNames(resolved) {
		if err := r.inspect(factory, partOf(resolved, name), amSize, name); err != nil {
			return inSubCluster(name, err)
		}
	}
	r.warn(reviewFrameworks(&resolved.Hadoop)...)
	r.warn(reviewNodeManagers(&resolved.Hadoop)...)
	ofQueuing, refusal := opportunistic.Review(resolved.Hadoop.Site)
	if refusal != nil {
		return refusal
	}
	r.warn(ofQueuing...)
	if options.Previous == "" {
		return nil
	}
	previous, err := readPrevious(in, options.Previous)
	if err != nil {
		return inPrevious(err)
	}
	if err := r.compare(resolved, previous, amSize); err != nil {
		return inPrevious(err)
	}
	return r.refreshOver(factory, resolved, previous, amSize, options.Previous)
}

// inspect checks one ResourceManager.
func (r *Report) inspect(factory schedulers.Factory, resolved *config.Resolved, amSize model.Resource, subCluster string) error {
	// Even what is only to be refreshed must survive the next restart.
	inspection, err := schedulers.Inspect(factory, &resolved.Hadoop, nil, resolved.Nodes, amSize)
	if err != nil {
		return err
	}
	r.warn(inspection.Warnings...)
	r.warn(reviewSizes(resolved, inspection.Rules)...)
	if err := rm.CheckMasterKeys(resolved.Hadoop.Site); err != nil {
		return err
	}
	r.describe(inspection, subCluster)
	return nil
}

// readsAnything reports whether a file gave any setting that has an effect.
func readsAnything(hadoop *model.Config) bool {
	for key, property := range hadoop.Capacity {
		if entry, known := catalog.Lookup(key); known && entry.Status != catalog.NoEffect && property.Source.Line > 0 {
			return true
		}
	}
	return hadoop.Allocations != nil && hadoop.Allocations.Source.Line > 0
}

func (r *Report) warn(warnings ...model.Finding) {
	for _, warning := range warnings {
		if !slices.Contains(r.Warnings, warning) {
			r.Warnings = append(r.Warnings, warning)
		}
	}
}

func (r *Report) describe(inspection *schedulers.Inspection, subCluster string) {
	r.memoryOnly = inspection.Rules.MemoryOnly
	for _, facts := range inspection.Queues {
		queue := Queue{Place: Place{Path: facts.Path, SubCluster: subCluster, Partition: facts.Partition}, Leaf: facts.Leaf}
		queue.Guarantee, queue.Maximum = r.amounts(facts.Guarantee), r.amounts(facts.Maximum)
		if facts.Leaf {
			queue.UserMaximum, queue.AMs = r.amounts(facts.UserMaximum), &facts.AMs
		}
		r.Queues = append(r.Queues, queue)
	}
}

// amounts leaves out the types that the scheduler does not count.
func (r *Report) amounts(resource model.Resource) Amounts {
	amounts := Amounts{"memory_mb": resource.Memory}
	if !r.memoryOnly {
		amounts["vcores"] = resource.VCores
		for i, name := range r.types {
			amounts["resource."+name] = resource.Amount(2 + i)
		}
	}
	return amounts
}
