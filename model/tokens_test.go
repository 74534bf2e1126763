package model_test

import (
	"testing"

	"yarnsim/model"
	"yarnsim/sim"
)

// The ResourceManager starts at 1000. It makes keys at 1100, 1200 and so on, and signs with each 30 later.
func TestANodeAcceptsATokenOfItsResourceManagerWhileThatAndItsKeyLast(t *testing.T) {
	keys := model.MasterKeys{Since: 1000, TokenLife: 150, ActivationDelay: 30, ContainerRoll: 100, NMRoll: 1000}
	for _, test := range []struct {
		name        string
		issued, now sim.Time
		want        bool
	}{
		{"at its expiry", 1000, 1150, true},
		{"after that", 1000, 1151, false},
		{"from the last ResourceManager", 999, 1000, false},
		{"with the node's older key", 1129, 1199, true},
		{"with a key that it has dropped", 1129, 1200, false},
		{"with the key after that one", 1130, 1200, true},
	} {
		if got := keys.Accept(test.issued+keys.TokenLife, test.now); got != test.want {
			t.Errorf("%s: got %t", test.name, got)
		}
	}
}
