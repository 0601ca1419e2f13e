package handlers

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"countersign/internal/reconcile"
	"countersign/internal/upstream"
	"countersign/models"
	"countersign/web"
)

const (
	pulseEvery = 500 * time.Millisecond
	// heartbeat moves the revision by itself: some facts change with time alone, and
	// a stream that says nothing looks lost.
	heartbeat = 10 * time.Second
	mostNews  = 8
)

// pulse is what open pages hear. They load what they show when its revision moves.
type pulse struct {
	web.Counts
	Revision string `json:"revision"`
	News     []news `json:"news"` // newest first
}

// news is something that a browser may raise a notification for.
type news struct {
	ID    int64  `json:"id"`
	Title string `json:"title"`
	Text  string `json:"text"`
	URL   string `json:"url"`

	only string // the one person whom it concerns, if not everyone
}

// pulses takes one pulse for all open streams, so that they cost the store no more than one.
type pulses struct {
	outdated atomic.Bool

	mu        sync.Mutex
	last      pulse
	lastEvent int64
	goodUntil time.Time
}

// outdate is for when a person has just seen or made a change, which an older pulse would contradict.
func (p *pulses) outdate() { p.outdated.Store(true) }

func (s *console) counts(ctx context.Context) (web.Counts, error) {
	held, heldErr := s.Queue.Count(ctx)
	unknown, unknownErr := s.Desk.Count(ctx, reconcile.Filter{})
	groups, groupsErr := s.Duplicates.Badge(ctx)
	return web.Counts{Approvals: held, Unresolved: unknown, Duplicates: groups}, errors.Join(heldErr, unknownErr, groupsErr)
}

// pulseFor returns the latest pulse as one person should hear it.
func (s *console) pulseFor(ctx context.Context, person models.User) (pulse, error) {
	s.pulses.mu.Lock()
	defer s.pulses.mu.Unlock()
	if began := time.Now(); s.pulses.outdated.Swap(false) || began.After(s.pulses.goodUntil) {
		if err := s.takePulse(ctx); err != nil {
			return pulse{}, err
		}
		// A busy store is asked less often: pulses get a twentieth of the time.
		s.pulses.goodUntil = began.Add(min(max(pulseEvery*9/10, 20*time.Since(began)), heartbeat/2))
	}
	p := s.pulses.last
	p.Revision += " " + string(person.Role)
	p.News = slices.DeleteFunc(append([]news{}, p.News...), func(n news) bool { return n.only != "" && n.only != person.Name })
	return p, nil
}

func (s *console) takePulse(ctx context.Context) error {
	var latest int64
	if err := s.Store.Read(ctx).Scan("SELECT COALESCE(MAX(id), 0) FROM events", nil, &latest); err != nil {
		return err
	}
	const furthestBack = 20_000 // events; it bounds the first look after a time with no page open
	fresh, newsErr := s.news(ctx, max(s.pulses.lastEvent, latest-furthestBack), latest)
	counts, countsErr := s.counts(ctx)
	if err := errors.Join(newsErr, countsErr); err != nil {
		return err
	}
	var statuses []upstream.Status
	for _, name := range s.serverNames() {
		statuses = append(statuses, s.Servers[name].Health().Status)
	}
	revision := fmt.Sprint(latest, time.Now().UnixNano()/int64(heartbeat), statuses)
	all := slices.Concat(fresh, s.pulses.last.News)
	s.pulses.last, s.pulses.lastEvent = pulse{counts, revision, all[:min(len(all), mostNews)]}, latest
	return nil
}

var newsTitles = map[models.EventKind]string{
	models.EventHeld:       "Approval needed",
	models.EventUnknown:    "Outcome unknown",
	models.EventAlerted:    "A late answer contradicts a settlement",
	models.EventHandedOver: "Handed over to you",
}

// news tells the latest of a range of events whose operations still need a person.
func (s *console) news(ctx context.Context, after, upTo int64) (found []news, err error) {
	view := s.Store.Read(ctx)
	var events []models.Event
	err = view.DB().Where("id > ? AND id <= ? AND kind IN ?", after, upTo, slices.Collect(maps.Keys(newsTitles))).
		Order("id DESC").Limit(mostNews).Find(&events).Error
	for _, event := range events {
		ops, err := view.Briefs([]models.OperationID{event.OperationID})
		if err != nil {
			return nil, err
		}
		for _, op := range ops {
			if op.State == models.AwaitingApproval || op.State == models.Unknown && !op.Watch || op.Alert != "" {
				item := news{ID: event.ID, Title: newsTitles[event.Kind], Text: s.present(op).Sentence().String(), URL: "/operations/" + op.ID.String()}
				if event.Kind == models.EventHandedOver {
					item.only = event.Subject
				}
				found = append(found, item)
			}
		}
	}
	return found, err
}
