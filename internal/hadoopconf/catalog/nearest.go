package catalog

import (
	"strings"

	"github.com/hbollon/go-edlib"
	"golang.org/x/text/encoding/charmap"
)

// Nearest returns the known setting that key most resembles, or "" if none is within the given number of edits.
// Placeholders are filled from key, so that the answer names the same queue.
func Nearest(key string, within int) string {
	nearest, _ := nearestEntry(key, within)
	return nearest
}

// nearestEntry gives within+1 as the edits if it finds nothing.
func nearestEntry(key string, within int) (nearest string, edits int) {
	words := strings.Split(key, ".")
	edits = within + 1
	for _, topic := range append([]Topic{{Entries: declared}}, Topics()...) {
		for _, entry := range topic.Entries {
			candidate, ok := entry.Pattern, true
			if entry.matcher != nil {
				candidate, ok = fill(entry.Pattern, words)
			}
			if !ok {
				continue
			}
			if d := slips(key, candidate, edits); d < edits && entry.matches(candidate) {
				nearest, edits = candidate, d
			}
		}
	}
	return nearest, edits
}

// slips is Distance, or limit if it is no less. To leave out "root." counts as one slip, or the key
// for all queues would seem nearer than the queue's own.
func slips(key, candidate string, limit int) int {
	rootless := strings.Replace(candidate, ".root.", ".", 1)
	if rootless != candidate && leastDistance(key, rootless) <= 1 {
		if d := Distance(key, rootless); d <= 1 {
			return d + 1
		}
	}
	if leastDistance(key, candidate) >= limit {
		return limit
	}
	return Distance(key, candidate)
}

// leastDistance is a quick lower bound on Distance: the letters that one text has and the other lacks.
func leastDistance(a, b string) int {
	var spare [256]int32
	for i := range len(a) {
		spare[a[i]]++
	}
	shared := 0
	for i := range len(b) {
		spare[b[i]]--
		if spare[b[i]] >= 0 {
			shared++
		}
	}
	return max(len(a), len(b)) - shared
}

// fill replaces each placeholder of a pattern by the words that stand in its place.
// The first placeholder takes all the words that the others leave.
func fill(pattern string, words []string) (string, bool) {
	parts := strings.Split(pattern, ".")
	spare := len(words) - len(parts)
	if spare < -1 {
		return "", false
	}
	at := 0
	for i, part := range parts {
		if part != "*" && !strings.HasPrefix(part, "<") {
			at++
			continue
		}
		taken := words[min(at, len(words)):min(at+1+spare, len(words))]
		at, spare = at+len(taken), 0
		if part == "<queue>" && (len(taken) == 0 || Distance(strings.ToLower(taken[0]), "root") > 1) {
			taken = append([]string{"root"}, taken...)
		} else if part == "<queue>" {
			taken = append([]string{"root"}, taken[1:]...)
		}
		if len(taken) == 0 {
			return "", false
		}
		parts[i] = strings.Join(taken, ".")
	}
	return strings.Join(parts, "."), true
}

// Distance counts the insertions, deletions, replacements and swaps of neighbours that turn a into b.
// It counts bytes, so that a different Chinese character makes another word and not a slip.
func Distance(a, b string) int {
	bytesAsLetters := charmap.ISO8859_1.NewDecoder() // which accepts every byte
	a, _ = bytesAsLetters.String(a)
	b, _ = bytesAsLetters.String(b)
	return edlib.OSADamerauLevenshteinDistance(a, b)
}

// Closest returns the name that word is most likely a slip for, or "" if none is near.
func Closest(word string, names []string) string {
	closest, edits := "", 3
	for _, name := range names {
		if d := Distance(strings.ToLower(word), strings.ToLower(name)); d < edits {
			closest, edits = name, d
		}
	}
	return closest
}

// Completed returns a setting that ends with key, as yarn.scheduler.fair.preemption does with fair.preemption, or "".
func Completed(key string) string {
	for _, topic := range Topics() {
		for _, entry := range topic.Entries {
			if strings.HasSuffix(entry.Pattern, "."+key) {
				return entry.Pattern
			}
		}
	}
	return ""
}
