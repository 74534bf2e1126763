package importer

import (
	"bytes"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"yarnsim/internal/files/table"
	"yarnsim/traces/airflow"
)

const usualMaxUnpackedMB = 16 << 10

// An Importer reads files of the formats that it was made with.
type Importer struct {
	// Options holds the formats' own settings, to be set before Import.
	Options *flag.FlagSet
	// SkipDamaged leaves out history that cannot be read, and notes it in the workload. Without it, that is an error.
	SkipDamaged bool
	// Strict makes an error also of a file that is no history.
	Strict bool
	// MaxUnpackedMB is the most that one compressed file, or one member of an archive, may unpack to.
	MaxUnpackedMB int64
	// Exclude has files and folders to pass over in folders, such as the output of an earlier import.
	Exclude []string
	// Airflow, if set, has the task instances by which applications are linked into workflows.
	Airflow *airflow.Export
	// Progress, if set, is told how many of the files' bytes have been read. Calls do not overlap.
	Progress func(done, total int64)

	formats []Format
	codecs  []Codec
}

// New returns an importer. Each argument declares a format's options and returns the format.
// A file belongs to the first format that recognises it.
func New(formats ...func(options *flag.FlagSet) Format) *Importer {
	im := &Importer{Options: flag.NewFlagSet("import", flag.ContinueOnError), MaxUnpackedMB: usualMaxUnpackedMB, codecs: slices.Clone(commonCodecs)}
	for _, newFormat := range formats {
		format := newFormat(im.Options)
		im.formats = append(im.formats, format)
		im.codecs = append(im.codecs, format.Codecs...)
	}
	return im
}

// A Reply is a file that is already in memory, such as a server's answer.
type Reply struct {
	Name string
	Body []byte
}

// A task is one call of a format's Read, and its outcome.
type task struct {
	file   *File
	format *Format
	out    Output
	err    error
}

// named puts the file's name before what its format says, unless the format does that itself.
func (t *task) named(message string) string {
	if t.format.Tabular {
		return message
	}
	return t.file.Name + ": " + message
}

// skipped returns the task's failure, under the name of the part that it is about.
func (t *task) skipped() Skipped {
	for _, part := range t.file.Parts() {
		if strings.HasPrefix(t.err.Error(), part.Name+": ") {
			return withoutName(part, t.err)
		}
	}
	return Skipped{t.file.Name, cause(t.err)}
}

// withoutName parts an error from the file's name, with which it may begin.
func withoutName(file *File, err error) Skipped {
	return Skipped{file.Name, reworded{strings.TrimPrefix(cause(err).Error(), file.Name+": "), err}}
}

type reworded struct {
	text string
	err  error
}

func (r reworded) Error() string { return r.text }
func (r reworded) Unwrap() error { return r.err }

// Import reads the files and folders at paths, and any replies, into one workload.
// The result does not depend on the number of cores.
func (im *Importer) Import(ctx context.Context, paths []string, replies ...Reply) (*Result, error) {
	list := listing{seen: map[string]bool{}}
	defer list.close()
	for _, name := range im.Exclude {
		list.exclude(name)
	}
	for _, reply := range replies {
		open := func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(reply.Body)), nil }
		size := int64(len(reply.Body))
		list.files = append(list.files, &File{Name: reply.Name, stored: open, size: size, room: table.MostUnpacked(size)})
	}
	for _, path := range paths {
		if err := list.add(path); err != nil {
			return nil, err
		}
	}
	if im.Strict && len(list.skipped) > 0 {
		return nil, list.skipped[0]
	}
	tasks := make([]*task, len(list.files))
	shared := &batch{ctx, im.codecs, im.MaxUnpackedMB, make(map[string]*File, len(tasks))}
	for i, file := range list.files {
		file.batch, shared.byName[file.Name] = shared, file
		tasks[i] = &task{file: file}
	}
	if err := im.each(ctx, tasks, im.recognize); err != nil {
		return nil, err
	}
	tasks = group(tasks)
	if err := im.each(ctx, tasks, im.reader(tasks)); err != nil {
		return nil, err
	}
	return im.assemble(tasks, list.skipped, newSorter(paths, tasks))
}

