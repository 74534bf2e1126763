package model

import "yarnsim/sim"

// Accounts follow where the time of each application goes, and what it holds meanwhile. No actor decides by them.
// A nil *Accounts keeps none.
type Accounts struct {
	// ShortestHolding bounds how finely holdings follow an application.
	ShortestHolding sim.Time
	// Demands is nil unless somebody follows them.
	Demands DemandObserver

	clock      *sim.Clock
	originMs   int64
	open       []*Account  // by application; nil before its submission and after its end
	statements []Statement // by application
	parts      map[Part]*Part
}

// A Statement is what the account of one application comes to.
type Statement struct {
	// Spans add up to the time from its submission to its finish, or to the end of the run.
	Spans    []Span
	Holdings []Holding
	// Asks have, as Held, what it had asked for and not been granted.
	Asks   []Holding
	Stages []Stage
	// Running is the time during which any of its tasks ran.
	Running sim.Time
}

// NewAccounts returns the accounts of a run. originMs is the epoch time of millisecond 0, or 0.
func NewAccounts(clock *sim.Clock, apps int, originMs int64) *Accounts {
	return &Accounts{ShortestHolding: sim.Minute, clock: clock, originMs: originMs, open: make([]*Account, apps), statements: make([]Statement, apps), parts: map[Part]*Part{}}
}

// Open begins an account, at the application's submission.
func (all *Accounts) Open(app AppID) *Account {
	now := all.clock.Now()
	a := &Account{all: all, app: app, since: now, book: book{all: all, began: now}}
	a.asking = holder{account: a, level: Holding{From: now, To: now}, into: &a.asks}
	a.tick.Init(EndOfMillisecond, 1+uint64(app), (*accountTick)(a))
	a.tick.Background = true
	all.open[app] = a
	return a
}

// Of returns an application's account, or nil if that is not open.
func (all *Accounts) Of(app AppID) *Account {
	if all == nil {
		return nil
	}
	return all.open[app]
}

// Close ends an account, once the application holds nothing.
func (all *Accounts) Close(app AppID) {
	a := all.open[app]
	a.Finish()
	all.clock.Cancel(&a.tick)
	a.closeHoldings()
	a.closeDemands()
	all.statements[app] = Statement{Spans: a.book.spans, Holdings: a.holdings, Asks: a.asks, Stages: a.closeStages(), Running: a.book.running}
	all.open[app] = nil
}

// Statements closes the accounts that the end of the run finds open, and returns them all, by application.
func (all *Accounts) Statements() []Statement {
	for _, a := range all.open {
		if a != nil {
			a.settle() // a session keeps the book of the query that has borrowed it
		}
	}
	for app, a := range all.open {
		if a != nil {
			all.Close(AppID(app))
		}
	}
	return all.statements
}

// An Account gives each millisecond of an application to one Part: the first that holds, in the order of the Kinds.
// So while any of its tasks lacks a container it waits, which is what the last task of a stage does.
// The methods of a nil *Account do nothing.
type Account struct {
	all      *Accounts
	app      AppID
	since    sim.Time // up to which its time is booked, unless it waits
	book     book
	borrower *book // of the query that runs in this session, if any
	borrows  bool

	waiter Waiter // nil unless it has a request that is not met
	tick   sim.Timer
	pace   Pace

	amLaunch, taskLaunch sim.Time
	launching            int      // containers on their way to a node, or being localized
	launchedAt           sim.Time // when the latest process is up
	working              int      // containers that run a task
	silent               int      // containers that have died, and that the ResourceManager still counts
	silentMasters        int      // of those, its AMs
	lost                 sim.Time // the longest work that has yet to be begun again
	redoneAt             sim.Time // when that has caught up
	awaitsChildren       bool

	partitions     []*holder
	asking         holder
	holdings, asks []Holding
	demands        []demandLevel

	stages       []*Stage
	stagesByName map[string]*Stage
}

// A Waiter is the scheduler's side of an account. It adds up the causes of a wait only when asked.
type Waiter interface {
	// Settle calls Waited for the time since it last did.
	Settle(now sim.Time)
}

// A Pace is what a framework knows of its own progress, and YARN cannot see.
type Pace struct {
	// Held is what keeps its tasks from running or from being asked for, or the zero Part.
	Held Part
	// Unhurried says that no task waits for the containers that it asks for.
	Unhurried bool
}

// HeldBackBy returns the pace of an application whose tasks wait behind a setting of its own.
func HeldBackBy(setting string) Pace { return Pace{Held: Part{Kind: HeldBack, Setting: setting}} }

func (a *Account) now() sim.Time { return a.all.clock.Now() }

// Finish stops the count of its time. What it holds is followed until the account is closed.
func (a *Account) Finish() {
	a.settle()
	a.book.finished = true
}

