package schedulers_test

import (
	"testing"

	"yarnsim/model"
	"yarnsim/schedulers"
	"yarnsim/schedulers/capacity"
	"yarnsim/schedulers/fair"
	"yarnsim/schedulers/fifo"
	"yarnsim/schedulers/internal/rig"
)

// A limit refuses every queue and every user while it is on, and counts the questions.
type limit struct {
	on        bool
	questions int
}

func (l *limit) refusal(cause model.Cause) model.Refusal {
	l.questions++
	if !l.on {
		return model.Refusal{}
	}
	return model.Refusal{Cause: cause, Setting: "the limit"}
}

// hooks returns those that refuse queues, and those that refuse users.
func (l *limit) hooks(promises bool) map[string]schedulers.Hooks {
	var isOff func(*schedulers.Queue) bool
	if promises {
		isOff = func(*schedulers.Queue) bool { return !l.on }
	}
	ofQueue := func(*schedulers.Queue, schedulers.Want) model.Refusal { return l.refusal(model.QueueMaximum) }
	ofUser := func(*schedulers.User, *schedulers.Partition) model.Refusal { return l.refusal(model.UserLimit) }
	return map[string]schedulers.Hooks{
		"queue": {QueueRefusal: ofQueue, NoWantRefused: isOff},
		"user":  {UserRefusal: ofUser, NoUserRefused: isOff},
	}
}

// waitingApp has an application wait on a node with room, and returns a function that has its queue judged again.
func waitingApp(t *testing.T, factory schedulers.Factory, everyHeartbeat bool) (judgeAgain func() model.Refusal) {
	t.Helper()
	r := rig.Start(t, factory, &schedulers.Cluster{Config: new(oneQueue()), EveryHeartbeat: everyHeartbeat})
	r.AddNodes(1, 8)
	app := r.Run("ana", "default")
	app.Ask(1, rig.GiB(1))
	return func() model.Refusal {
		r.ReconsiderQueue(app.App.Queue)
		r.Settle()
		return app.WaitsFor()
	}
}

func TestALimitShowsAndEndsWhateverThePolicyPromises(t *testing.T) {
	for policy, factory := range hadoopsPolicies {
		for _, promises := range []bool{true, false} {
			l := &limit{}
			for level, hooks := range l.hooks(promises) {
				judgeAgain := waitingApp(t, withHooks(factory, hooks), false)
				for _, l.on = range []bool{false, true, true, false} {
					if got := judgeAgain(); (got.Setting == "the limit") != l.on {
						t.Errorf("under %s, a limit on the %s is on: %v, and the wait is for %+v", policy, level, l.on, got)
					}
				}
			}
		}
	}
}

func TestAPromiseSavesTheQuestionsUnlessEveryHeartbeatRuns(t *testing.T) {
	for _, everyHeartbeat := range []bool{false, true} {
		l := &limit{}
		for level, hooks := range l.hooks(true) {
			judgeAgain := waitingApp(t, withHooks(fifo.New, hooks), everyHeartbeat)
			for _, l.on = range []bool{true, false} {
				judgeAgain()
			}
			l.questions = 0
			judgeAgain()
			if (l.questions > 0) != everyHeartbeat {
				t.Errorf("the %s is asked %d times, and every heartbeat runs: %v", level, l.questions, everyHeartbeat)
			}
		}
	}
}

func TestHadoopsSchedulersAskNothingOfAQueueWithoutALimitOfItsOwn(t *testing.T) {
	for path, factory := range map[string]schedulers.Factory{"root.default": capacity.New, "root": fair.New} {
		asked := map[string]bool{}
		listener := schedulers.Hooks{
			QueueRefusal: func(q *schedulers.Queue, _ schedulers.Want) model.Refusal {
				asked[q.Path] = true
				return model.Refusal{}
			},
			NoWantRefused: func(*schedulers.Queue) bool { return true },
		}
		judgeAgain := waitingApp(t, withHooks(factory, listener), false)
		clear(asked)
		judgeAgain()
		if asked[path] || len(asked) != 1 {
			t.Errorf("all but %s should be asked, and these are: %v", path, asked)
		}
	}
}
