package placement

import (
	"fmt"
	"strings"
	"testing"

	"yarnsim/internal/hadoopconf/queuepath"
)

// The expected values come from Hadoop 3.4.1's CSMappingPlacementRule, MappingRuleCreator and MappingRuleValidationContextImpl.

// A tree has the kind of each queue, by its path.
type tree map[string]Kind

func (t tree) Lookup(name string) (path string, kind Kind) {
	if kind, ok := t[name]; ok {
		return name, kind
	}
	for other := range t {
		if queuepath.Name(other) != name {
			continue
		}
		if path != "" {
			return "", Ambiguous
		}
		path = other
	}
	return path, t[path]
}

var queues = tree{
	"root": Parent, "root.default": Leaf, "root.etl": Leaf, "root.ops": Leaf, "root.users": Flexible, "root.teams": Managed,
	"root.eu": Parent, "root.eu.ann": Leaf, "root.eu.adhoc": Leaf, "root.eu.web": Leaf, "root.us": Parent, "root.us.adhoc": Leaf,
}

// The users' groups, the primary one first.
var groups = map[string][]string{"ann": {"eng", "sales", "ops", "web"}, "bob": {"etl"}, "cy.lee": {"r.d"}}

// outcome returns the queue of a user's application named report, "" if no rule places it, or "rejected".
func outcome(r *Rules, user, asked string) string {
	path, err := r.Place(App{User: user, Name: "report", Queue: asked, Groups: groups[user]}, queues)
	if err != nil {
		return "rejected"
	}
	return path
}

