package work

import (
	"cmp"
	"slices"

	"yarnsim/model"
	"yarnsim/traces"
)

// A fetch for each pair of tasks would cost by their product, so tasks fetch in rounds.
const (
	// mostRounds bounds the steps in which output becomes available.
	mostRounds = 20
	// shortestRound is in seconds on an idle link. Less than that waits for the next round.
	shortestRound = 0.1
)

// Fetches reports whether any of some rows' tasks fetch.
func Fetches(rows []*traces.Tasks) bool {
	return slices.ContainsFunc(rows, func(row *traces.Tasks) bool { return row.ShuffleMB > 0 })
}

// Sources says where the output lies that a stage's tasks fetch. Each earlier task leaves an equal part of it on its node.
type Sources struct {
	nodes       model.ContainerManager
	tasks, done int
	held        map[model.NodeID]int
	// slowest are the two nodes that take longest to send what they hold. The second is for the tasks on the first.
	slowest [2]sender
	told    float64 // what was available when News was last asked
}

type sender struct {
	node model.NodeID
	held int
	time float64
}

// NewSources returns the sources of a stage that reads so many tasks, of which none is done.
func NewSources(nodes model.ContainerManager, tasks int) *Sources {
	return &Sources{nodes: nodes, tasks: tasks, held: map[model.NodeID]int{}}
}

// Add notes the output of a task.
func (s *Sources) Add(node model.NodeID) {
	s.done++
	s.held[node]++
	s.rank(node)
}

// Remove notes that the output of a task is lost.
func (s *Sources) Remove(node model.NodeID) {
	s.done--
	s.held[node]--
	if node == s.slowest[0].node || node == s.slowest[1].node {
		s.slowest = [2]sender{}
		for holder := range s.held {
			s.rank(holder)
		}
	}
}

// rank breaks a tie by the nodes' ids, so the order in which they come does not matter.
func (s *Sources) rank(node model.NodeID) {
	held := s.held[node]
	next := sender{node, held, float64(held) / s.nodes.Bandwidth(node)}
	beats := func(other sender) bool {
		return cmp.Or(cmp.Compare(next.time, other.time), cmp.Compare(other.node, node)) > 0
	}
	switch {
	case s.slowest[0].node == node:
		s.slowest[0] = next
	case beats(s.slowest[0]):
		s.slowest = [2]sender{next, s.slowest[0]}
	case beats(s.slowest[1]):
		s.slowest[1] = next
	}
}

// available returns the share of the output that can be fetched.
func (s *Sources) available() float64 {
	if s.done >= s.tasks {
		return 1
	}
	rounds := min(s.tasks, mostRounds)
	return float64(s.done*rounds/s.tasks) / float64(rounds)
}

// News reports whether more is available than when it was last asked.
func (s *Sources) News() bool {
	before := s.told
	s.told = s.available()
	return s.told > before
}

// Copied is what one attempt at a task has fetched, or is fetching.
type Copied struct{ mb, remoteMB float64 }

// Next returns what a task that needs so many megabytes in all can fetch now, which may be nothing, and counts it as copied.
func (s *Sources) Next(copied *Copied, mb float64, to model.NodeID) model.Fetch {
	due := float64(mb * s.available())
	if due <= copied.mb || due < mb && due-copied.mb < shortestRound*s.nodes.Bandwidth(to) {
		return model.Fetch{}
	}
	remoteDue, remoteTasks := due, s.done-s.held[to]
	if s.done > 0 {
		remoteDue = float64(due*float64(remoteTasks)) / float64(s.done)
	}
	fetch := model.Fetch{MB: due - copied.mb}
	fetch.RemoteMB = min(fetch.MB, max(0, remoteDue-copied.remoteMB))
	copied.mb, copied.remoteMB = due, copied.remoteMB+fetch.RemoteMB
	from := s.slowest[0]
	if from.node == to {
		from = s.slowest[1]
	}
	if remoteTasks > 0 {
		fetch.Sender, fetch.SentMB = from.node, float64(fetch.RemoteMB*float64(from.held))/float64(remoteTasks)
	}
	return fetch
}

// Uncopy takes back the output of one earlier task, which was lost while it was being fetched.
func (s *Sources) Uncopy(copied *Copied, mb float64) {
	part := mb / float64(s.tasks)
	copied.mb, copied.remoteMB = max(0, copied.mb-part), max(0, copied.remoteMB-part)
}

// FetchFrom returns the fetch of output that lies on one node.
func FetchFrom(from model.NodeID, mb float64, to model.NodeID) model.Fetch {
	if from == to {
		return model.Fetch{MB: mb}
	}
	return model.Fetch{MB: mb, RemoteMB: mb, SentMB: mb, Sender: from}
}
