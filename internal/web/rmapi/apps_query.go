package rmapi

import (
	"math"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"yarnsim/internal/hadoopconf/queuepath"
	"yarnsim/results"
)

var (
	appStates     = []string{"NEW", "NEW_SAVING", "SUBMITTED", accepted, running, results.Finished, results.Failed, results.Killed}
	finalStatuses = []string{"UNDEFINED", "SUCCEEDED", "FAILED", "KILLED", "ENDED"}
	deselectable  = []string{"resourceRequests", "timeouts", "appNodeLabelExpression", "amNodeLabelExpression", "resourceInfo"}
)

// wordsOf returns the distinct words of some parameters, which may each repeat and have commas.
func wordsOf(query url.Values, fold func(string) string, keys ...string) []string {
	var words []string
	for _, key := range keys {
		for _, value := range query[key] {
			words = append(words, splitWords(fold(value))...)
		}
	}
	slices.Sort(words)
	return slices.Compact(words)
}

func splitWords(text string) (words []string) {
	for word := range strings.SplitSeq(text, ",") {
		if word = strings.TrimSpace(word); word != "" {
			words = append(words, word)
		}
	}
	return words
}

func firstNotIn(words, known []string) (word string, found bool) {
	i := slices.IndexFunc(words, func(word string) bool { return !slices.Contains(known, word) })
	if i < 0 {
		return "", false
	}
	return words[i], true
}

// An appsQuery collects the conditions of a request, and the first thing that is wrong with it.
type appsQuery struct {
	url.Values
	conditions []func(*appView) bool
	refusal    *remoteException
}

func (q *appsQuery) refuse(refusal *remoteException) {
	if q.refusal == nil {
		q.refusal = refusal
	}
}

func (q *appsQuery) require(given bool, condition func(*appView) bool) {
	if given {
		q.conditions = append(q.conditions, condition)
	}
}

func (q *appsQuery) admits(a *appView) bool {
	return !slices.ContainsFunc(q.conditions, func(holds func(*appView) bool) bool { return !holds(a) })
}

func (q *appsQuery) number(key string, otherwise int64) int64 {
	if q.Get(key) == "" {
		return otherwise
	}
	number, err := strconv.ParseInt(q.Get(key), 10, 64)
	if err != nil {
		q.refuse(badRequest("%s must be a whole number, not %.80q", key, q.Get(key)))
	}
	return number
}

func (q *appsQuery) states(keys ...string) []string {
	states := wordsOf(q.Values, strings.ToUpper, keys...)
	if state, found := firstNotIn(states, appStates); found {
		q.refuse(badRequest("%.80q is not a state of an application; those are %s", state, strings.Join(appStates, ", ")))
	}
	return states
}

// requireBetween includes both ends. As in Hadoop, a live application has finished at 0, so an end alone admits it.
func (q *appsQuery) requireBetween(key string, epochMs func(*appView) int64) {
	begin, end := q.number(key+"Begin", 0), q.number(key+"End", math.MaxInt64)
	if begin < 0 || end < begin {
		q.refuse(badRequest("%sBegin and %sEnd must not be negative, nor the first later than the second", key, key))
	}
	q.require(q.Has(key+"Begin") || q.Has(key+"End"), func(a *appView) bool { return begin <= epochMs(a) && epochMs(a) <= end })
}

