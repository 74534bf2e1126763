package federation

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"yarnsim/model"
	"yarnsim/sim"
)

// A Router takes the calls of users to the sub-clusters: Hadoop's FederationClientInterceptor.
type Router struct {
	f       *Federation
	retries int
	apps    map[model.AppID]*application // from their submission until they are over everywhere
	booked  map[*model.Reservation]int   // the sub-cluster of each
	homes   []int32                      // by application
}

var _ model.ClientService = (*Router)(nil)

// An application is one submission to the router.
type application struct {
	f          *Federation
	submission *model.Submission
	submitted  sim.Time
	dice       dice

	tried   []int // the sub-clusters that it has been sent to; the last is its home
	retries int   // that are left
	// moving says that it is between two sub-clusters, and killed why it must end once it is in the next.
	moving bool
	killed string

	interceptor *interceptor     // of its latest attempt, if the proxy spreads that
	guests      map[int]*relayer // by sub-cluster: the applications with unmanaged AMs that have not ended
	numbers     model.ContainerNumbers

	waits  []model.Wait     // in other sub-clusters than its home
	left   model.Usage      // likewise
	report *model.AppReport // of its home, once that has made one
	isOver bool             // at home
}

func newRouter(f *Federation) *Router {
	retries := f.Settings.Int("yarn.router.submit.retry", 3)
	return &Router{f: f, retries: int(min(retries, int64(len(f.names)))), apps: map[model.AppID]*application{},
		booked: map[*model.Reservation]int{}}
}

// Home returns the sub-cluster to which an application was last sent, or the first if it never was.
func (r *Router) Home(id model.AppID) int {
	if int(id) < len(r.homes) {
		return int(r.homes[id])
	}
	return 0
}

// Submit implements model.ClientService.
func (r *Router) Submit(submission *model.Submission) {
	f := r.f
	a := &application{f: f, submission: submission, submitted: f.Clock.Now(), retries: r.retries,
		dice: sim.Stream(f.Seed, "router", uint64(submission.App), uint64(submission.EarlierAttempts))}
	r.apps[submission.App] = a
	if f.proxy.on {
		a.guests, a.numbers = map[int]*relayer{}, model.ContainerNumbers{}
	}
	if home, err := a.choose(); err != nil {
		a.refuse(err)
	} else {
		a.sendTo(home)
	}
}

// Book chooses the sub-cluster for a reservation, where its applications then go too.
func (r *Router) Book(reservation *model.Reservation, caller model.AppID) (int, error) {
	home, err := r.choose(reservation.Queue, r.f.store.active(), nil, sim.Stream(r.f.Seed, "router of reservations", uint64(caller)))
	r.booked[reservation] = home
	return home, err
}

func (r *Router) choose(queue string, active []membership, tried []int, dice dice) (int, error) {
	queue = cmp.Or(queue, "default")
	policy := r.f.policies.of(queue)
	home, err := routerPolicies[policy.router].route(routing{queue: queue, weights: policy.routerWeights, names: r.f.names, dice: dice}, active, tried)
	if err != nil {
		return 0, fmt.Errorf("the router has no sub-cluster for it: %w", err)
	}
	return home, nil
}

// Kill implements model.ClientService.
func (r *Router) Kill(id model.AppID, diagnostics string) {
	switch a := r.apps[id]; {
	case a == nil:
	case a.moving:
		a.killed = diagnostics
	default:
		a.home().Clients.Kill(id, diagnostics)
	}
}

// Report implements model.ClientService.
func (r *Router) Report(id model.AppID) (model.AppReport, bool) {
	a := r.apps[id]
	if a == nil {
		return model.AppReport{}, false
	}
	report, alive := a.home().Clients.Report(id)
	if a.moving {
		report, alive = a.unrouted("NEW"), true
	} else if a.isOver {
		report, alive = *a.report, true
	}
	for _, subCluster := range slices.Sorted(maps.Keys(a.guests)) {
		guest, _ := r.f.members[subCluster].Clients.Report(id)
		report.Waits = model.AddWaits(slices.Clone(report.Waits), guest.Waits)
	}
	return a.completed(report), alive
}

// killStrays repeats the kills that did not get through to a sub-cluster while it was down.
func (r *Router) killStrays(subCluster int) {
	for _, id := range slices.Sorted(maps.Keys(r.apps)) {
		if a := r.apps[id]; a != nil && a.guests[subCluster] != nil && a.guests[subCluster].state == lost {
			a.guests[subCluster].kill()
		}
	}
}

