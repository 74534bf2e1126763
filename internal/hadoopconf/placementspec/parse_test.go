package placementspec_test

import (
	"strings"
	"testing"

	"yarnsim/internal/hadoopconf/placementspec"
)

func TestConstraintsAreReadAsPeopleWriteThem(t *testing.T) {
	for text, want := range map[string]string{
		"NOTIN,NODE,zk":                     "NOTIN,NODE,zk",
		" notin, node, self/zk, ":           "NOTIN,NODE,zk",
		"in,Rack,all/a,not-self/b":          "IN,RACK,all/a,not-self/b",
		"cardinality,node,a,b,1,3":          "CARDINALITY,NODE,a,b,1,3",
		"CARDINALITY,NODE,a,0,0":            "NOTIN,NODE,a",
		"IN,NODE,app-id/day/1/a":            "IN,NODE,app-id/day/1/a",
		"IN,NODE,app-tag/web/a":             "IN,NODE,app-tag/web/a",
		"rm.yarn.io/java = 1.8":             "java=1.8",
		"nm.yarn.io/os!=linux":              "nm.yarn.io/os!=linux",
		"order=1":                           "order=1",
		"and (a=1 : Or(IN,NODE,x:b!=2))":    "AND(a=1:OR(IN,NODE,x:b!=2))",
		"OR(AND(a=1:b=2):AND(a=2:b=1):c=3)": "OR(AND(a=1:b=2):AND(a=2:b=1):c=3)",
	} {
		if c, err := placementspec.Parse(text); err != nil || c.String() != want {
			t.Errorf("%q gives %v, %v; want %s", text, c, err, want)
		}
	}
}

func TestABadConstraintSaysWhatToWrite(t *testing.T) {
	for text, want := range map[string]string{
		"NOTIN":                   "put quotes around it",
		"zk(3),NOTIN,NODE,zk":     "goes under allocation_tags",
		"NOT,NODE,zk":             "write IN, NOTIN or CARDINALITY",
		"IN,HOST,zk":              "write NODE or RACK",
		"CARDINALITY,NODE,zk,2":   "two whole numbers",
		"CARDINALITY,NODE,zk,a,2": "two whole numbers",
		"CARDINALITY,NODE,zk,3,1": "minimum first",
		"IN,NODE,other/zk":        "not-self/tag",
		"IN,NODE,app-id/zk":       "app-id/ID/tag",
		"IN,NODE,app-tag/Web/zk":  "lower case",
		"java=8,11":               "OR(name=first:name=second)",
		"java=":                   "has no value",
		"java version=8":          "not the name of an attribute",
		"java==8":                 "has the value",
		"a=1:b=2":                 "join several constraints",
		"AND(a=1:b=2":             "brackets do not match",
		"AND(a=1):b=2":            "brackets do not match",
		"AND()":                   "cannot read",
		strings.Repeat("OR(", 30) + "a=1" + strings.Repeat(")", 30): "nested more than 20 deep",
	} {
		if _, err := placementspec.Parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want a message with %q", text, err, want)
		}
	}
}

func TestAttributesAreEqualHoweverTheyAreWritten(t *testing.T) {
	got, err := placementspec.NewAttributes(map[string]string{"rm.yarn.io/os": " linux ", "java": "17"})
	if err != nil || got != "java=17 os=linux" || got.Value("os") != "linux" || got.Value("o") != "" {
		t.Errorf("got %q, %v", got, err)
	}
	if _, err := placementspec.NewAttributes(map[string]string{"rm.yarn.io/os": "a", "os": "b"}); err == nil {
		t.Error("an attribute may be given twice")
	}
}
