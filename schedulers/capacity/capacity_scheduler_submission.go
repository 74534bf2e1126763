package capacity

import (
	"cmp"
	"fmt"
	"strings"

	"yarnsim/internal/hadoopconf/capacityconf"
	"yarnsim/internal/hadoopconf/capacityconf/placement"
	"yarnsim/internal/hadoopconf/queuepath"
	"yarnsim/internal/text/human"
	"yarnsim/schedulers"
	"yarnsim/sim"
)

// A submission is an application on its way into a queue: Hadoop's CapacityScheduler.addApplication,
// and what the RMAppManager asks of the scheduler before that.
type submission struct {
	*schedulers.App
	cs     *scheduler
	mapped bool // a mapping rule has chosen its queue
}

// AddApp places an application, creating its queue if need be, and checks it against the queue's limits.
func (cs *scheduler) AddApp(submitted *schedulers.App) error {
	cs.skipping.resize.catchUp()
	s := submission{App: submitted, cs: cs}
	leaf, err := s.getOrCreateQueue()
	if err != nil {
		return err
	}
	leaf.catchUp()
	if err := s.validate(leaf); err != nil {
		return err
	}
	submitted.Queue = leaf.record
	a := &app{leaf: leaf, user: s.userIn(leaf), runningUser: cs.enforcer.user(s.User), priority: s.Priority, sequence: s.Sequence}
	if s.Unmanaged { // it counts against the AM limits all the same, as the smallest container
		a.am = schedulers.Demand{Count: 1, Size: cs.minimumAllocation, Partition: cs.cluster.Partitions[0]}
		a.amPartition = a.am.Partition
	}
	cs.apps.Set(s.ID, a)
	leaf.lastSubmitted = cs.cluster.Clock.Now()
	leaf.addApps(1)
	cs.skipping.appAdded()
	return nil
}

func (s *submission) getOrCreateQueue() (*leafQueue, error) {
	config, queues := s.cs.config, &s.cs.queues
	settings, err := s.placeApplication()
	if err != nil {
		return nil, err
	}
	exists := config.Find(settings.Path) == settings
	if exists && !settings.InPlan() {
		if err := s.applyDefaults(settings); err != nil {
			return nil, err
		}
	}
	s.Priority = min(s.Priority, int32(config.MaxPriority))
	switch {
	case !s.Admitted && !settings.Admits(s.User):
		return nil, fmt.Errorf("user %s may not submit to %s: see %s", s.User, settings.Path, settings.Key("acl_submit_applications"))
	case !s.Admitted && queues.root.numApps >= config.MaxApps:
		return nil, fmt.Errorf("the cluster has %d applications already: see %smaximum-applications", queues.root.numApps, capacityconf.Prefix)
	case !exists:
		if err := queues.createQueue(settings); err != nil {
			return nil, err
		}
	}
	return &queues.byPath[settings.Path].leaf, nil
}

// placeApplication returns the settings of the application's leaf, which may be a draft of one that does not exist yet.
func (s *submission) placeApplication() (*capacityconf.Queue, error) {
	config, asked := s.cs.config, cmp.Or(s.QueueName, "default")
	path, err := s.applyMappingRules(asked)
	if err != nil {
		return nil, err
	}
	s.mapped = path != ""
	name := cmp.Or(path, asked)
	if !s.mapped {
		if err := config.CheckName(asked); err != nil {
			return nil, err
		}
	}
	switch _, kind := config.Lookup(name); kind {
	case placement.Leaf:
		return config.Find(name), nil
	case placement.Missing:
		return config.Draft(name)
	case placement.Ambiguous:
		return nil, fmt.Errorf("several queues are named %s: submit to the full path", name)
	default:
		if parent := config.Find(name); parent.Plan != nil {
			return s.placeInPlan(parent, name)
		}
		return nil, fmt.Errorf("%s is a parent queue: submit to a leaf", name)
	}
}

