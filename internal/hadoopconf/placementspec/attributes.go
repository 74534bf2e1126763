package placementspec

import (
	"fmt"
	"iter"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// CentralPrefix is that of the attributes which an operator sets. A name without a prefix has it.
const CentralPrefix = "rm.yarn.io/"

// Counted repeats are slow to compile, and most runs have no attributes.
var (
	attributeName = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^([0-9a-zA-Z][\w.-]{0,254}/)?[0-9a-zA-Z][\w-]{0,254}$`)
	})
	attributeValue = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^([0-9a-zA-Z][\w.-]{0,254})?$`)
	})
)

// Attributes are those of one node, as "java=17 os=linux" in order of name. They are a text so that nodes can be compared.
type Attributes string

// NewAttributes checks names and values as YARN does.
func NewAttributes(values map[string]string) (Attributes, error) {
	if len(values) == 0 {
		return "", nil
	}
	checked := map[string]string{}
	for _, written := range slices.Sorted(maps.Keys(values)) {
		value := strings.TrimSpace(values[written])
		name, err := checkAttribute(written, value)
		if err != nil {
			return "", err
		}
		if _, twice := checked[name]; twice {
			return "", fmt.Errorf("the attribute %s is given twice", name)
		}
		checked[name] = value
	}
	return AttributesOf(checked), nil
}

// AttributesOf is NewAttributes for names and values that have been checked.
func AttributesOf(values map[string]string) Attributes {
	var pairs []string
	for _, name := range slices.Sorted(maps.Keys(values)) {
		pairs = append(pairs, name+"="+values[name])
	}
	return Attributes(strings.Join(pairs, " "))
}

// checkAttribute returns the name without the usual prefix.
func checkAttribute(name, value string) (string, error) {
	name = strings.TrimPrefix(strings.TrimSpace(name), CentralPrefix)
	switch {
	case !attributeName().MatchString(name):
		return "", fmt.Errorf("%.80q is not the name of an attribute; YARN takes letters, digits, - and _, perhaps after a prefix such as nm.yarn.io/", name)
	case !attributeValue().MatchString(value):
		return "", fmt.Errorf("the attribute %s has the value %.80q; YARN takes letters, digits, dots, - and _", name, value)
	}
	return name, nil
}

// IsCentral reports whether an operator may change the attribute with this name. The others are the node's own.
func IsCentral(name string) bool { return !strings.Contains(name, "/") }

// All yields the names and values, in order.
func (a Attributes) All() iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		for pair := range strings.FieldsSeq(string(a)) {
			name, value, _ := strings.Cut(pair, "=")
			if !yield(name, value) {
				return
			}
		}
	}
}

// Value returns that of an attribute, or "" if the node lacks it.
func (a Attributes) Value(name string) string {
	for own, value := range a.All() {
		if own == name {
			return value
		}
	}
	return ""
}
