package federation

import (
	"math"
	"slices"

	"yarnsim/model"
)

// A resolver is Hadoop's SubClusterResolver: it knows the sub-cluster of each host, and those of each rack.
type resolver struct {
	hosts map[model.ResourceName]int
	racks map[model.ResourceName][]int
}

func (r *resolver) add(host, rack model.ResourceName, subCluster int) {
	if r.hosts == nil {
		r.hosts, r.racks = map[model.ResourceName]int{}, map[model.ResourceName][]int{}
	}
	r.hosts[host] = subCluster
	if !slices.Contains(r.racks[rack], subCluster) {
		r.racks[rack] = append(r.racks[rack], subCluster)
	}
}

// A loadSelector has the settings by which the policy avoids some sub-clusters.
type loadSelector struct {
	barred      []int
	failOnError bool
	// The rest is for sending a host's ask elsewhere if its sub-cluster has a long backlog.
	enabled, perCore      bool
	threshold, multiplier int64
}

func readLoadSelector(settings *model.Settings, names []string) loadSelector {
	const prefix = "yarn.nodemanager.least-load-policy-selector."
	s := loadSelector{
		failOnError: settings.Bool(prefix+"fail-on-error", true),
		enabled:     settings.Bool(prefix+"enabled", false),
		perCore:     settings.Bool(prefix+"use-active-core", false),
		threshold:   settings.Int(prefix+"pending-container.threshold", 10000),
		multiplier:  settings.Int(prefix+"multiplier", 50000),
	}
	if s.threshold < 1 {
		settings.Refuse(prefix+"pending-container.threshold", "must be at least 1")
	}
	for _, name := range settings.List(prefix + "blacklist-subclusters") {
		if subCluster := slices.Index(names, name); subCluster >= 0 {
			s.barred = append(s.barred, subCluster)
		} else {
			settings.Warn(prefix+"blacklist-subclusters", "there is no sub-cluster %q", name)
		}
	}
	return s
}

// multicastPolicy is Hadoop's LocalityMulticastAMRMProxyPolicy. An ask for a host or a rack goes where that is. The total
// follows the hosts that the same heartbeat names, or else is divided by the weights and the headrooms.
type multicastPolicy struct {
	loadSelector
	resolver *resolver
	weights  []float32
	alpha    float32
	dice     dice
	news     []*capacityNews // by sub-cluster; nil before its first answer
}

func (p *multicastPolicy) answered(subCluster int, answer capacityNews) { p.news[subCluster] = &answer }

// A bookkeeper splits the asks of one heartbeat. It ties them together by their allocation id alone, whatever their priority.
type bookkeeper struct {
	*multicastPolicy
	usable []int
	shares [][]model.Ask
	// onHosts counts, by allocation id and sub-cluster, the containers that are wanted on its hosts.
	onHosts    map[int32][]int64
	unresolved map[int32]int       // where the hosts and racks go that no usable sub-cluster has
	needed     map[allocation]bool // those with more than racks
}

type allocation struct {
	subCluster int
	id         int32
}

func (p *multicastPolicy) split(asks []model.Ask, active, silent []int) ([][]model.Ask, error) {
	usable, err := p.usableOf(active, silent)
	if err != nil {
		return nil, err
	}
	b := &bookkeeper{multicastPolicy: p, usable: usable, shares: make([][]model.Ask, len(p.weights)),
		onHosts: map[int32][]int64{}, unresolved: map[int32]int{}, needed: map[allocation]bool{}}
	for _, ask := range asks {
		if ask.Name != model.Anywhere {
			b.place(ask)
		}
	}
	for _, ask := range asks {
		if ask.Name != model.Anywhere {
			continue
		}
		if err := b.divide(ask); err != nil {
			return nil, err
		}
	}
	for subCluster, share := range b.shares {
		b.shares[subCluster] = slices.DeleteFunc(share, func(ask model.Ask) bool { return !b.needed[allocation{subCluster, ask.AllocationID}] })
	}
	return b.shares, nil
}

// usableOf returns those that are active and have a weight. It leaves out the silent ones, unless all are.
func (p *multicastPolicy) usableOf(active, silent []int) ([]int, error) {
	usable := slices.DeleteFunc(slices.Clone(active), func(s int) bool { return p.weights[s] <= 0 || slices.Contains(p.barred, s) })
	switch {
	case len(active) == 0:
		return nil, errNoneActive
	case len(usable) == 0 && p.failOnError:
		return nil, errNoneEnabled
	case len(usable) == 0:
		usable = active
		for _, subCluster := range active {
			p.weights[subCluster] = 1
		}
	}
	if answering := slices.DeleteFunc(slices.Clone(usable), func(s int) bool { return slices.Contains(silent, s) }); len(answering) > 0 {
		return answering, nil
	}
	return usable, nil
}

func (b *bookkeeper) isUsable(subCluster int) bool { return slices.Contains(b.usable, subCluster) }

