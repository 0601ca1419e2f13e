package models

import "sync"

// Watch returns a channel that receives after a commit, by any node, that moved
// the operation. It may also receive for no reason. Watch first, then read.
func (s *Store) Watch(id OperationID) (moved <-chan struct{}, stop func()) {
	return s.signals.watch(id)
}

// Changed returns a channel that is closed by the next commit that a serving
// node makes. What a command writes to SQLite is only seen by looking.
func (s *Store) Changed() <-chan struct{} {
	s.signals.mu.Lock()
	defer s.signals.mu.Unlock()
	if s.signals.changed == nil {
		s.signals.changed = make(chan struct{})
	}
	return s.signals.changed
}

type signals struct {
	mu       sync.Mutex
	changed  chan struct{}
	watchers map[OperationID]map[chan struct{}]struct{}
}

func (s *signals) watch(id OperationID) (<-chan struct{}, func()) {
	moved := make(chan struct{}, 1)
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.watchers == nil {
		s.watchers = map[OperationID]map[chan struct{}]struct{}{}
	}
	if s.watchers[id] == nil {
		s.watchers[id] = map[chan struct{}]struct{}{}
	}
	s.watchers[id][moved] = struct{}{}
	return moved, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		if delete(s.watchers[id], moved); len(s.watchers[id]) == 0 {
			delete(s.watchers, id)
		}
	}
}

func (s *signals) publish(ids []OperationID) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.changed != nil {
		close(s.changed)
		s.changed = nil
	}
	for _, id := range ids {
		for moved := range s.watchers[id] {
			select {
			case moved <- struct{}{}:
			default:
			}
		}
	}
}

// publishAll is for when it is not known what changed.
func (s *signals) publishAll() {
	s.mu.Lock()
	ids := make([]OperationID, 0, len(s.watchers))
	for id := range s.watchers {
		ids = append(ids, id)
	}
	s.mu.Unlock()
	s.publish(ids)
}
