// Package traces holds the workload type and its native format: one flat table, in Parquet or CSV.
// Its sub-packages read foreign formats. It knows nothing of the simulator.
package traces

// The application types.
const (
	Generic   = "generic"
	MapReduce = "mapreduce"
	Spark     = "spark"
	Service   = "service"
	Gang      = "gang"
	Tez       = "tez"
	Malleable = "malleable"
)

// A Workload is a list of applications, with every default filled in. Runs share it and never change it.
type Workload struct {
	// Apps is in order of SubmitMs, then of first row.
	Apps []App
	// OriginMs is the epoch time of millisecond 0, or 0 if the trace has no calendar.
	OriginMs int64
	// Statistics count the applications submitted from MeasureFromMs until before MeasureToMs, or to the end
	// if that is 0. The others run too, and the run ends when the counted ones have.
	MeasureFromMs, MeasureToMs int64
	// CountedByLinks says, by id, whether an application is counted, where its workflow overrules its SubmitMs.
	CountedByLinks map[string]bool
	// CopyMark, if set, is in the id of each application that was added to raise the load, and in no other.
	CopyMark string
	// HasMoves says that a what-if has put applications in another queue.
	HasMoves bool
	// Drawn says how days are drawn from it, if they are. Day is its number, from 1, if it is such a day itself.
	Drawn string
	Day   int
	// LeftOut says what the import of this workload could not read, in a sentence for each kind or file.
	LeftOut []string
	// HadoopVersion is that of the cluster which ran it, such as 3.3.3-amzn-1, or "" if it is not known.
	HadoopVersion string
}

// An App is one application. Times are milliseconds from the origin; nil means not given.
type App struct {
	ID, Name, Tags string
	Type           string
	Queue, User    string // as submitted, before placement rules
	SubmitMs       int64
	Priority       *int64
	AMMemoryMB     int32
	AMVCores       int32
	AMResources    []Amount
	AMLabel        string // the partition of its AM
	UnmanagedAM    bool   // its AM runs outside the cluster
	LifetimeMs     int64  // after which it asks to be killed; 0 leaves that to its queue
	ModifyACL      string // who else may kill, move or change it, as "user1,user2 group1,group2"
	SubmitHost     string // from which it is submitted
	EstimateMs     int64  // how long its user expects it to run; 0 if unknown
	DeadlineMs     *int64
	KilledMs       *int64   // its owner kills it then, if it has not ended
	AfterApps      []string // it is submitted ThinkMs after these end, and not at SubmitMs
	ThinkMs        int64
	ParentApp      string       // the launcher that submits it
	Reservation    *Reservation // the booking that it runs in; nil without one
	// Conf holds the application's own properties, such as spark.executor.cores: one column conf.<key> each.
	Conf     map[string]string
	Recorded *Recorded
	Tasks    []Tasks // may be empty: the AM then starts and ends
	// PooledSession marks a Tez session of HiveServer2, which a run adds after the applications of its trace.
	PooledSession bool
	// Admitted says that a real ResourceManager or a what-if has put it in its Queue, so no rule places or refuses it again. No trace stores this.
	Admitted bool
	// ShiftedMs is how much later a what-if has made its SubmitMs. A target's time of day stays that of before. No trace stores this.
	ShiftedMs int64
	// InPlace is nil unless it is running when the run begins. It is then submitted before all others.
	InPlace *InPlace
}

// Recorded is what became of an application on the cluster that the trace comes from.
type Recorded struct {
	StartMs  *int64 // its AM was allocated
	FinishMs *int64
	// MemorySeconds is the megabytes that its containers held, times how long; 0 if unknown.
	MemorySeconds int64
	State         string // FINISHED, FAILED or KILLED; empty if it had not ended
	Estimated     bool   // its tasks were estimated, not measured
	// TotalsOnly says that they are estimated from its memory-seconds and its run time alone, evenly spread.
	TotalsOnly bool
}

// StillRunning reports whether the application had started, and not ended, when it was recorded.
func (r *Recorded) StillRunning() bool {
	return r != nil && r.StartMs != nil && r.FinishMs == nil && r.State == ""
}

// Tasks is a row of the trace: a group of identical tasks.
type Tasks struct {
	Stage        string
	After        []string // stages that must finish first; the same in every row of a stage
	DelayMs      int64    // the AM's own time between the end of those and the start of this stage
	Count        int32
	MemoryMB     int32 // as asked, before rounding
	VCores       int32
	PeakMemoryMB int32 // what a task really uses; 0 if unknown
	Slots        int32 // how many tasks a Spark executor runs at once; 0 leaves it to spark.task.cpus
	DurationMs   int64 // one task's own work, without launch, waiting or fetching
	Hosts        []string
	Label        string
	Placement    *Placement // nil without allocation tags or a constraint
	Resources    []Amount
	Sizing       *Sizing    // nil unless it names a profile or is resized
	Plan         *StagePlan // in the first row of a stage that has one

	// CPUMs is how long a task computes, over all its threads, or nil if unknown. Rows may share it, so replace it whole.
	CPUMs *int64
	// ShuffleMB is what a task fetches from earlier tasks, before DurationMs begins.
	ShuffleMB           float64
	PeakVirtualMemoryMB int32 // 0 if unknown
	Execution           Execution
}

// An Amount is a quantity of a custom resource type, such as yarn.io/gpu.
type Amount struct {
	Type  string
	Value int64
}
