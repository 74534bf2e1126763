package fairconf

import (
	"fmt"

	"yarnsim/model"
)

// Finding returns a finding about one of a queue's elements, at its line or else at the queue's.
func (q *Queue) Finding(element, format string, args ...any) model.Finding {
	source, ok := q.Written[element]
	if !ok {
		source = q.Source
	}
	return model.Finding{Source: source, Setting: q.Path + " " + element, Message: fmt.Sprintf(format, args...)}
}

// Advise returns warnings about settings that are each valid, but cannot be meant together.
func (a *Allocations) Advise(site Site) []model.Finding {
	var warnings []model.Finding
	var restricted *Queue // the first with a list of submitters
	a.Root.Walk(func(q *Queue) {
		warnings = append(warnings, q.advise()...)
		if restricted == nil && q.Has("aclSubmitApps") && !q.Submit.Everyone {
			restricted = q
		}
	})
	if restricted != nil && (a.Root.Submit.Everyone || a.Root.Administer.Everyone) {
		warnings = append(warnings, restricted.Finding("aclSubmitApps",
			"keeps nobody out, because the root admits everyone and so do all queues below it; set the root's aclSubmitApps and aclAdministerApps to a single space"))
	}
	return append(warnings, a.advisePreemption(site)...)
}

func (q *Queue) advise() (warnings []model.Finding) {
	warn := func(element, format string, args ...any) {
		warnings = append(warnings, q.Finding(element, format, args...))
	}
	if !q.Max.Relative && !q.Min.FitsIn(q.Max.Fixed) {
		warn("maxResources", "is below minResources, so Hadoop raises it to %v", q.MaxIn(model.Resource{}))
	}
	if q.MaxRunningApps <= 0 && q.Has("maxRunningApps") {
		warn("maxRunningApps", "%d lets no application run", q.MaxRunningApps)
	}
	if !q.IsParent && q.MaxChild != nil {
		warn("maxChildResources", "is ignored: a leaf has no children; give the queue type=\"parent\"")
	}
	if !q.IsParent && q.Has("minSharePreemptionTimeout") && q.Min.IsZero() {
		warn("minSharePreemptionTimeout", "can never fire: the queue has no minResources")
	}
	return warnings
}

// advisePreemption warns of preemption that is on without a timeout, and of timeouts while it is off.
func (a *Allocations) advisePreemption(site Site) []model.Finding {
	var timeout *model.Finding // the first that is set
	for _, element := range []string{"defaultMinSharePreemptionTimeout", "defaultFairSharePreemptionTimeout", "fairSharePreemptionTimeout"} {
		if source, ok := a.Written[element]; ok && timeout == nil {
			timeout = &model.Finding{Source: source, Setting: element}
		}
	}
	canFire := false
	a.Root.Walk(func(q *Queue) {
		canFire = canFire || q.FairShareTimeout != NoTimeout && q.FairShareThreshold > 0 ||
			!q.IsParent && q.MinShareTimeout != NoTimeout && !q.Min.IsZero()
		for _, element := range []string{"minSharePreemptionTimeout", "fairSharePreemptionTimeout"} {
			if q.Has(element) && timeout == nil {
				finding := q.Finding(element, "")
				timeout = &finding
			}
		}
	})
	switch {
	case site.Preemption && !canFire:
		return []model.Finding{{Source: a.Root.Source, Setting: PreemptionKey, Message: "preemption can never fire: " +
			"no queue has a fairSharePreemptionTimeout, or minResources with a minSharePreemptionTimeout"}}
	case !site.Preemption && timeout != nil:
		timeout.Message = "preemption can never fire, because " + PreemptionKey + " is false"
		return []model.Finding{*timeout}
	}
	return nil
}
