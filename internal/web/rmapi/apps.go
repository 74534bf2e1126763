package rmapi

import (
	"net/http"
	"slices"
	"strings"

	"yarnsim/model"
	"yarnsim/results"
	"yarnsim/sim"
	"yarnsim/traces"
)

func (s *snapshot) appsPage(request *http.Request) (*document, *remoteException) {
	query := request.URL.Query()
	apps, refusal := s.chooseApps(query)
	if refusal != nil {
		return nil, refusal
	}
	unwanted, refusal := deselected(query)
	if refusal != nil {
		return nil, refusal
	}
	infos := listOf(apps, func(a *appView) object { return s.appInfo(a).without(unwanted...) })
	return &document{name: "apps", body: object{{"app", infos}}}, nil
}

// ofApp makes a page of the application that the path names.
func ofApp(show func(*snapshot, *appView, *http.Request) (*document, *remoteException)) page {
	return func(s *snapshot, request *http.Request) (*document, *remoteException) {
		id, ok := normalAppID(request.PathValue("app"))
		if !ok {
			return nil, badRequest("%.200q is not the id of an application, which is application_TIMESTAMP_NUMBER", request.PathValue("app"))
		}
		wanted := s.appsByID[id]
		at := slices.IndexFunc(s.apps, func(a appView) bool { return a.app == wanted })
		if at < 0 {
			return nil, notFound("there is no application %s at this moment", id)
		}
		return show(s, &s.apps[at], request)
	}
}

func (s *snapshot) appPage(a *appView, request *http.Request) (*document, *remoteException) {
	unwanted, refusal := deselected(request.URL.Query())
	return &document{name: "app", body: s.appInfo(a).without(unwanted...)}, refusal
}

func (s *snapshot) appStatePage(a *appView, _ *http.Request) (*document, *remoteException) {
	return &document{"appstate", object{{"state", a.state}}, unwrapped}, nil
}

func (s *snapshot) appQueuePage(a *appView, _ *http.Request) (*document, *remoteException) {
	return &document{"appqueue", object{{"queue", a.queuePath()}}, unwrapped}, nil
}

func (s *snapshot) appPriorityPage(a *appView, _ *http.Request) (*document, *remoteException) {
	return &document{"applicationpriority", object{{"priority", a.priority()}}, unwrapped}, nil
}

// name tells the trace's id where nothing else would.
func (a *appView) name() string {
	if a.Name == "" && a.id != a.ID {
		return a.ID
	}
	return a.Name
}

func (a *appView) queuePath() string {
	if a.queue == nil {
		return a.SubmittedQueue
	}
	return a.queue.path
}

// priority is the one that it was submitted with.
func (a *appView) priority() int64 {
	switch {
	case a.Priority != nil:
		return *a.Priority
	case a.queue != nil:
		return int64(a.queue.capacity.DefaultPriority(a.User))
	default:
		return 0
	}
}

// applicationType is what each framework calls itself.
func (a *appView) applicationType() string {
	switch a.Type {
	case traces.MapReduce, traces.Spark, traces.Tez:
		return strings.ToUpper(a.Type)
	case traces.Service:
		return "yarn-service"
	case traces.Generic, "":
		return "YARN"
	default:
		return a.Type
	}
}

func (a *appView) finalStatus() string {
	switch {
	case a.isLive():
		return "UNDEFINED"
	case a.state == results.Finished:
		return "SUCCEEDED"
	default:
		return a.state
	}
}

// finish is Never while it is live.
func (a *appView) finish() sim.Time {
	if a.isLive() {
		return sim.Never
	}
	return a.Finished
}

func (s *snapshot) appInfo(a *appView) object {
	progress, diagnostics, until := float32(0), "", s.now
	if !a.isLive() {
		progress, diagnostics, until = 100, a.Diagnostics, a.Finished
	}
	info := object{
		{"id", a.id}, {"user", a.User}, {"name", a.name()}, {"queue", a.queuePath()},
		{"state", a.state}, {"finalStatus", a.finalStatus()}, {"progress", progress},
		{"trackingUI", "UNASSIGNED"}, {"diagnostics", diagnostics}, {"clusterId", s.originMs},
	}
	if a.SubCluster != "" {
		info = append(info, field{"rmClusterId", a.SubCluster})
	}
	return slices.Concat(info, object{
		{"applicationType", a.applicationType()}, {"applicationTags", a.Tags}, {"priority", a.priority()},
		{"startedTime", s.epochMs(a.Submitted)}, {"launchTime", s.epochMs(ifCome(a.AMAllocated, s.now))},
		{"finishedTime", s.epochMs(a.finish())}, {"elapsedTime", int64(until - a.Submitted)},
	}, s.masterFields(a), s.usageFields(a), s.requestFields(a))
}

func (s *snapshot) masterFields(a *appView) object {
	if a.master == nil {
		return object{{"masterNodeId", ""}}
	}
	n := &s.nodes[a.master.node]
	return object{{"amContainerLogs", ""}, {"amHostHttpAddress", n.httpAddress()}, {"masterNodeId", n.id()}}
}