// SetLaunches says how long its AM and its other containers take to start on their nodes.
func (a *Account) SetLaunches(am, task sim.Time) {
	if a != nil {
		a.amLaunch, a.taskLaunch = am, task
	}
}

// SetWaiter says who counts the application's wait from now on. It is nil once that is settled and over.
func (a *Account) SetWaiter(waiter Waiter) {
	if a == nil {
		return
	}
	a.advance()
	a.waiter = waiter
	if waiter != nil && !a.tick.IsSet() {
		a.all.clock.Set(&a.tick, a.book.sliceEnd(a.now()))
	}
}

// An accountTick places a long wait in time.
type accountTick Account

func (t *accountTick) Fire() {
	a := (*Account)(t)
	a.settle()
	a.SetWaiter(a.waiter)
}

// Waited books the share that one cause has had of the time from a moment until now.
func (a *Account) Waited(part *Part, from, length sim.Time) {
	if a == nil || !a.needsContainers() {
		return
	}
	if part.AlsoSetting == "" {
		part.AlsoSetting = a.pace.Held.Setting
	}
	a.add(part, from, a.now(), length)
}

// SetPace takes the framework's word from now on.
func (a *Account) SetPace(pace Pace) {
	if a != nil && a.pace != pace {
		a.settle()
		a.pace = pace
	}
}

// AwaitChildren says whether a launcher stays for the applications that it has submitted.
func (a *Account) AwaitChildren(awaits bool) {
	if a != nil {
		a.advance()
		a.awaitsChildren = awaits
	}
}

// Lose notes that work of some length has to be done again. That begins with the next task.
func (a *Account) Lose(length sim.Time) {
	if a != nil {
		a.lost = max(a.lost, length)
	}
}

// LoseAll notes that the application starts afresh.
func (a *Account) LoseAll() {
	if a != nil {
		a.advance()
		a.Lose(a.book.running)
	}
}

// Lend has a session keep a query's book as well as its own, until TakeBack.
func (a *Account) Lend(query *Account) { a.setLoan(query, true) }

// TakeBack ends a loan.
func (a *Account) TakeBack(query *Account) { a.setLoan(query, false) }

func (a *Account) setLoan(query *Account, lent bool) {
	if a == nil || query == nil {
		return
	}
	a.settle()
	query.settle()
	query.borrows = lent
	a.borrower = nil
	if lent {
		a.borrower = &query.book
	}
}

// needsContainers is false where a request that is not met costs the application nothing.
func (a *Account) needsContainers() bool { return !a.pace.Unhurried && a.silentMasters == 0 }

// settle books all time up to now.
func (a *Account) settle() {
	if a.waiter != nil {
		a.waiter.Settle(a.now())
	}
	a.advance()
}

// advance comes before every change to what the application does. It leaves a wait to the waiter.
func (a *Account) advance() {
	from, now := a.since, a.now()
	a.since = now
	if a.working > 0 {
		a.book.run(now - from)
		a.borrower.run(now - from)
	}
	if a.borrows || a.waiter != nil && a.needsContainers() {
		return
	}
	for from < now {
		part, until := a.doing(from)
		until = min(until, now)
		a.add(part, from, until, until-from)
		from = until
	}
}

// doing returns the part that a moment goes to, and when that ends by itself.
func (a *Account) doing(at sim.Time) (*Part, sim.Time) {
	switch hurried := !a.pace.Unhurried; {
	case a.silentMasters > 0:
		return &plainParts[Unnoticed], sim.EndOfTime
	case a.pace.Held.Kind != NoKind:
		return &a.pace.Held, sim.EndOfTime
	case hurried && a.launching > 0:
		return &plainParts[Launching], sim.EndOfTime
	case hurried && at < a.launchedAt:
		return &plainParts[Launching], a.launchedAt
	case a.working > 0 && at < a.redoneAt:
		return &plainParts[Redone], a.redoneAt
	case a.working > 0:
		return &plainParts[Working], sim.EndOfTime
	case a.silent > 0:
		return &plainParts[Unnoticed], sim.EndOfTime
	case a.awaitsChildren:
		return &plainParts[ForChildren], sim.EndOfTime
	default:
		return &plainParts[BetweenTasks], sim.EndOfTime
	}
}

func (a *Account) add(part *Part, from, to, length sim.Time) {
	a.book.add(part, from, to, length)
	if a.borrower != nil {
		a.borrower.add(part, from, to, length)
	}
}

// count changes one of the account's counts. Only whether it is 0 matters.
func (a *Account) count(counter *int, change int) {
	if change != 0 && (*counter == 0 || *counter+change == 0) {
		a.advance()
	}
	*counter += change
}