// place sends on an ask for a host or a rack.
func (b *bookkeeper) place(ask model.Ask) {
	owner, isHost := b.resolver.hosts[ask.Name]
	if isHost && b.enabled {
		owner = b.relieve(owner)
	}
	racked := b.resolver.racks[ask.Name]
	switch {
	case isHost && b.isUsable(owner):
		b.addHost(owner, ask)
	case slices.ContainsFunc(racked, b.isUsable):
		for _, subCluster := range racked {
			if b.isUsable(subCluster) {
				b.addRack(subCluster, ask)
			}
		}
	case len(racked) > 0:
		b.addRack(b.standIn(ask.AllocationID), ask)
	default:
		b.addHost(b.standIn(ask.AllocationID), ask)
	}
}

func (b *bookkeeper) standIn(id int32) int {
	if _, drawn := b.unresolved[id]; !drawn {
		b.unresolved[id] = b.usable[b.dice.IntN(len(b.usable))]
	}
	return b.unresolved[id]
}

func (b *bookkeeper) addRack(subCluster int, ask model.Ask) {
	b.shares[subCluster] = append(b.shares[subCluster], ask)
}

func (b *bookkeeper) add(subCluster int, ask model.Ask) {
	b.shares[subCluster] = append(b.shares[subCluster], ask)
	b.needed[allocation{subCluster, ask.AllocationID}] = true
}

func (b *bookkeeper) addHost(subCluster int, ask model.Ask) {
	b.add(subCluster, ask)
	if ask.Count <= 0 {
		return
	}
	if b.onHosts[ask.AllocationID] == nil {
		b.onHosts[ask.AllocationID] = make([]int64, len(b.weights))
	}
	b.onHosts[ask.AllocationID][subCluster] += int64(ask.Count)
}

// divide shares out a total. A sub-cluster whose share is 0 is told nothing, and so goes on with what it was asked before.
// Only a total of 0 goes to all that have ever answered.
func (b *bookkeeper) divide(total model.Ask) error {
	if total.Count == 0 {
		for subCluster, news := range b.news {
			if news != nil {
				b.add(subCluster, total)
			}
		}
		return nil
	}
	weights := b.localityWeights(total.AllocationID)
	if weights == nil {
		weights = b.loadWeights()
	}
	counts, err := apportion(total.Count, weights, b.dice)
	for subCluster, count := range counts {
		if count > 0 {
			share := total
			share.Count = count
			b.add(subCluster, share)
		}
	}
	return err
}

// localityWeights returns nil if the heartbeat names no host.
func (b *bookkeeper) localityWeights(id int32) (weights []float32) {
	var all int64
	for _, count := range b.onHosts[id] {
		all += count
	}
	for _, count := range b.onHosts[id] {
		weights = append(weights, float32(count)/float32(all))
	}
	return weights
}

// loadWeights mixes each sub-cluster's share of the headroom with its share of the weights. One that has yet to answer has an even share.
func (b *bookkeeper) loadWeights() []float32 {
	var allWeights, allHeadroom, answered float32
	for _, subCluster := range b.usable {
		allWeights += b.weights[subCluster]
		if news := b.news[subCluster]; news != nil {
			allHeadroom += float32(news.headroomMB)
			answered++
		}
	}
	weights, usable := make([]float32, len(b.weights)), float32(len(b.usable))
	for _, subCluster := range b.usable {
		byHeadroom := 1 / usable
		if news := b.news[subCluster]; news != nil && allHeadroom > 0 {
			byHeadroom = float32(news.headroomMB) / allHeadroom * (answered / usable)
		}
		// The conversions forbid a fused multiply-add.
		weights[subCluster] = float32(b.alpha*byHeadroom) + float32((1-b.alpha)*(b.weights[subCluster]/allWeights))
	}
	return weights
}

// apportion rounds each share down, and draws lots for the rest.
func apportion(total int32, weights []float32, dice dice) ([]int32, error) {
	all := sumOf(weights)
	if all == 0 {
		return nil, errNoneEnabled
	}
	counts, left := make([]int32, len(weights)), total
	for i, weight := range weights {
		counts[i] = int32(float32(total) * max(0, weight) / all)
		left -= counts[i]
	}
	for range left {
		counts[drawByWeight(weights, dice)]++
	}
	return counts, nil
}

// relieve draws another sub-cluster for a host's ask if its own is unusable, or is beyond the threshold and has the longest backlog.
func (b *bookkeeper) relieve(owner int) int {
	backlog := int64(math.MaxInt32)
	if b.isUsable(owner) {
		backlog = b.backlog(owner)
		if backlog < b.threshold {
			return owner
		}
	}
	weights := make([]float32, len(b.weights))
	for _, subCluster := range b.usable {
		switch other := b.backlog(subCluster); {
		case other > backlog:
			return owner
		case other <= b.threshold/2:
			weights[subCluster] = 2
		default:
			weights[subCluster] = float32(b.threshold) / float32(other)
		}
	}
	return drawByWeight(weights, b.dice)
}

// backlog returns -1 for a sub-cluster that has yet to answer.
func (b *bookkeeper) backlog(subCluster int) int64 {
	switch news := b.news[subCluster]; {
	case news == nil:
		return -1
	case !b.perCore:
		return news.pendingContainers
	case news.vcores <= 0:
		return math.MaxInt32
	default:
		return int64(min(float64(news.pendingContainers)*float64(b.multiplier)/float64(news.vcores), math.MaxInt32))
	}
}
