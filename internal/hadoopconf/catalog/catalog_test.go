package catalog

import (
	"strings"
	"testing"
)

func TestLookupFindsWhatAPlainSearchFinds(t *testing.T) {
	var all []Entry
	for _, topic := range Topics() {
		all = append(all, topic.Entries...)
	}
	for _, entry := range all {
		key := placeholder.ReplaceAllString(strings.ReplaceAll(entry.Pattern, "<queue>", "root.a.b"), "x")
		for _, key := range []string{key, key + ".more"} {
			var want Entry
			for i := range all {
				if all[i].literal > want.literal && all[i].matches(key) {
					want = all[i]
				}
			}
			if got, found := Lookup(key); got.Pattern != want.Pattern || found != (want.Pattern != "") {
				t.Errorf("%s: got %q, %v; want %q", key, got.Pattern, found, want.Pattern)
			}
		}
	}
}
