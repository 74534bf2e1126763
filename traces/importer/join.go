package importer

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"yarnsim/internal/hadoopconf/secret"
	"yarnsim/internal/text/human"
	"yarnsim/traces"
	"yarnsim/traces/airflow"
)

// A Result is an imported workload, and how it came about.
type Result struct {
	Workload *traces.Workload
	// Work counts the applications by the source that their tasks were taken from.
	Work []Count
	// Skipped are the files that are no history.
	Skipped  []Skipped
	Warnings []string

	files       []Count // the files read, by format
	submissions []Count // as Work, for the source of the submission
	linked      int     // the applications whose place in a workflow their properties, name or tags gave
	airflow     airflow.Counts
	damage      []string // what history was left out
	leftOut     []string // for the workload
	sightings   []sighting
	hadoopFrom  string // the source of the workload's HadoopVersion
}

// A Count is a number of files or applications that have a format and a basis in common.
type Count struct {
	Format string
	Basis
	N int
}

// Skipped is a file that was not read.
type Skipped struct {
	Name string
	Err  error
}

// Error names the file and the cause.
func (s Skipped) Error() string { return s.Name + ": " + s.Err.Error() }

func tally(counts []Count, format string, basis Basis, n int) []Count {
	i := slices.IndexFunc(counts, func(c Count) bool { return c.Format == format && c.Basis == basis })
	if i < 0 {
		return append(counts, Count{format, basis, n})
	}
	counts[i].N += n
	return counts
}

// A sourced is a part and the format that it came from.
type sourced struct {
	*Part
	format *Format
}

// assemble joins what the tasks found into a workload.
func (im *Importer) assemble(tasks []*task, unread []Skipped, sorter sorter) (*Result, error) {
	result := &Result{}
	if err := result.separateLocalIDs(tasks); err != nil {
		return nil, err
	}
	var ids []string
	byID := map[string][]sourced{}
	for _, t := range tasks {
		if t.err != nil {
			unread = append(unread, t.skipped())
			continue
		}
		result.files = tally(result.files, t.format.Name, Basis{}, len(t.file.Parts())-len(t.out.unread))
		for _, warning := range t.out.warnings {
			result.Warnings = append(result.Warnings, t.named(warning))
		}
		for _, damage := range t.out.damage {
			result.damagef(t.file.Name, "%s", damage)
		}
		unread = append(unread, t.out.unread...)
		result.leftOut = append(result.leftOut, t.out.leftOut...)
		result.sightings = append(result.sightings, t.out.sightings...)
		for i := range t.out.parts {
			part := &t.out.parts[i]
			if byID[part.ID] == nil {
				ids = append(ids, part.ID)
			}
			byID[part.ID] = append(byID[part.ID], sourced{part, t.format})
		}
	}
	for _, file := range unread {
		if sorter.isDamage(file) {
			result.damagef(file.Name, "%v", file.Err)
		} else {
			result.Skipped = append(result.Skipped, file)
		}
	}
	result.checkLinks(tasks, byID)
	rank := map[*Format]int{}
	for i := range im.formats {
		rank[&im.formats[i]] = i
	}
	apps := make([]traces.App, 0, len(ids))
	known := signs{steps: map[string]*Step{}, labels: map[string]airflow.Label{}, export: im.Airflow}
	for _, id := range ids {
		parts := combine(byID[id])
		slices.SortStableFunc(parts, func(a, b sourced) int { return rank[a.format] - rank[b.format] })
		app, err := result.join(parts)
		if err != nil {
			result.damagef("", "%v", err)
			continue
		}
		apps = append(apps, app)
		for _, part := range parts {
			known.note(part.Part)
		}
	}
	if len(apps) == 0 {
		return nil, result.nothingFound()
	}
	if len(result.damage) > 0 && !im.SkipDamaged {
		return nil, damageError(result.damage)
	}
	return result, result.finish(apps, known)
}

// finish makes a workload of the joined applications.
func (r *Result) finish(apps []traces.App, known signs) (err error) {
	if n := alignWithCalendar(apps); n > 0 {
		r.Warnings = append(r.Warnings, fmt.Sprintf("the times of %s have no date, and count from the first submission that has one", human.Plural(n, "application")))
	}
	r.linked = linkWorkflows(apps, known.steps)
	if n := traces.DropMissingLinks(apps); n > 0 {
		r.Warnings = append(r.Warnings, fmt.Sprintf("dropped links from %s to others that are not among the files", human.Plural(n, "application")))
	}
	r.airflow, err = linkAirflow(apps, known)
	if err != nil {
		return err
	}
	r.Workload, err = traces.New(apps)
	if err != nil {
		return err
	}
	r.Workload.NoteLeftOut(r.leftOut...)
	r.settleHadoop()
	return nil
}

// epochFromMs is where a trace's times begin to be read as epoch times.
const epochFromMs = 100_000_000_000

// alignWithCalendar lets sources with and without dates share a trace. It returns how many applications it moved.
func alignWithCalendar(apps []traces.App) (moved int) {
	var origin int64
	for i := range apps {
		if ms := apps[i].SubmitMs; ms >= epochFromMs && (origin == 0 || ms < origin) {
			origin = ms
		}
	}
	for i := range apps {
		if origin > 0 && apps[i].SubmitMs < epochFromMs {
			apps[i] = apps[i].Shifted(origin)
			moved++
		}
	}
	return moved
}

func (r *Result) nothingFound() error {
	reasons := slices.Clone(r.damage)
	for _, skipped := range r.Skipped {
		reasons = append(reasons, skipped.Error())
	}
	if len(reasons) == 1 && len(r.files) == 0 {
		return errors.New(reasons[0])
	}
	return errors.New(strings.Join(append([]string{"found no application to import"}, firstFew(append(reasons, r.Warnings...))...), "\n  "))
}

