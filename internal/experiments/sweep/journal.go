package sweep

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"sync"

	"yarnsim/internal/experiments/runs"
	"yarnsim/internal/files/outdir"
)

// A journal has a line for each run that is done. It is hidden in the sweep's folder, so an
// unfinished sweep neither passes for a result nor harms an earlier one.
type journal struct {
	file *os.File // nil without a folder
	rows map[string]runs.Row
}

type entry struct {
	Key string   `json:"key"`
	Row runs.Row `json:"row"`
}

// programStamp keeps one build's runs out of another's table.
var programStamp = sync.OnceValue(func() [sha256.Size]byte {
	path, _ := os.Executable()
	program, _ := os.ReadFile(path) // where it cannot be read, builds are taken to be alike
	return sha256.Sum256(program)
})

func openJournal(out string) (*journal, error) {
	j := &journal{rows: map[string]runs.Row{}}
	if out == "" {
		return j, nil
	}
	path, err := outdir.Scratch(out, "sweep")
	if err != nil {
		return nil, err
	}
	text, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	for line := range bytes.Lines(text) {
		var e entry
		if json.Unmarshal(line, &e) == nil { // a line that was cut short is run again
			j.rows[e.Key] = e.Row
		}
	}
	j.file, err = os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
	return j, err
}

// add leaves out a run that failed, since its cause may pass.
func (j *journal) add(key string, row runs.Row) error {
	if j.file == nil || row.Error != "" {
		return nil
	}
	line, err := json.Marshal(entry{key, row})
	if err == nil {
		_, err = j.file.Write(append([]byte{'\n'}, line...)) // the break comes first, to end a line that was cut short
	}
	return err
}

func (j *journal) close() {
	if j.file != nil {
		_ = j.file.Close()
	}
}

func (j *journal) remove() error {
	j.close()
	return os.Remove(j.file.Name())
}
