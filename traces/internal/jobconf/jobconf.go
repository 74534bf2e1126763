// Package jobconf reads the properties of a MapReduce job that size and place its containers.
package jobconf

import (
	"cmp"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"yarnsim/internal/hadoopconf/secret"
	"yarnsim/traces"
)

// A Conf is the few properties of a job that bear on scheduling. It may be nil.
type Conf map[string]string

// passedOn are the settings that the simulated AM reads, with Hadoop's defaults.
var passedOn = map[string]float64{
	"mapreduce.job.reduce.slowstart.completedmaps":          0.05,
	"mapreduce.job.num-opportunistic-maps-percent":          0,
	"mapreduce.job.running.map.limit":                       0,
	"mapreduce.job.running.reduce.limit":                    0,
	"mapreduce.job.reducer.preempt.delay.sec":               0,
	"mapreduce.job.reducer.unconditional-preempt.delay.sec": 300,
	"yarn.app.mapreduce.am.job.reduce.rampup.limit":         0.5,
	"yarn.app.mapreduce.am.job.reduce.preemption.limit":     0.5,
}

// formerNames are those of Hadoop 1, which later releases still honour.
var formerNames = map[string]string{
	"mapred.job.map.memory.mb":               "mapreduce.map.memory.mb",
	"mapred.job.reduce.memory.mb":            "mapreduce.reduce.memory.mb",
	"mapred.map.child.java.opts":             "mapreduce.map.java.opts",
	"mapred.reduce.child.java.opts":          "mapreduce.reduce.java.opts",
	"mapred.job.priority":                    "mapreduce.job.priority",
	"mapred.reduce.slowstart.completed.maps": "mapreduce.job.reduce.slowstart.completedmaps",
}

var (
	describing = regexp.MustCompile(`^(mapreduce\.(map|reduce)\.(memory\.mb|cpu\.vcores|java\.opts|resource\..+|node-label-expression)` +
		`|mapreduce\.job\.(dir|tags|priority|(am\.)?node-label-expression|heap\.memory-mb\.ratio|ubertask\.enable)` +
		`|mapred\.child\.java\.opts|yarn\.app\.mapreduce\.am\.resource\..+)$`)
	heapOption = regexp.MustCompile(`(?:^|\s)-Xmx(\d+)([kKmMgG]?)\b`)
	variable   = regexp.MustCompile(`\$\{[^}$\s]+\}`)
	quantity   = regexp.MustCompile(`^(\d{1,18}) ?([kMGTP]?|[KMGTP]i)$`)
)

// New picks from all of a job's properties.
func New(all map[string]string) Conf {
	c := Conf{}
	for name, value := range all {
		key := cmp.Or(formerNames[name], name)
		usual, passed := passedOn[key]
		if key != name && all[key] != "" || !passed && !describing.MatchString(key) {
			continue
		}
		value = expand(strings.TrimSpace(value), all)
		number, err := strconv.ParseFloat(value, 64)
		switch {
		case passed && (err != nil || number == usual):
		case strings.HasSuffix(key, ".java.opts"): // the other options can hold secrets
			c[key] = strings.Join(heapOption.FindAllString(value, -1), " ")
		case !secret.Is(key, value):
			c[key] = value
		}
	}
	return c
}

// expand replaces each ${name} by that property's value, as Hadoop does when it reads one.
func expand(value string, all map[string]string) string {
	const deepest, longest = 5, 4096
	for depth := 0; depth < deepest && len(value) < longest; depth++ {
		value = variable.ReplaceAllStringFunc(value, func(reference string) string {
			name := reference[2 : len(reference)-1]
			if other := all[name]; other != "" && len(other) < longest && !secret.Is(name, other) {
				return other
			}
			return reference
		})
	}
	return value
}

// amount returns the number of the first key that has one above 0, or else 0, and that number's unit.
func (c Conf) amount(keys ...string) (n int32, unit string) {
	for _, key := range keys {
		if match := quantity.FindStringSubmatch(c[key]); match != nil && strings.Trim(match[1], "0") != "" {
			whole, _ := strconv.ParseInt(match[1], 10, 64) // at most 18 digits
			return int32(min(whole, math.MaxInt32)), match[2]
		}
	}
	return 0, ""
}