// chooseApps applies Hadoop's filters. The limit keeps the first to have been submitted.
func (s *snapshot) chooseApps(values url.Values) (apps []*appView, refusal *remoteException) {
	q := &appsQuery{Values: values}
	states, status, user, name := q.states("state", "states"), q.Get("finalStatus"), q.Get("user"), q.Get("name")
	types, tags := wordsOf(values, strings.ToLower, "applicationTypes"), wordsOf(values, strings.ToLower, "applicationTags")
	isWantedTag := func(tag string) bool { return slices.Contains(tags, tag) }
	q.require(len(states) > 0, func(a *appView) bool { return slices.Contains(states, a.state) })
	q.require(status != "", func(a *appView) bool { return a.finalStatus() == status })
	q.require(user != "", func(a *appView) bool { return a.User == user })
	q.require(q.Has("name"), func(a *appView) bool { return a.name() == name })
	q.require(len(types) > 0, func(a *appView) bool { return slices.Contains(types, strings.ToLower(a.applicationType())) })
	q.require(len(tags) > 0, func(a *appView) bool { return slices.ContainsFunc(splitWords(strings.ToLower(a.Tags)), isWantedTag) })
	q.requireBetween("startedTime", func(a *appView) int64 { return s.epochMs(a.Submitted) })
	q.requireBetween("finishedTime", func(a *appView) int64 { return s.epochMs(a.finish()) })
	s.requireQueue(q)
	if status != "" && !slices.Contains(finalStatuses, status) {
		q.refuse(illegalArgument("%.80q is not a final status; those are %s", status, strings.Join(finalStatuses, ", ")))
	}
	limit := q.number("limit", math.MaxInt64)
	if limit <= 0 {
		q.refuse(badRequest("limit must be above 0"))
	}
	for i := 0; i < len(s.apps) && int64(len(apps)) < limit; i++ {
		if q.admits(&s.apps[i]) {
			apps = append(apps, &s.apps[i])
		}
	}
	return apps, q.refusal
}

// requireQueue follows Hadoop, where a parent stands only for the live applications below it.
func (s *snapshot) requireQueue(q *appsQuery) {
	name := q.Get("queue")
	if name == "" {
		return
	}
	path, exists := s.findQueue(name)
	if !exists && s.showsCapacities() {
		q.refuse(badRequest("there is no queue %.200q at this moment, or several have that last name", name))
	}
	q.require(true, func(a *appView) bool {
		return a.queuePath() == path || a.queuePath() == name || a.isLive() && queuepath.Within(a.queuePath(), path)
	})
}

// findQueue takes a path with or without its root, or a last name that only one queue has.
func (s *snapshot) findQueue(name string) (path string, exists bool) {
	var namesakes []string
	for _, q := range s.existingQueues() {
		if q.path == name || q.path == queuepath.Full(name) {
			return q.path, true
		}
		if queuepath.Name(q.path) == name {
			namesakes = append(namesakes, q.path)
		}
	}
	if len(namesakes) != 1 {
		return name, false
	}
	return namesakes[0], true
}

// deselected returns the fields that a request does not want.
func deselected(query url.Values) (fields []string, refusal *remoteException) {
	for _, word := range wordsOf(query, itself, "deSelects") {
		i := slices.IndexFunc(deselectable, func(field string) bool { return strings.EqualFold(field, word) })
		if i < 0 {
			return nil, badRequest("deSelects cannot leave out %.80q, but only %s", word, strings.Join(deselectable, ", "))
		}
		fields = append(fields, deselectable[i])
	}
	return fields, nil
}

func (s *snapshot) statisticsPage(request *http.Request) (*document, *remoteException) {
	const anyType = "*"
	q := &appsQuery{Values: request.URL.Query()}
	states, types := q.states("states"), wordsOf(q.Values, strings.ToLower, "applicationTypes")
	if len(states) == 0 {
		states = appStates
	}
	if len(types) > 1 {
		q.refuse(badRequest("applicationTypes takes one type at most, and %d are given", len(types)))
	}
	wanted := append(types, anyType)[0]
	counts := map[string]int64{}
	for i := range s.apps {
		if a := &s.apps[i]; wanted == anyType || strings.ToLower(a.applicationType()) == wanted {
			counts[a.state]++
		}
	}
	items := listOf(states, func(state string) object { return object{{"state", state}, {"type", wanted}, {"count", counts[state]}} })
	return &document{name: "appStatInfo", body: object{{"statItem", items}}}, q.refusal
}
