package handlers

import (
	"context"
	"errors"

	"countersign/internal/reconcile"
	"countersign/web"
)

func (s *console) counts(ctx context.Context) (web.Counts, error) {
	held, heldErr := s.Queue.Count(ctx)
	unknown, unknownErr := s.Desk.Count(ctx, reconcile.Filter{})
	groups, groupsErr := s.Duplicates.Badge(ctx)
	return web.Counts{Approvals: held, Unresolved: unknown, Duplicates: groups}, errors.Join(heldErr, unknownErr, groupsErr)
}
