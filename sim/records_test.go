package sim_test

import (
	"math/rand/v2"
	"testing"

	"yarnsim/sim"
)

func TestRecordsMatchAMapThatNeverRepeatsAKey(t *testing.T) {
	var table sim.Records[int]
	var ids []sim.RecordID
	plain, random := map[sim.RecordID]*int{}, rand.New(rand.NewPCG(1, 0))
	for i := range 5000 {
		if len(ids) > 0 && random.IntN(2) > 0 {
			id := ids[len(ids)-1-random.IntN(min(len(ids), 20))]
			if table.Get(id) != plain[id] {
				t.Fatalf("step %d: %v finds %v, want %v", i, id, table.Get(id), plain[id])
			}
			if plain[id] != nil {
				table.Remove(id)
				delete(plain, id)
			}
			continue
		}
		id, record := table.Add()
		if *record != 0 {
			t.Fatalf("step %d: a new record holds %d", i, *record)
		}
		*record = i + 1
		ids = append(ids, id)
		plain[id] = record
	}
	if table.Len() != len(plain) || table.Get(sim.RecordID{}) != nil {
		t.Errorf("it has %d records, want %d, and none for the zero id", table.Len(), len(plain))
	}
}

func TestARecordCannotBeRemovedTwice(t *testing.T) {
	var table sim.Records[int]
	id, _ := table.Add()
	table.Remove(id)
	table.Add()
	wantPanic(t, "a record is removed that is not in its table", func() { table.Remove(id) })
}
