package traces

import (
	"fmt"
	"slices"
	"strings"

	"yarnsim/internal/files/table"
	"yarnsim/internal/text/human"
)

// refuseNewer fails a row that a later version of the format wrote, and says whether it did.
func refuseNewer(rows *table.Reader, cell int) bool {
	version, _ := rows.Int(cell)
	if version > formatVersion {
		rows.Failf("%s is %d, and this yarnsim reads traces up to version %d; use a newer yarnsim", versionColumn, version, formatVersion)
	}
	return version > formatVersion
}

// A reader gathers a table's rows into applications.
type reader struct {
	// These are of the part being read.
	*table.Reader
	appCells                 []boundColumn[App]
	taskCells                []boundColumn[Tasks]
	planColumnCells          []int // by planColumns; -1 for one that the part lacks
	id, version, leftOutCell int
	hadoopCell               int

	parts       []part
	warnings    []string
	ignored     []string // the unknown columns that a warning names
	leftOut     []string
	versions    []namedVersion // of Hadoop
	mayBeEdited bool           // a part is not known to be as yarnsim wrote it
	handWritten bool           // a row lacks the version that yarnsim gives each of its own
	hasQueues   bool           // a part has the column queue
	planCells   [][]planCell   // by planColumns

	apps  []*App
	given []uint64 // for each application, a bit for each of appColumns that one of its rows has filled
	index map[string]int32
	rows  []rowOrigin
	words map[string]string
	lists map[string][]string

	pending  []Tasks // the latest rows, which are all of the current application
	current  int32   // the application of this row
	repeated bool    // an earlier row of it has filled the cell being read
	filled   bool    // the cell being read held a value, not a word for none such as NA
}

type boundColumn[T any] struct {
	column[T]
	cell int
	bit  uint64
}

// A rowOrigin lets a fault that shows only when all rows are in name its line.
type rowOrigin struct{ app, position int32 }

// submitBit is the bit of submit_ms, the first of appColumns.
const submitBit = 1

// A part is a file of the table.
type part struct {
	name, unit string
	firstRow   int // among the reader's rows
}

func (r *reader) readPart(name string, rows *table.Reader) error {
	r.Reader, r.parts = rows, append(r.parts, part{name, rows.Unit(), len(r.rows)})
	r.mayBeEdited = r.mayBeEdited || !rows.Unedited()
	if err := r.bindColumns(name); err != nil {
		return err
	}
	for r.Next() {
		r.readRow()
	}
	return r.Err()
}

func (r *reader) bindColumns(file string) error {
	r.id, r.version, r.leftOutCell = r.Column("app_id"), r.Column(versionColumn), r.Column(leftOutColumn)
	r.hadoopCell = r.Column(hadoopColumn)
	r.appCells, r.taskCells = nil, nil
	r.planColumnCells = nil
	for _, c := range planColumns {
		r.planColumnCells = append(r.planColumnCells, r.Column(c.Name))
	}
	r.hasQueues = r.hasQueues || r.Column("queue") >= 0
	names := r.Columns()
	for cell, name := range names {
		ofApp := slices.IndexFunc(appColumns, func(c column[App]) bool { return c.Name == name })
		ofTasks := slices.IndexFunc(taskColumns, func(c column[Tasks]) bool { return c.Name == name })
		switch {
		case ofApp >= 0:
			r.appCells = append(r.appCells, boundColumn[App]{appColumns[ofApp], cell, 1 << ofApp})
		case ofTasks >= 0:
			r.taskCells = append(r.taskCells, boundColumn[Tasks]{taskColumns[ofTasks], cell, 0})
		case strings.HasPrefix(name, confPrefix) && name != confPrefix:
			if err := r.checkProperty(file, name[len(confPrefix):]); err != nil {
				return err
			}
			r.appCells = append(r.appCells, boundColumn[App]{confColumn(name[len(confPrefix):]), cell, 0})
		case strings.HasPrefix(name, amResourcePrefix) && name != amResourcePrefix:
			r.appCells = append(r.appCells, boundColumn[App]{amResourceColumn(name[len(amResourcePrefix):]), cell, 0})
		case strings.HasPrefix(name, resourcePrefix) && name != resourcePrefix:
			r.taskCells = append(r.taskCells, boundColumn[Tasks]{resourceColumn(name[len(resourcePrefix):]), cell, 0})
		case cell == r.id, cell == r.version, cell == r.leftOutCell, cell == r.hadoopCell, slices.Contains(r.planColumnCells, cell):
		case name == "", name == "__index_level_0__": // pandas' index
		default:
			// Beside the column that it resembles, it is something else, such as what that was computed from.
			if meant := meantColumn(r.Spelling(cell)); meant != "" && !slices.Contains(names, meant) {
				return fmt.Errorf("%s: column %.80q is not part of a trace; did you mean %s? Rename it, and mind the unit, or remove it", file, r.Spelling(cell), meant)
			}
			if !r.IsPartition(cell) && !slices.Contains(r.ignored, name) {
				r.ignored = append(r.ignored, name)
				r.warnings = append(r.warnings, fmt.Sprintf("%s: column %.80q is not part of a trace, and is ignored", file, name))
			}
		}
	}
	return nil
}

