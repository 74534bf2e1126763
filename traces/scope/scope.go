// Package scope chooses applications by terms such as "queue=etl, type=spark". Targets and what-ifs share it.
package scope

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"yarnsim/internal/hadoopconf/catalog"
	"yarnsim/internal/text/human"
)

// A Subject is what a scope sees of an application.
type Subject struct {
	ID, Name, User, Type string
	Tags                 string // with commas between
	Queue                string // the full path
	// SubmittedMs is an epoch time. It is nil for one that was never submitted, which no time of day leaves out.
	SubmittedMs *int64
}

// A Scope chooses the applications that meet all its terms. The zero value chooses all.
type Scope struct{ terms []term }

type term struct {
	key     string
	matches func(*Subject) bool
}

var (
	keys = []string{"queue", "user", "name", "id", "type", "tag", "submitted"}
	// nextTerm is what ends a value, which may so hold commas and blanks.
	nextTerm = regexp.MustCompile(`^[,\s]\s*(` + strings.Join(keys, "|") + `)\s*=`)
)

// Parse reads terms with commas between. One without a key is a queue.
func Parse(text string) (s Scope, err error) {
	for _, part := range Split(text, nextTerm) {
		if strings.TrimSpace(part) == "" {
			continue
		}
		t, err := parseTerm(part)
		if err != nil {
			return Scope{}, err
		}
		s.terms = append(s.terms, t)
	}
	return s, nil
}

func parseTerm(text string) (term, error) {
	key, value, found := strings.Cut(text, "=")
	if !found {
		key, value = "queue", text
	}
	t, glob := term{key: strings.TrimSpace(key)}, globExpression(value)
	if !slices.Contains(keys, t.key) {
		return t, unknownKey(t.key)
	}
	if glob == "" {
		return t, errors.New(t.key + "= is empty; write a value after it, or * for any")
	}
	pattern := whole(glob)
	switch t.key {
	case "queue": // A queue stands for those below it too, and may be named by the end of its path.
		pattern = whole(`(.*\.)?` + glob + `(\..*)?`)
		t.matches = func(s *Subject) bool { return pattern.MatchString(s.Queue) }
	case "user":
		t.matches = func(s *Subject) bool { return pattern.MatchString(s.User) }
	case "name":
		t.matches = func(s *Subject) bool { return pattern.MatchString(s.Name) || s.Name == "" && pattern.MatchString(s.ID) }
	case "id":
		t.matches = func(s *Subject) bool { return pattern.MatchString(s.ID) }
	case "type":
		pattern = whole("(?i)" + glob)
		t.matches = func(s *Subject) bool { return pattern.MatchString(s.Type) }
	case "tag": // YARN makes tags lower case.
		pattern = whole("(?i)" + glob)
		t.matches = func(s *Subject) bool { return hasTag(s.Tags, pattern) }
	case "submitted":
		hours, err := human.ParseHours(strings.TrimSpace(value))
		t.matches = func(s *Subject) bool { return s.SubmittedMs == nil || hours.Include(*s.SubmittedMs) }
		return t, err
	}
	return t, nil
}

func unknownKey(key string) error {
	if meant := catalog.Closest(key, keys); meant != "" {
		return fmt.Errorf("a scope has no term %.80q; did you mean %s=?", key+"=", meant)
	}
	return fmt.Errorf("a scope has no term %.80q; use %s=", key+"=", strings.Join(keys, "=, "))
}

func hasTag(tags string, pattern *regexp.Regexp) bool {
	for tag := range strings.SplitSeq(tags, ",") {
		if tag = strings.TrimSpace(tag); tag != "" && pattern.MatchString(tag) {
			return true
		}
	}
	return false
}

// Includes reports whether the application meets every term.
func (s Scope) Includes(app *Subject) bool {
	return !slices.ContainsFunc(s.terms, func(t term) bool { return !t.matches(app) })
}

// IsEmpty reports whether it has no terms.
func (s Scope) IsEmpty() bool { return len(s.terms) == 0 }

// NeedsCalendar reports whether it has a time of day, which only a trace with dates has.
func (s Scope) NeedsCalendar() bool {
	return slices.ContainsFunc(s.terms, func(t term) bool { return t.key == "submitted" })
}

// BeforeRun leaves out the terms that only a run can settle: where an application is placed, and when a follower is submitted.
func (s Scope) BeforeRun() Scope {
	return Scope{slices.DeleteFunc(slices.Clone(s.terms), func(t term) bool { return t.key == "queue" || t.key == "submitted" })}
}
