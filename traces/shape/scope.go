package shape

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"

	"yarnsim/internal/hadoopconf/catalog"
	"yarnsim/traces"
)

// A scope chooses the applications that meet all its terms.
type scope []term

type term struct {
	subject subject
	pattern *regexp.Regexp
}

// A subject is what a term looks at.
type subject func(w *traces.Workload, app *traces.App) string

var subjects = map[string]subject{
	"id":   func(_ *traces.Workload, app *traces.App) string { return app.ID },
	"user": func(_ *traces.Workload, app *traces.App) string { return app.User },
	"type": func(_ *traces.Workload, app *traces.App) string { return app.Type },
	"name": func(w *traces.Workload, app *traces.App) string {
		if app.Name == "" {
			return app.ID // as in targets
		}
		return w.NameOf(app)
	},
	"queue": func(_ *traces.Workload, app *traces.App) string {
		return "root." + strings.TrimPrefix(app.Queue, "root.")
	},
}

func (s scope) includes(w *traces.Workload, app *traces.App) bool {
	for _, t := range s {
		if !t.pattern.MatchString(t.subject(w, app)) {
			return false
		}
	}
	return true
}

func parseScope(text string) (s scope, err error) {
	for more := true; more; {
		var first string
		first, text, more = cutUnescaped(text, ',')
		t, err := parseTerm(first)
		if err != nil {
			return nil, err
		}
		s = append(s, t)
	}
	return s, nil
}

func parseTerm(text string) (term, error) {
	key, value, found := strings.Cut(text, "=")
	if !found {
		key, value = "queue", text // as in targets
	}
	key = strings.TrimSpace(key)
	expression := globExpression(value)
	switch {
	case subjects[key] == nil:
		if meant := catalog.Closest(key, []string{"id", "name", "user", "type", "queue"}); meant != "" {
			return term{}, fmt.Errorf("a scope has no term %.80q; did you mean %s=?", key+"=", meant)
		}
		return term{}, fmt.Errorf("a scope has no term %.80q; use id=, name=, user=, type= or queue=", key+"=")
	case expression == "":
		return term{}, fmt.Errorf("a term of the scope is empty; write one such as name=backfill, or id=* for all applications")
	case key == "queue":
		// A queue stands for those below it too, and may be named by the end of its path.
		expression = `(.*\.)?` + expression + `(\..*)?`
	case key == "type":
		expression = "(?i)" + expression
	}
	pattern, err := regexp.Compile("(?s)^" + expression + "$")
	return term{subjects[key], pattern}, err
}

// globExpression turns * and ? into a regular expression, and leaves out the blanks at both ends.
// A backslash takes the next character as it is.
func globExpression(glob string) string {
	var expression, blanks string
	escaped := false
	add := func(piece string) { expression, blanks, escaped = expression+blanks+piece, "", false }
	for _, c := range strings.TrimLeftFunc(glob, unicode.IsSpace) {
		switch {
		case escaped:
			add(regexp.QuoteMeta(string(c)))
		case c == '\\':
			escaped = true
		case c == '*':
			add(".*")
		case c == '?':
			add(".")
		case unicode.IsSpace(c):
			blanks += string(c)
		default:
			add(regexp.QuoteMeta(string(c)))
		}
	}
	return expression
}

// cutUnescaped is strings.Cut at the first separator that no backslash precedes.
func cutUnescaped(text string, separator byte) (before, after string, found bool) {
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case separator:
			return text[:i], text[i+1:], true
		}
	}
	return text, "", false
}

// Literal returns the value of a scope's term that matches only this text, as in "name=" + Literal(name).
func Literal(text string) string {
	var literal strings.Builder
	for i, c := range text {
		atAnEnd := i == 0 || i+len(string(c)) == len(text)
		if strings.ContainsRune(`\*?,:`, c) || unicode.IsSpace(c) && atAnEnd {
			literal.WriteByte('\\')
		}
		literal.WriteRune(c)
	}
	return literal.String()
}
