package catalog

import (
	"regexp"
	"testing"
)

func TestEverySettingOfTheNodeManagerIsListed(t *testing.T) {
	ours := regexp.MustCompile(`^yarn\.(nodemanager\.|log[.-])`)
	for _, name := range realNames() {
		if _, known := Lookup(name); ours.MatchString(name) && !known {
			t.Errorf("%s is not in the catalogue", name)
		}
	}
}
