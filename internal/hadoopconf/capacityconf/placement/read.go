package placement

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"yarnsim/internal/hadoopconf/queuepath"
)

// AddMapping adds a rule of the legacy format: "u:alice:etl" or "g:eng:etl".
func (r *Rules) AddMapping(text string, tree Tree) error {
	fields := mappingFields(text)
	if len(fields) != 3 || fields[0] != "u" && fields[0] != "g" {
		return errors.New("a mapping has the form u:USER:QUEUE or g:GROUP:QUEUE")
	}
	subject := "user"
	switch {
	case fields[0] == "g":
		subject = "group"
	case fields[1] == "%user":
		subject = ""
	}
	return r.add(legacyRule(subject, fields[1], fields[2]), tree)
}

// AddNameMapping adds a rule of the legacy format that goes by an application's name: "report:etl".
func (r *Rules) AddNameMapping(text string, tree Tree) error {
	fields := mappingFields(text)
	if len(fields) != 2 {
		return errors.New("a mapping has the form NAME:QUEUE")
	}
	return r.add(legacyRule("application", fields[0], fields[1]), tree)
}

// AddJSON adds the rules of the JSON format.
func (r *Rules) AddJSON(text string, tree Tree) error {
	var described JSONRules
	if err := json.Unmarshal([]byte(text), &described); err != nil {
		return fmt.Errorf("it is not a JSON object with a list of rules: %w", err)
	}
	for i, one := range described.Rules {
		parsed, err := one.rule()
		if err == nil {
			err = r.add(parsed, tree)
		}
		if err != nil {
			return fmt.Errorf("in rule %d: %w", i+1, err)
		}
	}
	return nil
}

// add refuses a rule whose target can never be a leaf of the tree.
func (r *Rules) add(next rule, tree Tree) error {
	if next.action == place {
		if err := checkTarget(tree, next.target); err != nil {
			return err
		}
	}
	r.list = append(r.list, next)
	return nil
}

func mappingFields(text string) (fields []string) {
	for field := range strings.SplitSeq(text, ":") {
		if trimmed := strings.TrimSpace(field); trimmed != "" {
			fields = append(fields, trimmed)
		}
	}
	return fields
}

func legacyRule(subject, matches, target string) rule {
	return rule{subject: subject, matches: matches, action: place, fallback: placeDefault, target: target, create: true}
}

// JSONRules is the JSON format of the rules, with the fields that are read.
type JSONRules struct {
	Rules []JSONRule `json:"rules"`
}

// A JSONRule is one rule as it is written.
type JSONRule struct {
	Type            string  `json:"type,omitempty"`
	Matches         string  `json:"matches,omitempty"`
	Policy          string  `json:"policy,omitempty"`
	ParentQueue     *string `json:"parentQueue,omitempty"`
	CustomPlacement string  `json:"customPlacement,omitempty"`
	Value           string  `json:"value,omitempty"`
	Create          *bool   `json:"create,omitempty"`
	FallbackResult  string  `json:"fallbackResult,omitempty"`
}

// targets gives the queue that each of the plain policies places in, below its parentQueue.
var targets = map[string]string{
	"user": "%user", "primaryGroup": "%primary_group", "secondaryGroup": "%secondary_group", "applicationName": "%application",
	"primaryGroupUser": "%primary_group.%user", "secondaryGroupUser": "%secondary_group.%user",
}

func (j JSONRule) rule() (rule, error) {
	fallback, known := map[string]action{"": skip, "skip": skip, "reject": reject, "placeDefault": placeDefault}[j.FallbackResult]
	r := rule{subject: j.Type, matches: j.Matches, action: place, fallback: fallback, create: j.Create == nil || *j.Create}
	switch {
	case !known:
		return r, fmt.Errorf("fallbackResult must be skip, reject or placeDefault, not %q", j.FallbackResult)
	case j.Type != "user" && j.Type != "group" && j.Type != "application":
		return r, fmt.Errorf("type must be user, group or application, not %q", j.Type)
	case j.Matches == "", j.Matches == "*" && j.Type == "group":
		return r, fmt.Errorf("matches must name a %s", j.Type)
	case j.Matches == "*" && j.Type == "user":
		r.subject = ""
	}
	switch j.Policy {
	case "specified":
		r.target = "%specified"
	case "defaultQueue":
		r.target, r.create = "%default", false
	case "custom":
		r.target = j.CustomPlacement
	case "reject":
		r.action = reject
	case "setDefaultQueue":
		r.action = setDefault
		r.target = j.Value
		if j.Value == "" {
			return r, errors.New("setDefaultQueue needs a value")
		}
	default:
		r.target = targets[j.Policy]
		if r.target == "" {
			return r, fmt.Errorf("%q is not a policy", j.Policy)
		}
		if j.ParentQueue != nil {
			r.target = *j.ParentQueue + "." + r.target
		}
	}
	return r, nil
}

// checkTarget checks a path as far as its first variable.
func checkTarget(tree Tree, target string) error {
	parts := strings.Split(target, ".")
	variable := slices.IndexFunc(parts, IsVariable)
	if variable < 0 {
		_, err := resolve(tree, target, true)
		return err
	}
	if variable == 0 {
		return nil
	}
	path, err := anchor(tree, strings.Join(parts[:variable], "."))
	if err != nil {
		return err
	}
	_, kind := tree.Lookup(path)
	_, parent := tree.Lookup(queuepath.Parent(path))
	switch {
	case kind == Leaf:
		return fmt.Errorf("%s is a leaf, so it can have no queues under it", path)
	case kind == Missing && !parent.Creates():
		return fmt.Errorf("there is no queue %q, and none can be created there", path)
	}
	return nil
}
