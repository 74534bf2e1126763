package yarnsim_test

import (
	"fmt"
	"strings"

	"yarnsim/model"
)

// addReservations gives each booking a line, with the last decision about it.
func (j *journal) addReservations(all []*model.Reservation) {
	for _, r := range all {
		var steps []string
		for _, step := range r.Planned {
			steps = append(steps, fmt.Sprintf("%d MB from %d ms", step.Amount.Memory, step.Time))
		}
		if r.Reason != "" {
			steps = []string{r.Reason}
		}
		j.add(always, r.Decided, "reservation %s is %s: %s", r.Name, r.State, strings.Join(steps, ", "))
	}
}