func (c Conf) count(keys ...string) int32 {
	n, _ := c.amount(keys...)
	return n
}

// bytesIn holds YARN's units. Memory without one is in MiB.
var bytesIn = map[string]float64{"": 1 << 20, "k": 1e3, "M": 1e6, "G": 1e9, "T": 1e12, "P": 1e15,
	"Ki": 1 << 10, "Mi": 1 << 20, "Gi": 1 << 30, "Ti": 1 << 40, "Pi": 1 << 50}

func (c Conf) megabytes(keys ...string) int32 {
	n, unit := c.amount(keys...)
	return int32(min(float64(n)*bytesIn[unit]/(1<<20), math.MaxInt32))
}

// custom returns the resources under a prefix, other than memory and cores. A unit is dropped: a trace
// counts a resource as the nodes do, in the unit of its type.
func (c Conf) custom(prefix string) (amounts []traces.Amount) {
	for _, key := range slices.Sorted(maps.Keys(c)) {
		name, found := strings.CutPrefix(key, prefix)
		if found && c.count(key) > 0 && !slices.Contains([]string{"mb", "memory", "memory-mb", "vcores", "cpu-vcores"}, name) {
			amounts = append(amounts, traces.Amount{Type: name, Value: int64(c.count(key))})
		}
	}
	return amounts
}

// Describe gives an application its tags, its priority and its AM's container. What the job does not set is left empty.
func (c Conf) Describe(app *traces.App) {
	const am = "yarn.app.mapreduce.am.resource."
	app.Tags, app.Priority = c["mapreduce.job.tags"], c.priority()
	app.AMMemoryMB, app.AMVCores = c.megabytes(am+"memory-mb", am+"memory", am+"mb"), c.count(am+"vcores", am+"cpu-vcores")
	app.AMResources = c.custom(am)
	app.AMLabel = cmp.Or(c["mapreduce.job.am.node-label-expression"], c["mapreduce.job.node-label-expression"])
}

// Settings returns those that the simulated AM reads and that are not at their default.
func (c Conf) Settings() map[string]string {
	settings := map[string]string{}
	for key := range passedOn {
		if value, set := c[key]; set {
			settings[key] = value
		}
	}
	return settings
}

// Request returns what a task of a stage asks for. Amounts that the job does not set are 0.
func (c Conf) Request(stage string) traces.Tasks {
	prefix := "mapreduce." + stage + "."
	return traces.Tasks{
		Stage: stage, Count: 1,
		MemoryMB:  cmp.Or(c.megabytes(prefix+"resource.memory-mb", prefix+"resource.memory", prefix+"memory.mb"), c.memoryFromHeap(stage)),
		VCores:    c.count(prefix+"resource.vcores", prefix+"cpu.vcores"),
		Label:     cmp.Or(c[prefix+"node-label-expression"], c["mapreduce.job.node-label-expression"]),
		Resources: c.custom(prefix + "resource."),
	}
}

// memoryFromHeap is the size that Hadoop 3 asks for when only the heap is set, or 0 if that is not set either.
func (c Conf) memoryFromHeap(stage string) int32 {
	options := heapOption.FindAllStringSubmatch(cmp.Or(c["mapreduce."+stage+".java.opts"], c["mapred.child.java.opts"]), -1)
	if options == nil {
		return 0
	}
	last := options[len(options)-1]
	heap, _ := strconv.ParseFloat(last[1], 64) // it is all digits
	heap = math.Floor(heap * map[string]float64{"": 1.0 / (1 << 20), "k": 1.0 / 1024, "m": 1, "g": 1024}[strings.ToLower(last[2])])
	ratio, err := strconv.ParseFloat(c["mapreduce.job.heap.memory-mb.ratio"], 32)
	if err != nil || !(ratio > 0) {
		ratio = 0.8
	}
	return int32(min(math.Ceil(float64(float32(heap)/float32(ratio))), 1<<30))
}

// priority returns the YARN priority that the job's name for it stands for, or nil for the default.
func (c Conf) priority() *int64 {
	const key = "mapreduce.job.priority"
	named := slices.Index([]string{"DEFAULT", "VERY_LOW", "LOW", "NORMAL", "HIGH", "VERY_HIGH"}, c[key])
	if priority := max(int64(named), int64(c.count(key))); priority > 0 {
		return &priority
	}
	return nil
}
