package sweep

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"yarnsim/config"
	"yarnsim/internal/experiments/runs"
	"yarnsim/internal/hadoopconf/catalog"
	"yarnsim/internal/hadoopconf/fairconf"
	"yarnsim/internal/hadoopconf/secret"
	"yarnsim/internal/text/human"
	"yarnsim/traces/shape"
	"yarnsim/traces/source"
)

const maxRuns = 100_000

var errTooManyRuns = fmt.Errorf("a sweep may have at most %s runs", human.Count(maxRuns))

// An Axis is a setting, and the values to give it.
type Axis struct {
	Key    string
	Values []string
}

// The keys that change the workload.
const (
	loadKey   = "load"
	whatIfKey = "what-if"
	// noWhatIf is the value that leaves it as it is.
	noWhatIf = "none"
)

// flags are the keys that are not properties.
var flags = map[string]func(in *config.Inputs, value string) error{
	"scheduler":     func(in *config.Inputs, value string) error { in.Scheduler, in.AllowCommand = value, true; return nil },
	"conf":          func(in *config.Inputs, value string) error { in.Conf = value; return nil },
	runs.ReleaseKey: func(in *config.Inputs, value string) (err error) { *in, err = in.WithVersion(value); return err },
	"cluster":       func(in *config.Inputs, value string) error { in.Cluster = value; return nil },
	"events":        func(in *config.Inputs, value string) error { in.Events = value; return nil },
	"nodes":         func(in *config.Inputs, value string) error { return positive(&in.Nodes, value) },
	"racks":         func(in *config.Inputs, value string) error { return positive(&in.Racks, value) },
	"node-vcores":   func(in *config.Inputs, value string) error { return positive(&in.NodeVCores, value) },
	"node-memory":   func(in *config.Inputs, value string) error { return in.NodeMemory.Set(value) },
	loadKey: func(_ *config.Inputs, value string) error {
		if load := runs.Number(value); load > 0 {
			return source.Spec{Load: load}.Check()
		}
		return fmt.Errorf("%q is not a factor above 0, such as 1.5", value)
	},
	whatIfKey: func(_ *config.Inputs, value string) error {
		if err := shape.CheckWhatIf(value); err != nil && value != noWhatIf {
			return fmt.Errorf("%w. Put semicolons between what-ifs, and write %s for the trace as it is", err, noWhatIf)
		}
		return nil
	},
}

func positive(n *config.Count, value string) error {
	if err := n.Set(value); err != nil || *n > 0 {
		return err
	}
	return errors.New("it must be at least 1")
}

var rangeForm = regexp.MustCompile(`^(-?[\d.]*\d)([a-zA-Z]*)\s*\.\.\s*(-?[\d.]+)([a-zA-Z]*)(?:\s*:\s*(.*))?$`)

// ParseAxis reads "KEY=a,b,c" or "KEY=100..500:100". Values that hold commas are separated by semicolons.
func ParseAxis(text string) (Axis, error) {
	key, list, _ := strings.Cut(text, "=")
	axis, separator := Axis{Key: strings.TrimSpace(key)}, ","
	if catalog.IsSecret(axis.Key, list) || secret.Is("", list) {
		return axis, fmt.Errorf("%s holds a secret, which the table of runs would show, and on which no run depends", axis.Key)
	}
	if strings.Contains(list, ";") || axis.Key == whatIfKey {
		separator = ";"
	}
	for item := range strings.SplitSeq(list, separator) {
		before, item := "", strings.TrimSpace(item)
		if axis.Key == whatIfKey { // its last value may be a range
			at := strings.LastIndex(item, "=") + 1
			before, item = item[:at], item[at:]
		}
		values, err := expand(item)
		for _, value := range values {
			axis.Values = append(axis.Values, before+value)
		}
		if err != nil {
			return axis, fmt.Errorf("%q: %w", text, err)
		}
	}
	if err := axis.check(); err != nil {
		return axis, fmt.Errorf("%q: %w", text, err)
	}
	return axis, nil
}

func expand(item string) (values []string, err error) {
	parts := rangeForm.FindStringSubmatch(item)
	if item == "" {
		return nil, nil
	} else if parts == nil {
		return []string{item}, nil
	}
	from, unit, to, step := runs.Number(parts[1]), parts[2], runs.Number(parts[3]), 1.0
	if parts[5] != "" {
		step = runs.Number(strings.TrimSuffix(parts[5], unit))
	}
	if !(from <= to && step > 0) || parts[4] != unit {
		return nil, errors.New("a range rises by a step above 0 and has one unit, as in 100..500:100 or 1h..4h:1h")
	}
	steps := math.Floor((to-from)/step + 1e-9)
	if steps >= maxRuns {
		return nil, errTooManyRuns
	}
	for i := range int(steps) + 1 {
		values = append(values, strconv.FormatFloat(math.Round((from+float64(i)*step)*1e9)/1e9, 'f', -1, 64)+unit)
	}
	return values, nil
}

func (a Axis) check() error {
	isElement := fairconf.IsElement("allocations", a.Key)
	if len(a.Values) == 0 {
		return errors.New("write KEY=a,b,c or KEY=100..500:100")
	} else if flags[a.Key] == nil && !isElement && !strings.ContainsAny(a.Key, ". ") {
		return errors.New("vary a property, or one of scheduler, conf, hadoop-version, cluster, events, nodes, node-memory, node-vcores, racks, load and what-if")
	}
	if len(slices.Compact(slices.Sorted(slices.Values(a.Values)))) < len(a.Values) {
		return errors.New("a value is listed twice; separate values that hold commas with semicolons")
	}
	for _, value := range a.Values {
		if _, err := a.set(config.Inputs{}, value); err != nil {
			return err
		}
	}
	return nil
}

func (a Axis) set(in config.Inputs, value string) (config.Inputs, error) {
	if set := flags[a.Key]; set != nil {
		err := set(&in, value)
		return in, err
	}
	return in.With(a.Key, value), nil
}

// grid returns every combination of the axes' values. The last axis changes fastest.
func grid(axes []Axis, seeds int) ([][]string, error) {
	points := [][]string{nil}
	for i, axis := range axes {
		if slices.ContainsFunc(axes[:i], func(other Axis) bool { return other.Key == axis.Key }) {
			return nil, fmt.Errorf("%s is varied twice; list all its values in one place", axis.Key)
		} else if len(points)*len(axis.Values)*seeds > maxRuns {
			return nil, errTooManyRuns
		}
		var longer [][]string
		for _, point := range points {
			for _, value := range axis.Values {
				longer = append(longer, append(slices.Clip(point), value))
			}
		}
		points = longer
	}
	return points, nil
}