func (s *snapshot) usageFields(a *appView) object {
	u, w := a.usage.sum(), a.work
	var ofQueue, ofCluster float32
	if a.usage == nil { // the scheduler has forgotten it
		none := model.Resource{Memory: -1, VCores: -1}
		u = &usage{allocated: none, containers: -1, Demand: model.Demand{Reserved: none}}
	} else {
		ofQueue, ofCluster = s.share(u.allocated, s.queueOf(a).guaranteeInAll()), s.share(u.allocated, s.total)
	}
	return object{
		{"allocatedMB", u.allocated.Memory}, {"allocatedVCores", u.allocated.VCores},
		{"reservedMB", u.Reserved.Memory}, {"reservedVCores", u.Reserved.VCores}, {"runningContainers", u.containers},
		{"memorySeconds", w.heldMs.seconds(0)}, {"vcoreSeconds", w.heldMs.seconds(1)},
		{"queueUsagePercentage", 100 * ofQueue}, {"clusterUsagePercentage", 100 * ofCluster},
		{"resourceSecondsMap", s.secondsMap(&w.heldMs)},
		{"preemptedResourceMB", w.preemptedSize.Memory}, {"preemptedResourceVCores", w.preemptedSize.VCores},
		{"numNonAMContainerPreempted", w.preempted - w.preemptedAMs}, {"numAMContainerPreempted", w.preemptedAMs},
		{"preemptedMemorySeconds", w.preemptedMs.seconds(0)}, {"preemptedVcoreSeconds", w.preemptedMs.seconds(1)},
		{"preemptedResourceSecondsMap", s.secondsMap(&w.preemptedMs)},
	}
}

func (q *queueView) guaranteeInAll() (sum model.Resource) {
	for _, b := range q.bounds {
		sum = sum.Plus(b.guarantee)
	}
	return sum
}

// secondsMap repeats its key, and has numbers as text, as Hadoop's JSON does.
func (s *snapshot) secondsMap(held *resourceTime) object {
	entries := object{}
	if *held == (resourceTime{}) {
		return entries
	}
	for i := range s.summary.Resources {
		entries = append(entries, field{"entry", object{{"key", s.resourceName(i)}, {"value", scalarText(held.seconds(i))}}})
	}
	return entries
}

func (s *snapshot) requestFields(a *appView) object {
	var requests []object
	for p := range a.usage {
		requests = append(requests, s.resourceRequests(&a.usage[p].Demand, p)...)
	}
	fields := object{{"resourceRequests", listOf(requests, itself)}, {"logAggregationStatus", "DISABLED"}, {"unmanagedApplication", a.UnmanagedAM}}
	if label := s.labelOfTasks(a); label != "" {
		fields = append(fields, field{"appNodeLabelExpression", label})
	}
	if !a.UnmanagedAM {
		fields = append(fields, field{"amNodeLabelExpression", s.labelOfAM(a)})
	}
	if a.usage != nil && s.showsCapacities() {
		fields = append(fields, field{"resourceInfo", s.resourcesInfo(a.usage, func(u *usage) model.Resource { return u.allocated }, true)})
	}
	lifetime := object{{"type", "LIFETIME"}, {"expiryTime", "UNLIMITED"}, {"remainingTimeInSeconds", -1}}
	return append(fields, field{"timeouts", object{{"timeout", listOf([]object{lifetime}, itself)}}})
}

// resourceRequests has a demand as containers of its mean size. Where that is not whole, the last has the remainder.
func (s *snapshot) resourceRequests(d *model.Demand, partition int) []object {
	request := func(size model.Resource, containers int64) object {
		return object{
			{"priority", 0}, {"allocationRequestId", 0}, {"resourceName", "*"}, {"capability", s.resourceInfo(size)},
			{"numContainers", containers}, {"relaxLocality", true}, {"nodeLabelExpression", s.partitions[partition].Name},
			{"executionTypeRequest", object{{"executionType", "GUARANTEED"}, {"enforceExecutionType", false}}},
		}
	}
	if d.PendingContainers <= 0 {
		return nil
	}
	var mean model.Resource
	for i := range s.summary.Resources {
		mean = mean.With(i, d.Pending.Amount(i)/d.PendingContainers)
	}
	last := d.Pending.Minus(mean.Times(int(d.PendingContainers - 1)))
	if last == mean {
		return []object{request(mean, d.PendingContainers)}
	}
	return []object{request(mean, d.PendingContainers-1), request(last, 1)}
}

// labelOfAM is that of the node which its first AM got, or until then the one that it asks for.
func (s *snapshot) labelOfAM(a *appView) string {
	if a.master != nil {
		return s.labelOf(&a.masters[0])
	}
	return s.labelAskedFor(a)
}

// labelOfTasks is the same for its first other container.
func (s *snapshot) labelOfTasks(a *appView) string {
	granted := upTo(a.containers, s.now, (*container).allocation)
	if i := slices.IndexFunc(granted, func(c container) bool { return !c.isAM }); i >= 0 {
		return s.labelOf(&granted[i])
	}
	if a.state == running {
		return s.labelAskedFor(a)
	}
	return ""
}

// labelOf gives none for a partition that is not exclusive, since that also takes containers which name no label.
func (s *snapshot) labelOf(c *container) string {
	partition := s.partitions[s.partitionNumber(s.nodes[c.node].stateAt(c.allocated).Label)]
	if !partition.Exclusive {
		return ""
	}
	return partition.Name
}

func (s *snapshot) labelAskedFor(a *appView) string {
	p := slices.IndexFunc(a.usage, func(u usage) bool { return u.PendingContainers > 0 })
	return s.partitions[max(p, defaultPartition)].Name
}
