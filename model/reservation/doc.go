// Package reservation is the arithmetic of YARN's reservation system: it decides whether a booking of capacity
// is accepted, and when within its window it is served. It knows no clock, queue or scheduler. docs/reservations.md
// describes it for users.
//
//	profile.go         amounts over time: RLESparseResourceAllocation and its periodic kind
//	plan.go            what is booked in one queue: InMemoryPlan
//	validator.go       what no plan could take: ReservationInputValidator
//	agents.go          where in its window a booking goes: AlignedPlannerWithGreedy and GreedyReservationAgent
//	sharing_policy.go  how much one user may book: CapacityOverTimePolicy and NoOverCommitPolicy
//	replanner.go       which bookings go when the queue shrinks: SimpleCapacityReplanner
//	rules.go           the settings
//
// Times are milliseconds since the epoch, because a booking that repeats goes by the time of day.
package reservation
