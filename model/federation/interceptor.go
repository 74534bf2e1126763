package federation

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"yarnsim/model"
	"yarnsim/sim"
)

const (
	proxyKey         = "yarn.nodemanager.amrmproxy.enabled"
	pipelineKey      = "yarn.nodemanager.amrmproxy.interceptor-class.pipeline"
	interceptorClass = "org.apache.hadoop.yarn.server.nodemanager.amrmproxy.FederationInterceptor"
	// proxyRank puts the proxy's timers after those of all ApplicationMasters.
	proxyRank = 1 << 50
)

// proxyRules are the settings of the NodeManagers' AMRMProxyService.
type proxyRules struct {
	on bool
	// longestWait is how long a heartbeat waits for a first answer, and timeout how long a sub-cluster may give none and still be asked.
	longestWait, timeout sim.Time
	selector             loadSelector
}

func readProxyRules(settings *model.Settings, names []string) proxyRules {
	isFederating := func(class string) bool { return strings.HasSuffix(class, "FederationInterceptor") }
	enabled, listed := settings.Bool(proxyKey, false), slices.ContainsFunc(settings.List(pipelineKey), isFederating)
	switch {
	case len(names) == 1 || !enabled && !listed:
	case !enabled:
		settings.Warn(pipelineKey, "has no effect, so each application stays in its home sub-cluster; set %s to true", proxyKey)
	case !listed:
		settings.Warn(proxyKey, "leaves each application in its home sub-cluster, unless %s ends with %s", pipelineKey, interceptorClass)
	default:
		return proxyRules{
			on:          true,
			longestWait: settings.Millis("yarn.federation.amrmproxy.hb.maximum.wait.ms", 5*sim.Second, 1),
			timeout:     positiveOr(settings.Millis("yarn.federation.amrmproxy.subcluster.timeout.ms", 0, -sim.EndOfTime), sim.Minute),
			selector:    readLoadSelector(settings, names),
		}
	}
	return proxyRules{}
}

// An interceptor is Hadoop's FederationInterceptor for one attempt. It splits each heartbeat among the sub-clusters,
// and answers it with all that they have said meanwhile.
type interceptor struct {
	*application
	attempt model.AttemptID
	queue   string
	policy  amrmPolicy
	master  model.MasterHandler
	beat    *sim.Pulse // the ApplicationMaster's

	relayers []*relayer // by sub-cluster; nil for one that was never asked
	// speaker is the one whose waits count, if any, since an application that waits in several places loses that time only once.
	speaker  *relayer
	finished bool // its attempt has, so the speaker stays
	// wanted has the totals that the ApplicationMaster has asked for and not been granted.
	wanted map[model.RequestKey]model.Ask
	// orphaned says that a lost sub-cluster has taken some of those with it.
	orphaned      bool
	isConstrained bool // it has made a scheduling request, which is not among them

	news                 model.AllocateResponse
	hasNews              bool
	splitting, answerDue bool
	patience             sim.Timer
}

// newInterceptor returns nil if the policy keeps the attempt at home.
func newInterceptor(a *application, attempt model.AttemptID, queue string) *interceptor {
	f := a.f
	dice := sim.Stream(f.Seed, "AM proxy", uint64(attempt.App), uint64(attempt.Attempt))
	policy := newAMRMPolicy(f.policies.of(queue), len(f.names), f.proxy.selector, &f.resolver, dice)
	if policy == nil {
		return nil
	}
	i := &interceptor{application: a, attempt: attempt, queue: queue, policy: policy,
		relayers: make([]*relayer, len(f.names)), wanted: map[model.RequestKey]model.Ask{}}
	i.patience.Init(model.MasterStep, i.rank(len(f.names)), sim.Func(i.answer))
	i.patience.Background = true
	i.speaker = i.homeRelayer()
	return i
}

func (i *interceptor) rank(subCluster int) uint64 {
	return proxyRank + uint64(i.attempt.App)*uint64(len(i.relayers)+1) + uint64(subCluster)
}

func (i *interceptor) homeRelayer() *relayer { return i.relayer(i.f.Router.Home(i.attempt.App)) }

func (i *interceptor) relayer(subCluster int) *relayer {
	if i.relayers[subCluster] == nil {
		i.relayers[subCluster] = newRelayer(i, subCluster)
	}
	return i.relayers[subCluster]
}

// inUse yields the relayers that are not lost.
func (i *interceptor) inUse(yield func(*relayer) bool) {
	for _, r := range i.relayers {
		if r != nil && r.state != lost && !yield(r) {
			return
		}
	}
}

func (i *interceptor) register(beat *sim.Pulse, reply model.MasterHandler) {
	i.beat, i.master = beat, reply
	i.home().Masters.RegisterMaster(i.attempt, beat, i.homeRelayer())
}

// allocate is one heartbeat. None may sleep, since the policy decides by the latest answers and their times.
func (i *interceptor) allocate(request *model.AllocateRequest) {
	i.beat.Wake()
	i.answerDue = true
	if err := i.splitAsks(request.Asks); err != nil {
		i.news.Refusal = err
		i.answer()
		return
	}
	i.splitRest(request)
	i.splitting = true
	for r := range i.inUse {
		r.send()
	}
	i.splitting = false
	i.chooseSpeaker()
	if i.hasNews {
		i.answer()
	} else {
		i.f.Clock.Set(&i.patience, i.f.Clock.Now()+i.f.proxy.longestWait)
	}
}

