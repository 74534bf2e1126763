package traces

import "regexp"

// A Job is what one user submits under one name, again and again.
type Job struct {
	User, Name string
	// IsLoose says that the names of its runs agree only without their numbers, each of which is a * in Name.
	// Such runs may have little in common.
	IsLoose bool
}

// numbers are what changes in a name from run to run: dates, counters and ids.
var numbers = regexp.MustCompile(`[[:xdigit:]]{8}(-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}|[[:xdigit:]]*\d[[:xdigit:]]*`)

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

// Add counts an application.
func (j Jobs) Add(app *App) { j[Job{User: app.User, Name: app.Name}]++ }

// Of goes by the name as it is if that comes more than once, and else by the name without its numbers.
func (j Jobs) Of(app *App) Job {
	exact := Job{User: app.User, Name: app.Name}
	if j[exact] > 1 && app.Name != "" {
		return exact
	}
	return Job{User: app.User, Name: numbers.ReplaceAllString(app.Name, "*"), IsLoose: true}
}
