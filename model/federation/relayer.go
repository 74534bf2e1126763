package federation

import (
	"cmp"
	"maps"
	"slices"

	"yarnsim/model"
	"yarnsim/sim"
)

type relayerState uint8

const (
	unsubmitted relayerState = iota // the application of an earlier attempt may be in the way
	submitted
	launched
	registering
	registered
	lost // for the rest of the attempt
)

// A relayer speaks for an attempt to one ResourceManager: Hadoop's AMRMClientRelayer. Away from the home it is
// also the UnmanagedApplicationManager, which submits an application with an unmanaged AM there.
type relayer struct {
	proxy      *interceptor
	member     *Member
	subCluster int
	isHome     bool
	state      relayerState
	beat       sim.Pulse // keeps the unmanaged AM alive for as long as the real one is

	unsent   model.AllocateRequest
	calling  bool
	lastCall sim.Time
	owed     map[model.RequestKey]int32
	held     map[*model.Container]bool // granted and not reported as completed; none at home

	lastAnswer sim.Time
	headroom   model.Resource
	nodes      int
}

func newRelayer(proxy *interceptor, subCluster int) *relayer {
	f := proxy.f
	r := &relayer{proxy: proxy, member: &f.members[subCluster], subCluster: subCluster, isHome: subCluster == f.Router.Home(proxy.id()),
		owed: map[model.RequestKey]int32{}, held: map[*model.Container]bool{}, lastAnswer: f.Clock.Now() - f.proxy.timeout}
	if r.isHome {
		r.state, r.lastAnswer = registering, sim.EndOfTime
	}
	return r
}

// isSilent holds for a new sub-cluster until its first answer, but not for the home.
func (r *relayer) isSilent() bool {
	return r.proxy.f.Clock.Now()-r.lastAnswer > r.proxy.f.proxy.timeout
}

// isOverdue reports whether it has yet to answer an earlier heartbeat.
func (r *relayer) isOverdue() bool { return r.calling && r.lastCall < r.proxy.f.Clock.Now() }

func (r *relayer) ask(asks []model.Ask) {
	if r.state == lost {
		return
	}
	isBacklog := len(r.unsent.Asks) > 0
	r.unsent.Asks = append(r.unsent.Asks, asks...)
	if isBacklog {
		r.unsent.Asks = latestOf(r.unsent.Asks)
	}
	for _, ask := range asks {
		if ask.Name == model.Anywhere {
			r.owed[ask.Key()] = ask.Count
		}
	}
}

// latestOf leaves out the asks that later ones replace.
func latestOf(asks []model.Ask) (latest []model.Ask) {
	type place struct {
		model.RequestKey
		name model.ResourceName
	}
	positions := map[place]int{}
	for _, ask := range asks {
		if at, repeats := positions[place{ask.Key(), ask.Name}]; repeats && ask.Scheduling == nil {
			latest[at] = ask
		} else {
			positions[place{ask.Key(), ask.Name}] = len(latest)
			latest = append(latest, ask)
		}
	}
	return latest
}

// owes reports whether it has been asked for something that is still wanted.
func (r *relayer) owes() bool {
	for key := range r.proxy.wanted {
		if r.owed[key] > 0 {
			return true
		}
	}
	return false
}

// A claim says how well a sub-cluster's waits stand for those of the whole application.
type claim uint8

const (
	outOfDate claim = iota // all that it has of the asks has been met elsewhere
	mayWait                // it is the home, which sees what the proxy does not
	waitsOnNode
	owesUnheard
	owesAndAnswers
)

func (r *relayer) claim() claim {
	switch owes, overdue := r.owes(), r.isOverdue(); {
	case owes && !overdue:
		return owesAndAnswers
	case owes:
		return owesUnheard
	case r.state == registered && !overdue && r.member.Clients.WaitsOutside(r.proxy.id()):
		return waitsOnNode
	case r.isHome && (!overdue || r.proxy.isConstrained):
		return mayWait
	default:
		return outOfDate
	}
}

// send goes as far towards a heartbeat as it can without waiting.
func (r *relayer) send() {
	proxy := r.proxy
	if r.state == unsubmitted && proxy.guests[r.subCluster] == nil {
		r.submit()
	}
	if r.state == launched {
		r.state = registering
		r.member.Masters.RegisterMaster(proxy.attempt, &r.beat, r)
	}
	if r.state == registered && !r.calling {
		request := r.unsent
		request.Attempt = proxy.attempt
		r.unsent, r.calling, r.lastCall = model.AllocateRequest{}, true, proxy.f.Clock.Now()
		r.member.Masters.Allocate(&request, r)
	}
}

