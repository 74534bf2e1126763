package traces

import (
	"cmp"
	"regexp"
)

// A Job is what one user submits under one name, again and again.
type Job struct {
	User, Name string
	// IsLoose says that the names of its runs agree only without their numbers, each of which is a * in Name.
	// Such runs may have little in common.
	IsLoose bool
}

var (
	// numbers are what changes in a name from run to run: dates, counters and ids.
	numbers = regexp.MustCompile(`[[:xdigit:]]{8}(-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}|[[:xdigit:]]*\d[[:xdigit:]]*`)
	date    = regexp.MustCompile(`20\d\d[-_/.]?[01]\d[-_/.]?[0-3]\d`)
)

// Jobs counts how often each user submits each name, to tell which job an application is a run of.
type Jobs map[Job]int

// JobsOf counts the applications.
func JobsOf(apps []App) Jobs {
	jobs := Jobs{}
	for i := range apps {
		jobs.Add(&apps[i])
	}
	return jobs
}

// Add counts an application. A loose job has its runs whose names come once, less those whose names come again.
func (j Jobs) Add(app *App) {
	exact := Job{User: app.User, Name: app.Name}
	j[exact]++
	switch j[exact] {
	case 1:
		j[looseJobOf(app)]++
	case 2:
		j[looseJobOf(app)] -= 3 // the first run changes sides too
	default:
		j[looseJobOf(app)]--
	}
}

// Of goes by the name as it is if that comes more than once, and else by the name without its numbers. So it does
// for a name with a date, and among names that mostly come once: there the same name again is a retry, and no job of its own.
func (j Jobs) Of(app *App) Job {
	exact, loose := Job{User: app.User, Name: app.Name}, looseJobOf(app)
	if j[exact] > 1 && app.Name != "" && j[loose] <= 0 && !date.MatchString(app.Name) {
		return exact
	}
	return loose
}

func looseJobOf(app *App) Job {
	return Job{User: app.User, Name: numbers.ReplaceAllString(app.Name, "*"), IsLoose: true}
}

// Compare orders jobs by user and name.
func (j Job) Compare(other Job) int {
	return cmp.Or(cmp.Compare(j.User, other.User), cmp.Compare(j.Name, other.Name))
}