// isFatal says whether a task's failure ends the import. After one swollen member, an archive's others are not worth the time.
func (im *Importer) isFatal(t *task) bool {
	return t.err != nil && (im.Strict || errors.Is(t.err, table.ErrSwollen))
}

// each runs step on all cores, for the tasks that have not failed. It returns the first fatal
// failure in the order of the tasks: those that began before a failure are left to end.
func (im *Importer) each(ctx context.Context, tasks []*task, step func(*task) error) error {
	workers, stopped := errgroup.WithContext(ctx)
	workers.SetLimit(runtime.GOMAXPROCS(0))
	for _, t := range tasks {
		if stopped.Err() != nil {
			break
		}
		if t.err == nil {
			workers.Go(func() error {
				t.err = step(t)
				if im.isFatal(t) {
					return t.err
				}
				return nil
			})
		}
	}
	failed := workers.Wait()
	if failed == nil || ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return tasks[slices.IndexFunc(tasks, im.isFatal)].skipped()
}

func (im *Importer) recognize(t *task) error {
	r, err := t.file.Open()
	if err != nil {
		return err
	}
	defer r.Close()
	// A stream that breaks off may still be of use to its format, so that error waits.
	head, err := io.ReadAll(io.LimitReader(r, headBytes))
	if table.IsWorkbook(head) {
		return table.ErrWorkbook
	}
	for i, format := range im.formats {
		if format.Recognize(t.file, head) {
			t.format = &im.formats[i]
			return nil
		}
	}
	if err != nil {
		return err
	}
	return whyUnknown(t.file.Name, head)
}

// group replaces the tasks of each group of files by one.
func group(tasks []*task) []*task {
	type key struct {
		format *Format
		name   string
	}
	groups := map[key]*File{}
	var grouped []*task
	for _, t := range tasks {
		k := key{format: t.format}
		if t.format != nil && t.format.Group != nil {
			k.name = t.format.Group(t.file)
		}
		if t.format != nil && t.format.Tabular {
			k.name = t.file.tableKey()
		}
		if k.name == "" {
			grouped = append(grouped, t)
			continue
		}
		if groups[k] == nil {
			groups[k] = &File{batch: t.file.batch, root: t.file.root}
			grouped = append(grouped, &task{file: groups[k], format: t.format})
		}
		whole := groups[k]
		whole.pieces, whole.size = append(whole.pieces, t.file), whole.size+t.file.size
	}
	for _, whole := range groups {
		slices.SortFunc(whole.pieces, func(a, b *File) int { return compareNames(a.Name, b.Name) })
		whole.Name = whole.pieces[0].Name
	}
	return grouped
}

// reader returns the step that reads a task's file and reports progress.
func (im *Importer) reader(tasks []*task) func(*task) error {
	var lock sync.Mutex
	var done, total int64
	for _, t := range tasks {
		if t.err == nil {
			total += t.file.size
		}
	}
	return func(t *task) error {
		left := t.file.size // a file counts once, however often or partly it is read
		advance := func(n int64) {
			lock.Lock()
			defer lock.Unlock()
			n = min(n, left)
			left, done = left-n, done+n
			if im.Progress != nil && n > 0 {
				im.Progress(done, total)
			}
		}
		defer advance(t.file.size)
		for _, file := range append([]*File{t.file}, t.file.pieces...) {
			file.onRead = func(n int) { advance(int64(n)) }
		}
		err := t.format.Read(t.file, &t.out)
		if err == nil {
			return nil
		}
		t.out = Output{}
		if t.format.Tabular {
			return err
		}
		return fmt.Errorf("%s: %w", t.format.Name, cause(err))
	}
}
