package handlers

import (
	"context"
	"errors"

	"countersign/internal/present"
	"countersign/models"
	"countersign/web"
)

// present is the only way from a stored operation to what leaves this package.
func (s *console) present(op *models.Operation) *present.Operation {
	return present.Of(op, s.Catalog.Current())
}

func (s *console) call(op *models.Operation) web.Call { return web.Call{Op: op, Shown: s.present(op)} }

func (s *console) calls(ops []*models.Operation) []web.Call {
	calls := make([]web.Call, len(ops))
	for i, op := range ops {
		calls[i] = s.call(op)
	}
	return calls
}

// quoted is call for a list that shows a note or a reason too. That may repeat a
// secret from a part of the arguments which the list did not load.
func (s *console) quoted(ctx context.Context, brief *models.Operation) (web.Call, error) {
	call := s.call(brief)
	if !brief.Cut() {
		return call, nil
	}
	whole, err := s.Store.Read(ctx).Operation(brief.ID)
	if errors.Is(err, models.ErrNotFound) {
		return call, models.Refuse(models.ErrConflict, "Retention has just cleared one of these calls. Ask again.")
	} else if err != nil {
		return call, err
	}
	call.Shown = call.Shown.Knowing(whole)
	return call, nil
}

// masked masks a conflict's sentence, which may quote what a server said about the operation.
func (s *console) masked(ctx context.Context, id models.OperationID, err error) error {
	if !errors.Is(err, models.ErrConflict) {
		return err
	}
	op, readErr := s.Store.Read(ctx).Operation(id)
	if readErr != nil {
		return readErr
	}
	return models.Refuse(models.ErrConflict, "%s", s.present(op).Text(err.Error()))
}
