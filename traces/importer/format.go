// Package importer turns files of foreign formats into one workload. It walks folders and archives,
// lets each format recognise its own files, reads them on all cores, and joins what they say of each
// application. Package formats lists the formats that yarnsim knows.
package importer

import (
	"fmt"
	"io"
	"regexp"
	"strings"

	"yarnsim/traces"
	"yarnsim/traces/airflow"
)

// A Format reads one kind of file. Its functions are called from several goroutines at once.
type Format struct {
	// Name is how messages speak of it, such as "job history".
	Name string
	// Recognize reports whether the file is of this format. Head is its first 64 KiB, after
	// decompression and without a byte order mark, and is valid only during the call.
	Recognize func(file *File, head []byte) bool
	// Read reads one file. If it fails, all that it added is dropped and the file counts as damaged.
	// The error should give the line or row; the importer adds the file's name.
	Read func(file *File, out *Output) error
	// Group is optional. Files for which it returns the same key, other than "", are pieces of one
	// stream: Read is called once, and its File gives them end to end, in the order of their names,
	// with numbers compared as numbers.
	Group func(file *File) string
	// Tabular says that several files may be the parts of one table, as their names and folders tell. Read is
	// then called once, for all of File.Parts. Its errors and warnings begin with the name of their file.
	Tabular bool
	// Combine is optional. It makes one Part of all this format's parts that have the same ID, such as
	// the attempts of one application, and is also called for a single part. They come in the order
	// of their files. Without it they are joined like the parts of different formats.
	Combine func(parts []Part) Part
	// Absorbs is optional, and names another format. Where both know an application, this one's Combine gets the parts of both.
	Absorbs string
	// Codecs are compressions that only this format uses. Gzip, zstd and zip are always known.
	Codecs []Codec
}

// A Codec is a compression, known by the bytes that its streams start with.
type Codec struct {
	Magic string
	Open  func(compressed io.Reader) (io.ReadCloser, error)
}

// A Part is what one source knows of one application. A field left at its zero value is not known: it
// comes from another source or gets the trace's default. Times are on the source's own scale, which
// is epoch milliseconds if it has a calendar.
//
// Parts are joined if their ID is a YARN application id, or their format has Combine. Any other ID
// is local to its file, and gains the file's name if another file uses it too.
type Part struct {
	traces.App
	// Submission is the basis of SubmitMs, Queue, User, Name and the recorded times.
	Submission Basis
	// Work is the basis of Type, Tasks, Conf and the AM's size.
	Work Basis
	// Label is the partition of the whole application. It goes to the rows that name none, whoever gives those.
	Label string
	// Warnings are reported only if this part's Work is the one that is used.
	Warnings []string
	// Step is the application's place in a workflow, if the source declares one.
	Step *Step
	// Airflow is what the application's properties say of the task instance that submitted it.
	Airflow airflow.Label
	// Damage is what Damagedf would say, for what only Combine can see. Like Warnings, it counts only if this part's Work is used.
	Damage []string
	// Joined is optional. If this part's Work is used, it may adjust the application to what other sources knew.
	Joined func(app *traces.App) `json:"-"`
	// Detail is the format's own, from Read to Combine.
	Detail any
}

// A Basis says how a source knows something. Of two sources, the more trusted one wins, and
// of two that are trusted alike, the format that comes first.
type Basis struct {
	Trust Trust
	// Note is for the summary, which counts the applications that share it: "task times from bytes".
	Note string
}

// Trust is how well a source knows something.
type Trust uint8

// The levels of trust.
const (
	Unknown   Trust = iota // the source does not say; an application that no source gives a Submission is dropped
	Estimated              // from a model or from totals
	Inferred               // from recorded times of something close to it
	Measured               // recorded as such
)

// String returns the word that the summary uses.
func (t Trust) String() string { return [...]string{"unknown", "estimated", "inferred", "measured"}[t] }

// An Output takes what one call of Read finds.
type Output struct {
	parts     []Part
	warnings  []string
	damage    []string
	leftOut   []string
	unread    []Skipped
	sightings []sighting
}

// Add hands over what the file says of one application.
func (o *Output) Add(part Part) { o.parts = append(o.parts, part) }

// Damagedf says that some of the file's history cannot be read, and is missing from what Read adds: where,
// why, and what is missing. The import then fails, unless the user has asked to skip what is damaged.
// The importer adds the file's name and that mend.
func (o *Output) Damagedf(format string, args ...any) {
	o.damage = append(o.damage, fmt.Sprintf(format, args...))
}

// Unreadable says that one of File.Parts is damaged, and missing from what Read adds.
func (o *Output) Unreadable(part *File, err error) {
	o.unread = append(o.unread, withoutName(part, err))
}

// Remember passes on what an earlier import left out of the file.
func (o *Output) Remember(leftOut []string) { o.leftOut = append(o.leftOut, leftOut...) }

// Warnf tells the user something about the file that leaves the workload right; the importer adds its name.
func (o *Output) Warnf(format string, args ...any) {
	o.warnings = append(o.warnings, fmt.Sprintf(format, args...))
}

var yarnID = regexp.MustCompile(`^application_\d+_\d+$`)

// ApplicationID returns the YARN application id of a MapReduce job id, and any other id as it is.
func ApplicationID(jobID string) string {
	if id := "application_" + strings.TrimPrefix(jobID, "job_"); strings.HasPrefix(jobID, "job_") && yarnID.MatchString(id) {
		return id
	}
	return jobID
}
