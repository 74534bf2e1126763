package planted

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// A plant is one bad value, and where it goes.
type plant struct {
	key, value string
	apps       []int  // the applications that get it as a column; with none it goes in a file
	sibling    string // the key that gains the capacity which key loses
}

func (p plant) String() string {
	if len(p.apps) > 0 {
		return fmt.Sprintf("%s=%s for %d applications", p.key, p.value, len(p.apps))
	}
	return p.key + "=" + p.value
}

// with returns the world that has the plant, and leaves w as it is.
func (w *world) with(p plant) *world {
	planted := w.copyToChange()
	for _, index := range p.apps {
		planted.apps[index].columns["conf."+p.key] = p.value
	}
	if len(p.apps) == 0 {
		planted.properties[p.key] = p.value
	}
	if p.sibling != "" {
		lost := wholeNumber(w.properties[p.key]) - wholeNumber(p.value)
		planted.set(p.sibling, wholeNumber(w.properties[p.sibling])+lost)
	}
	return planted
}

func wholeNumber(text string) int {
	number, _ := strconv.Atoi(text)
	return number
}

// drawPlants returns the plants of s that are worth a run in w, in a random order.
func (w *world) drawPlants(d dice, s setting) (plants []plant) {
	queue := w.drawQueueFor(d, s)
	where := plant{key: w.drawKey(d, s, queue)}
	where.apps = w.drawAppsFor(d, where.key)
	healthy := cmp.Or(w.properties[where.key], s.Default)
	values := badValues(s, where.key, healthy)
	siblings := w.siblingsOf(queue)
	if isShareOfParent.MatchString(s.Pattern) && len(siblings) > 0 {
		where.sibling = strings.Replace(where.key, queue, oneOf(d, siblings...), 1)
		values = []string{"1", "3", "8"}
	}
	for _, value := range shuffled(d, values) {
		where.value = value
		plants = append(plants, where)
	}
	return plants
}

var (
	isShareOfParent   = regexp.MustCompile(`(<queue>|<label>)\.capacity$`)
	isOfCreatingQueue = regexp.MustCompile(`auto-|template|maxChild`)
)

func (w *world) drawQueueFor(d dice, s setting) string {
	if isOfCreatingQueue.MatchString(s.Pattern) && w.creatingQueue() != "" {
		return w.creatingQueue()
	}
	if d.chance(0.25) {
		return oneOf(d, w.queues...)
	}
	return oneOf(d, w.leaves()...)
}

// drawKey fills the placeholders of the catalogue's pattern.
func (w *world) drawKey(d dice, s setting, queue string) string {
	user := oneOf(d, w.users...)
	return strings.NewReplacer(
		"allocations/", "",
		"queue/", queue+" ",
		"user/", "user "+user+" ",
		"<queue>", queue,
		"<user>", user,
		"<label>", label,
		"<type>", oneOf(d, "memory-mb", "vcores"),
		"<port>", oneOf(d, "8030", "8031", "8032"),
		"template.*", "template."+oneOf(d, "max-parallel-apps", "maximum-applications", "maximum-am-resource-percent"),
		"pool.*", "pool.default.weight",
	).Replace(s.Pattern)
}

// frameworkOf says whose applications may set the properties of a file for themselves.
var frameworkOf = map[string]string{sparkFile: "spark", mapredFile: "mapreduce", tezFile: "tez", hiveFile: "tez"}

// drawAppsFor returns none, some or all of the applications that may set key for themselves.
func (w *world) drawAppsFor(d dice, key string) (apps []int) {
	framework := frameworkOf[fileOf(key)]
	share := oneOf(d, 0, 0, 0.5, 1)
	if strings.HasPrefix(key, "hive.server2.") {
		return nil
	}
	for index, a := range w.apps {
		if a.columns["app_type"] == framework && d.chance(share) {
			apps = append(apps, index)
		}
	}
	return apps
}
