package spark

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"yarnsim/internal/hadoopconf/sparkconf"
	"yarnsim/traces"
	"yarnsim/traces/rmreport"
)

// devices gives, for Spark's names of the resources that it asks YARN for, the property that may hold YARN's name.
var devices = map[string]string{"gpu": "spark.yarn.resourceGpuDeviceName", "fpga": "spark.yarn.resourceFpgaDeviceName"}

func (p properties) resourceType(name string) string {
	if key, isDevice := devices[name]; isDevice {
		return cmp.Or(p[key], "yarn.io/"+name)
	}
	return name
}

// amounts returns the values of the properties named <prefix>.resource.<name>.amount, by name.
func (p properties) amounts(prefix string) map[string]float64 {
	amounts := map[string]float64{}
	for key, value := range p {
		rest, hasPrefix := strings.CutPrefix(key, prefix+".resource.")
		name, isAmount := strings.CutSuffix(rest, ".amount")
		// A unit is dropped: a trace counts a resource as the nodes do, in the unit of its type.
		amount, _ := strconv.ParseFloat(strings.TrimRight(strings.TrimSpace(value), "kKMGTPi"), 64)
		if hasPrefix && isAmount && amount > 0 {
			amounts[name] = amount
		}
	}
	return amounts
}

// resources returns a container's custom resources: those under YARN's own names, and Spark's devices.
func (p properties) resources(yarnPrefix, sparkPrefix string) []traces.Amount {
	byType := p.amounts(yarnPrefix)
	for name, amount := range p.amounts(sparkPrefix) {
		if devices[name] != "" {
			byType[p.resourceType(name)] = amount
		}
	}
	return sortedAmounts(byType)
}

func sortedAmounts(byType map[string]float64) (amounts []traces.Amount) {
	for _, name := range slices.Sorted(maps.Keys(byType)) {
		amounts = append(amounts, traces.Amount{Type: name, Value: int64(min(math.Ceil(byType[name]), math.MaxInt32))})
	}
	return amounts
}

// describeMaster gives an application the container that yarn.Client asks for.
func (p properties) describeMaster(app *traces.App, conf *sparkconf.Conf) {
	if !conf.ClusterMode() && conf.Bool("spark.yarn.unmanagedAM.enabled", false) {
		app.AMMemoryMB, app.AMVCores = rmreport.UnmanagedMB, 1
		return
	}
	prefix := "spark.yarn.am"
	if conf.ClusterMode() {
		prefix = "spark.yarn.driver"
	}
	app.AMMemoryMB, app.AMVCores = int32(conf.MasterMiB()), int32(conf.Int(conf.MasterCoresKey(), 1, 1))
	app.AMResources, app.AMLabel = p.resources(prefix, "spark.driver"), conf.String(sparkconf.MasterLabelKey)
}

// defaultExecutor returns the container of the default profile.
func (p properties) defaultExecutor(conf *sparkconf.Conf) traces.Tasks {
	shape := traces.Tasks{
		MemoryMB: int32(conf.ExecutorMiB()), VCores: int32(conf.Int("spark.executor.cores", 1, 1)),
		Resources: p.resources("spark.yarn.executor", "spark.executor"), Label: conf.String(sparkconf.ExecutorLabelKey),
	}
	return p.withSlots(shape, p.amounts("spark.executor"), p.amounts("spark.task"), float64(conf.Int("spark.task.cpus", 1, 1)))
}

// executorOf returns the container of another profile. What that does not ask for is as in the default one, the
// overhead too, except for custom resources. A profile that asks only for its tasks runs them on default executors.
func (p properties) executorOf(own *profile) traces.Tasks {
	cpus := cmp.Or(own.task["cpus"], float64(p.conf().Int("spark.task.cpus", 1, 1)))
	if len(own.executor) == 0 {
		return p.withSlots(p.defaultExecutor(p.conf()), p.amounts("spark.executor"), own.task, cpus)
	}
	changed := maps.Clone(p)
	changed["spark.executor.memoryOverhead"] = strconv.FormatInt(p.conf().ExecutorOverheadMiB(), 10)
	byName, byType := map[string]float64{}, map[string]float64{}
	for name, amount := range own.executor {
		if slices.Contains(builtIn, name) {
			key, value := propertyFor(name, amount)
			changed[key] = value
		} else if amount > 0 {
			byName[name], byType[p.resourceType(name)] = float64(amount), float64(amount)
		}
	}
	shape := changed.defaultExecutor(changed.conf())
	shape.Resources = sortedAmounts(byType)
	return p.withSlots(shape, byName, own.task, cpus)
}

// withSlots states how many tasks an executor runs at once, unless a run gets the same from the properties.
func (p properties) withSlots(shape traces.Tasks, executor, task map[string]float64, cpus float64) traces.Tasks {
	slots := float64(shape.VCores) / max(1, cpus)
	for name, amount := range task {
		if executor[name] > 0 && amount > 0 {
			slots = min(slots, executor[name]/amount)
		}
	}
	var gpus int64
	if i := slices.IndexFunc(shape.Resources, func(a traces.Amount) bool { return a.Type == sparkconf.GPU }); i >= 0 {
		gpus = shape.Resources[i].Value
	}
	shape.Slots = int32(max(1, slots))
	if int(shape.Slots) == p.conf().Slots(int64(shape.VCores), gpus) {
		shape.Slots = 0
	}
	return shape
}
