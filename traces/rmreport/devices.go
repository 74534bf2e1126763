package rmreport

import (
	"bytes"
	"encoding/json"
	"math"
	"slices"

	"yarnsim/traces"
)

// Totals are resource-seconds by type.
type Totals struct {
	Entries []Total `json:"entry,omitempty" xml:"entry"`
}

// A Total is the resource-seconds of one type.
type Total struct {
	Key   string      `json:"key" xml:"key"`
	Value json.Number `json:"value" xml:"value"`
}

// UnmarshalJSON reads an object that repeats the key "entry", as Hadoop 3 writes it, or has a list under that key.
func (t *Totals) UnmarshalJSON(text []byte) error {
	var object struct{ Entry entryAdder }
	object.Entry.totals = t
	return json.Unmarshal(text, &object)
}

type entryAdder struct{ totals *Totals }

func (a *entryAdder) UnmarshalJSON(text []byte) error {
	if !bytes.HasPrefix(text, []byte("[")) {
		text = slices.Concat([]byte("["), text, []byte("]"))
	}
	var more []Total
	err := json.Unmarshal(text, &more)
	a.totals.Entries = append(a.totals.Entries, more...)
	return err
}

// mostVCoresForOne is the widest container that is taken to hold one device. With more, only some containers had any.
const mostVCoresForOne = 64

// addDevices gives a task its share of the custom resources, such as GPUs. If that is less than one of the
// scarcest, the task grows to the memory and cores that went with one. Memory and vcores are the tasks' totals.
func (r *Report) addDevices(task *traces.Tasks, memory, vcores float64) {
	var types []string
	var totals []float64
	for _, entry := range r.ResourceSeconds.Entries {
		total, _ := entry.Value.Float64()
		if entry.Key != "memory-mb" && entry.Key != "vcores" && total > 0 && total*mostVCoresForOne >= vcores {
			types, totals = append(types, entry.Key), append(totals, total)
		}
	}
	if types == nil || memory <= 0 {
		return
	}
	if scarcest := slices.Min(totals); scarcest < memory/float64(task.MemoryMB) {
		task.MemoryMB = stepMB * int32(min(max(1, math.Round(memory/scarcest/stepMB)), 1<<10))
		task.VCores = int32(max(1, math.Round(vcores/scarcest)))
	}
	if r.appType() == traces.Spark && task.VCores > 1 {
		task.Slots = 1 // the task stands for all that its executor did
	}
	for i, name := range types {
		each := totals[i] * float64(task.MemoryMB) / memory
		task.Resources = append(task.Resources, traces.Amount{Type: name, Value: int64(min(max(1, math.Round(each)), 1e9))})
	}
}
