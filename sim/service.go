package sim

import "fmt"

// A ServiceState is a stage in the life of a Service.
type ServiceState uint8

// The stages, in order. A service can stop from any of them.
const (
	NotInited ServiceState = iota
	Inited
	Started
	Stopped
)

func (s ServiceState) String() string {
	return [...]string{"NOTINITED", "INITED", "STARTED", "STOPPED"}[s]
}

// A Service is a part of a simulation with a lifecycle. Its hooks are optional. Its children are
// initialised and started after it, in order, and stopped before it, in reverse.
type Service struct {
	Name     string
	OnInit   func() error
	OnStart  func() error
	OnStop   func() // only called if the service was started
	Children []*Service
	state    ServiceState
}

// State returns the stage that the service has reached.
func (s *Service) State() ServiceState { return s.state }

// Init prepares the service. If that fails, it is stopped.
func (s *Service) Init() error { return s.enter(Inited, s.OnInit, (*Service).Init) }

// Start starts an initialised service. If that fails, it is stopped.
func (s *Service) Start() error { return s.enter(Started, s.OnStart, (*Service).Start) }

func (s *Service) enter(state ServiceState, hook func() error, enterChild func(*Service) error) error {
	if s.state != state-1 {
		return fmt.Errorf("service %s cannot go from %s to %s", s.Name, s.state, state)
	}
	if hook != nil {
		if err := hook(); err != nil {
			s.Stop()
			return err
		}
	}
	s.state = state
	for _, child := range s.Children {
		if err := enterChild(child); err != nil {
			s.Stop()
			return err
		}
	}
	return nil
}

// Stop stops the service for good. A second call does nothing.
func (s *Service) Stop() {
	wasStarted := s.state == Started
	s.state = Stopped
	for i := len(s.Children) - 1; i >= 0; i-- {
		s.Children[i].Stop()
	}
	if wasStarted && s.OnStop != nil {
		s.OnStop()
	}
}
