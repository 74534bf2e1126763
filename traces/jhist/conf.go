package jhist

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"io"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"yarnsim/traces"
)

// maxConfBytes bounds a job's configuration. Hive's, with the query in it, can have a few megabytes.
const maxConfBytes = 64 << 20

// A conf is the few properties of a job that bear on scheduling. It may be nil.
type conf map[string]string

// passedOn are the settings that the simulated AM reads, with Hadoop's defaults.
var passedOn = map[string]float64{
	"mapreduce.job.reduce.slowstart.completedmaps":          0.05,
	"mapreduce.job.running.map.limit":                       0,
	"mapreduce.job.running.reduce.limit":                    0,
	"mapreduce.job.reducer.preempt.delay.sec":               0,
	"mapreduce.job.reducer.unconditional-preempt.delay.sec": 300,
	"yarn.app.mapreduce.am.job.reduce.rampup.limit":         0.5,
	"yarn.app.mapreduce.am.job.reduce.preemption.limit":     0.5,
}

var (
	describing = regexp.MustCompile(`^(mapreduce\.(map|reduce)\.(memory\.mb|cpu\.vcores|java\.opts|resource\..+|node-label-expression)` +
		`|mapreduce\.job\.(dir|tags|priority|node-label-expression|heap\.memory-mb\.ratio)` +
		`|mapred\.child\.java\.opts|yarn\.app\.mapreduce\.am\.resource\..+)$`)
	heapOption = regexp.MustCompile(`(?:^|\s)-Xmx(\d+)([kKmMgG]?)\b`)
)

func readConf(r io.Reader) (conf, error) {
	limited := &io.LimitedReader{R: r, N: maxConfBytes}
	var file struct {
		Properties []struct {
			Name  string `xml:"name"`
			Value string `xml:"value"`
		} `xml:"property"`
	}
	if err := xml.NewDecoder(limited).Decode(&file); err != nil {
		if limited.N <= 0 {
			return nil, fmt.Errorf("it is longer than the limit of %d MiB", maxConfBytes>>20)
		}
		return nil, err
	}
	c := conf{}
	for _, property := range file.Properties {
		key, value := strings.TrimSpace(property.Name), strings.TrimSpace(property.Value)
		if usual, passed := passedOn[key]; passed {
			if number, err := strconv.ParseFloat(value, 64); err == nil && number != usual {
				c[key] = value
			}
		} else if describing.MatchString(key) {
			c[key] = value
		}
	}
	return c, nil
}

// amount returns the first of the keys that holds a number above 0, or else 0.
func (c conf) amount(keys ...string) int32 {
	for _, key := range keys {
		if n, err := strconv.ParseInt(c[key], 10, 32); err == nil && n > 0 {
			return int32(n)
		}
	}
	return 0
}

// settings returns those that the simulated AM reads and that are not at their default.
func (c conf) settings() map[string]string {
	settings := map[string]string{}
	for key := range passedOn {
		if value, set := c[key]; set {
			settings[key] = value
		}
	}
	return settings
}

// request returns what a task of a stage asks for. Amounts that the job does not set are 0.
func (c conf) request(stage string) traces.Tasks {
	prefix := "mapreduce." + stage + "."
	request := traces.Tasks{
		Stage: stage, Count: 1,
		MemoryMB: c.amount(prefix+"resource.memory-mb", prefix+"resource.memory", prefix+"memory.mb"),
		VCores:   c.amount(prefix+"resource.vcores", prefix+"cpu.vcores"),
		Label:    cmp.Or(c[prefix+"node-label-expression"], c["mapreduce.job.node-label-expression"]),
	}
	for _, key := range slices.Sorted(maps.Keys(c)) {
		name, custom := strings.CutPrefix(key, prefix+"resource.")
		if custom && c.amount(key) > 0 && !slices.Contains([]string{"memory", "memory-mb", "vcores"}, name) {
			request.Resources = append(request.Resources, traces.Amount{Type: name, Value: int64(c.amount(key))})
		}
	}
	return request
}

// memoryFromHeap is the size that Hadoop 3 asks for when only the heap is set, or 0 if that is not set either.
func (c conf) memoryFromHeap(stage string) int32 {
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
func (c conf) priority() *int64 {
	const key = "mapreduce.job.priority"
	named := slices.Index([]string{"DEFAULT", "VERY_LOW", "LOW", "NORMAL", "HIGH", "VERY_HIGH"}, c[key])
	if priority := max(int64(named), int64(c.amount(key))); priority > 0 {
		return &priority
	}
	return nil
}