func (i *interceptor) splitAsks(asks []model.Ask) error {
	asks = i.keepConstrainedAtHome(asks)
	if i.orphaned {
		i.orphaned = false
		asks = i.withWanted(asks)
	}
	if len(asks) == 0 {
		return nil
	}
	for _, ask := range asks {
		if ask.Name == model.Anywhere {
			i.want(ask)
		}
	}
	shares, err := i.policy.split(asks, i.reachable(), i.silent())
	if errors.Is(err, errRejected) {
		return err
	}
	if err != nil { // Hadoop fails the heartbeat, and leaves it to the framework to try again
		i.homeRelayer().ask(asks)
	}
	for subCluster, share := range shares {
		if len(share) > 0 {
			i.relayer(subCluster).ask(share)
		}
	}
	return nil
}

// keepConstrainedAtHome returns the other asks. No policy of Hadoop's knows how to split a scheduling request.
func (i *interceptor) keepConstrainedAtHome(asks []model.Ask) (others []model.Ask) {
	home := &i.homeRelayer().unsent
	for _, ask := range asks {
		if ask.Scheduling != nil {
			home.Asks = append(home.Asks, ask)
			i.isConstrained = true
		} else {
			others = append(others, ask)
		}
	}
	return others
}

func (i *interceptor) want(total model.Ask) {
	if total.Count > 0 {
		i.wanted[total.Key()] = total
	} else {
		delete(i.wanted, total.Key())
	}
}

// withWanted returns a heartbeat's asks, and the earlier totals that those do not replace.
func (i *interceptor) withWanted(asks []model.Ask) []model.Ask {
	var all []model.Ask
	for _, key := range slices.SortedFunc(maps.Keys(i.wanted), model.RequestKey.Compare) {
		all = append(all, i.wanted[key])
	}
	return latestOf(append(all, asks...))
}

func (i *interceptor) reachable() (subClusters []int) {
	for _, member := range i.f.store.active() {
		if r := i.relayers[member.subCluster]; r == nil || r.state != lost {
			subClusters = append(subClusters, member.subCluster)
		}
	}
	return subClusters
}

func (i *interceptor) silent() (subClusters []int) {
	for r := range i.inUse {
		if r.isSilent() {
			subClusters = append(subClusters, r.subCluster)
		}
	}
	return subClusters
}

// splitRest sends what concerns a container or a host to the sub-cluster that has it.
func (i *interceptor) splitRest(request *model.AllocateRequest) {
	unsentFor := func(subCluster int) *model.AllocateRequest { return &i.relayer(subCluster).unsent }
	for _, c := range request.Release {
		unsent := unsentFor(i.f.resolver.hosts[c.Host])
		unsent.Release = append(unsent.Release, c)
	}
	for _, update := range request.Updates {
		unsent := unsentFor(i.f.resolver.hosts[update.Container.Host])
		unsent.Updates = append(unsent.Updates, update)
	}
	for _, host := range request.Blacklist {
		if subCluster, known := i.f.resolver.hosts[host]; known {
			unsent := unsentFor(subCluster)
			unsent.Blacklist = append(unsent.Blacklist, host)
			unsent.Unblacklist = slices.DeleteFunc(unsent.Unblacklist, func(other model.ResourceName) bool { return other == host })
		}
	}
	for _, host := range request.Unblacklist {
		if subCluster, known := i.f.resolver.hosts[host]; known {
			unsent := unsentFor(subCluster)
			unsent.Unblacklist = append(unsent.Unblacklist, host)
		}
	}
}

// merge takes in the answer of one sub-cluster.
func (i *interceptor) merge(response *model.AllocateResponse) {
	news := &i.news
	news.Allocated = append(news.Allocated, response.Allocated...)
	news.Completed = append(news.Completed, response.Completed...)
	news.Unusable = append(news.Unusable, response.Unusable...)
	news.Decommissioning = append(news.Decommissioning, response.Decommissioning...)
	news.Rejected = append(news.Rejected, response.Rejected...)
	news.Updated = append(news.Updated, response.Updated...)
	news.UpdateErrors = append(news.UpdateErrors, response.UpdateErrors...)
	if response.Refusal != nil {
		news.Refusal = response.Refusal
	}
	i.hasNews = true
	if !i.splitting {
		i.answer()
	}
}

// answer ends the heartbeat that is under way, if one is.
func (i *interceptor) answer() {
	if !i.answerDue {
		return
	}
	i.f.Clock.Cancel(&i.patience)
	response := i.news
	i.answerDue, i.hasNews, i.news = false, false, model.AllocateResponse{}
	for _, c := range response.Allocated {
		if total, isWanted := i.wanted[c.RequestKey]; isWanted {
			total.Count--
			i.want(total)
		}
	}
	for r := range i.inUse {
		if !r.isSilent() {
			response.Headroom = response.Headroom.Plus(r.headroom)
			response.Nodes += r.nodes
		}
	}
	i.master.Allocated(&response)
}

// chooseSpeaker takes the sub-cluster whose wait says most, and among equals the home.
func (i *interceptor) chooseSpeaker() {
	best := i.homeRelayer()
	for r := range i.inUse {
		if r.claim() > best.claim() {
			best = r
		}
	}
	if best.claim() == outOfDate {
		best = nil
	}
	i.setSpeaker(best)
}

func (i *interceptor) setSpeaker(r *relayer) {
	if r == i.speaker || i.finished {
		return
	}
	if i.speaker != nil {
		i.speaker.countWaits(false)
	}
	i.speaker = r
	if r != nil {
		r.countWaits(true)
	}
}

// close ends the attempt in all sub-clusters but its home.
func (i *interceptor) close() {
	i.setSpeaker(i.homeRelayer())
	for r := range i.inUse {
		if !r.isHome {
			r.giveUp()
		}
	}
}
