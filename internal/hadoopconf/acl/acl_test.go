package acl

import (
	"slices"
	"testing"

	"yarnsim/model"
)

func TestTheFirstBlankDividesUsersFromGroups(t *testing.T) {
	for text, want := range map[string]bool{
		"*": true, " *": true, "bob *": true, "bob,alice": true, " eng": true, "bob ops, eng": true,
		"": false, " ": false, "eng": false, " alice": false, "bob, alice": false,
	} {
		if got := Parse(text).Allows("alice", []string{"eng"}); got != want {
			t.Errorf("%q allows alice of eng: %t, want %t", text, got, want)
		}
	}
}

func TestGroupsKeepTheirOrder(t *testing.T) {
	s := model.NewSettings(model.Properties{GroupsKey: {Value: "dr.who=;alice=eng,etl;"}})
	if groups := ReadGroups(s); !slices.Equal(groups["alice"], []string{"eng", "etl"}) || len(groups["dr.who"]) != 0 || s.Err() != nil {
		t.Errorf("got %v, %v", groups, s.Err())
	}
	s = model.NewSettings(model.Properties{GroupsKey: {Value: "alice=eng,bob=ops"}})
	ReadGroups(s)
	if s.Err() == nil {
		t.Error("two users in one entry were accepted")
	}
}
