package federation

import (
	"errors"
	"fmt"
	"slices"
	"unicode/utf16"
)

// dice is what the policies draw from.
type dice interface {
	Float32() float32
	IntN(n int) int
}

// A routing is what a router's policy chooses by.
type routing struct {
	queue      string       // as submitted
	candidates []membership // active, not yet tried, and at least one
	weights    []float32    // by sub-cluster
	names      []string     // likewise
	dice       dice
}

// A routerPolicy is Hadoop's FederationRouterPolicy. It returns the number of a sub-cluster.
type routerPolicy struct {
	choose   func(r *routing) (int, error)
	weighted bool
}

const loadBasedPolicy = "LoadBasedRouterPolicy"

var routerPolicies = map[string]routerPolicy{
	"UniformRandomRouterPolicy":  {choose: uniformRandom},
	"HashBasedRouterPolicy":      {choose: hashBased},
	"RejectRouterPolicy":         {choose: rejectAll},
	"WeightedRandomRouterPolicy": {choose: weightedRandom, weighted: true},
	"PriorityRouterPolicy":       {choose: highestPriority, weighted: true},
	loadBasedPolicy:              {choose: mostAvailable, weighted: true},
	// It differs only for an ApplicationMaster that names its host, which none of a trace does.
	"LocalityRouterPolicy": {choose: weightedRandom, weighted: true},
}

var (
	errNoneActive  = errors.New("no sub-cluster is active")
	errNoneEnabled = errors.New("no active sub-cluster has a weight above 0")
)

// route chooses among the active sub-clusters that have not been tried.
func (p routerPolicy) route(r routing, active []membership, tried []int) (int, error) {
	r.candidates = slices.DeleteFunc(slices.Clone(active), func(m membership) bool { return slices.Contains(tried, m.subCluster) })
	if len(r.candidates) == 0 {
		return 0, errNoneActive
	}
	return p.choose(&r)
}

func uniformRandom(r *routing) (int, error) {
	return r.candidates[r.dice.IntN(len(r.candidates))].subCluster, nil
}

// hashBased keeps each queue in one sub-cluster, for as long as the same ones are active.
func hashBased(r *routing) (int, error) {
	names := make([]string, len(r.candidates))
	for i, member := range r.candidates {
		names[i] = r.names[member.subCluster]
	}
	slices.Sort(names)
	position := int(javaHash(r.queue)) % len(names)
	return slices.Index(r.names, names[max(position, -position)]), nil
}

func javaHash(text string) (hash int32) {
	for _, unit := range utf16.Encode([]rune(text)) {
		hash = 31*hash + int32(unit)
	}
	return hash
}

func rejectAll(r *routing) (int, error) {
	return 0, fmt.Errorf("the policy of the queue %s rejects every application", r.queue)
}

func weightedRandom(r *routing) (int, error) {
	weights := make([]float32, len(r.candidates))
	for i, member := range r.candidates {
		weights[i] = r.weights[member.subCluster]
	}
	drawn := drawByWeight(weights, r.dice)
	if drawn < 0 {
		return 0, errNoneEnabled
	}
	return r.candidates[drawn].subCluster, nil
}

func highestPriority(r *routing) (int, error) {
	return r.best(func(m membership) float64 { return float64(r.weights[m.subCluster]) })
}

// mostAvailable goes by the last heartbeats that the cache has seen, so all that come meanwhile go to one sub-cluster.
func mostAvailable(r *routing) (int, error) {
	return r.best(func(m membership) float64 { return float64(m.availableMB) })
}

// best returns the first candidate with the highest score, of those that have a weight.
func (r *routing) best(score func(membership) float64) (int, error) {
	chosen, highest := -1, -1.0
	for _, member := range r.candidates {
		if r.weights[member.subCluster] > 0 && score(member) > highest {
			chosen, highest = member.subCluster, score(member)
		}
	}
	if chosen < 0 {
		return 0, errNoneEnabled
	}
	return chosen, nil
}

// drawByWeight returns an index, or -1 if no weight is above 0.
func drawByWeight(weights []float32, dice dice) int {
	total := sumOf(weights)
	if total == 0 {
		return -1
	}
	point, drawn := float32(dice.Float32()*total), 0 // the conversion forbids a fused multiply-add
	for i, weight := range weights {
		if weight <= 0 {
			continue
		}
		drawn = i
		if point <= weight {
			break
		}
		point -= weight
	}
	return drawn
}

// sumOf adds up the weights that are above 0.
func sumOf(weights []float32) (total float32) {
	for _, weight := range weights {
		total += max(0, weight)
	}
	return total
}
