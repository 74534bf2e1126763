package federation

import (
	"compress/gzip"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"reflect"
	"slices"
	"testing"

	"yarnsim/model"
)

var recording = flag.String("recording", "testdata/hadoop.jsonl.gz", "what conformance/hadoop/record-federation has printed")

// A recordedCase is the questions that one seed has put to Hadoop's policies, with their answers.
type recordedCase struct {
	Seed     int64
	Names    []string
	Settings map[string]string
	Hosts    []struct {
		Name, Rack string
		SubCluster int
	}
	Home     int
	Routings []struct {
		Queue         string
		Active, Tried []int
		AvailableMB   []int64
		Home          int // -1 for a refusal
	}
	Heartbeats []recordedHeartbeat
}

type recordedHeartbeat struct {
	Active, Silent []int
	Answers        [][4]int64 // since the last: the sub-cluster, its headroom, its pending containers and its vcores
	Asks           []string
	Shares         map[int][]string
	Refused        bool
}

func TestPoliciesAnswerAsHadoopsDo(t *testing.T) {
	file, err := os.Open(*recording)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	text, err := gzip.NewReader(file)
	if err != nil {
		t.Fatal(err)
	}
	routers, proxies := map[string]int{}, map[proxyKind]int{}
	for lines := json.NewDecoder(text); lines.More(); {
		var c recordedCase
		if err := lines.Decode(&c); err != nil {
			t.Fatal(err)
		}
		settings := settingsOf(c.Settings)
		policy, selector := readPolicies(settings, c.Names, true).general, readLoadSelector(settings, c.Names)
		if err := settings.Err(); err != nil {
			t.Fatalf("seed %d: %v", c.Seed, err)
		}
		dice := newJavaRandom(c.Seed)
		c.checkRoutings(t, policy, dice)
		c.checkHeartbeats(t, policy, selector, dice)
		routers[policy.router]++
		proxies[policy.proxy]++
	}
	t.Logf("cases by the router's policy: %v; by the proxy's: %v", routers, proxies)
	if len(routers) != len(routerPolicies) || len(proxies) != int(rejectRequests)+1 {
		t.Error("the recording lacks a policy")
	}
}

func (c *recordedCase) checkRoutings(t *testing.T, policy *policy, dice dice) {
	for i, question := range c.Routings {
		var active []membership
		for _, subCluster := range question.Active {
			active = append(active, membership{subCluster: subCluster, availableMB: question.AvailableMB[subCluster]})
		}
		given := routing{queue: question.Queue, weights: policy.routerWeights, names: c.Names, dice: dice}
		home, err := routerPolicies[policy.router].route(given, active, question.Tried)
		if err != nil {
			home = -1
		}
		if home != question.Home {
			t.Errorf("seed %d, routing %d: %s chooses %d, and Hadoop's %d", c.Seed, i, policy.router, home, question.Home)
		}
	}
}

func (c *recordedCase) checkHeartbeats(t *testing.T, policy *policy, selector loadSelector, dice dice) {
	topology, resolver := model.NewTopology(nil), &resolver{}
	for _, host := range c.Hosts {
		name := topology.Add(model.NodeSpec{Name: host.Name, Rack: host.Rack})
		resolver.add(name, topology.Rack(name), host.SubCluster)
	}
	proxy := newAMRMPolicy(policy, len(c.Names), selector, resolver, dice)
	for i, beat := range c.Heartbeats {
		got, want := beat, beat
		switch {
		case proxy != nil:
			got.Shares, got.Refused = beat.putTo(proxy, topology)
		case slices.Contains(beat.Active, c.Home):
			got.Shares, got.Refused = map[int][]string{c.Home: beat.Asks}, false
		default:
			continue // Hadoop fails the heartbeat, and here the requests go home all the same
		}
		if !reflect.DeepEqual(got, want) {
			t.Errorf("seed %d, heartbeat %d: the proxy gives\n%+v, and Hadoop's\n%+v", c.Seed, i, got, want)
			return // the draws are out of step
		}
	}
}

func (beat *recordedHeartbeat) putTo(proxy amrmPolicy, topology *model.Topology) (described map[int][]string, refused bool) {
	for _, answer := range beat.Answers {
		proxy.answered(int(answer[0]), capacityNews{answer[1], answer[2], answer[3]})
	}
	asks := make([]model.Ask, len(beat.Asks))
	for i, text := range beat.Asks {
		var name string
		_, _ = fmt.Sscan(text, &asks[i].Priority, &asks[i].AllocationID, &name, &asks[i].Count)
		if name != "*" {
			asks[i].Name = topology.Host(name)
		}
	}
	shares, err := proxy.split(asks, beat.Active, beat.Silent)
	described = map[int][]string{}
	for subCluster, share := range shares {
		for _, ask := range share {
			described[subCluster] = append(described[subCluster], fmt.Sprintf("%d %d %s %d", ask.Priority, ask.AllocationID, topology.Name(ask.Name), ask.Count))
		}
	}
	return described, err != nil
}

func settingsOf(values map[string]string) *model.Settings {
	properties := model.Properties{}
	for key, value := range values {
		properties[key] = model.Property{Value: value}
	}
	return model.NewSettings(properties)
}

// javaRandom draws the numbers that the specification of java.util.Random prescribes.
type javaRandom struct{ state int64 }

const javaMultiplier, javaMask = 0x5DEECE66D, 1<<48 - 1

func newJavaRandom(seed int64) *javaRandom { return &javaRandom{(seed ^ javaMultiplier) & javaMask} }

func (r *javaRandom) bits(n int) int64 {
	r.state = (r.state*javaMultiplier + 11) & javaMask
	return r.state >> (48 - n)
}

func (r *javaRandom) Float32() float32 { return float32(r.bits(24)) / (1 << 24) }

func (r *javaRandom) IntN(n int) int {
	bound := int64(n)
	if n&(n-1) == 0 {
		return int(bound * r.bits(31) >> 31)
	}
	for {
		if drawn := r.bits(31); drawn-drawn%bound+bound <= 1<<31 {
			return int(drawn % bound)
		}
	}
}
