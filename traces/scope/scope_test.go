package scope_test

import (
	"testing"

	"pgregory.net/rapid"

	"yarnsim/traces/scope"
)

func TestTerms(t *testing.T) {
	app := &scope.Subject{ID: "a1", Name: "load a, b: c=3", User: `CORP\ann`, Type: "tez", Tags: "hive_17, userid=bi0", Queue: "root.bi.daily", SubmittedMs: new(int64(3_600_000))}
	for text, want := range map[string]bool{
		"": true, "bi": true, "daily": true, "root.daily": false, "bi, type=TEZ": true, "bi type=spark": false,
		"tag=userid=bi0": true, "tag=UserId=*": true, "tag=userid": false, "tag=hive_*, tag=userid=bi?": true, "tag=hive*bi0": false,
		"name=load a, b: c=3": true, "name=load a, b: c=3, id=a1": true, `name=load a\, b\: c\=3`: true, `name=load\*`: false,
		`user=CORP\ann`: true, `user=CORP\\ann`: true, "submitted=00:30..01:30": true, "submitted=01:30..00:30": false,
	} {
		s, err := scope.Parse(text)
		if err != nil || s.Includes(app) != want {
			t.Errorf("%q: got %t (%v), want %t", text, s.Includes(app), err, want)
		}
	}
}

func TestALiteralMatchesItsTextAndNoMore(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		name := rapid.StringMatching(`([ ,:=*?\\é]|user|id){1,8}`).Draw(t, "name")
		s, err := scope.Parse("name=" + scope.Literal(name) + ", user=ann")
		if err != nil || !s.Includes(&scope.Subject{Name: name, User: "ann"}) || s.Includes(&scope.Subject{Name: name + "x", User: "ann"}) {
			t.Errorf("%q is not matched alone: %v", name, err)
		}
	})
}