func (r *relayer) submit() {
	proxy, own := r.proxy, r.proxy.submission
	r.state = submitted
	proxy.guests[r.subCluster] = r
	r.beat.Init(proxy.f.Clock, model.MasterStep, proxy.rank(r.subCluster), proxy.beat.Period(), true, r)
	r.member.Clients.Submit(&model.Submission{
		App: own.App, Name: own.Name, Type: own.Type, Tags: own.Tags, Queue: proxy.queue, User: own.User, Priority: own.Priority,
		Lifetime: own.Lifetime, MayComeAgain: true, EarlierAttempts: proxy.attempt.Attempt - 1, Share: &model.Share{Numbers: proxy.numbers, IsGuest: true},
		Unmanaged: func(model.AttemptID) {
			if r.state == submitted {
				r.state = launched
			}
		},
		Report: proxy.addGuestReport,
		Ended:  func(*model.AppReport) { r.ended() },
	})
	if proxy.speaker == r {
		r.countWaits(true)
	}
}

// Fire is a beat. Once the ApplicationMaster has died, the unmanaged one is silent too.
func (r *relayer) Fire() {
	if !r.proxy.master.Waiting() {
		r.beat.Stop()
		r.proxy.setSpeaker(r.proxy.homeRelayer())
	}
}

func (r *relayer) countWaits(counts bool) {
	if r.isHome || r.proxy.guests[r.subCluster] == r {
		r.member.Clients.CountWaits(r.proxy.id(), counts)
	}
}

// Waiting implements model.MasterHandler.
func (r *relayer) Waiting() bool { return r.state != lost && r.proxy.master.Waiting() }

// Registered implements model.MasterHandler.
func (r *relayer) Registered(response *model.RegisterResponse) {
	if r.state != registering {
		return
	}
	r.state = registered
	if r.isHome {
		r.proxy.master.Registered(response)
	} else {
		r.beat.Start(r.proxy.f.Clock.Now() + r.beat.Period())
	}
}

// Allocated implements model.MasterHandler.
func (r *relayer) Allocated(response *model.AllocateResponse) {
	r.calling = false
	if r.state == lost {
		return
	}
	if response.Refusal != nil && !r.isHome {
		r.giveUp()
		return
	}
	for _, c := range response.Allocated {
		r.owed[c.RequestKey]--
		if !r.isHome {
			r.held[c] = true
		}
	}
	for _, status := range response.Completed {
		delete(r.held, status.Container)
	}
	r.lastAnswer, r.headroom, r.nodes = r.proxy.f.Clock.Now(), response.Headroom, response.Nodes
	news := capacityNews{headroomMB: response.Headroom.Memory}
	if r.proxy.f.proxy.selector.enabled {
		news.pendingContainers, news.vcores = r.member.Clients.Backlog()
	}
	r.proxy.policy.answered(r.subCluster, news)
	r.proxy.merge(response)
}

// Unregistered implements model.MasterHandler. An ApplicationMaster unregisters with its home directly.
func (r *relayer) Unregistered() {}

// Dismissed implements model.MasterHandler.
func (r *relayer) Dismissed() {
	if r.isHome {
		r.proxy.master.Dismissed()
	} else {
		r.giveUp()
	}
}

// giveUp does without the sub-cluster, and has the application there killed. The ResourceManager may be in the middle of a call.
func (r *relayer) giveUp() {
	r.lose()
	clock := r.proxy.f.Clock
	clock.At(clock.Now(), model.MasterStep, r.proxy.rank(len(r.proxy.relayers))+proxyRank, r.kill)
}

func (r *relayer) kill() {
	if r.proxy.guests[r.subCluster] == r {
		r.member.Clients.Kill(r.proxy.id(), "its ApplicationMaster no longer uses this sub-cluster")
	}
}

// lose tells the ApplicationMaster that its containers here are gone, and has the others asked for what is owed.
func (r *relayer) lose() {
	if r.state == lost {
		return
	}
	proxy := r.proxy
	if proxy.speaker == r {
		proxy.setSpeaker(proxy.homeRelayer())
	}
	r.state = lost
	r.beat.Stop()
	proxy.orphaned = proxy.orphaned || r.owes()
	proxy.news.Allocated = slices.DeleteFunc(proxy.news.Allocated, func(c *model.Container) bool {
		isUntold := r.held[c]
		delete(r.held, c)
		proxy.orphaned = proxy.orphaned || isUntold
		return isUntold
	})
	byNumber := func(a, b *model.Container) int { return cmp.Compare(a.ID.Number, b.ID.Number) }
	for _, c := range slices.SortedFunc(maps.Keys(r.held), byNumber) {
		proxy.news.Completed = append(proxy.news.Completed, model.ContainerStatus{Container: c, Exit: model.ExitAborted})
	}
	r.held = nil
}

// ended is the end of the application in this sub-cluster.
func (r *relayer) ended() {
	r.lose()
	delete(r.proxy.guests, r.subCluster)
	r.proxy.endIfOver()
}
