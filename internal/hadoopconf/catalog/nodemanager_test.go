package catalog

import (
	"regexp"
	"testing"
)

func TestEverySettingOfTheNodeManagerIsListed(t *testing.T) {
	ours := regexp.MustCompile(`^yarn\.(nodemanager\.|log[.-])`)
	scheduling := regexp.MustCompile(`amrmproxy|least-load-policy|node-(labels|attributes)|opportunistic`) // these are under their own topics
	for _, name := range realNames() {
		if _, known := Lookup(name); ours.MatchString(name) && !scheduling.MatchString(name) && !known {
			t.Errorf("%s is not in the catalogue", name)
		}
	}
}
