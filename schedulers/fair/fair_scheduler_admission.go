package fair

import (
	"cmp"
	"errors"
	"fmt"

	"yarnsim/internal/hadoopconf/fairconf"
	"yarnsim/internal/hadoopconf/queuepath"
	"yarnsim/model"
	"yarnsim/schedulers"
)

// AddApp places an application by the rules, and checks the ACLs. Hadoop's Fair scheduler does that
// whether yarn.acl.enable is set or not, but only once it has created the queue. With that setting the ResourceManager checks first.
func (s *scheduler) AddApp(app *schedulers.App) error {
	path, err := s.placeApplication(app)
	if err != nil {
		return err
	}
	if path, err = s.leafOfBooking(app, path); err != nil {
		return err
	}
	refusal := s.queues.nearest(path).checkSubmitter(app.User, path)
	if app.Admitted {
		refusal = nil
	}
	if refusal != nil && s.aclsEnabled {
		return refusal
	}
	q, err := s.queues.getOrCreate(path, true)
	if err := cmp.Or(refusal, err); err != nil {
		return err
	}
	if !q.isLeaf() {
		return fmt.Errorf("%s is not a leaf queue", path)
	}
	q.asLeaf.assignedApps++
	app.Queue = q.Queue
	if !s.site.AbsolutePriority {
		app.Priority = 0
	}
	return nil
}

// checkSubmitter refuses a user who may neither submit to a path nor administer it. q is the nearest queue that exists.
func (q *fsQueue) checkSubmitter(user, path string) error {
	if q.accessOf(user) == (schedulers.QueueAccess{}) {
		return fmt.Errorf("user %s may not submit to %s: see %s aclSubmitApps", user, path, q.Path)
	}
	return nil
}

// leafOfPlan returns the leaf in which a plan queue runs what has no reservation. Any other path stays as it is.
func (s *scheduler) leafOfPlan(path string) string {
	if plan := s.queues.allocations.Queue(path); plan != nil && plan.Reservable {
		return path + "." + plan.Name + "-default"
	}
	return path
}

// placeApplication places it for the user of its tag, if that queue exists and its own user may submit there, and otherwise for that one.
func (s *scheduler) placeApplication(app *schedulers.App) (string, error) {
	placeFor := func(user string) (string, error) {
		return s.queues.allocations.Place(fairconf.Submission{Queue: app.QueueName, User: user, Groups: s.groups[user]}, &s.queues)
	}
	if app.Admitted {
		return queuepath.Full(app.QueueName), nil
	}
	if app.TaggedUser != "" {
		path, err := placeFor(app.TaggedUser)
		if q := s.queues.byPath[path]; q != nil && q.accessOf(app.User).Submit {
			return path, nil
		}
		if err != nil && !errors.Is(err, fairconf.ErrRejected) {
			return "", err
		}
	}
	return placeFor(app.User)
}

// accessOf gathers what the ACLs of the queue and its ancestors let a user do.
func (q *fsQueue) accessOf(user string) (access schedulers.QueueAccess) {
	for groups := q.scheduler.groups[user]; q != nil; q = q.up() {
		access.Submit = access.Submit || q.Submit.Allows(user, groups)
		access.Administer = access.Administer || q.Administer.Allows(user, groups)
	}
	return access
}

func (s *scheduler) accessTo(name, user string) schedulers.QueueAccess {
	if q := s.queues.byPath[queuepath.Full(name)]; q != nil {
		return q.accessOf(user)
	}
	return schedulers.QueueAccess{Submit: true, Administer: true}
}

// maximumResourceCapability is the cluster's maximum allocation, within the queue's maxContainerAllocation.
func (s *scheduler) maximumResourceCapability(app *schedulers.App) model.Resource {
	return s.cluster.MaxAllocation().Min(s.queues.of(app.Queue).MaxContainer)
}

func (s *scheduler) sizeSetting(app *schedulers.App) schedulers.SizeSetting {
	return s.queues.of(app.Queue).maxContainerSetting
}

// maxContainerSetting names the maxContainerAllocation that refuses an amount, where the queue or its nearest ancestor has it.
func (q *fsQueue) maxContainerSetting(resourceType int, amount int64) string {
	if amount <= q.MaxContainer.Amount(resourceType) {
		return ""
	}
	for path := q.Path; path != ""; path = queuepath.Parent(path) {
		if declared := q.scheduler.queues.allocations.Queue(path); declared != nil && declared.Has("maxContainerAllocation") {
			return path + " maxContainerAllocation"
		}
	}
	return ""
}

// validateResourceRequest refuses an ask that is too large, or that needs a type of which the queue may
// have none. One that merely exceeds the queue's maximum is accepted, and waits for ever.
func (s *scheduler) validateResourceRequest(app *schedulers.App, ask *model.Ask) error {
	if label := cmp.Or(ask.Label, app.Label); label != "" {
		return fmt.Errorf("it asks for the node label %q, and the Fair scheduler knows no labels", label)
	}
	q, maximum := s.queues.of(app.Queue), s.maximumResourceCapability(app)
	if err := s.cluster.CheckSizeInQueue(ask.Size, maximum, q.maxContainerSetting); err != nil {
		return err
	}
	for i := range typesOf(s.cluster) {
		if ask.Size.Amount(i) > 0 && q.maxShare().Amount(i) == 0 && s.release.Has(model.FairRefusesMissingTypes) {
			name := append([]string{"memory", "vcores"}, s.cluster.Config.ResourceTypes...)[i]
			return fmt.Errorf("it asks for %s, and the maximum of %s has none: see %s", name, q.Path, q.settingNames.maxResources)
		}
	}
	ask.Size = s.cluster.Round(ask.Size, maximum)
	return nil
}