func TestLegacyMappings(t *testing.T) {
	for _, c := range []struct{ name, mappings, user, want string }{
		{"a user goes to a queue by its short name", "u:ann:etl", "ann", "root.etl"},
		{"other users are left alone", "u:ann:etl", "bob", ""},
		{"the first match wins", "u:bob:ops u:ann:etl u:ann:ops", "ann", "root.etl"},
		{"any of the user's groups matches", "g:ops:etl", "ann", "root.etl"},
		{"%user matches every user", "u:%user:%user", "ann", "root.eu.ann"},
		{"a missing queue falls back to the default, not to the next rule", "u:%user:%user u:bob:etl", "bob", "root.default"},
		{"the primary group", "u:%user:%primary_group", "bob", "root.etl"},
		{"the first other group that has a queue", "u:%user:%secondary_group", "ann", "root.ops"},
		{"under a parent, the first that has one there", "u:%user:root.eu.%secondary_group", "ann", "root.eu.web"},
		{"a parent may create the queue", "u:%user:teams.%user", "bob", "root.teams.bob"},
		{"dots in names become _dot_", "u:cy.lee:users.%primary_group.%user", "cy.lee", "root.users.r_dot_d.cy_dot_lee"},
		{"a managed parent creates only one level", "u:%user:teams.%primary_group.%user", "bob", "root.default"},
		{"a variable must be a whole name", "u:%user:users.x%user", "bob", "root.users.x%user"},
	} {
		var rules Rules
		for mapping := range strings.FieldsSeq(c.mappings) {
			if err := rules.AddMapping(mapping, queues); err != nil {
				t.Fatal(err)
			}
		}
		if got := outcome(&rules, c.user, "default"); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

// asJSON writes rules that are parted by semicolons, and whose fields are NAME=VALUE. A rule is for every user unless it says otherwise.
func asJSON(rules string) string {
	var objects []string
	for rule := range strings.SplitSeq(rules, ";") {
		fields := []string{`"type": "user", "matches": "*"`} // of two fields with one name, the later counts
		for field := range strings.FieldsSeq(rule) {
			name, value, _ := strings.Cut(field, "=")
			if name != "create" {
				value = fmt.Sprintf("%q", value)
			}
			fields = append(fields, fmt.Sprintf("%q: %s", name, value))
		}
		objects = append(objects, "{"+strings.Join(fields, ", ")+"}")
	}
	return `{"rules": [` + strings.Join(objects, ", ") + `]}`
}

func TestJSONRules(t *testing.T) {
	const thenETL = "; policy=custom customPlacement=etl"
	for _, c := range []struct{ name, rules, asked, want string }{ // all for ann
		{"specified", "policy=specified", "web", "root.eu.web"},
		{"asking for default is asking for nothing", "policy=specified" + thenETL, "default", "root.etl"},
		{"an ambiguous name places nothing", "policy=specified" + thenETL, "adhoc", "root.etl"},
		{"nor does a parent", "policy=specified" + thenETL, "root.eu", "root.etl"},
		{"user", "policy=user parentQueue=root.users", "default", "root.users.ann"},
		{"primaryGroup", "policy=primaryGroup parentQueue=teams", "default", "root.teams.eng"},
		{"secondaryGroup", "policy=secondaryGroup", "default", "root.ops"},
		{"primaryGroupUser", "policy=primaryGroupUser parentQueue=root.users", "default", "root.users.eng.ann"},
		{"applicationName", "policy=applicationName parentQueue=root.users", "default", "root.users.report"},
		{"defaultQueue", "policy=defaultQueue", "etl", "root.default"},
		{"setDefaultQueue changes it for later rules", "policy=setDefaultQueue value=root.ops; policy=defaultQueue", "etl", "root.ops"},
		{"reject", "policy=reject" + thenETL, "default", "rejected"},
		{"a rule for a group", "type=group matches=hr policy=reject; type=group matches=sales policy=user", "default", "root.eu.ann"},
		{"a rule for an application's name", "type=application matches=other policy=reject; type=application matches=report policy=user", "default", "root.eu.ann"},
		{"a star matches only as a user", "type=application matches=* policy=reject", "default", ""},
		{"the fallback is to skip", "policy=user parentQueue=root.users create=false" + thenETL, "default", "root.etl"},
		{"or to place in the default", "policy=user parentQueue=root.us fallbackResult=placeDefault" + thenETL, "default", "root.default"},
		{"or to reject", "policy=user parentQueue=root.us fallbackResult=reject" + thenETL, "default", "rejected"},
		{"a fallback to a missing default rejects", "policy=setDefaultQueue value=root.users.x; policy=specified fallbackResult=placeDefault", "default", "rejected"},
	} {
		rules := Rules{Override: true}
		if err := rules.AddJSON(asJSON(c.rules), queues); err != nil {
			t.Fatal(err)
		}
		if got := outcome(&rules, "ann", c.asked); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

// A case without words must be accepted.
func TestRulesThatTheResourceManagerRefuses(t *testing.T) {
	check := func(rule string, err error, words string) {
		t.Helper()
		if (err == nil) != (words == "") || err != nil && !strings.Contains(err.Error(), words) {
			t.Errorf("%s: got %v, want %q", rule, err, words)
		}
	}
	for mapping, words := range map[string]string{
		" u : ann : etl ":            "",
		"u:ann":                      "u:USER:QUEUE",
		"x:ann:etl":                  "u:USER:QUEUE",
		"u:ann:gone":                 "no queue",
		"u:ann:adhoc":                "several queues",
		"u:ann:root.eu":              "not a leaf",
		"u:ann:root..etl":            "empty name",
		"u:ann:root.eu.new":          "none can be created",
		"u:ann:root.teams.new":       "",
		"u:ann:root.teams.new.newer": "none can be created",
		"u:ann:root.users.new.newer": "",
		"u:ann:root.etl.%user":       "is a leaf",
		"u:ann:root.gone.%user":      "none can be created",
		"u:ann:root.users.new.%user": "",
		"u:ann:%primary_group.gone":  "",
	} {
		check(mapping, new(Rules).AddMapping(mapping, queues), words)
	}
	for rule, words := range map[string]string{
		"policy=user; policy=users":        `in rule 2: "users" is not a policy`,
		"policy=user type=host":            "type must be",
		"policy=user matches=":             "matches must name",
		"policy=user type=group":           "matches must name a group",
		"policy=user fallbackResult=retry": "fallbackResult must be",
		"policy=setDefaultQueue":           "needs a value",
		"policy=custom":                    "empty name",
	} {
		check(rule, new(Rules).AddJSON(asJSON(rule), queues), words)
	}
}
