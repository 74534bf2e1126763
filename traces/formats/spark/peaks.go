package spark

// executorMetrics are an executor's peaks in bytes, during a task or a stage. They are 0 if no sample fell in that time.
type executorMetrics struct {
	Heap    int64 `json:"JVMHeapMemory"`
	NonHeap int64 `json:"JVMOffHeapMemory"` // the JVM's own, for classes and compiled code
	OffHeap int64 `json:"OffHeapUnifiedMemory"`
	Buffers int64 `json:"DirectPoolMemory"`
	// These need spark.executor.processTreeMetrics.enabled.
	ResidentJVM    int64 `json:"ProcessTreeJVMRSSMemory"`
	ResidentPython int64 `json:"ProcessTreePythonRSSMemory"`
	ResidentOther  int64 `json:"ProcessTreeOtherRSSMemory"`
}

// bytes returns the resident memory, which is what YARN checks, or else what the JVM knows of.
func (m *executorMetrics) bytes() int64 {
	if m.ResidentJVM > 0 {
		return m.ResidentJVM + m.ResidentPython + m.ResidentOther
	}
	return m.Heap + m.NonHeap + m.OffHeap + m.Buffers
}

// notePeak counts a peak for the executor's own profile: a stage's peaks are logged for the executors of every profile.
func (l *eventLog) notePeak(executorID string, m *executorMetrics) {
	if x := l.executors[executorID]; x != nil && !isDriver(executorID) {
		p := l.profile(x.profile)
		p.peakBytes = max(p.peakBytes, m.bytes())
	}
}
