package traces

import (
	"cmp"
	"fmt"
	"strings"

	"yarnsim/internal/hadoopconf/sparkconf"
)

// takeSparkSizes fills in the sizes and labels that a Spark application gives as properties, and refuses
// one that also gives others in its columns, unless it may overrule them. So all who read a workload see the containers that a run asks for.
func (a *App) takeSparkSizes(overrule bool) (row int, err error) {
	if len(a.Conf) == 0 || !strings.EqualFold(a.Type, Spark) {
		return 0, nil
	}
	own, whole := sparkconf.FromMap(a.Conf), sparkconf.FromMap(sparkconf.WithRecorded(a.Conf))
	executorMB, masterMB := int32(whole.ExecutorMiB()), int32(whole.MasterMiB())
	cores, masterCores := int32(whole.Int("spark.executor.cores", 1, 1)), int32(whole.Int(whole.MasterCoresKey(), 1, 1))
	if whole.Err() != nil {
		return 0, fmt.Errorf("conf.%w", whole.Err())
	}
	err = cmp.Or(
		agree(overrule, &a.AMMemoryMB, "am_memory_mb", masterMB, own, own.MasterMemoryKeys()...),
		agree(overrule, &a.AMVCores, "am_vcores", masterCores, own, own.MasterCoresKey()),
		agree(overrule, &a.AMLabel, "am_label", own.String(sparkconf.MasterLabelKey), own, sparkconf.MasterLabelKey))
	if err != nil || len(a.Tasks) == 0 {
		return 0, err
	}
	// With dynamic allocation, rows that differ from the last are resource profiles, with sizes of their own.
	last, dynamic, label := a.Tasks[len(a.Tasks)-1], own.Dynamic(), own.String(sparkconf.ExecutorLabelKey)
	hasMemory := own.HasAny(sparkconf.ExecutorMemoryKeys)
	for i := range a.Tasks {
		t := &a.Tasks[i]
		isDefault := !dynamic || t.Stage == last.Stage || t.MemoryMB == last.MemoryMB && t.VCores == last.VCores
		err = agree(overrule, &t.Label, "label", label, own, sparkconf.ExecutorLabelKey)
		if isDefault {
			err = cmp.Or(err, agree(overrule, &t.VCores, "vcores", cores, own, "spark.executor.cores"))
		}
		if isDefault && hasMemory {
			err = cmp.Or(err, agree(overrule, &t.MemoryMB, "memory_mb", executorMB, own, sparkconf.ExecutorMemoryKeys...))
		}
		if err != nil {
			return i, err
		}
	}
	return 0, nil
}

// agree gives an empty field the value that follows from some properties, if any of those is set.
func agree[V comparable](overrule bool, field *V, column string, value V, conf *sparkconf.Conf, keys ...string) error {
	var set []string
	for _, key := range keys {
		if conf.Has(key) {
			set = append(set, confPrefix+key)
		}
	}
	switch {
	case set == nil:
	case !overrule && cmp.Or(*field, value) != value:
		return fmt.Errorf("%s is %v, but by %s it is %v; keep the one that you mean, and empty or remove the other",
			column, *field, strings.Join(set, " and "), value)
	default:
		*field = value
	}
	return nil
}

// forgetWrittenDefaults migrates a Spark application that release 1.0.0 stored. Where only properties gave a
// size, it wrote the trace's default beside them, except from an event log, whose rows end with the driver's.
func (a *App) forgetWrittenDefaults() {
	if len(a.Conf) == 0 || a.Type != Spark {
		return
	}
	if last := a.Tasks[len(a.Tasks)-1]; last.Stage == sparkconf.DriverStage && last.DurationMs == 0 && a.Conf["spark.submit.deployMode"] != "" {
		return
	}
	forget := func(field *int32, fallback int32) {
		if *field == fallback {
			*field = 0
		}
	}
	forget(&a.AMMemoryMB, 1024)
	forget(&a.AMVCores, 1)
	for i := range a.Tasks {
		forget(&a.Tasks[i].MemoryMB, 1024)
		forget(&a.Tasks[i].VCores, 1)
	}
}

// forgetOverruledSizes migrates a Spark application that release 1.0.0 stored with two sizes. It ran the properties' size.
func (a *App) forgetOverruledSizes() {
	_, _ = a.takeSparkSizes(true) // New reports a property that does not parse
}
