// Package tez imports the history of Tez: its simple history log, the Timeline Server's JSON, and the
// archives that its ATSImportTool makes of that. All hold the same entities, in pieces that are merged.
package tez

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"regexp"
	"slices"

	"golang.org/x/text/runes"
	"golang.org/x/text/transform"

	"yarnsim/traces/importer"
	"yarnsim/traces/internal/foreign"
)

// Format returns the format of Tez's history. It has no options.
func Format(*flag.FlagSet) importer.Format {
	return importer.Format{Name: "Tez history", Recognize: recognize, Read: read, Combine: combine}
}

// maxDocument bounds one event or one reply.
const maxDocument = 256 << 20

var entityType = regexp.MustCompile(`"entitytype"\s*:\s*"TEZ_`)

func recognize(_ *importer.File, head []byte) bool {
	return foreign.HasKey(head, "entitytype") && entityType.Match(head)
}

// A document is an entity, a reply with many, or a member of ATSImportTool's archive.
type document struct {
	entity
	Application, DAG   entity
	Entities, Vertices []entity
	Attempts           []entity `json:"task_attempts"`
}

func (d *document) all() []entity {
	return slices.Concat([]entity{d.entity, d.Application, d.DAG}, d.Entities, d.Vertices, d.Attempts)
}

// withoutSeparators blanks the control character that ends each record of the simple log.
var withoutSeparators = runes.Map(func(r rune) rune {
	if r == '\x01' {
		return ' '
	}
	return r
})

func read(file *importer.File, out *importer.Output) error {
	content, err := file.Open()
	if err != nil {
		return err
	}
	defer content.Close()
	limited := &io.LimitedReader{R: transform.NewReader(content, withoutSeparators)}
	decoder := json.NewDecoder(limited)
	histories := map[string]*history{}
	for record := 1; ; record++ {
		var d document
		limited.N = maxDocument
		switch err := decoder.Decode(&d); {
		case err == io.EOF:
			return nil
		case limited.N == 0:
			return fmt.Errorf("record %d is larger than the limit of %d MiB; ask the Timeline Server for fewer entities at a time", record, maxDocument>>20)
		case errors.Is(err, io.ErrUnexpectedEOF) && record > 1:
			out.Damagedf("it breaks off in record %d, so the events after that are missing; copy it again once the application has ended", record)
			return nil
		case err != nil:
			return fmt.Errorf("record %d is not JSON as Tez writes it (%w); copy the file again", record, err)
		}
		for _, e := range d.all() {
			id, known := parseID(e.ID)
			if !known {
				continue
			}
			if histories[id.app] == nil {
				histories[id.app] = newHistory()
				part := importer.Part{Detail: histories[id.app]}
				part.ID = id.app
				out.Add(part)
			}
			histories[id.app].add(id, &e)
		}
	}
}
