package planted

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var (
	amountPattern = regexp.MustCompile(`^(\d+(?:\.\d+)?)([a-z]*)$`)
	quotedWord    = regexp.MustCompile("`([^` ]+)`")
)

// badValues returns values that might do harm, for a setting that now has the value healthy.
// Most do none, or do not load: a run decides.
func badValues(s setting, key, healthy string) []string {
	values := farFrom(healthy)
	if len(values) == 0 {
		values = valuesByName(s, key)
	}
	// Forgetting to set it is a mistake too.
	values = append(values, s.Default)
	return slices.DeleteFunc(values, func(value string) bool { return value == "" || value == healthy })
}

// farFrom flips a switch, and scales an amount. It has nothing for a word, or for a limit that is off.
func farFrom(value string) (values []string) {
	switch value {
	case "true":
		return []string{"false"}
	case "false":
		return []string{"true"}
	}
	parts := amountPattern.FindStringSubmatch(value)
	if parts == nil {
		return nil
	}
	number, _ := strconv.ParseFloat(parts[1], 64)
	unit := parts[2]
	if number == 0 {
		return nil
	}
	if unit == "g" {
		number, unit = number*gigabyte, "m"
	}
	isFraction := strings.Contains(value, ".")
	for _, factor := range []float64{0.02, 0.1, 0.25, 4, 15, 100} {
		scaled := math.Round(number*factor*1000) / 1000
		if !isFraction {
			scaled = math.Ceil(scaled)
		}
		values = append(values, strconv.FormatFloat(scaled, 'f', -1, 64)+unit)
	}
	if isFraction && number < 1 {
		values = append(values, "1")
	}
	if unit == "" && number > 1 && number <= 10 && !isFraction {
		values = append(values, "0.2") // a factor may be written as a whole number
	}
	return slices.Compact(values)
}

// namedValues has what a key's name says about its values. The first match counts.
var namedValues = []struct {
	key    *regexp.Regexp
	values []string
}{
	{regexp.MustCompile(`(?i)label.?expression$|non-exclusive$`), []string{label}},
	{regexp.MustCompile(`accessible-node-labels$`), []string{" "}},
	{regexp.MustCompile(`max_priority$`), []string{"[user=ana max_priority=1]"}},
	{regexp.MustCompile(`[. ]acl`), []string{"admin", "ana"}},
	{regexp.MustCompile(`\.state$`), []string{"STOPPED"}},
	{regexp.MustCompile(`(?i)(ordering-|scheduling)policy$`), []string{"fifo", "fair", "drf", "priority-utilization"}},
	{regexp.MustCompile(`resource-calculator$`), []string{dominantCalculator}},
	{regexp.MustCompile(`queue-mappings$`), []string{"u:%user:adhoc", "u:%user:etl", "u:%user:%user"}},
	{regexp.MustCompile(`app-name$`), []string{"%application:adhoc", "%application:etl"}},
	{regexp.MustCompile(`queuePlacementPolicy$`), []string{
		`<rule name="default" queue="root.etl"/>`,
		`<rule name="user" create="false"/><rule name="reject"/>`,
	}},
	{regexp.MustCompile(`deployMode$`), []string{"client"}},
	{regexp.MustCompile(`scheduler\.mode$`), []string{"FAIR"}},
	{regexp.MustCompile(`aux-services$`), []string{"spark_shuffle"}},
	{regexp.MustCompile(`exclude\.nodes$`), []string{"n1,n2,n3", "n2,n3,n4,n5,n6,n7"}},
	{regexp.MustCompile(`submit-hours$`), []string{"09:00..17:00"}},
	{regexp.MustCompile(`Resources(Default)?$`), []string{"8192 mb, 8 vcores", "16384 mb, 4 vcores", "15%", "262144 mb, 256 vcores"}},
	{regexp.MustCompile(`maxContainerAllocation$`), []string{"2048 mb, 8 vcores", "8192 mb, 1 vcores"}},
	{regexp.MustCompile(`(?:vcores|cores)(\.[a-z-]+-allocation)?$`), []string{"1", "4", "12"}},
	{regexp.MustCompile(`root.*maximum-allocation$`), []string{"memory=2048,vcores=8", "memory=8192,vcores=1"}},
	{regexp.MustCompile(`^spark.*(?i:memory|overhead|\.size)$`), []string{"4g", "12g"}},
	{regexp.MustCompile(`[-.]mb|container\.size$`), []string{"512", "2048", "8192", "16384"}},
	{regexp.MustCompile(`^spark.*(?i:timeout|interval|wait)`), []string{"1s", "120s", "1800s"}},
	{regexp.MustCompile(`[-.]ms$|millis$`), []string{"1000", "60000", "900000"}},
	{regexp.MustCompile(`(?i)lifetime$|timeout$|\.secs?$`), []string{"1", "60", "1800"}},
	{regexp.MustCompile(`(?i)percent$|threshold$|share$|amount$`), []string{"0.02", "0.9", "1"}},
	{regexp.MustCompile(`(min|initial)Executors$|held-containers$|priority$|delay$|threshold\.`), []string{"10", "40", "1000"}},
}

// valuesByName falls back on tight limits, and on the words that the catalogue's note quotes.
func valuesByName(s setting, key string) []string {
	for _, named := range namedValues {
		if named.key.MatchString(key) {
			return slices.Clone(named.values)
		}
	}
	values := []string{"1", "2", "3"}
	for _, quoted := range quotedWord.FindAllStringSubmatch(s.Note, -1) {
		values = append(values, quoted[1])
	}
	return values
}
