package rm_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"yarnsim/model"
	"yarnsim/model/rm"
	"yarnsim/schedulers"
	"yarnsim/schedulers/fifo"
	"yarnsim/sim"
)

// A tokenCase is a line that conformance/hadoop/tokens has printed.
type tokenCase struct {
	settings []string // keys and values in turns
	states   []string
}

func forEachTokenCase(t *testing.T, path string, test func(*testing.T, tokenCase)) {
	text, err := os.ReadFile(path)
	if err != nil || len(text) == 0 {
		t.Fatalf("%s has no cases: %v", path, err)
	}
	for i, line := range strings.Split(strings.TrimSpace(string(text)), "\n") {
		settings, states, _ := strings.Cut(line, "|")
		recorded := tokenCase{strings.Fields(strings.ReplaceAll(settings, "=", " ")), strings.Fields(states)}
		t.Run(fmt.Sprint("line ", i+1), func(t *testing.T) { test(t, recorded) })
	}
}

func scan(t *testing.T, text, format string, into ...any) {
	t.Helper()
	if _, err := fmt.Sscanf(text, format, into...); err != nil {
		t.Fatalf("%q: %v", text, err)
	}
}

// A keyHolder is a node that only registers.
type keyHolder struct {
	model.NodeHandler
	keys *model.MasterKeys
}

func (h *keyHolder) Registered(orders *model.NodeOrders) { h.keys = orders.Keys }

// keysOf returns what a ResourceManager tells a node of its keys, or nil if it does not start.
func keysOf(s *site) *model.MasterKeys {
	settings := model.NewSettings(s.config.Site)
	cluster := &schedulers.Cluster{Clock: s.clock, Config: s.config, Settings: settings, Topology: model.NewTopology(nil)}
	manager, err := rm.New(cluster, fifo.New, s.nodes, model.NopObserver{})
	if err != nil || settings.Err() != nil {
		return nil
	}
	var node keyHolder
	beat := &sim.Pulse{}
	beat.Init(s.clock, model.NodeHeartbeat, 0, sim.Second, false, sim.Func(func() {}))
	manager.Tracker.RegisterNode(&model.NodeRegistration{Spec: model.NodeSpec{Name: "n1", Capacity: gib(8)}, Beat: beat}, &node)
	return node.keys
}

func TestKeysRollAsHadoopsDo(t *testing.T) {
	forEachTokenCase(t, "testdata/hadoop-keys.txt", func(t *testing.T, recorded tokenCase) {
		k := keysOf(newSite(t, recorded.settings...))
		want(t, "whether it refuses to start", k == nil, recorded.states[0] == "refused")
		if k == nil {
			return
		}
		keysAt := func(at sim.Time) [4]int64 {
			return [...]int64{k.Signing(k.ContainerRoll, at), k.Newest(k.ContainerRoll, at), k.Signing(k.NMRoll, at), k.Newest(k.NMRoll, at)}
		}
		var before, keys [4]int64
		for _, state := range recorded.states {
			var at, expires sim.Time
			scan(t, state, "%d:%d:%d:%d:%d:%d", &at, &keys[0], &keys[1], &keys[2], &keys[3], &expires)
			want(t, "the keys just before "+state, keysAt(max(0, at-1)), before)
			want(t, "the keys at "+state, keysAt(at), keys)
			want(t, "a token's expiry at "+state, at+k.TokenLife, expires)
			before = keys
		}
	})
}

func TestTokensAreRenewedAsHadoopDoes(t *testing.T) {
	forEachTokenCase(t, "testdata/hadoop-renewer.txt", func(t *testing.T, recorded tokenCase) {
		c := start(t, 0, append(recorded.settings, "yarn.resourcemanager.recovery.enabled", "true")...)
		settings := model.NewSettings(c.config.Site)
		credentials := &model.Credentials{NameNode: model.NameNode{
			RenewInterval: settings.Millis(model.TokenRenewalKey, 0, 0), MaxLifetime: settings.Millis(model.TokenLifetimeKey, 0, 0)}}
		for pair := range slices.Chunk(recorded.settings, 2) {
			if pair[0] == "outage" {
				var from, lasts sim.Time
				scan(t, pair[1], "%d+%d", &from, &lasts)
				c.clock.At(from, model.ScriptedEvent, 0, func() { c.Admin.Restart(lasts) })
			}
		}
		c.Clients.Submit(&model.Submission{AMSize: gib(1), Launch: &model.LaunchContext{Credentials: credentials}})
		var states []string
		for last, goesOn := "", true; goesOn; goesOn = c.clock.Step(settings.Millis("until", 0, 0)) {
			c.Settle()
			if state := expiries(credentials); state != last {
				states = append(states, fmt.Sprintf("%d:%s", c.clock.Now(), state))
				last = state
			}
		}
		want(t, "the expiries", strings.Join(states, " "), strings.Join(recorded.states, " "))
	})
}

func expiries(c *model.Credentials) string {
	if c.System == nil {
		return fmt.Sprintf("%d:0", c.Own.Expires)
	}
	return fmt.Sprintf("%d:%d", c.Own.Expires, c.System.Expires)
}
