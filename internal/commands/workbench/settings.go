package workbench

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"yarnsim/config"
	"yarnsim/internal/hadoopconf/capacityconf"
	"yarnsim/internal/hadoopconf/catalog"
	"yarnsim/internal/hadoopconf/fairconf"
	"yarnsim/internal/hadoopconf/knob"
	"yarnsim/model"
)

// A Setting is what the catalogue says of a key, and its value with and without a draft.
type Setting struct {
	Key     string `json:"key"`
	Name    string `json:"name"`
	Value   string `json:"value"`
	Base    string `json:"base"`
	Default string `json:"default"`
	Meaning string `json:"meaning"`
	Status  string `json:"status"`
}

type values struct{ draft, base knob.Values }

func (l *loadedDraft) values() values {
	return values{knob.Read(l.resolved.Hadoop), knob.Read(l.withoutSettings().Hadoop)}
}

// withoutSettings is the configuration to which the draft's settings are added: that of the files, as the draft's scheduler reads them.
func (l *loadedDraft) withoutSettings() *config.Resolved {
	in := l.inputs.given
	in.Scheduler = l.setup.Inputs.Scheduler
	if l.workload == l.inputs.workload && in.Scheduler == l.inputs.given.Scheduler {
		return l.inputs.resolved
	}
	resolved, err := in.Resolve(l.workload)
	if err != nil { // only the settings make it load
		return l.inputs.resolved
	}
	return resolved
}

func (v values) describe(key string) Setting {
	s := Setting{Key: key, Name: nameOf(key), Status: "unknown"}
	entry, known := knob.Entry(strings.TrimPrefix(key, model.DefaultPrefix))
	if !known {
		return s // and what the files have under such a key is nobody's business
	}
	value, _ := v.draft.Find(key)
	base, _ := v.base.Find(key)
	s.Value, s.Base, s.Default, s.Meaning, s.Status = value.Value, base.Value, v.draft.Default(key), entry.Note, string(entry.Status)
	if entry.Status == catalog.NoEffect { // likewise, since no output shows those
		s.Value, s.Base = "", ""
	}
	return s
}

func nameOf(key string) string {
	if element, ok := fairconf.ParseSetting(key); ok {
		return element.Element
	}
	if queueKey, ok := capacityconf.ParseKey(key); ok {
		return queueKey.Setting
	}
	return key
}

// shortKey is for the name of a job.
func shortKey(key string) string {
	return strings.TrimPrefix(strings.TrimPrefix(key, capacityconf.Prefix), "root.")
}

// A Search is for settings under a draft.
type Search struct {
	Query string `json:"query"`
	Draft Draft  `json:"draft"`
}

// FindSettings returns the settings whose key or meaning has all the words of a query, the nearest first.
// A queue's are there for each queue of the draft, and those of another scheduler are left out.
func (b *Bench) FindSettings(ctx context.Context, search Search) ([]Setting, error) {
	const most = 40
	l, err := b.loadDraft(ctx, search.Draft)
	if err != nil {
		return nil, err
	}
	b.findQueues(l)
	query := strings.TrimSpace(search.Query)
	words := strings.Fields(strings.ToLower(query))
	var inKeys, inMeanings []string
	for _, topic := range catalog.Topics() {
		for _, entry := range topic.Entries {
			for _, key := range l.keysOf(entry) {
				if hasAll(key, words) {
					inKeys = append(inKeys, key)
				} else if hasAll(key+" "+entry.Note, words) {
					inMeanings = append(inMeanings, key)
				}
			}
		}
	}
	slices.SortStableFunc(inKeys, func(a, b string) int { return cmp.Compare(len(nameOf(a)), len(nameOf(b))) })
	keys := append(inKeys, inMeanings...)
	if _, known := knob.Entry(query); known { // also one of a user or a label, which no list has
		keys = append([]string{query}, slices.DeleteFunc(keys, func(key string) bool { return key == query })...)
	}
	found, values := []Setting{}, l.values()
	for _, key := range keys[:min(len(keys), most)] {
		found = append(found, values.describe(key))
	}
	return found, nil
}

func hasAll(text string, words []string) bool {
	text = strings.ToLower(text)
	return !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, word) })
}

// keysOf returns the keys under which a draft can set an entry of the catalogue.
func (l *loadedDraft) keysOf(entry catalog.Entry) (keys []string) {
	pattern, scheduler := entry.Pattern, settingsOf(l.resolved.Scheduler)
	owner, element, isElement := strings.Cut(pattern, "/")
	switch isFair := isElement || strings.HasPrefix(pattern, fairconf.Prefix); {
	case entry.Status == catalog.NoEffect, config.NamesFile(pattern), isElement && fairconf.HoldsElements(element):
		return nil
	case isFair && scheduler != "fair", strings.HasPrefix(pattern, capacityconf.Prefix) && scheduler != "capacity":
		return nil
	case isElement:
		owners := map[string]string{"allocations": "", "queue": "<queue>", "user": "user <user>"}
		if _, holdsValues := owners[owner]; !holdsValues {
			return nil
		}
		pattern = fairconf.Setting{Owner: owners[owner], Element: element}.String()
	}
	if !strings.Contains(pattern, "<queue>") {
		return []string{pattern}
	}
	for _, queue := range l.rows {
		if queue.Partition == "" && queue.SubCluster == l.rows[0].SubCluster {
			keys = append(keys, strings.Replace(pattern, "<queue>", queue.Path, 1))
		}
	}
	return keys
}
