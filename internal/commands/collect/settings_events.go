package collect

import (
	"encoding/xml"
	"maps"
	"path"
	"slices"
	"sort"
	"strings"
	"time"

	"yarnsim/config"
	"yarnsim/internal/hadoopconf"
	"yarnsim/internal/hadoopconf/capacityconf"
	"yarnsim/internal/hadoopconf/capacityconf/placement"
	"yarnsim/internal/hadoopconf/confedit"
	"yarnsim/internal/hadoopconf/queuepath"
	"yarnsim/internal/hadoopconf/versionsign"
	"yarnsim/internal/text/human"
	"yarnsim/model"
	"yarnsim/traces"
	"yarnsim/traces/formats/collected"
)

// A revision is the settings from some time on.
type revision struct {
	atMs int64
	*collected.Settings
}

type settingsHistory []revision

// add takes the settings of a poll, which may be nil.
func (h *settingsHistory) add(atMs int64, settings *collected.Settings) {
	switch last := len(*h) - 1; {
	case settings == nil || last >= 0 && maps.Equal((*h)[last].Files, settings.Files):
	case last == 0 && settings.Lacks < (*h)[0].Lacks: // it shows more of the first settings, rather than a change
		(*h)[0].Settings = settings
	default:
		*h = append(*h, revision{atMs, settings})
	}
}

// from returns the settings at the start of a trace, or nil, and adds those that follow to the timeline.
func (h settingsHistory) from(w *traces.Workload, t *timeline) *collected.Settings {
	for len(h) > 1 && h[1].atMs <= w.OriginMs {
		h = h[1:]
	}
	if len(h) == 0 {
		return nil
	}
	for i := 1; i < len(h); i++ {
		before, next := h[i-1].Files, h[i].Files
		when := collected.Moment(h[i].atMs)
		switch {
		case len(t.events)+2 > config.MaxRefreshes:
			t.warnf("a run may refresh its queues at most %s times, so the changes from %s on are left out", human.Count(config.MaxRefreshes), when)
			return h[0].Settings
		case schedulerOf(before) != schedulerOf(next):
			t.warnf("the scheduler was replaced by %s, which a run cannot do, so the settings from then on are left out; import the files of each time apart", when)
			return h[0].Settings
		case before[versionsign.File] != next[versionsign.File]:
			t.warnf("Hadoop's release had changed by %s, and the scenario keeps the earlier one", when)
		}
		t.change(max(h.changedAt(i, w), w.OriginMs), before, next)
	}
	return h[0].Settings
}

// hasCapacityIn reports whether a queue ever had a capacity in a partition.
func (h settingsHistory) hasCapacityIn(label string) bool {
	return slices.ContainsFunc(h, func(r revision) bool {
		return strings.Contains(r.Files[hadoopconf.CapacityFile], capacityconf.LabelsSetting+"."+label+".")
	})
}

func schedulerOf(files map[string]string) string {
	return propertiesOf(files["yarn-site.xml"])[hadoopconf.ClassKey].Value
}

// changedAt returns when revision i came into force. It was read up to minutes later, and an application in one
// of its new queues shows that.
func (h settingsHistory) changedAt(i int, w *traces.Workload) int64 {
	before, added := queuesOf(h[i-1].Files), map[string]bool{}
	for queue := range queuesOf(h[i].Files) {
		if _, existed := before[queue]; !existed {
			added[queue], added[queuepath.Name(queue)] = true, true
		}
	}
	for queue := range before {
		delete(added, queuepath.Name(queue))
	}
	first := sort.Search(len(w.Apps), func(at int) bool { return w.OriginMs+w.Apps[at].SubmitMs > h[i-1].atMs })
	for _, app := range w.Apps[first:] {
		submitMs := w.OriginMs + app.SubmitMs
		if submitMs > h[i].atMs {
			break
		}
		if added[app.Queue] {
			return submitMs - 1
		}
	}
	return h[i].atMs
}

// queuesOf returns those of the Capacity Scheduler.
func queuesOf(files map[string]string) map[string]placement.Kind {
	return capacityconf.Declared(propertiesOf(files[hadoopconf.CapacityFile]))
}

// change adds the refreshes that lead from one revision's files to the next. An administrator may have taken more
// steps between two readings: a refresh removes only a queue that is stopped, and starts one only if it says so.
func (t *timeline) change(atMs int64, before, next map[string]string) {
	folder := "changes/" + time.UnixMilli(atMs).UTC().Format("2006-01-02T150405Z")
	changed := maps.Clone(next)
	maps.DeleteFunc(changed, func(name, text string) bool { return name == versionsign.File || text == before[name] })
	was, is := propertiesOf(before[hadoopconf.CapacityFile]), propertiesOf(next[hadoopconf.CapacityFile])
	remaining := capacityconf.Declared(is)
	var toStop, toStart []string
	for queue := range capacityconf.Declared(was) {
		key := capacityconf.QueueKey(queue, "state")
		_, remains := remaining[queue]
		switch wasStopped := was[key].Value == "STOPPED"; {
		case !remains && !wasStopped:
			toStop = append(toStop, key)
		case remains && wasStopped && is[key].Value == "":
			toStart = append(toStart, key)
		}
	}
	if len(toStop) > 0 {
		t.refresh(atMs, folder+"-stop", map[string]string{hadoopconf.CapacityFile: fileWith(was, toStop, "STOPPED")})
	}
	if len(toStart) > 0 {
		changed[hadoopconf.CapacityFile] = fileWith(is, toStart, "RUNNING")
	}
	if len(changed) > 0 {
		t.refresh(atMs, folder, changed)
	}
}

func (t *timeline) refresh(atMs int64, folder string, files map[string]string) {
	for name, text := range files {
		t.files[folder+"/"+path.Base(name)] = []byte(text)
	}
	t.events = append(t.events, event{atMs, "refresh-queues", folder, ""})
}

// fileWith returns the XML of some properties, in which the keys have a value.
func fileWith(properties model.Properties, keys []string, value string) string {
	properties = maps.Clone(properties)
	for _, key := range keys {
		properties[key] = model.Property{Value: value}
	}
	root := &model.Element{Name: "configuration"}
	for _, key := range slices.Sorted(maps.Keys(properties)) {
		root.Children = append(root.Children, confedit.Property(key, properties[key].Value))
	}
	return string(confedit.Encode(root))
}

// propertiesOf reads a file that a collector has stored, which is plain. A run reports one that is not.
func propertiesOf(text string) model.Properties {
	var file struct {
		Properties []struct {
			Name  string `xml:"name"`
			Value string `xml:"value"`
		} `xml:"property"`
	}
	_ = xml.Unmarshal([]byte(text), &file)
	properties := model.Properties{}
	for _, property := range file.Properties {
		properties[property.Name] = model.Property{Value: property.Value}
	}
	return properties
}
