package capacity

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"yarnsim/internal/hadoopconf/capacityconf"
	"yarnsim/internal/hadoopconf/capacityconf/placement"
	"yarnsim/model"
	"yarnsim/schedulers"
	"yarnsim/schedulers/internal/reserved"
	"yarnsim/sim"
)

const labelsKey = "yarn.node-labels.enabled"

// AddApp places an application, creating its queue if need be, and checks it against the queue's limits.
func (s *scheduler) AddApp(book *schedulers.App) error {
	s.ensureSized()
	settings, mapped, err := s.placeApp(book)
	if err != nil {
		return err
	}
	exists := s.config.Find(settings.Path) == settings
	if exists {
		if err := s.applyDefaults(book, settings); err != nil {
			return err
		}
	}
	book.Priority = min(book.Priority, int32(s.config.MaxPriority))
	switch {
	case !settings.Admits(book.User):
		return fmt.Errorf("user %s may not submit to %s: see %s", book.User, settings.Path, settings.Key("acl_submit_applications"))
	case s.root.apps >= s.config.MaxApps:
		return fmt.Errorf("the cluster has %d applications already: see %smaximum-applications", s.root.apps, capacityconf.Prefix)
	case !exists:
		if err := s.create(settings); err != nil {
			return err
		}
	}
	q := s.queues[settings.Path]
	if err := s.admit(book, q, mapped); err != nil {
		return err
	}
	book.Queue, book.Data = q.book, &app{queue: q, user: q.user(book.User), owner: s.owner(book.User)}
	q.lastSubmitted = s.cluster.Clock.Now()
	for ; q != nil; q = q.parent {
		q.apps++
	}
	s.monitors.preemption.Wake()
	s.monitors.management.Wake()
	return nil
}

// placeApp returns an application's leaf, which may be a draft, and whether a mapping rule chose it.
func (s *scheduler) placeApp(book *schedulers.App) (_ *capacityconf.Queue, mapped bool, _ error) {
	asked := cmp.Or(book.QueueName, "default")
	path, err := s.config.Rules.Place(placement.App{User: book.User, Name: book.Name, Queue: asked, Groups: s.config.Groups[book.User]}, s.config)
	if err != nil {
		return nil, false, err
	}
	name := cmp.Or(path, asked)
	switch _, kind := s.config.Lookup(name); kind {
	case placement.Leaf:
		return s.config.Find(name), path != "", nil
	case placement.Missing:
		draft, err := s.config.Draft(name)
		return draft, path != "", err
	case placement.Ambiguous:
		return nil, false, fmt.Errorf("several queues are named %s: submit to the full path", name)
	default:
		return nil, false, fmt.Errorf("%s is a parent queue: submit to a leaf", name)
	}
}

// applyDefaults settles what Hadoop asks of the queue before the scheduler sees the application.
// So the application that creates a queue goes without.
func (s *scheduler) applyDefaults(book *schedulers.App, q *capacityconf.Queue) error {
	if err := s.cluster.CheckSize(book.AMSize, q.MaximumAllocation.Min(s.cluster.MaxAllocation())); err != nil {
		return fmt.Errorf("its ApplicationMaster is refused: %w", err)
	}
	priority := int(book.Priority)
	if !book.HasPriority {
		priority = q.DefaultPriority(book.User)
	}
	priority, err := q.GrantPriority(book.User, priority)
	book.Priority, book.Lifetime = int32(priority), sim.Time(max(q.Lifetime, 0))*sim.Second
	return err
}

func (s *scheduler) create(draft *capacityconf.Queue) error {
	grown, err := s.config.Create(draft, s.sizes())
	if err != nil {
		return err
	}
	parent := s.queues[grown.Path]
	child := s.bind(grown.Children[len(grown.Children)-1], parent)
	parent.children, parent.lastSubmitted = append(parent.children, child), s.cluster.Clock.Now()
	s.queues[draft.Path].reconfigure()
	s.cluster.Warn(s.config.Warnings()...)
	s.resize(parent)
	s.monitors.expiry.Wake()
	return nil
}