// applyMappingRules places the application for the user of its tag, if its own user may submit there, and otherwise for that one.
func (s *submission) applyMappingRules(asked string) (path string, err error) {
	config := s.cs.config
	// Only the rules know the parent of a queue that is made on demand, and that an early release names by its last part.
	if _, kind := config.Lookup(asked); s.Admitted && (kind == placement.Leaf || strings.HasPrefix(asked, "root.")) {
		return asked, nil
	}
	placeFor := func(user string) (string, error) {
		return config.Rules.Place(placement.App{User: user, Name: s.Name, Queue: asked, Groups: config.Groups[user]}, config)
	}
	if s.TaggedUser == "" {
		return placeFor(s.User)
	}
	if path, err = placeFor(s.TaggedUser); err != nil {
		return "", err
	}
	nearest := path
	for nearest != "" && config.Find(nearest) == nil {
		nearest = queuepath.Parent(nearest)
	}
	if nearest != "" && config.Find(nearest).LetsSubmit(s.User) {
		return path, nil
	}
	return placeFor(s.User)
}

// applyDefaults settles what Hadoop asks of the queue before the scheduler sees the application.
// So the application that creates a queue goes without.
func (s *submission) applyDefaults(q *capacityconf.Queue) error {
	cluster := s.cs.cluster
	if err := cluster.CheckSizeInQueue(s.AMSize, q.MaximumAllocation.Min(cluster.MaxAllocation()), q.MaximumAllocationKey); err != nil {
		return fmt.Errorf("its ApplicationMaster is refused: %w", err)
	}
	priority := int(s.Priority)
	if !s.HasPriority {
		priority = q.DefaultPriority(s.User)
	}
	priority, err := q.GrantPriority(s.User, priority)
	s.Priority = int32(priority)
	s.Lifetime = sim.Time(q.GrantLifetime(int64(s.Lifetime/sim.Second))) * sim.Second
	return err
}

// validate holds a new application to its leaf.
func (s *submission) validate(l *leafQueue) error {
	if s.Admitted {
		l.users.addIfAbsent(s.userIn(l))
		return nil
	}
	if l.isManaged() && !s.mapped {
		return fmt.Errorf("%s was created on demand, and takes only what a queue mapping sends there", l.Path)
	}
	if priority, ok := l.WorkflowPriority(s.Tags); ok {
		granted, err := l.GrantPriority(s.User, priority)
		if err != nil {
			return err
		}
		s.Priority = int32(granted)
	}
	return l.validateSubmitApplication(s.userIn(l))
}

func (l *leafQueue) isManaged() bool { return l.Dynamic && l.parent.Kind == placement.Managed }

// validateSubmitApplication is the leaf's own check, of an application that is new or is moved there.
// The children of a managed parent have no limit on their applications.
func (l *leafQueue) validateSubmitApplication(u *user) error {
	managed := l.isManaged()
	if l.Stopped {
		return fmt.Errorf("%s is STOPPED: see %s", l.Path, human.List(l.StoppedKeys()))
	}
	if apps := len(l.nonRunnable) + len(l.pending.apps) + len(l.ordering.all); !managed && apps >= l.MaxApps() {
		return fmt.Errorf("%s has %d applications already: see %s", l.Path, apps, l.MaxAppsKey())
	}
	l.users.addIfAbsent(u)
	if !managed && l.MaxAppsPerUser() < 0 {
		return fmt.Errorf("%s takes no application, since a factor below 0 lifts no limit in Hadoop %s: see %s", l.Path, l.cs.release, l.Key("user-limit-factor"))
	}
	if apps := u.pendingApps + u.activeApps; !managed && apps >= l.MaxAppsPerUser() {
		return fmt.Errorf("%s has %d applications of user %s already, of the %d that it takes in all: see %s or %s",
			l.Path, apps, u.name, l.MaxApps(), l.MaxAppsKey(), l.Key("user-limit-factor"))
	}
	return nil
}

func (s *submission) userIn(l *leafQueue) *user { return l.users.user(l.record.User(s.User)) }