func (r *Router) stop() {
	for _, id := range slices.Sorted(maps.Keys(r.apps)) {
		r.apps[id].tell()
	}
}

func (a *application) id() model.AppID { return a.submission.App }

func (a *application) home() *Member { return &a.f.members[a.f.Router.Home(a.id())] }

func (a *application) choose() (int, error) {
	candidates := a.f.store.active()
	if a.isBooked() {
		candidates = []membership{{subCluster: a.f.Router.booked[a.submission.Reservation]}}
	}
	return a.f.Router.choose(a.submission.Queue, candidates, a.tried, a.dice)
}

// isBooked reports whether it runs in a reservation, which only one sub-cluster has.
func (a *application) isBooked() bool {
	return a.submission.Reservation.QueueName() != ""
}

func (a *application) sendTo(home int) {
	r := a.f.Router
	for int(a.id()) >= len(r.homes) {
		r.homes = append(r.homes, 0)
	}
	r.homes[a.id()] = int32(home)
	a.tried = append(a.tried, home)
	a.f.ledger.noteHome(a.id(), home)

	forwarded := *a.submission
	forwarded.Undelivered = a.tryElsewhere
	forwarded.Report = a.keepReport
	forwarded.Ended = func(*model.AppReport) { a.endAtHome() }
	if a.numbers != nil {
		forwarded.Share = &model.Share{Numbers: a.numbers, AttemptGivenUp: a.waitAtHome}
		forwarded.Finished = a.finishAtHome
	}
	a.moving = false
	a.home().Clients.Submit(&forwarded)
	if a.killed != "" {
		r.Kill(a.id(), a.killed)
	}
}

// tryElsewhere takes back an application whose ResourceManager was not reached, if the policy has another for it.
func (a *application) tryElsewhere(report *model.AppReport) bool {
	if a.retries <= 0 {
		return false
	}
	next, err := a.choose()
	if err != nil {
		return false
	}
	a.retries--
	a.moving = true
	a.waits = model.AddWaits(a.waits, report.Waits)
	a.f.Clock.At(a.f.Clock.Now(), model.AppSubmission, uint64(a.id()), func() { a.sendTo(next) })
	return true
}

func (a *application) unrouted(state string) model.AppReport {
	return model.AppReport{ID: a.id(), State: state, AMAllocated: sim.Never, Finished: sim.Never}
}

// waitAtHome follows the end of an attempt, of which the other sub-clusters hear only later. Its waits there count no more.
func (a *application) waitAtHome() {
	if i := a.interceptor; i != nil {
		i.setSpeaker(i.homeRelayer())
		i.finished = true
	}
}

func (a *application) finishAtHome(status model.FinalStatus) {
	a.waitAtHome()
	if a.submission.Finished != nil {
		a.submission.Finished(status)
	}
}

func (a *application) refuse(err error) {
	a.report = new(a.unrouted("FAILED"))
	a.report.Finished = a.f.Clock.Now()
	a.report.Diagnostics = err.Error()
	a.f.Clock.Achieve()
	if a.submission.Finished != nil {
		a.submission.Finished(model.FinalFailed)
	}
	a.endAtHome()
}

func (a *application) keepReport(report *model.AppReport) {
	a.report = new(*report)
	a.report.Waits = slices.Clone(report.Waits)
}

func (a *application) addGuestReport(report *model.AppReport) {
	a.waits = model.AddWaits(a.waits, report.Waits)
	replace(&a.left, &model.Usage{}, &report.Left)
}

// completed adds to the report of its home what that does not know.
func (a *application) completed(report model.AppReport) model.AppReport {
	report.Submitted = a.submitted
	replace(&report.Left, &model.Usage{}, &a.left)
	if len(a.waits) > 0 {
		report.Waits = model.AddWaits(slices.Clone(a.waits), report.Waits)
	}
	return report
}

func (a *application) tell() *model.AppReport {
	report := a.completed(*a.report)
	if a.submission.Report != nil {
		a.submission.Report(&report)
	} else {
		a.f.Observer.AppEnded(&report)
	}
	return &report
}

func (a *application) endAtHome() {
	a.isOver = true
	a.stopIntercepting()
	a.endIfOver()
}

// endIfOver waits until the application holds nothing anywhere.
func (a *application) endIfOver() {
	if !a.isOver || len(a.guests) > 0 {
		return
	}
	delete(a.f.Router.apps, a.id())
	report := a.tell()
	if a.submission.Ended != nil {
		a.submission.Ended(report)
	}
}
