package fair

import (
	"math"
	"reflect"
	"strings"

	"yarnsim/internal/hadoopconf/fairconf"
	"yarnsim/model"
	"yarnsim/schedulers"
)

// refresh takes a new allocation file and a new maximum allocation. A queue that the file no longer
// declares stays, as if it had been created on demand.
func (s *scheduler) refresh(config *model.Config) error {
	fileOnly := *s.cluster.Config
	fileOnly.Allocations, fileOnly.Release = config.Allocations, config.Release
	allocations, err := fairconf.Read(fileOnly)
	if err != nil {
		return err
	}
	settings := model.NewSettings(config.Site)
	rules := schedulers.ReadRules(settings, fileOnly.ResourceTypes)
	site := fairconf.ReadSite(settings, fileOnly)
	if err := settings.Err(); err != nil {
		return err
	}
	if !reflect.DeepEqual(site, s.site) {
		s.cluster.Warn(model.Finding{Setting: fairconf.Prefix + "*",
			Message: "a refresh does not apply changes to these properties: the ResourceManager must restart"})
	}
	s.cluster.Rules.Maximum = rules.Maximum
	s.load(allocations)
	return nil
}

func (s *scheduler) load(allocations *fairconf.Allocations) {
	s.allocations = allocations
	s.cluster.Warn(allocations.Warnings...)
	s.cluster.Warn(allocations.Advise(s.site)...)
	if s.root == nil {
		s.root = s.newQueue(nil, "root", false)
	}
	if !s.changePolicies(s.root) {
		s.cluster.Warn(model.Finding{Source: allocations.Root.Source, Setting: "schedulingPolicy",
			Message: "the refresh leaves some policies as they were, because a queue would get one that its parent's does not allow"})
	}
	s.shapeTree()
	for name, u := range s.users {
		s.configureUser(u, name)
	}
	s.release(heldBelow(s.root, nil), math.MaxInt, func() bool { return true })
}

// changePolicies gives existing queues their new policies, children first, up to the first that does not suit its parent's.
func (s *scheduler) changePolicies(q *queue) bool {
	policy := s.policyOf(q.Path, q.parent, q.isLeaf)
	for _, child := range q.children {
		if !s.allocations.Nests(policy, s.policyOf(child.Path, q, child.isLeaf)) || !s.changePolicies(child) {
			return false
		}
	}
	q.Policy = policy
	return true
}

// shapeTree creates the declared queues and configures all. Leaves come first, and bring their
// ancestors with them: the order of creation decides some ties.
func (s *scheduler) shapeTree() {
	s.misshapen = false
	for _, leaves := range []bool{true, false} {
		s.allocations.Root.Walk(func(declared *fairconf.Queue) {
			if declared.IsParent == leaves {
				return
			}
			if !s.clearWayFor(declared.Path, leaves) {
				s.misshapen = true
			} else if _, err := s.ensureQueue(declared.Path, leaves); err != nil {
				s.cluster.Warn(model.Finding{Source: declared.Source, Setting: declared.Path + " schedulingPolicy",
					Message: err.Error() + ". Hadoop starts without the queue, and rejects its applications"})
			}
		})
	}
	s.root.walk(func(q *queue) { s.configure(q, q.Policy) })
	s.recompute()
}

// clearWayFor removes a leaf where a parent is declared, or the reverse. It fails while that queue has applications.
func (s *scheduler) clearWayFor(path string, isLeaf bool) bool {
	for s.queues[path] == nil {
		path, isLeaf = path[:strings.LastIndexByte(path, '.')], false
	}
	inTheWay, accepted := s.queues[path], 0
	if inTheWay.isLeaf == isLeaf {
		return true
	}
	inTheWay.walk(func(q *queue) { accepted += q.accepted })
	if accepted == 0 {
		s.removeQueue(inTheWay)
	}
	return accepted == 0
}
