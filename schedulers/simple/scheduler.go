package simple

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"yarnsim/model"
	"yarnsim/schedulers"
	"yarnsim/sim"
	"yarnsim/traces"
)

const amShareKey = "yarnsim.policy.max-am-share"

// A scheduler does the accounting that a Policy is spared.
type scheduler struct {
	Policy
	cluster  *schedulers.Cluster
	workload *traces.Workload // nil unless the policy is an oracle
	root     *schedulers.Queue
	queues   map[string]*schedulers.Queue
	parents  map[*schedulers.Queue]bool
	jobs     map[*schedulers.App]*Job
	asking   []*Job // in order of submission
	wanted   []want // so that a node without room for anybody is passed over at once
	amShare  float64
	amUsed   model.Resource
}

// ReadRules sets the cluster's Rules as [Policy.New] does, for a factory that needs them before that.
func ReadRules(cluster *schedulers.Cluster) {
	cluster.Rules.MemoryOnly = cluster.Settings.Bool("yarnsim.policy.memory-only", false)
}

func newScheduler(policy Policy, cluster *schedulers.Cluster) *scheduler {
	s := &scheduler{Policy: policy, cluster: cluster, root: cluster.NewQueue(nil, "root"), jobs: map[*schedulers.App]*Job{}}
	s.queues, s.parents = map[string]*schedulers.Queue{"root": s.root}, map[*schedulers.Queue]bool{s.root: true}
	ReadRules(cluster)
	s.amShare = float64(cluster.Settings.Float(amShareKey, 0.5))
	if s.amShare <= 0 {
		cluster.Settings.Refuse(amShareKey, "must be above 0, not %v", s.amShare)
	}
	cluster.AddHooks(schedulers.Hooks{
		RequestChanged: s.requestChanged, ContainerRecovered: s.containerRecovered,
		QueueRefusal: s.queueRefusal, OwnRefusal: s.ownRefusal, CheckInvariants: s.checkInvariants,
	})
	if policy.Oracle {
		cluster.AddHooks(schedulers.Hooks{Foresee: func(workload *traces.Workload) { s.workload = workload }})
	}
	return s
}

func (s *scheduler) NodeAdded(*schedulers.Node)         {}
func (s *scheduler) NodeRemoved(*schedulers.Node)       {}
func (s *scheduler) AttemptAdded(*schedulers.Attempt)   {}
func (s *scheduler) AttemptRemoved(*schedulers.Attempt) {}

// AppRemoved may come before the application's last attempt has gone.
func (s *scheduler) AppRemoved(app *schedulers.App) {
	s.file(s.jobs[app], nil)
	delete(s.jobs, app)
}

func (s *scheduler) Headroom(*schedulers.Attempt) model.Resource {
	return s.cluster.Total.Minus(s.root.Used)
}

func (s *scheduler) AddApp(app *schedulers.App) (err error) {
	if app.Queue, err = s.leaf(app.QueueName); err != nil {
		return err
	}
	job := &Job{App: app, Started: sim.Never, scheduler: s}
	s.jobs[app] = job
	if s.workload != nil {
		job.work = s.workOf(&s.workload.Apps[app.ID])
	}
	return nil
}

// leaf returns the queue with a name, which is made if need be, along with its parents.
func (s *scheduler) leaf(name string) (*schedulers.Queue, error) {
	names := strings.Split(strings.TrimPrefix(name, "root."), ".")
	if name == "root" || slices.Contains(names, "") {
		return nil, fmt.Errorf("%q is not the name of a leaf queue", name)
	}
	q := s.root
	for i, part := range names {
		path, isParent := q.Path+"."+part, i < len(names)-1
		if s.queues[path] == nil {
			s.queues[path] = s.cluster.NewQueue(q, path)
			s.parents[s.queues[path]] = isParent
		}
		q = s.queues[path]
		if s.parents[q] != isParent {
			return nil, fmt.Errorf("%s cannot hold both applications and queues", path)
		}
	}
	return q, nil
}

func (s *scheduler) containerRecovered(c *schedulers.Container) { s.count(c, 1) }
func (s *scheduler) ContainerEnded(c *schedulers.Container)     { s.count(c, -1) }

// count notes that a container begins or ends now.
func (s *scheduler) count(c *schedulers.Container, sign int) {
	size := c.Size.Times(sign)
	job, now := s.jobs[c.Attempt.App], s.cluster.Clock.Now()
	if job != nil && job.Started == sim.Never {
		job.Started = now
	}
	if c.IsAM() {
		s.amUsed = s.amUsed.Plus(size)
		return
	}
	if job == nil {
		return
	}
	job.taskMB += size.Memory
	job.servedAtZero -= size.Memory * int64(now)
	if c.Exit == model.Succeeded {
		if stage := job.Stage(c.Request.Stage); stage != nil {
			stage.Done++
		}
	}
}

func (s *scheduler) requestChanged(request *schedulers.Request, _ schedulers.Demand) {
	switch job := s.jobs[request.Attempt.App]; {
	case job == nil:
	case len(job.Attempt.Requests) == 0:
		s.file(job, nil)
	default:
		s.file(job, job.Attempt.Requests[0])
	}
}

// file counts a job under its most urgent request, or under none.
func (s *scheduler) file(job *Job, next *schedulers.Request) {
	was := job.Next
	if was != nil {
		s.countWant(job.filed, -1)
	}
	job.Next = next
	if next != nil {
		job.filed = kindOf(next)
		s.countWant(job.filed, 1)
	}
	job.declined = job.declined && job.Next == was
	if (was == nil) == (job.Next == nil) {
		return
	}
	i, _ := slices.BinarySearchFunc(s.asking, job.Sequence, func(o *Job, n int) int { return cmp.Compare(o.Sequence, n) })
	if was == nil {
		s.asking = slices.Insert(s.asking, i, job)
	} else {
		s.asking = slices.Delete(s.asking, i, i+1)
	}
}

func (s *scheduler) checkInvariants() error {
	var ams model.Resource
	tasks := map[*schedulers.App]int64{}
	for _, node := range s.cluster.Nodes {
		for _, c := range node.Containers {
			if !c.Ended && c.IsAM() {
				ams = ams.Plus(c.Size)
			} else if !c.Ended {
				tasks[c.Attempt.App] += c.Room().Memory
			}
		}
	}
	if ams != s.amUsed {
		return fmt.Errorf("ApplicationMasters hold %v, and are counted as %v", ams, s.amUsed)
	}
	for _, job := range s.asking {
		if job.taskMB != tasks[job.App] {
			return fmt.Errorf("the tasks of %v hold %d MB, and are counted as %d", job, tasks[job.App], job.taskMB)
		}
	}
	return nil
}