func (s *scheduler) admit(book *schedulers.App, q *queue, mapped bool) error {
	managed := q.Dynamic && q.parent.Kind == placement.Managed
	if managed && !mapped {
		return fmt.Errorf("%s was created on demand, and takes only what a queue mapping sends there", q.Path)
	}
	if priority, ok := q.WorkflowPriority(book.Tags); ok {
		granted, err := q.GrantPriority(book.User, priority)
		if err != nil {
			return err
		}
		book.Priority = int32(granted)
	}
	if q.Stopped {
		return fmt.Errorf("%s is STOPPED", q.Path)
	}
	if attempts := len(q.parked) + len(q.waiting) + len(q.active); !managed && attempts >= q.MaxApps {
		return fmt.Errorf("%s has %d applications already: see %s", q.Path, attempts, q.Key("maximum-applications"))
	}
	if u := q.join(q.user(book.User)); !managed && u.waiting+u.active >= q.MaxAppsPerUser {
		return fmt.Errorf("%s has %d applications of user %s already: see %s", q.Path, u.waiting+u.active, u.name, q.Key("maximum-applications"))
	}
	return nil
}

func (s *scheduler) AppRemoved(book *schedulers.App) {
	a := book.Data.(*app)
	s.stopAsking(a)
	for q := a.queue; q != nil; q = q.parent {
		q.apps--
	}
	s.stir()
}

func (s *scheduler) maxAllocation(book *schedulers.App) resource {
	return book.Data.(*app).queue.MaximumAllocation.Min(s.cluster.MaxAllocation())
}

// vet checks an ask against its queue. The first that it sees of an application is for the AM.
func (s *scheduler) vet(book *schedulers.App, ask *model.Ask) error {
	a, largest := book.Data.(*app), s.maxAllocation(book)
	if err := s.cluster.CheckSize(ask.Size, largest); err != nil {
		return err
	}
	if a.am.Partition == nil {
		ask.Label = cmp.Or(ask.Label, s.config.AMLabel)
	}
	if ask.Label = cmp.Or(ask.Label, a.queue.DefaultLabel); ask.Label != "" {
		if err := s.vetLabel(a.queue, ask.Label); err != nil {
			return fmt.Errorf("it asks for the node label %q, %w", ask.Label, err)
		}
	}
	ask.Size = s.cluster.Round(ask.Size, largest)
	if a.am.Partition == nil {
		a.am = schedulers.Demand{Count: 1, Size: ask.Size, Partition: s.cluster.Partition(ask.Label)}
	}
	return nil
}

// vetLabel takes a label to exist if a node has had it, or if a queue has a share of it.
func (s *scheduler) vetLabel(q *queue, label string) error {
	switch {
	case !s.cluster.Rules.Partitions:
		return errors.New("but " + labelsKey + " is false")
	case !q.MayUse(label):
		return fmt.Errorf("which is not in %s", q.Key("accessible-node-labels"))
	case s.partition(label) == nil && !slices.ContainsFunc(s.root.Shares, func(share *capacityconf.Share) bool { return share.Label == label }):
		return errors.New("which no node has")
	}
	if s.cluster.Partition(label); s.addPartitions() {
		s.resizeAll()
	}
	return nil
}

func (s *scheduler) requestChanged(r *schedulers.Request, was schedulers.Demand) {
	a := appOf(r.Attempt)
	q := a.queue
	if r.Data == nil {
		r.Data = &request{}
	}
	if q.SizeBasedWeight && !s.granting && a.AM != nil {
		q.markMoved(a)
	}
	if was.Count > 0 && r.Count > 0 && was.Partition == r.Partition {
		s.passes.wake()
		return
	}
	if !slices.Contains(a.partitions, r.Partition) {
		s.countMissedHeadrooms(q)
		a.partitions = append(a.partitions, r.Partition)
	}
	if was.Count > 0 {
		q.parts[was.Partition.Index].addRequests(-1)
		q.parts[was.Partition.Index].forgetBlocker(r)
	}
	if r.Count > 0 {
		q.parts[r.Partition.Index].addRequests(1)
		s.startAsking(a)
		s.passes.wake()
	} else {
		reserved.Wake(r)
		if len(a.Requests) == 0 && !a.Stopped {
			s.stopAsking(a)
		}
	}
	if a.stage == active {
		q.listAsking(a, len(a.Requests) > 0)
	}
}
