package advice

import (
	"regexp"
	"strings"
	"testing"

	"yarnsim/internal/hadoopconf/catalog"
)

// remedied returns the patterns of all the settings that some remedy changes.
func remedied(t *testing.T) map[string]bool {
	patterns := map[string]bool{}
	for _, r := range catalogue {
		for _, setting := range append([]string{r.setting}, r.with...) {
			setting, _, _ = strings.Cut(setting, "=")
			pattern := patternOf(settingFor(setting, anyClue))
			if pattern == "" && setting != Memory {
				t.Errorf("a remedy changes %s, which is not in the catalogue of settings", setting)
			}
			patterns[pattern] = true
		}
	}
	return patterns
}

func TestEveryModelledSettingHasARemedyOrAReasonForNone(t *testing.T) {
	hasRemedy := remedied(t)
	used := map[string]bool{}
	for _, topic := range catalog.Topics() {
		for _, entry := range topic.Entries {
			if !entry.IsModelled() {
				continue
			}
			reason := ""
			for _, none := range noRemedy {
				if regexp.MustCompile(none.pattern).MatchString(entry.Pattern) {
					reason = none.reason
					used[none.pattern] = true
				}
			}
			if hasRemedy[entry.Pattern] == (reason != "") {
				t.Errorf("%s must have either a remedy (%t) or a reason for none (%q)", entry.Pattern, hasRemedy[entry.Pattern], reason)
			}
		}
	}
	for _, none := range noRemedy {
		if !used[none.pattern] {
			t.Errorf("no setting matches %s", none.pattern)
		}
	}
}

func TestEveryRemedyIsTiedToEvidence(t *testing.T) {
	for _, r := range catalogue {
		if r.calledBy|r.hintedAt == 0 {
			t.Errorf("nothing calls for %s", r.setting)
		}
	}
}
