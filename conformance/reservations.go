package main

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"yarnsim/internal/files/table"
	"yarnsim/model"
	"yarnsim/results"
)

// compareReservations holds yarnsim to which bookings Hadoop accepted, and to what it planned for each.
func compareReservations(hadoop, yarnsim string) error {
	path := filepath.Join(hadoop, "reservations.csv")
	if !exists(path) {
		return nil
	}
	result, err := results.Read(yarnsim)
	if err != nil {
		return err
	}
	rows, err := table.Open(path, "reservation", "accepted", "planned_mb", "diagnostics")
	if err != nil {
		return err
	}
	defer rows.Close()
	all := result.Summary.Reservations
	for rows.Next() {
		text := func(column string) string { return rows.Text(rows.Column(column)) }
		i := slices.IndexFunc(all, func(r *model.Reservation) bool { return r.Name == text("reservation") })
		if i < 0 {
			return fmt.Errorf("yarnsim has no reservation %s", text("reservation"))
		}
		r := all[i]
		if accepted := r.ID != ""; accepted != rows.Bool(rows.Column("accepted")) || plannedMemory(r) != text("planned_mb") {
			return fmt.Errorf("reservation %s is %s: %s%s; Hadoop has %s%s", r.Name, r.State, plannedMemory(r), r.Reason, text("planned_mb"), text("diagnostics"))
		}
	}
	return rows.Err()
}

func plannedMemory(r *model.Reservation) string {
	var steps []string
	for _, step := range r.Planned {
		steps = append(steps, fmt.Sprintf("%d=%d", step.Time, step.Amount.Memory))
	}
	return strings.Join(steps, " ")
}
