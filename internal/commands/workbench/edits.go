package workbench

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"yarnsim/config"
	"yarnsim/internal/commands"
	"yarnsim/internal/hadoopconf/catalog"
	"yarnsim/internal/text/human"
	"yarnsim/results"
	"yarnsim/schedulers"
	"yarnsim/traces/shape"
	"yarnsim/traces/source"
)

// This file reads each field of a draft by itself, and keeps a request from naming a file or a command.

// The limits of a draft. The command line has wider ones, since it shares its memory with nobody.
const (
	mostItems    = 100 // in each list
	mostSettings = 2_000
	mostNodes    = 100_000
)

var errTooManyNodes = fmt.Errorf("the workbench runs at most %s nodes; the command line takes more", human.Count(mostNodes))

// An edit is what one field of a draft does to a setup. All the settings are one edit, since they must agree with each other.
type edit struct {
	field string
	apply func(*commands.Setup)
}

const settingsField = "settings"

// An editor gathers the edits of the fields that can be read, and the mistakes of the others.
type editor struct {
	edits    []edit
	mistakes []Finding
	originMs int64
}

func readDraft(d Draft, originMs int64) ([]edit, []Finding) {
	if max(len(d.WhatIf), len(d.Targets), len(d.Timeline), len(d.Faults)) > mostItems || len(d.Settings) > mostSettings {
		message := fmt.Sprintf("a draft may have %s settings, and %d items in each list; put more in a file", human.Count(mostSettings), mostItems)
		return nil, []Finding{{Level: isError, Message: message}}
	}
	e := &editor{originMs: originMs}
	readField(e, "scheduler", d.Scheduler, readScheduler)
	readField(e, "nodes", d.Nodes, readNodes)
	readField(e, "node_memory", d.NodeMemory, readNodeMemory)
	readField(e, "node_vcores", d.NodeVCores, readNodeVCores)
	readList(e, "what_if", d.WhatIf, readWhatIf)
	e.readSettings(d.Settings)
	readList(e, "timeline", d.Timeline, e.readStep)
	readList(e, "faults", d.Faults, readFault)
	readList(e, "targets", d.Targets, readTarget)
	return e.edits, e.mistakes
}

type reader[T any] func(typed T) (apply func(*commands.Setup), err error)

func readField[T comparable](e *editor, field string, typed T, read reader[T]) {
	var blank T
	if text, isText := any(typed).(string); typed == blank || isText && strings.TrimSpace(text) == "" {
		return
	}
	if apply, err := read(typed); err != nil {
		e.mistakes = append(e.mistakes, mistakeIn(field, err))
	} else {
		e.edits = append(e.edits, edit{field, apply})
	}
}

func readList[T comparable](e *editor, list string, items []T, read reader[T]) {
	for i, item := range items {
		readField(e, itemField(list, i), item, read)
	}
}

func itemField(list string, position int) string { return fmt.Sprintf("%s.%d", list, position) }

func readScheduler(name string) (func(*commands.Setup), error) {
	_, err := schedulers.Lookup(name) // which knows no command
	return func(s *commands.Setup) { s.Inputs.Scheduler = name }, err
}

func readNodes(text string) (func(*commands.Setup), error) {
	nodes, err := readAmount[config.Count](text)
	if nodes > mostNodes {
		err = errTooManyNodes
	}
	return func(s *commands.Setup) { s.Inputs.Nodes = nodes }, err
}

func readNodeMemory(text string) (func(*commands.Setup), error) {
	memory, err := readAmount[config.Megabytes](text)
	return func(s *commands.Setup) { s.Inputs.NodeMemory = memory }, err
}

func readNodeVCores(text string) (func(*commands.Setup), error) {
	vcores, err := readAmount[config.Count](text)
	return func(s *commands.Setup) { s.Inputs.NodeVCores = vcores }, err
}

