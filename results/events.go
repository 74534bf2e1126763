package results

import (
	"encoding/json"

	"yarnsim/internal/files/table"
	"yarnsim/sim"
)

// This file has the events table, with a row for each Event.

var eventFields = []field[Event]{
	wholeField("time_ms", func(i *Event) *sim.Time { return &i.Struck }),
	textField("action", func(i *Event) *string { return &i.Action }),
	textField("target", func(i *Event) *string { return &i.Target }),
	textField("kind", func(i *Event) *string { return &i.Kind }),
	wholeField("nodes", func(i *Event) *int { return &i.Nodes }),
	wholeField("lasts_ms", func(i *Event) *sim.Time { return &i.Lasts }),
	momentField("noticed_ms", func(i *Event) *sim.Time { return &i.Noticed }),
	wholeField("containers", func(i *Event) *int64 { return &i.Containers }),
	wholeField("apps_hit", func(i *Event) *int { return &i.AppsHit }),
	listField("apps", func(i *Event) *[]string { return &i.Apps }),
	listField("queues", func(i *Event) *[]string { return &i.Queues }),
}

// listField holds names as a JSON array, since they may have any character.
func listField[T any](name string, at func(*T) *[]string) field[T] {
	return field[T]{text(name),
		func(w *table.Writer, row *T) {
			list, _ := json.Marshal(append([]string{}, *at(row)...)) // strings always encode
			w.Text(string(list))
		},
		func(r *table.Reader, column int, row *T) {
			if err := json.Unmarshal([]byte(r.Text(column)), at(row)); err != nil {
				r.Failf("%s is not a list of names, such as [\"a\"]", name)
			}
		}}
}

func writeEvents(path string, r *Result) error { return writeRows(path, eventFields, r.Events) }

func readEvents(path string, r *Result) error {
	return readTable(path, eventFields, len(eventFields), func(_ *table.Reader, row *Event) { r.Events = append(r.Events, *row) })
}