// firstFew keeps a list of messages to a screenful.
func firstFew(messages []string) []string {
	const most = 20
	if len(messages) <= most {
		return messages
	}
	return append(messages[:most:most], fmt.Sprintf("and %d more", len(messages)-most))
}

// combine lets each format that wants to make one part of its own parts of an application.
func combine(parts []sourced) []sourced {
	var combined []sourced
	if at := slices.IndexFunc(parts, func(part sourced) bool { return part.format.Absorbs != "" }); at >= 0 {
		for i := range parts {
			if parts[i].format.Name == parts[at].format.Absorbs {
				parts[i].format = parts[at].format
			}
		}
	}
	for _, part := range parts {
		sameFormat := func(other sourced) bool { return other.format == part.format }
		if part.format.Combine == nil {
			combined = append(combined, part)
		} else if !slices.ContainsFunc(combined, sameFormat) {
			var own []Part
			for _, other := range parts {
				if sameFormat(other) {
					own = append(own, *other.Part)
					other.Detail = nil // it can be large
				}
			}
			combined = append(combined, sourced{new(part.format.Combine(own)), part.format})
		}
	}
	return combined
}

// join takes each field of an application from the most trusted source that has it.
func (r *Result) join(parts []sourced) (traces.App, error) {
	bySubmission := slices.SortedStableFunc(slices.Values(parts), func(a, b sourced) int { return cmp.Compare(b.Submission.Trust, a.Submission.Trust) })
	byWork := slices.SortedStableFunc(slices.Values(parts), func(a, b sourced) int { return cmp.Compare(b.Work.Trust, a.Work.Trust) })
	first, best := bySubmission[0], byWork[0]
	app := traces.App{ID: first.ID, SubmitMs: first.SubmitMs, UnmanagedAM: best.UnmanagedAM, Tasks: best.Tasks, Conf: maps.Clone(best.Conf)}
	if first.Submission.Trust == Unknown {
		return app, fmt.Errorf("%s: only %s mentions it, without its submission", app.ID, first.format.Name)
	}
	for _, part := range bySubmission {
		fillSubmission(&app, &part.App)
	}
	// Hive and Sqoop name a job by its query or command.
	app.Name, app.Tags = secret.CommandLine(app.Name), secret.CommandLine(app.Tags)
	for _, part := range byWork {
		app.Type = cmp.Or(app.Type, part.Type)
		app.AMMemoryMB = cmp.Or(app.AMMemoryMB, part.AMMemoryMB)
		app.AMVCores = cmp.Or(app.AMVCores, part.AMVCores)
		app.AMLabel = cmp.Or(app.AMLabel, part.AMLabel)
		if app.AMResources == nil {
			app.AMResources = part.AMResources
		}
		for i := range app.Tasks {
			app.Tasks[i].Label = cmp.Or(app.Tasks[i].Label, part.Label)
		}
	}
	if app.Recorded != nil {
		app.Recorded.Estimated = best.Work.Trust <= Estimated || best.Recorded != nil && best.Recorded.Estimated
		app.Recorded.TotalsOnly = best.Work.Trust == Estimated && best.HasTotalsOnly()
	}
	if best.Joined != nil {
		best.Joined(&app)
	}
	if err := app.Check(); err != nil {
		return app, err
	}
	r.submissions = tally(r.submissions, first.format.Name, first.Submission, 1)
	r.Work = tally(r.Work, best.format.Name, best.Work, 1)
	for _, warning := range best.Warnings {
		r.Warnings = append(r.Warnings, app.ID+": "+warning)
	}
	for _, damage := range best.Damage {
		r.damagef("", "%s: %s", app.ID, damage)
	}
	return app, nil
}

func fillSubmission(app, from *traces.App) {
	app.Name = cmp.Or(app.Name, from.Name)
	app.Tags = cmp.Or(app.Tags, from.Tags)
	app.Queue = cmp.Or(app.Queue, from.Queue)
	app.User = cmp.Or(app.User, from.User)
	app.Priority = cmp.Or(app.Priority, from.Priority)
	app.DeadlineMs = cmp.Or(app.DeadlineMs, from.DeadlineMs)
	app.KilledMs = cmp.Or(app.KilledMs, from.KilledMs)
	app.Reservation = cmp.Or(app.Reservation, from.Reservation)
	app.LifetimeMs = cmp.Or(app.LifetimeMs, from.LifetimeMs)
	app.EstimateMs = cmp.Or(app.EstimateMs, from.EstimateMs)
	app.ModifyACL = cmp.Or(app.ModifyACL, from.ModifyACL)
	app.SubmitHost = cmp.Or(app.SubmitHost, from.SubmitHost)
	app.ParentApp = cmp.Or(app.ParentApp, from.ParentApp)
	if app.AfterApps == nil {
		app.AfterApps, app.ThinkMs = from.AfterApps, from.ThinkMs
	}
	if from.Recorded != nil {
		app.Recorded = cmp.Or(app.Recorded, &traces.Recorded{})
		app.Recorded.StartMs = cmp.Or(app.Recorded.StartMs, from.Recorded.StartMs)
		app.Recorded.FinishMs = cmp.Or(app.Recorded.FinishMs, from.Recorded.FinishMs)
		app.Recorded.MemorySeconds = cmp.Or(app.Recorded.MemorySeconds, from.Recorded.MemorySeconds)
		app.Recorded.State = cmp.Or(app.Recorded.State, from.Recorded.State)
	}
}
