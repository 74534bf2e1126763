package rm

import (
	"errors"
	"fmt"

	"yarnsim/internal/hadoopconf/acl"
	"yarnsim/model"
	"yarnsim/schedulers"
	"yarnsim/sim"
)

// This file is what `yarn application` does to one that is submitted, and Hadoop's ApplicationACLsManager, which says who may.

const (
	aclsKey   = "yarn.acl.enable"
	adminsKey = "yarn.admin.acl"
	// daemonUser is taken to run the ResourceManager, and so is an administrator whatever the list says.
	daemonUser = "yarn"
)

type applicationACLs struct {
	enabled bool
	admins  acl.List
	groups  acl.Groups
}

func readApplicationACLs(settings *model.Settings) applicationACLs {
	admins, given := settings.Raw(adminsKey)
	if !given {
		admins = "*"
	}
	return applicationACLs{enabled: settings.Bool(aclsKey, false), admins: acl.Parse(admins), groups: acl.ReadGroups(settings)}
}

// checkAccess lets the owner modify an application, and those whom its own ACL names, and the administrators of the cluster and of its queue.
func (s *ClientService) checkAccess(a *app, user string) error {
	groups, queue := s.acls.groups[user], a.scheduled.QueueName
	if a.accepted {
		queue = a.scheduled.Queue.Path
	}
	switch {
	case !s.acls.enabled, user == a.scheduled.User, acl.Parse(a.submission.ModifyACL).Allows(user, groups):
	case user == daemonUser, s.acls.admins.Allows(user, groups), s.rm.scheduler.AccessTo(queue, user).Administer:
	default:
		return fmt.Errorf("user %s is not its owner, and is named neither in its modify_acl, in %s nor among the administrators of %s", user, adminsKey, queue)
	}
	return nil
}

var errAbsentApp = errors.New("the ResourceManager does not have it")

// MayModify returns why a user may not kill or change an application, or nil.
func (s *ClientService) MayModify(id model.AppID, user string) error {
	a := s.rm.apps.get(id)
	if a == nil {
		return errAbsentApp
	}
	return s.checkAccess(a, user)
}

// A Caller is a user who wants an application changed.
type Caller struct {
	User string
	// Refused hears why nothing has changed. That may be later, if the ResourceManager is busy or down.
	Refused func(reason error)
}

// Move takes an application to another queue, to which the caller must be allowed to submit.
func (s *ClientService) Move(id model.AppID, queue string, caller Caller) {
	s.modify(id, caller, func(a *app) error {
		if s.acls.enabled && s.rm.scheduler.AccessTo(queue, caller.User) == (schedulers.QueueAccess{}) {
			return fmt.Errorf("user %s may not submit to %s", caller.User, queue)
		}
		return a.moveTo(queue)
	})
}

// SetPriority changes an application's priority.
func (s *ClientService) SetPriority(id model.AppID, priority int32, caller Caller) {
	s.modify(id, caller, func(a *app) error {
		if err := a.checkActive(); err != nil {
			return err
		}
		return s.rm.scheduler.SetPriority(&a.scheduled, caller.User, priority)
	})
}

// SetLifetime has an application killed at a time, or earlier if its queue does not allow it so long a life.
func (s *ClientService) SetLifetime(id model.AppID, end sim.Time, caller Caller) {
	s.modify(id, caller, func(a *app) error {
		if end < s.rm.clock.Now() {
			return errors.New("that time had passed when the call got through")
		}
		if err := a.checkActive(); err != nil {
			return err
		}
		s.rm.scheduler.SetLifetime(&a.scheduled, end-a.scheduled.Submitted)
		a.lifetimeSettings = s.rm.scheduler.LifetimeSettings(&a.scheduled)
		a.watchLifetime()
		return nil
	})
}

func (s *ClientService) modify(id model.AppID, caller Caller, change func(*app) error) {
	a := s.rm.apps.get(id)
	if a == nil {
		caller.Refused(errAbsentApp)
		return
	}
	s.rm.rpc.call(model.ClientServer, int32(id), modifyCall{s, a, caller, change})
}

// A modifyCall takes the same way as a submitCall.
type modifyCall struct {
	service *ClientService
	app     *app
	caller  Caller
	change  func(*app) error
}

func (c modifyCall) Waiting() bool { return true }
func (c modifyCall) serve()        { c.app.rm.onDispatcherThread(c) }
func (c modifyCall) giveUp() {
	c.caller.Refused(errors.New("the ResourceManager could not be reached"))
}

func (c modifyCall) Fire() {
	err := c.service.checkAccess(c.app, c.caller.User)
	if err == nil {
		err = c.change(c.app)
	}
	if err != nil {
		c.caller.Refused(err)
	}
}
