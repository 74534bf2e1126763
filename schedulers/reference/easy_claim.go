package reference

import (
	"cmp"
	"slices"

	"yarnsim/model"
	"yarnsim/schedulers"
	"yarnsim/schedulers/simple"
)

// containers are a number of one size.
type containers struct {
	size  model.Resource
	count int
}

// A need is the room that a job must have to start.
type need struct {
	total  model.Resource
	widest containers // of the lane with the most memory
	lanes  []*lane    // the largest containers first
	// feasible says whether it fits on the empty cluster, as that was at a count of easy.nodeChanges.
	feasible  bool
	checkedAt int
}

// A lane is room for some containers of one size: for the job's first, or for stages that follow each other.
type lane struct {
	containers
	first  bool
	stages []string
}

// A share is the part of a lane that lies on one node.
type share struct {
	lane           *lane
	node           model.NodeID
	size           model.Resource
	count, granted int
}

func needOf(job *batchJob) (n need) {
	if job.gang {
		n.lanes = lanesOf(job.Stages())
	}
	n.lanes = append(n.lanes, &lane{containers: containers{job.Next.Size, 1}, first: true})
	slices.SortStableFunc(n.lanes, func(a, b *lane) int { return cmp.Compare(b.size.Memory, a.size.Memory) })
	for _, l := range n.lanes {
		n.total = n.total.Plus(l.size.Times(l.count))
		if l.size.Times(l.count).Memory > n.widest.size.Times(n.widest.count).Memory {
			n.widest = l.containers
		}
	}
	return n
}

// lanesOf lets a stage take over the room of one that it waits for, unless the two need less apart.
func lanesOf(stages []*simple.Stage) (lanes []*lane) {
	for _, stage := range stages {
		i := slices.IndexFunc(lanes, func(l *lane) bool {
			together := l.size.Max(stage.Size).Times(max(l.count, stage.Tasks))
			apart := l.size.Times(l.count).Plus(stage.Size.Times(stage.Tasks))
			return slices.Contains(stage.After, l.stages[len(l.stages)-1]) && together.FitsIn(apart)
		})
		if i < 0 {
			i, lanes = len(lanes), append(lanes, &lane{})
		}
		l := lanes[i]
		l.size, l.count, l.stages = l.size.Max(stage.Size), max(l.count, stage.Tasks), append(l.stages, stage.Name)
	}
	return lanes
}

func (l *lane) serves(request *schedulers.Request) bool {
	return request.ForAM == l.first && (l.first || slices.Contains(l.stages, request.Stage))
}

// grantClaimed gives a gang what it asks for, as far as some shares of its claim have room.
func (e *easy) grantClaimed(turn *simple.Turn, job *batchJob, shares []share) {
	for _, request := range slices.Clone(job.Attempt.Requests) {
		for i := range shares {
			if s := &shares[i]; e.nodes[s.node] != nil && s.lane.serves(request) {
				s.granted += turn.Grant(request, e.nodes[s.node], s.count-s.granted)
			}
		}
	}
}

// setAside keeps the rest of a claim from everybody else.
func (e *easy) setAside(turn *simple.Turn, shares []share) {
	for _, s := range shares {
		if s.granted < s.count && e.nodes[s.node] != nil {
			turn.SetAside(e.nodes[s.node], s.size.Times(s.count-s.granted))
		}
	}
}

// noteContainer returns the room of a container that has ended to the claim, and takes it again for one that is recovered.
func (j *batchJob) noteContainer(c *schedulers.Container) {
	by := 1
	if c.Ended {
		by = -1
	}
	for i := range j.claim {
		if s := &j.claim[i]; s.node == c.Node.ID && s.lane.serves(c.Request) && s.granted+by >= 0 && s.granted+by <= s.count {
			s.granted += by
			return
		}
	}
}

// mend is for a gang that asks for more than its claim could give. What it has lost with a node is claimed elsewhere.
// If there is no room for that it is evicted, since gangs that kept the rest while they waited could deadlock.
func (e *easy) mend(turn *simple.Turn, job *batchJob) {
	for i := 0; i < len(job.claim) && !job.evicted; i++ {
		s := &job.claim[i]
		if s.granted == s.count || !slices.ContainsFunc(job.Attempt.Requests, s.lane.serves) || e.willHaveRoom(turn, s) {
			continue
		}
		lost := *s.lane
		lost.count = s.count - s.granted
		shares := e.pack(job, need{lanes: []*lane{&lost}}, e.freeRoom(turn))
		if shares == nil && slices.ContainsFunc(e.cluster.Nodes, isStoppingContainers) {
			return // their room may be enough, as when another gang has just been evicted
		}
		s.count = s.granted
		e.grantClaimed(turn, job, shares)
		e.setAside(turn, shares)
		job.claim, job.evicted = append(job.claim, shares...), shares == nil
	}
	if job.evicted {
		job.claim = nil
		for c := range job.Attempt.Containers() {
			turn.Kill(c)
		}
	}
}

// willHaveRoom is false if a share's node has gone or shrunk, and true if it is only silent, or is still stopping a container.
func (e *easy) willHaveRoom(turn *simple.Turn, s *share) bool {
	node := e.nodes[s.node]
	return node != nil && (!turn.Usable(node) || e.cluster.Fits(s.size, node.Free) || isStoppingContainers(node))
}

func isStoppingContainers(node *schedulers.Node) bool {
	return slices.ContainsFunc(node.Containers, func(c *schedulers.Container) bool { return c.Ended })
}
