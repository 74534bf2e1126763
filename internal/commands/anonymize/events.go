package anonymize

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"yarnsim/config"
	"yarnsim/model"
	"yarnsim/sim"
)

const nodeAdd = "node-add"

var countOption = regexp.MustCompile(`(?:^|\s)count=(\S+)`)

// spellOut makes each event name its nodes one by one, since pseudonyms match no pattern, form no group and continue
// no series. It also returns every name of a node or a rack.
func spellOut(s *config.Scenario) (events []config.Event, places map[string]bool) {
	places = map[string]bool{}
	var hosts []string
	members := map[string][]string{}
	for _, node := range s.Nodes {
		members[node.Group] = append(members[node.Group], node.Name)
		hosts, places[node.Name], places[node.Rack] = append(hosts, node.Name), true, true
	}
	for _, e := range s.Events {
		targets := []string{e.Target}
		switch {
		case e.Action == nodeAdd:
			if option := countOption.FindStringSubmatch(e.Value); option != nil {
				var count config.Count
				_ = count.Set(option[1]) // the simulator has checked it
				targets, e.Value = series(e.Target, int(count), places), countOption.ReplaceAllString(e.Value, "")
			}
			for option := range strings.FieldsSeq(e.Value) {
				if rack, found := strings.CutPrefix(option, "rack="); found {
					places[rackPath(rack)] = true
				}
			}
			for _, name := range targets {
				hosts, places[name] = append(hosts, name), true
			}
		case namesApp(e), e.Hadoop != nil, e.Hosts != nil, e.Target == "", places[e.Target]:
		case members[e.Target] != nil:
			targets = members[e.Target]
		case strings.ContainsAny(e.Target, `*?[\`):
			targets = slices.DeleteFunc(slices.Clone(hosts), func(host string) bool {
				matches, _ := path.Match(e.Target, host)
				return !matches
			})
		}
		for _, e.Target = range targets {
			events = append(events, e)
		}
	}
	return events, places
}

// series names nodes as node-add does: prefix-1, prefix-2 and so on, without those that are taken.
func series(prefix string, count int, taken map[string]bool) (names []string) {
	for n := 1; len(names) < count; n++ {
		if name := fmt.Sprintf("%s-%d", prefix, n); !taken[name] {
			names = append(names, name)
		}
	}
	return names
}

func rackPath(rack string) string { return "/" + strings.TrimPrefix(rack, "/") }

func namesApp(e config.Event) bool { return slices.Contains(appActions, e.Action) }

func (r *renamer) events(s *config.Scenario) []config.Event {
	events, places := spellOut(s)
	return each(events, func(e config.Event) config.Event {
		renamed := config.Event{At: e.At, Action: e.Action, Lasts: e.Lasts, Value: r.eventValue(e)}
		switch {
		case e.Hadoop != nil:
			renamed.Hadoop = new(r.hadoop(*e.Hadoop))
			renamed.SubClusters = r.subClusters(e.SubClusters)
		case e.Hosts != nil:
			renamed.Hosts = new(r.hostLists(*e.Hosts))
		case namesApp(e):
			renamed.Target = r.apps.of(e.Target)
		case places[e.Target]:
			renamed.Target = r.place(e.Target)
		case places[rackPath(e.Target)]:
			renamed.Target = r.place(rackPath(e.Target))
		case slices.Contains(r.subClusterNames, e.Target):
			renamed.Target = r.name(e.Target)
		default:
			renamed.Target = r.queue(e.Target)
		}
		return renamed
	})
}

func (r *renamer) eventValue(e config.Event) string {
	switch e.Action {
	case "node-label":
		return r.name(strings.TrimSpace(e.Value))
	case "node-attributes":
		return r.attributeChange(e.Value)
	}
	return eachPart(e.Value, " \t", func(option string) string {
		if renamed, found := r.operationWord(e.Action, option); found {
			return renamed
		}
		if rack, found := strings.CutPrefix(option, "rack="); found {
			return "rack=" + r.place(rackPath(rack))
		}
		if host, found := strings.CutPrefix(option, "like="); found {
			return "like=" + r.place(host)
		}
		return r.words("the value of "+e.Action, option, "timeout never graceful")
	})
}

func (r *renamer) hostLists(lists model.HostLists) model.HostLists {
	return model.HostLists{Include: byHost(r, lists.Include), Exclude: byHost(r, lists.Exclude), Timeouts: byHost(r, lists.Timeouts)}
}

func byHost[V bool | sim.Time](r *renamer, values map[string]V) map[string]V {
	renamed := map[string]V{}
	for host, value := range values {
		renamed[r.hosts.of(host)] = value
	}
	return renamed
}
