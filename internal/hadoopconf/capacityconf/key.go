package capacityconf

import (
	"regexp"
	"slices"
	"strings"
)

// Prefix starts the name of each of the scheduler's own settings.
const Prefix = "yarn.scheduler.capacity."

// PreemptionPrefix starts the name of each setting of the scheduler's preemption monitor.
const PreemptionPrefix = monitorPrefix + "preemption."

const monitorPrefix = "yarn.resourcemanager.monitor.capacity."

// The settings that other packages look for or write.
const (
	RootQueuesKey       = Prefix + "root.queues"
	CalculatorKey       = Prefix + "resource-calculator"
	MappingFormatKey    = Prefix + "mapping-rule-format"
	MappingJSONKey      = Prefix + "mapping-rule-json"
	MappingJSONFileKey  = Prefix + "mapping-rule-json-file"
	MappingsOverrideKey = Prefix + "queue-mappings-override.enable"
)

// The templates, from which a parent gives settings to the queues that it creates on demand.
const (
	managedTemplate = "leaf-queue-template"
	ChildTemplate   = flexible + "template"
	LeafTemplate    = flexible + "leaf-template"
	parentTemplate  = flexible + "parent-template"
)

// LabelsSetting lists the labels that a queue may use. It also stands before the label in a setting for one partition.
const LabelsSetting = "accessible-node-labels"

// IsKey reports whether only the Capacity scheduler or one of its monitors reads a setting.
func IsKey(name string) bool {
	return strings.HasPrefix(name, Prefix) || strings.HasPrefix(name, monitorPrefix)
}

// A Key is the name of a queue's setting, in its parts:
//
//	yarn.scheduler.capacity.QUEUE[.TEMPLATE][.accessible-node-labels.LABEL].SETTING
type Key struct {
	Queue    string // a path, in which * may stand for any name
	Template string // set if the setting is for the queues that Queue creates
	Label    string // "" for the default partition
	Setting  string
}

// QueueKey returns the name of one of a queue's settings.
func QueueKey(path, setting string) string { return Key{Queue: path, Setting: setting}.String() }

// LabelKey is QueueKey for a setting that each partition has.
func LabelKey(path, label, setting string) string {
	return Key{Queue: path, Label: label, Setting: setting}.String()
}

// UserParallelKey returns the name of the limit on one user's running applications, or on every user's for "".
func UserParallelKey(user string) string {
	if user == "" {
		return Prefix + "user.max-parallel-apps"
	}
	return Prefix + "user." + user + ".max-parallel-apps"
}

func (k Key) String() string { return Prefix + k.holder() + "." + labelled(k.Label, k.Setting) }

// holder returns what has the setting: a queue, or a queue's template.
func (k Key) holder() string {
	if k.Template == "" {
		return k.Queue
	}
	return k.Queue + "." + k.Template
}

func labelled(label, setting string) string {
	if label == "" {
		return setting
	}
	return LabelsSetting + "." + label + "." + setting
}

// ParseKey splits the name of a queue's setting. It reports false for any other name.
// The queue need not exist, and the setting need not be one that Hadoop has.
func ParseKey(name string) (Key, bool) {
	if !strings.HasPrefix(name, Prefix+"root.") {
		return Key{}, false
	}
	return splitKey(name[len(Prefix):]), true
}

// settingGroups start the settings whose names have several words. Every other setting is one word.
var settingGroups = []string{LabelsSetting, "user-settings", "ordering-policy", "intra-queue-preemption",
	"auto-create-child-queue", "auto-queue-creation-v2"}

// A template for parents may hold a template of their own, so several can follow one another.
var templates = regexp.MustCompile(`(\.(` + strings.ReplaceAll(managedTemplate+"|"+ChildTemplate+"|"+LeafTemplate+"|"+parentTemplate, ".", `\.`) + `))+\.`)

// splitKey takes a name without Prefix. As in Hadoop, a label ends at the first dot.
func splitKey(name string) (k Key) {
	holder, rest, _ := strings.Cut(name, "."+LabelsSetting+".")
	if label, setting, ok := strings.Cut(rest, "."); ok && label != "" {
		k = Key{Queue: holder, Label: label, Setting: setting}
		if at := templates.FindStringIndex(holder + "."); at != nil && at[1] > len(holder) {
			k.Queue, k.Template = holder[:at[0]], holder[at[0]+1:]
		}
		return k
	}
	if at := templates.FindStringIndex(name); at != nil {
		return Key{Queue: name[:at[0]], Template: name[at[0]+1 : at[1]-1], Setting: name[at[1]:]}
	}
	words := strings.Split(name, ".")
	start := slices.IndexFunc(words, func(word string) bool { return slices.Contains(settingGroups, word) })
	if start < 0 {
		start = len(words) - 1
	}
	return Key{Queue: strings.Join(words[:start], "."), Setting: strings.Join(words[start:], ".")}
}
