// Package advice finds the changes that the evidence of a run calls for. A clue is something that cost time, the
// catalogue says which settings can mend each kind of clue, and a Lever is one such setting with the values to try.
// It runs nothing: explain --try, tune and plan do.
package advice

import (
	"cmp"
	"slices"

	"yarnsim/internal/hadoopconf/knob"
	"yarnsim/model"
	"yarnsim/results"
	"yarnsim/sim"
	"yarnsim/traces"
)

// A sign is a kind of evidence. A set of them is their bits.
type sign uint32

const (
	named sign = 1 << iota // a wait, a failure or a framework names the setting

	// These are waits.
	lacksRoom
	fragments // no node has enough, though much is free
	amLimit
	userLimit
	queueMaximum
	runningAppsLimit
	localityDelay
	heartbeats
	managerAway
	nodeQueue

	// These say who held what was lacked.
	rival          // another queue
	starved        // and the waiting one was below its guarantee
	outgrown       // or it had its guarantee, and wanted more
	neighbour      // other applications of the same queue
	holder         // one application above all
	idle           // containers without a task
	oversized      // containers that are far larger than their tasks
	masters        // AMs, whose own tasks waited
	idlePartition  // nobody, on nodes with another label
	idleSubCluster // or in another sub-cluster

	// These are the rest of the time.
	heldBack
	slowLaunch
	pauses
	working
	crowding
	preempted
	lostWork // to a fault
	memoryKill
	failed
	tooLarge // it asked for more than a container may have

	anyLimit = amLimit | userLimit | queueMaximum | runningAppsLimit
)

// A clue is one thing that cost time.
type clue struct {
	sign sign
	// weight is the share of all the time that it cost. What keeps applications from completing counts for more.
	weight float64
	// doubtful says that mending it alone is unlikely to be enough.
	doubtful bool
	setting  string
	// queue is the one that suffered, or whose limit it is. branch is that or its ancestor, beside the rival.
	queue, branch, rival string
	user, label          string
	apps                 []*results.App     // whose own settings might mend it, the most telling first
	part                 *results.PartTotal // that it is, if it is one
}

// A Case is some time that a run's applications spent, with the settings under which they did.
type Case struct {
	Result    *results.Result
	Stretches []results.Stretch
	// Workload is optional. Without it no change is found that depends on the sizes of tasks.
	Workload *traces.Workload

	values  knob.Values
	setters map[string][]*results.App // the applications that have their own value of a framework's setting
	sizes   map[string]taskSize
	traced  map[string]*traces.App // by id
	// total is the time of its stretches, and lost the part of it that might be won back.
	total, lost float64
	filledByAMs bool
	clues       []clue
}

// leastWeight is the share of the time below which nothing is evidence.
const leastWeight = 0.005

func (c *Case) note(found clue) {
	if found.weight >= leastWeight {
		c.clues = append(c.clues, found)
	}
}

// gatherClues goes queue by queue, since most settings do.
func (c *Case) gatherClues() {
	c.filledByAMs = c.Result.FilledByAMs() != ""
	var queues []*queueTime
	byName := map[string]*queueTime{}
	for _, stretch := range c.Stretches {
		q := byName[stretch.App.Queue]
		if q == nil {
			q = &queueTime{path: stretch.App.Queue}
			byName[q.path] = q
			queues = append(queues, q)
		}
		q.stretches = append(q.stretches, stretch)
	}
	for _, q := range queues {
		q.parts = results.Parts(q.stretches)
		for i := range q.parts {
			c.total += float64(q.parts[i].Length)
			if results.IsLoss(q.parts[i].Kind) || IsSlowLaunch(&q.parts[i]) {
				c.lost += float64(q.parts[i].Length)
			}
		}
	}
	c.total = max(c.total, 1)
	for _, q := range queues {
		for i := range q.parts {
			c.notePart(q, &q.parts[i])
		}
	}
	slices.SortStableFunc(queues, func(a, b *queueTime) int { return cmp.Compare(b.blamed, a.blamed) })
	for _, q := range queues[:min(len(queues), queuesSearched)] {
		c.noteHolders(q)
	}
	c.noteFailures()
	c.noteLostBookings()
}

// A queueTime is the part of a case that lies in one queue.
type queueTime struct {
	path      string
	stretches []results.Stretch
	parts     []results.PartTotal
	// blamed is the weight of the waits that somebody else may be behind, and lackedRoom that of those for room.
	blamed, lackedRoom float64
	notStarted         float64 // of those for the limits on AMs and on running applications
	partition          string  // of its longest wait for room
}

var causeSigns = map[model.Cause]sign{
	model.RMUnavailable: managerAway, model.NoNodes: lacksRoom, model.ClusterFull: lacksRoom, model.NoNodeFits: lacksRoom | fragments,
	model.RunningAppsLimit: runningAppsLimit, model.AMLimit: amLimit, model.QueueMaximum: queueMaximum, model.UserLimit: userLimit,
	model.LocalityDelay: localityDelay, model.Heartbeat: heartbeats, model.NodeQueue: nodeQueue, model.PlacementConstraint: lacksRoom,
}

var kindSigns = map[model.Kind]sign{
	model.HeldBack: heldBack, model.Launching: slowLaunch, model.BetweenTasks: pauses, model.Working: working, model.Crowding: crowding,
	model.Redone: lostWork, model.Unnoticed: lostWork,
}

func (c *Case) notePart(q *queueTime, part *results.PartTotal) {
	weight := float64(part.Length) / c.total
	found := clue{sign: causeSigns[part.Cause] | kindSigns[part.Kind], weight: weight, setting: part.Setting,
		queue: cmp.Or(part.Queue, q.path), user: part.Worst.User, label: labelOf(part.Partition), apps: worstFirst(part), part: part}
	if part.Setting != "" {
		found.sign |= named
	}
	if part.Kind == model.Working {
		found.weight *= slackIn(part)
	}
	found.doubtful = c.filledByAMs && part.Cause.IsLimit() // more AMs would only take the new room too
	c.clues = append(c.clues, found)                       // however small, since many queues may each wait a little behind one default
	for _, also := range part.Also {
		found.sign, found.setting, found.queue = named|causeSigns[also.Cause], also.Setting, cmp.Or(also.Queue, q.path)
		found.weight = float64(also.Length) / c.total
		found.doubtful = c.filledByAMs || part.Cause.IsLackOfRoom() || also.Cause == model.NoCause
		c.clues = append(c.clues, found)
	}
	if part.Cause.IsLackOfRoom() && q.lackedRoom == 0 {
		q.partition = part.Partition
	}
	if part.Cause.IsLackOfRoom() {
		q.lackedRoom += weight
	}
	if part.Cause == model.AMLimit || part.Cause == model.RunningAppsLimit {
		q.notStarted += weight
	}
	if part.Cause.IsLackOfRoom() || part.Cause.IsLimit() {
		q.blamed += weight
	}
}

// slackIn returns the share of some work that goes beyond its applications' longest tasks, as stragglers make it do.
func slackIn(part *results.PartTotal) float64 {
	const leastSlack = 0.05 // a trace has a straggler as a long task, which a copy may still beat on a slow node
	var needed sim.Time
	for _, a := range part.Apps {
		needed += a.CriticalPath
	}
	return max(leastSlack, 1-float64(needed)/float64(part.Length))
}

func worstFirst(part *results.PartTotal) []*results.App {
	others := slices.DeleteFunc(slices.Clone(part.Apps), func(a *results.App) bool { return a == part.Worst })
	return append([]*results.App{part.Worst}, others...)
}