// checkProperty refuses a misspelt property. A trace that yarnsim has stored must still open.
func (r *reader) checkProperty(file, key string) error {
	meant := meantProperty(key)
	if meant == "" {
		return nil
	}
	err := fmt.Errorf("%s: column %.80q names no property; did you mean %s?", file, confPrefix+key, confPrefix+meant)
	if r.version < 0 {
		return err
	}
	r.warnings = append(r.warnings, err.Error())
	return nil
}

func (r *reader) readRow() {
	refuseNewer(r.Reader, r.version)
	r.handWritten = r.handWritten || r.Empty(r.version)
	if max(int64(len(r.rows))+1, r.Declared()) > maxRows {
		r.Failf("a trace may have at most %s rows; split it, or merge identical tasks with count", human.Count(maxRows))
	}
	if note := r.Text(r.leftOutCell); note != "" && !slices.Contains(r.leftOut, note) {
		r.leftOut = append(r.leftOut, strings.Clone(note))
	}
	app := r.findApp()
	r.rows = append(r.rows, rowOrigin{r.current, int32(r.Position())})
	for i := range r.appCells {
		if c := &r.appCells[i]; !r.Empty(c.cell) {
			r.repeated, r.filled = r.given[r.current]&c.bit != 0, c.Type == table.Text
			c.read(r, c.cell, app)
			if r.filled {
				r.given[r.current] |= c.bit
			}
		}
	}
	r.noteHadoopVersion(app)

	const unset = -1
	r.repeated = false
	r.notePlanCells(len(app.Tasks) + len(r.pending))
	r.pending = append(r.pending, Tasks{Count: 1, DurationMs: unset})
	tasks := &r.pending[len(r.pending)-1]
	for i := range r.taskCells {
		if c := &r.taskCells[i]; !r.Empty(c.cell) {
			c.read(r, c.cell, tasks)
		}
	}
	if tasks.DurationMs == unset && tasks.Count > 0 {
		r.Failf("duration_ms is empty; write how long one task works, in milliseconds")
	}
}

// findApp returns the application of this row, and makes it current.
func (r *reader) findApp() *App {
	id := r.Text(r.id)
	if id == "" {
		r.Failf("app_id is empty; every row names its application")
	}
	if len(r.apps) > 0 && r.apps[r.current].ID == id {
		return r.apps[r.current]
	}
	r.flush()
	var known bool
	r.current, known = r.index[id]
	if !known {
		id = strings.Clone(id)
		r.current = int32(len(r.apps))
		r.index[id] = r.current
		r.apps, r.given = append(r.apps, &App{ID: id}), append(r.given, 0)
	}
	return r.apps[r.current]
}

