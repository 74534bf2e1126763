package config

import (
	"fmt"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"yarnsim/internal/text/human"
)

// maxTime is the latest moment that an input may name: a century, in milliseconds.
const maxTime = human.MaxTime

// A Count is a whole number, not below 0, written in decimal.
type Count int64

// Megabytes is an amount of memory, written with a unit such as 64GiB. As in Hadoop, a GB is 1024 MB.
type Megabytes int64

// A Span is a number of milliseconds, written with units such as 1h30m.
type Span int64

// Set reads a flag's text.
func (c *Count) Set(text string) error {
	n, err := strconv.ParseUint(strings.TrimSpace(text), 10, 63)
	if err != nil {
		return fmt.Errorf("%q is not a count; write a whole number of at least 0, in digits alone", text)
	}
	*c = Count(n)
	return nil
}

// Set reads a flag's text.
func (m *Megabytes) Set(text string) error {
	mb, err := human.ParseMemory(text)
	*m = Megabytes(mb)
	return err
}

// Set reads a flag's text.
func (s *Span) Set(text string) error {
	ms, err := human.ParseDuration(text)
	*s = Span(ms)
	return err
}

func (c Count) String() string     { return strconv.FormatInt(int64(c), 10) }
func (m Megabytes) String() string { return withUnit(int64(m), "MiB") }
func (s Span) String() string      { return withUnit(int64(s), "ms") }

func withUnit(n int64, unit string) string {
	if n == 0 {
		return "0"
	}
	return strconv.FormatInt(n, 10) + unit
}

// Type names the value in a flag's help.
func (Count) Type() string { return "N" }

// Type names the value in a flag's help.
func (Megabytes) Type() string { return "SIZE" }

// Type names the value in a flag's help.
func (Span) Type() string { return "TIME" }

// UnmarshalYAML reads the same text as Set.
func (c *Count) UnmarshalYAML(node *yaml.Node) error { return atLine(node, c.Set(node.Value)) }

// UnmarshalYAML reads the same text as Set.
func (m *Megabytes) UnmarshalYAML(node *yaml.Node) error { return atLine(node, m.Set(node.Value)) }

// UnmarshalYAML reads the same text as Set.
func (s *Span) UnmarshalYAML(node *yaml.Node) error { return atLine(node, s.Set(node.Value)) }

// MarshalYAML writes what UnmarshalYAML reads.
func (m Megabytes) MarshalYAML() (any, error) { return m.String(), nil }

// MarshalYAML writes what UnmarshalYAML reads.
func (s Span) MarshalYAML() (any, error) { return s.Words(), nil }

// Words is String in the units that people write, where those are exact.
func (s Span) Words() string {
	words := human.Duration(s)
	if ms, err := human.ParseDuration(words); err != nil || Span(ms) != s {
		return s.String()
	}
	return words
}

func atLine(node *yaml.Node, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("line %d: %w", node.Line, err)
}