// readAmount reads the text as its flag does.
func readAmount[T ~int64, Flag interface {
	*T
	Set(string) error
}](text string) (amount T, err error) {
	if err := Flag(&amount).Set(text); err != nil {
		return 0, err
	}
	if amount == 0 {
		return 0, errors.New("it must be at least 1")
	}
	return amount, nil
}

func readWhatIf(text string) (func(*commands.Setup), error) {
	return func(s *commands.Setup) { s.Trace.WhatIf = append(slices.Clip(s.Trace.WhatIf), text) }, shape.CheckWhatIf(text)
}

func readTarget(text string) (func(*commands.Setup), error) {
	_, err := results.ParseTargets([]string{text})
	return func(s *commands.Setup) { s.Inputs.Targets = append(slices.Clip(s.Inputs.Targets), text) }, err
}

func (e *editor) readSettings(settings map[string]string) {
	var keys []string
	for _, key := range sortedKeys(settings) {
		if err := checkSetting(key, settings[key]); err != nil {
			e.mistakes = append(e.mistakes, mistakeIn(settingField(key), err))
		} else {
			keys = append(keys, key)
		}
	}
	e.edits = append(e.edits, edit{settingsField, func(s *commands.Setup) {
		for _, key := range keys {
			s.Inputs = s.Inputs.With(key, settings[key])
		}
	}})
}

func sortedKeys(settings map[string]string) []string { return slices.Sorted(maps.Keys(settings)) }

func settingField(key string) string { return settingsField + "." + key }

func checkSetting(key, value string) error {
	switch {
	case key == "" || key != strings.TrimSpace(key) || strings.Contains(key, "="):
		return errors.New("write the key alone, with no = and no blank around it")
	case strings.ContainsAny(key, "<>"):
		return errors.New("fill in the name that stands in angle brackets")
	case value == "":
		return nil
	case config.NamesFile(key):
		return errors.New("it names a file, which the page cannot do; give it to yarnsim serve with -D")
	case strings.Contains(value, "${"):
		return errors.New("write the value itself, since the page takes no ${variable}")
	case catalog.IsSecret(key, value):
		return errors.New("it holds a secret, which no run needs")
	}
	return nil
}

func (e *editor) readStep(typed Step) (func(*commands.Setup), error) {
	step, err := typed.read()
	if err != nil {
		return nil, err
	}
	at, err := source.Moment("its time", strings.TrimSpace(typed.At), e.originMs, -1)
	if err == nil && at < 0 {
		err = errors.New("give it a time after the start of the trace, such as 6h")
	} else if err != nil && e.originMs == 0 {
		err = errors.New("give it a time since the start, such as 6h; the trace has no dates, and so no time of day")
	}
	step.At = config.Span(at)
	return func(s *commands.Setup) { s.Inputs.Timeline = append(slices.Clip(s.Inputs.Timeline), step) }, err
}

func readFault(typed Fault) (func(*commands.Setup), error) {
	step, err := typed.read()
	fault := config.RandomFault{Action: step.Action, Target: step.Target, Value: step.Value, Lasts: step.Lasts, Per: strings.TrimSpace(typed.Per)}
	err = cmp.Or(err, readSpan(&fault.Every, "every", typed.Every), readSpan(&fault.From, "from", typed.From), readSpan(&fault.Until, "until", typed.Until))
	return func(s *commands.Setup) { s.Inputs.Faults = append(slices.Clip(s.Inputs.Faults), fault) }, err
}

func (a Action) read() (config.Step, error) {
	step := config.Step{Action: strings.ToLower(strings.TrimSpace(a.Name)), Target: strings.TrimSpace(a.Target), Value: strings.TrimSpace(a.Value)}
	if step.NamesFolder() {
		return step, fmt.Errorf("%s names a folder, which the page cannot do; put it in a file for --scenario", step.Action)
	}
	err := readSpan(&step.Lasts, "lasts", a.Lasts)
	return step, err
}

func readSpan(span *config.Span, name, text string) error {
	if strings.TrimSpace(text) == "" {
		return nil
	}
	if err := span.Set(text); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}
