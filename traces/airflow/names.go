package airflow

import (
	"slices"
	"strings"
	"unicode"
)

// usualNames are what the Spark operators call an application unless they are given a name, by operator.
var usualNames = map[string][]string{
	"sparksubmitoperator": {"arrow-spark", "airflow-spark"},
	"sparksqloperator":    {"default-name"},
	"sparkjdbcoperator":   {"airflow-spark-jdbc", "arrow-spark", "airflow-spark"},
}

// fillers say nothing of which job a name means.
var fillers = []string{"airflow", "spark", "livy", "hive", "job", "task", "py", "scheduled", "manual", "backfill"}

// maxWords bounds the search in a name that is a whole query.
const maxWords = 32

// names finds the tries that an application's name may stand for.
type names struct {
	given, usual map[string]*pool
	// The keys of these are words, so that load-orders is load_orders.
	byTask map[string]*pool
	byBoth map[[2]string]*pool // by DAG and task
	dags   map[string]bool
}

func newNames(tries []try) *names {
	n := &names{given: map[string]*pool{}, usual: map[string]*pool{}, byTask: map[string]*pool{}, byBoth: map[[2]string]*pool{}, dags: map[string]bool{}}
	for _, t := range tries {
		if t.appName != "" {
			addTo(n.given, t.appName, t)
			continue
		}
		for _, name := range usualNames[t.operator] {
			addTo(n.usual, name, t)
		}
		dag, task := phrase(words(t.DAG)), phrase(words(t.Task))
		n.dags[dag] = true
		addTo(n.byBoth, [2]string{dag, task}, t)
		addTo(n.byTask, task, t)
	}
	return n
}

func addTo[K comparable](pools map[K]*pool, key K, t try) {
	if pools[key] == nil {
		pools[key] = &pool{}
	}
	pools[key].tries = append(pools[key].tries, t)
}

// find returns the pools that fit an application best: by the export's own column, by its name, or by its bare tags.
func (n *names) find(m *member) []*pool {
	if given := n.given[m.Name]; given != nil {
		return []*pool{given}
	}
	if n.usual[m.Name] == nil {
		if found := n.mentioned(words(m.Name)); found != nil {
			return found
		}
	}
	return n.mentioned(words(m.Tags))
}

// mentioned returns the pools whose ids cover most of the words. A task's id counts beside its DAG's,
// or beside nothing but numbers and fillers: "select * from orders" is not the task orders.
func (n *names) mentioned(all []string) (best []*pool) {
	most := 0
	offer := func(p *pool, covered int) {
		if p == nil || covered < most || slices.Contains(best, p) {
			return
		}
		if covered > most {
			best, most = nil, covered
		}
		best = append(best, p)
	}
	var dags, tasks []mention
	for from := range all {
		for to := from + 1; to <= len(all); to++ {
			text := phrase(all[from:to])
			if n.dags[text] {
				dags = append(dags, mention{text, from, to})
			}
			if n.byTask[text] != nil {
				tasks = append(tasks, mention{text, from, to})
			}
		}
	}
	for _, task := range tasks {
		if !slices.ContainsFunc(all[:task.from], hasMeaning) && !slices.ContainsFunc(all[task.to:], hasMeaning) {
			offer(n.byTask[task.text], task.length())
		}
		for _, dag := range dags {
			if dag.to <= task.from || task.to <= dag.from {
				offer(n.byBoth[[2]string{dag.text, task.text}], dag.length()+task.length())
			}
		}
	}
	return best
}

// A mention is some words in a row that make an id.
type mention struct {
	text     string
	from, to int
}

func (m mention) length() int { return m.to - m.from }

func words(text string) []string {
	all := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	return all[:min(len(all), maxWords)]
}

func phrase(words []string) string { return strings.Join(words, " ") }

// hasMeaning is false for a filler, and for a number or a piece of a timestamp.
func hasMeaning(word string) bool {
	return strings.Trim(word, "0123456789tz") != "" && !slices.Contains(fillers, word)
}
