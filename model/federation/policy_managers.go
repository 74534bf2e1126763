package federation

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"yarnsim/internal/text/human"
	"yarnsim/model"
)

// Hadoop keeps a policy for each queue in the state store, where yarn routeradmin puts it. The yarnsim settings stand for that.
const (
	managerKey  = "yarn.federation.policy-manager"
	paramsKey   = "yarn.federation.policy-manager-params"
	ownPrefix   = "yarnsim.federation."
	queuePrefix = ownPrefix + "queue."
)

// A proxyKind names one of Hadoop's FederationAMRMProxyPolicy classes.
type proxyKind uint8

const (
	broadcast proxyKind = iota
	homeOnly
	localityMulticast
	rejectRequests
)

// A policyManager pairs a policy for the router with one for the proxy.
type policyManager struct {
	router string
	proxy  proxyKind
}

const defaultManager = "UniformBroadcastPolicyManager"

var policyManagers = map[string]policyManager{
	defaultManager:                   {"UniformRandomRouterPolicy", broadcast},
	"HashBroadcastPolicyManager":     {"HashBasedRouterPolicy", broadcast},
	"PriorityBroadcastPolicyManager": {"PriorityRouterPolicy", broadcast},
	"HomePolicyManager":              {"UniformRandomRouterPolicy", homeOnly},
	"WeightedHomePolicyManager":      {"WeightedRandomRouterPolicy", homeOnly},
	"WeightedLocalityPolicyManager":  {"LocalityRouterPolicy", localityMulticast},
	"RejectAllPolicyManager":         {"RejectRouterPolicy", rejectRequests},
}

// A policy is Hadoop's SubClusterPolicyConfiguration, with its WeightedPolicyInfo.
type policy struct {
	policyManager
	routerWeights, amrmWeights []float32 // by sub-cluster; nil if none are given
	headroomAlpha              float32
}

type policies struct {
	general *policy
	byQueue map[string]*policy // by the path, without "root."
}

// of returns a queue's own policy, or else the general one. A queue does not inherit its parent's.
func (p *policies) of(queue string) *policy {
	if own := p.byQueue[strings.TrimPrefix(queue, "root.")]; own != nil {
		return own
	}
	return p.general
}

// A policyReader reads the policies for some sub-clusters.
type policyReader struct {
	*model.Settings
	names   []string
	proxied bool // the proxy's policies are in use too
}

func readPolicies(settings *model.Settings, names []string, proxied bool) policies {
	r := policyReader{settings, names, proxied}
	general := policy{policyManager: policyManagers[defaultManager]}
	if err := r.readParams(&general); err != nil {
		settings.Refuse(paramsKey, "%v", err)
	}
	all := policies{general: r.read(general, managerKey, ownPrefix), byQueue: map[string]*policy{}}
	for _, key := range settings.Keys(queuePrefix) {
		prefix := key[:strings.LastIndex(key, ".")+1]
		queue := strings.TrimPrefix(strings.Trim(strings.TrimPrefix(prefix, queuePrefix), "."), "root.")
		if all.byQueue[queue] == nil {
			all.byQueue[queue] = r.read(*all.general, prefix+"policy-manager", prefix)
		}
	}
	return all
}

// read lays the settings with a prefix over a policy.
func (r policyReader) read(p policy, managerKey, prefix string) *policy {
	routerKey, weightsKey, amrmKey, alphaKey := prefix+"router-policy", prefix+"router-weights", prefix+"amrm-weights", prefix+"headroom-alpha"
	if class := classOf(r.Settings, managerKey, policyManagers); class != "" {
		p.policyManager = policyManagers[class]
	}
	if class := classOf(r.Settings, routerKey, routerPolicies); class != "" {
		p.router = class
	}
	p.routerWeights = r.weights(weightsKey, p.routerWeights)
	p.amrmWeights = r.weights(amrmKey, p.amrmWeights)
	p.headroomAlpha = r.Float(alphaKey, p.headroomAlpha)
	if p.router == loadBasedPolicy && p.routerWeights == nil {
		p.routerWeights = slices.Repeat([]float32{1}, len(r.names))
	}
	isGraded := func(weight float32) bool { return weight != 0 && weight != 1 }
	example := r.names[0] + ":1"
	switch weighted := routerPolicies[p.router].weighted; {
	case weighted && p.routerWeights == nil:
		r.Refuse(r.firstSet(routerKey, managerKey), "%s needs weights: set %s, as in %s", p.router, weightsKey, example)
	case p.router == loadBasedPolicy && slices.ContainsFunc(p.routerWeights, isGraded):
		r.Refuse(r.firstSet(weightsKey, routerKey), "%s takes only the weights 0 and 1", p.router)
	case r.proxied && p.proxy == localityMulticast && sumOf(p.amrmWeights) == 0:
		r.Refuse(r.firstSet(amrmKey, managerKey), "the AM proxy needs a weight above 0 for some sub-cluster: set %s, as in %s", amrmKey, example)
	case p.headroomAlpha < 0 || p.headroomAlpha > 1:
		r.Refuse(r.firstSet(alphaKey, paramsKey), "the headroom's alpha must be from 0 to 1, not %v", p.headroomAlpha)
	case !weighted && r.Has(weightsKey):
		r.Warn(weightsKey, "has no effect, as %s reads no weights; set %s to WeightedHomePolicyManager or another that does", p.router, managerKey)
	}
	return &p
}

