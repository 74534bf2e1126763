package fair

import (
	"fmt"
	"strings"

	"yarnsim/internal/hadoopconf/fairconf"
	"yarnsim/model"
	"yarnsim/schedulers"
)

// An app is one attempt of an application.
type app struct {
	*schedulers.Attempt
	queue *queue
	// line is where it waits for nodes: nil unless it is runnable and asks for something.
	line *line
	seat seat[app]

	// demand is what it held and asked for at the last update.
	demand        model.Resource
	demandIsStale bool
	weight        float32
	ownShare      model.Resource // its share, unless its queue shares by weight

	user *user
	// isRunnable says that no running-applications limit holds it; heldBy names the one that does.
	isRunnable         bool
	heldBy             model.Refusal
	joinedAt           int64 // how many updates had run when it became runnable
	hasAM              bool
	amSize             model.Resource
	wantedReservations int

	starvation
}

func appOf(attempt *schedulers.Attempt) *app { return attempt.Data.(*app) }

// AddApp places an application by the rules, and checks the ACLs. Hadoop's Fair scheduler does that
// whether yarn.acl.enable is set or not.
func (s *scheduler) AddApp(application *schedulers.App) error {
	s.followCluster()
	groups := s.groups[application.User]
	path, err := s.allocations.Place(fairconf.Submission{Queue: application.QueueName, User: application.User, Groups: groups}, s)
	if err != nil {
		return err
	}
	if plan := s.allocations.Queue(path); plan != nil && plan.Reservable {
		path += "." + plan.Name + "-default" // where a plan queue runs what has no reservation
	}
	if !s.admitsUser(path, application.User, groups) {
		return fmt.Errorf("user %s may not submit to %s: see aclSubmitApps", application.User, path)
	}
	q, err := s.ensureQueue(path, true)
	if err != nil {
		return err
	}
	if !q.isLeaf {
		return fmt.Errorf("%s is not a leaf queue", path)
	}
	q.accepted++
	application.Queue, application.Data = q.Queue, q
	if !s.site.AbsolutePriority {
		application.Priority = 0
	}
	return nil
}

func (s *scheduler) admitsUser(path, user string, groups []string) bool {
	for s.queues[path] == nil {
		path = path[:strings.LastIndexByte(path, '.')]
	}
	for q := s.queues[path]; q != nil; q = q.parent {
		if q.Submit.Allows(user, groups) || q.Administer.Allows(user, groups) {
			return true
		}
	}
	return false
}

func (s *scheduler) AppRemoved(application *schedulers.App) {
	queueOf(application.Queue).accepted--
	application.Data = nil
	if s.misshapen {
		s.shapeTree()
	}
}

func isRemoved(application *schedulers.App) bool { return application.Data == nil }

func (s *scheduler) AttemptAdded(attempt *schedulers.Attempt) {
	a := &app{Attempt: attempt, queue: queueOf(attempt.App.Queue), user: s.userNamed(attempt.App.User)}
	a.seat = seat[app]{owner: a, rank: rank{started: attempt.Started, sequence: attempt.App.Sequence}}
	a.weight = s.weightOf(a)
	a.lastAtShare, a.dueSeat = attempt.Started, a.seat
	attempt.Data = a
	s.admit(a)
}

func (s *scheduler) AttemptRemoved(attempt *schedulers.Attempt) {
	a := appOf(attempt)
	s.setMinShortfall(a, model.Resource{})
	s.appChanged(a)
	if a.hasAM {
		s.addAM(a.queue, a.amSize.Times(-1))
	}
	s.dismiss(a)
}

// maxAllocation is the cluster's, within the queue's maxContainerAllocation.
func (s *scheduler) maxAllocation(application *schedulers.App) model.Resource {
	return s.cluster.MaxAllocation().Min(queueOf(application.Queue).MaxContainer)
}

// vet refuses an ask that is too large, or that needs a type of which the queue may have none.
// One that merely exceeds the queue's maximum is accepted, and waits for ever.
func (s *scheduler) vet(application *schedulers.App, ask *model.Ask) error {
	if ask.Label != "" {
		return fmt.Errorf("it asks for the node label %q, and the Fair scheduler knows no labels", ask.Label)
	}
	s.followCluster()
	q, maximum := queueOf(application.Queue), s.maxAllocation(application)
	if err := s.cluster.CheckSize(ask.Size, maximum); err != nil {
		return err
	}
	for i := range s.types() {
		if ask.Size.Amount(i) > 0 && q.max.Amount(i) == 0 {
			name := append([]string{"memory", "vcores"}, s.cluster.Config.ResourceTypes...)[i]
			return fmt.Errorf("it asks for %s, and the maximum of %s has none: see %s", name, q.Path, q.blame.maximum)
		}
	}
	ask.Size = s.cluster.Round(ask.Size, maximum)
	return nil
}
