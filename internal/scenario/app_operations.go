package scenario

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"yarnsim/config"
	"yarnsim/internal/text/human"
	"yarnsim/model"
	"yarnsim/model/rm"
	"yarnsim/sim"
)

// What `yarn application` does. The value of each may end in user=NAME, who acts in the owner's place.
func init() {
	actions["kill-app"] = action{on: onApp, takesValue: true, prepare: prepareKill}
	actions["move-app"] = operation("the queue, such as root.etl", func(queue string) (appChange, bool) {
		return func(s *script, id model.AppID, caller rm.Caller) { s.managerOfApp(id).Clients.Move(id, queue, caller) }, true
	})
	actions["set-priority"] = operation("the priority, such as 5", func(text string) (appChange, bool) {
		priority, err := strconv.ParseInt(text, 10, 32)
		return func(s *script, id model.AppID, caller rm.Caller) {
			const maximumKey = "yarn.cluster.max-application-priority"
			if most := s.settings.Int(maximumKey, 0); priority > most {
				s.settings.Warn(maximumKey, "is %d, so set-priority gives no more than that", most)
			}
			s.managerOfApp(id).Clients.SetPriority(id, int32(priority), caller)
		}, err == nil
	})
	actions["set-lifetime"] = operation("how much longer it may live, such as 30m", func(text string) (appChange, bool) {
		var left config.Span
		err := left.Set(text)
		return func(s *script, id model.AppID, caller rm.Caller) {
			s.managerOfApp(id).Clients.SetLifetime(id, s.clock.Now()+sim.Time(left), caller)
		}, err == nil && left > 0
	})
}

type appChange func(s *script, id model.AppID, caller rm.Caller)

// operation returns an action whose value is one argument, which is described for messages.
func operation(described string, parse func(argument string) (change appChange, ok bool)) action {
	return action{on: onApp, takesValue: true, prepare: func(s *script, event *config.Event) (effect, error) {
		arguments, user := splitUser(event.Value)
		change, ok := parse(strings.Join(arguments, " "))
		if !ok || len(arguments) != 1 {
			return nil, fmt.Errorf("its value is %s, and then perhaps user=NAME; it cannot be %q", described, event.Value)
		}
		return func(id int) func() {
			refused := func(reason error) { s.warnRefused(event, reason) }
			change(s, model.AppID(id), rm.Caller{User: cmp.Or(user, s.workload.Apps[id].User), Refused: refused})
			return nil
		}, nil
	}}
}

// splitUser takes the acting user out of a value.
func splitUser(value string) (arguments []string, user string) {
	for word := range strings.FieldsSeq(value) {
		if name, found := strings.CutPrefix(word, "user="); found && name != "" && user == "" {
			user = name
		} else {
			arguments = append(arguments, word)
		}
	}
	return arguments, user
}

func prepareKill(s *script, event *config.Event) (effect, error) {
	arguments, user := splitUser(event.Value)
	if len(arguments) > 0 {
		return nil, fmt.Errorf("its only value is user=NAME; it cannot be %q", event.Value)
	}
	return func(index int) func() {
		id := model.AppID(index)
		if user == "" || user == s.workload.Apps[id].User {
			s.users.kill(id)
		} else if err := s.managerOfApp(id).Clients.MayModify(id, user); err != nil {
			s.warnRefused(event, err)
		} else {
			s.masters.Kill(id, "killed by user "+user)
		}
		return nil
	}, nil
}

func (s *script) warnRefused(event *config.Event, reason error) {
	if event.Every == 0 {
		s.warn(event, "%s of %s at %s was refused: %v", event.Action, event.Target, human.Duration(event.At), reason)
	}
}