// flush hands the pending rows over at once, so that an application whose rows came together has no spare room.
func (r *reader) flush() {
	if len(r.pending) > 0 {
		app := r.apps[r.current]
		app.Tasks, r.pending = append(app.Tasks, r.pending...), r.pending[:0]
	}
}

// takeApps returns the applications as their rows give them.
func (r *reader) takeApps() ([]App, error) {
	r.flush()
	apps := make([]App, len(r.apps))
	for i, app := range r.apps {
		apps[i] = *app
		apps[i].settleTotals(r.given[i]&totalsOnlyBit != 0)
		if !r.handWritten {
			apps[i].forgetWrittenDefaults()
		}
		if !r.mayBeEdited {
			apps[i].forgetOverruledSizes()
		}
	}
	r.apps, r.index = nil, nil
	if err := r.takePlans(apps); err != nil {
		return nil, err
	}
	if r.handWritten {
		if err := checkSums(apps); err != nil {
			return nil, err
		}
	}
	if i := slices.IndexFunc(r.given, func(given uint64) bool { return given&submitBit == 0 }); i >= 0 {
		return nil, faultf(apps, i, 0, "submit_ms is empty; fill it in one of its rows")
	}
	return apps, nil
}

// place words where the given row of an application is.
func (r *reader) place(app, row int) (file, place string) {
	at := slices.IndexFunc(r.rows, func(origin rowOrigin) bool {
		if int(origin.app) == app {
			row--
		}
		return row < 0
	})
	if at < 0 {
		at = len(r.rows) - 1
	}
	in := r.parts[0]
	for _, p := range r.parts {
		if p.firstRow <= at {
			in = p
		}
	}
	return in.name, fmt.Sprintf("%s %d", in.unit, r.rows[at].position)
}

// within reads a cell with one of the table's accessors, and checks its range.
func (r *reader) within(read func(*table.Reader, int) (int64, bool), cell int, least, most int64) (int64, bool) {
	value, ok := read(r.Reader, cell)
	if ok && (value < least || value > most) {
		r.Reject(cell, fmt.Sprintf("write a number from %d to %d", least, most))
		return 0, false
	}
	return value, ok
}

func (r *reader) number(cell int, least, most int64) (int64, bool) {
	return r.within((*table.Reader).Int, cell, least, most)
}

// moment reads a time on the scale of submit_ms.
func (r *reader) moment(cell int) (int64, bool) {
	if fix := otherEpochUnit(r.Peek(cell)); fix != "" && !r.Unedited() {
		r.Reject(cell, fix)
	}
	return r.Millis(cell)
}

func assign[V comparable](r *reader, cell int, field *V, value V) {
	if r.repeated && *field != value {
		r.contradiction(cell, fmt.Sprint(*field))
	}
	*field, r.filled = value, true
}

func assignOptional(r *reader, cell int, field **int64, value int64) {
	if *field == nil {
		*field = new(int64)
	}
	assign(r, cell, *field, value)
}

func (r *reader) contradiction(cell int, earlier string) {
	file, start := r.place(int(r.current), 0)
	if file != r.parts[len(r.parts)-1].name {
		start += " of " + file
	}
	r.Reject(cell, fmt.Sprintf("an earlier row of application %.80q (which starts at %s) says %.80q: make them agree, leave one empty, or use another app_id",
		r.apps[r.current].ID, start, earlier))
}

// intern returns the one copy of a text that all rows share.
func (r *reader) intern(text string) string {
	shared, ok := r.words[text]
	if !ok {
		shared = strings.Clone(text)
		r.words[shared] = shared
	}
	return shared
}

func (r *reader) internList(items []string) []string {
	key := strings.Join(items, "\x00")
	shared, ok := r.lists[key]
	if !ok {
		shared = make([]string, len(items))
		for i, item := range items {
			shared[i] = r.intern(item)
		}
		r.lists[strings.Clone(key)] = shared
	}
	return shared
}
