package rmapi

import (
	"cmp"
	"net/http"
	"regexp"
	"slices"
	"strings"
)

const beanDomain = "Hadoop"

// nameKeys are all of the bean's name after the domain.
func (b *bean) nameKeys() object {
	return append(object{{"service", "ResourceManager"}, {"name", b.record}}, b.keys...)
}

func joinKeys(keys object) string {
	terms := make([]string, len(keys))
	for i, key := range keys {
		terms[i] = key.name + "=" + scalarText(key.value)
	}
	return strings.Join(terms, ",")
}

func (b *bean) heading() object {
	modelerType := b.record
	if len(b.keys) > 0 {
		modelerType += "," + joinKeys(b.keys)
	}
	return object{{"name", beanDomain + ":" + joinKeys(b.nameKeys())}, {"modelerType", modelerType}}
}

func (b *bean) attributes() (attributes object) {
	for _, tag := range b.tags {
		attributes = append(attributes, field{"tag." + tag.name, tag.value})
	}
	return slices.Concat(attributes, b.gauges, b.counters)
}

// serveJMX takes ?qry=PATTERN for some beans, and ?get=PATTERN::ATTRIBUTE for one attribute of each.
func (s *snapshot) serveJMX(w http.ResponseWriter, request *http.Request) {
	query := request.URL.Query()
	text, attribute := query.Get("qry"), ""
	if query.Has("get") {
		text, attribute, _ = strings.Cut(query.Get("get"), "::")
	}
	pattern, ok := parseObjectName(cmp.Or(text, "*:*"))
	if !ok || query.Has("get") && attribute == "" {
		failure := jmxFailure("write qry=DOMAIN:KEY=VALUE,* or get=DOMAIN:KEY=VALUE::ATTRIBUTE")
		send(w, http.StatusBadRequest, jsonType, func(p *printer) { p.jsonObject(failure, unwrapped) })
		return
	}
	beans := slices.DeleteFunc(s.beans(), func(b bean) bool { return !pattern.matches(b.nameKeys()) })
	isWanted := func(f field) bool { return attribute == "" || f.name == attribute }
	status := http.StatusOK
	shown := listOf(beans, func(b bean) object {
		return append(b.heading(), slices.DeleteFunc(b.attributes(), func(f field) bool { return !isWanted(f) })...)
	})
	if i := slices.IndexFunc(beans, func(b bean) bool { return !slices.ContainsFunc(b.attributes(), isWanted) }); i >= 0 {
		status = http.StatusNotFound
		shown = listOf(beans[i:i+1], func(b bean) object { return append(b.heading(), jmxFailure("it has no attribute "+attribute)...) })
	}
	send(w, status, jsonType, func(p *printer) {
		p.print(`{"beans":`) // unlike the REST API's, this list is there when it is empty
		p.jsonList(shown, unwrapped)
		p.print("}")
	})
}

func jmxFailure(message string) object { return object{{"result", "ERROR"}, {"message", message}} }

// An objectName is one of Java's patterns for the names of beans.
type objectName struct {
	domain *regexp.Regexp
	keys   map[string]*regexp.Regexp
	isOpen bool // a name may have more keys
}

func parseObjectName(text string) (pattern objectName, ok bool) {
	const longest = 4096
	domain, terms, found := strings.Cut(strings.ToValidUTF8(text, "\uFFFD"), ":")
	if !found || len(text) > longest {
		return pattern, false
	}
	pattern = objectName{domain: glob(domain), keys: map[string]*regexp.Regexp{}}
	for term := range strings.SplitSeq(terms, ",") {
		switch key, value, isPair := strings.Cut(term, "="); {
		case term == "*":
			pattern.isOpen = true
		case !isPair || key == "" || pattern.keys[key] != nil:
			return pattern, false
		default:
			pattern.keys[key] = glob(value)
		}
	}
	return pattern, true
}

var wildcards = strings.NewReplacer(`\\`, `\\`, `\*`, ".*", `\?`, ".")

func glob(text string) *regexp.Regexp {
	return regexp.MustCompile("(?s)^" + wildcards.Replace(regexp.QuoteMeta(text)) + "$")
}

func (n objectName) matches(keys object) bool {
	matched := 0
	for _, key := range keys {
		if value := n.keys[key.name]; value != nil && value.MatchString(scalarText(key.value)) {
			matched++
		}
	}
	return n.domain.MatchString(beanDomain) && matched == len(n.keys) && (n.isOpen || matched == len(keys))
}