func (r policyReader) firstSet(key, other string) string {
	if r.Has(key) {
		return key
	}
	return other
}

// classOf returns the last part of a class's name, or "" if none is set.
func classOf[T any](settings *model.Settings, key string, known map[string]T) string {
	class := settings.String(key, "")
	name := class[strings.LastIndex(class, ".")+1:]
	if _, isKnown := known[name]; !isKnown && class != "" {
		settings.Refuse(key, "%q is none of Hadoop's own, which are %s", class, human.List(slices.Sorted(maps.Keys(known))))
		return ""
	}
	return name
}

// weights reads a list such as "east:0.7, west:0.3". A sub-cluster that it leaves out has the weight 0.
func (r policyReader) weights(key string, fallback []float32) []float32 {
	items := r.List(key)
	if len(items) == 0 {
		return fallback
	}
	weights := make([]float32, len(r.names))
	for _, item := range items {
		name, weight, found := strings.Cut(item, ":")
		if !found {
			r.Refuse(key, "cannot read %q; write a sub-cluster, a colon and its weight, as in %s:0.5", item, r.names[0])
		} else if err := r.setWeight(weights, name, weight); err != nil {
			r.Refuse(key, "%v", err)
		}
	}
	return weights
}

func (r policyReader) setWeight(weights []float32, name, text string) error {
	subCluster := slices.Index(r.names, strings.TrimSpace(name))
	if subCluster < 0 {
		return fmt.Errorf("there is no sub-cluster %q; the nodes are in %s", strings.TrimSpace(name), human.List(r.names))
	}
	weight, err := model.ParseFloat(text, 32)
	if err != nil || weight < 0 || weight > math.MaxInt32 {
		return fmt.Errorf("the weight of %s must be a number from 0 to %s, not %q", r.names[subCluster], human.Count(math.MaxInt32), text)
	}
	weights[subCluster] = float32(weight)
	return nil
}

// A jsonWeight is an entry of the JSON that Hadoop's WeightedPolicyInfo writes, where numbers may be in quotes.
type jsonWeight struct {
	Key   struct{ ID string }
	Value json.Number
}

// jsonWeights has a list of entries, or a lone one without brackets.
type jsonWeights struct{ Entry json.RawMessage }

var errParams = errors.New("is not the JSON of a WeightedPolicyInfo; copy it from the state store, or set " + ownPrefix + "router-weights instead")

func (r policyReader) readParams(p *policy) (err error) {
	text := r.String(paramsKey, "")
	if text == "" {
		return nil
	}
	var params struct {
		RouterPolicyWeights, AMRMPolicyWeights jsonWeights
		HeadroomAlpha                          json.Number
	}
	if json.Unmarshal([]byte(text), &params) != nil {
		return errParams
	}
	alpha, _ := params.HeadroomAlpha.Float64() // 0 if it is left out
	p.headroomAlpha = float32(alpha)
	if p.routerWeights, err = r.decode(params.RouterPolicyWeights); err != nil {
		return err
	}
	p.amrmWeights, err = r.decode(params.AMRMPolicyWeights)
	return err
}

func (r policyReader) decode(list jsonWeights) ([]float32, error) {
	if len(list.Entry) == 0 {
		return nil, nil
	}
	if list.Entry[0] == '{' {
		list.Entry = slices.Concat([]byte("["), list.Entry, []byte("]"))
	}
	var entries []jsonWeight
	if json.Unmarshal(list.Entry, &entries) != nil {
		return nil, errParams
	}
	weights := make([]float32, len(r.names))
	for _, entry := range entries {
		if err := r.setWeight(weights, entry.Key.ID, entry.Value.String()); err != nil {
			return nil, err
		}
	}
	return weights, nil
}
