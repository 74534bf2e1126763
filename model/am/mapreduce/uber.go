package mapreduce

import "yarnsim/model"

// considerUber decides whether the job is small enough to run its tasks inside the AM, one after another.
func (j *job) considerUber() {
	if !j.settings.uber || len(j.maps.tasks) > j.maps.uberLimit || len(j.reduces.tasks) > j.reduces.uberLimit {
		return
	}
	for i := range j.app.Tasks {
		if tasks := &j.app.Tasks[i]; tasks.MemoryMB > j.app.AMMemoryMB || tasks.VCores > j.app.AMVCores {
			return
		}
	}
	j.uber = true
	for _, p := range j.phases() {
		p.maxAttempts, p.speculative = 1, false
	}
}

func (j *job) runNextInside() {
	for _, p := range j.phases() {
		for i := range p.tasks {
			if t := &p.tasks[i]; t.state == taskScheduled {
				a, own := t.latest, j.master.Container
				a.node, a.host = own.Node, own.Host
				a.run = j.scratch.newRun(a, nil)
				a.fire(taAssigned)
				return
			}
		}
	}
}

// workInside has the ApplicationMaster's own container run the work.
func (r *run) workInside(work model.Work) {
	master := r.attempt.job().master
	r.inside = &model.Task{}
	master.InitTimer(&r.inside.Done, endInside{r.attempt})
	master.Container.Shell.RunTask(work, r.inside)
}

type endInside struct{ attempt *attempt }

func (e endInside) Fire() {
	if master := e.attempt.job().master; master.Alive() {
		master.Container.Shell.EndTask(e.attempt.run.inside)
		e.attempt.run.report()
		e.attempt.containerEnded(false)
	}
}
