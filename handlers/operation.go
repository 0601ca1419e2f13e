package handlers

import (
	"errors"
	"net/http"
	"strconv"
	"strings"

	"github.com/labstack/echo/v4"

	"countersign/internal/present"
	"countersign/internal/reconcile"
	"countersign/models"
	"countersign/web"
)

func (s *console) call(op *models.Operation) web.Call { return web.Call{Op: op, Shown: s.present(op)} }

func (s *console) calls(ops []*models.Operation) []web.Call {
	calls := make([]web.Call, len(ops))
	for i, op := range ops {
		calls[i] = s.call(op)
	}
	return calls
}

// operation returns the whole operation that a request's path names.
func (s *console) operation(c echo.Context) (*models.Operation, error) {
	id, err := models.ParseOperationID(c.Param("id"))
	if err != nil {
		return nil, err
	}
	return s.Store.Read(c.Request().Context()).Operation(id)
}

func (s *console) showOperation(c echo.Context) error {
	ctx := c.Request().Context()
	op, err := s.operation(c)
	if err != nil {
		return err
	}
	page := web.Operation{Call: s.call(op), Runnable: reconcile.Runnable(op)}
	switch {
	case op.State == models.AwaitingApproval:
		review, err := s.Queue.Review(ctx, op.ID)
		if err != nil {
			return err
		}
		page.Held = new(s.held(review, false))
	case op.State == models.Unknown, op.Alert != "":
		found, err := s.Desk.Case(ctx, op)
		if err != nil {
			return err
		}
		page.Case = &web.Case{Call: page.Call, Desk: found}
	}
	view := s.Store.Read(ctx)
	var errs [4]error
	page.Attempts, errs[0] = view.Attempts(op.ID)
	page.Events, errs[1] = view.Events(op.ID)
	page.Groups, errs[2] = s.Duplicates.Of(ctx, op.ID)
	page.Teammates, errs[3] = s.deciders(ctx)
	if err := errors.Join(errs[:]...); err != nil {
		return err
	}
	return s.show(c, page)
}

// formAct carries out the order of a form, and says what came of it.
func (s *console) formAct(name string, act action) echo.HandlerFunc {
	return func(c echo.Context) (err error) {
		field := func(name string) string {
			return strings.TrimSpace(strings.ReplaceAll(c.FormValue(name), "\r\n", "\n"))
		}
		// A number that is missing or spoiled is zero: no more time, and nothing seen.
		minutes, _ := strconv.ParseInt(field("minutes"), 10, 32)
		seen, _ := strconv.ParseInt(field("seen"), 10, 64)
		o := order{by: actor(c), seen: new(models.Instant(seen)), words: words{
			Reason: field("reason"), Note: field("note"), To: field("to"), Outcome: field("outcome"), Minutes: int32(minutes),
		}}
		if o.id, err = models.ParseOperationID(c.Param("id")); err != nil {
			return err
		}
		op, err := act(c.Request().Context(), o)
		if err != nil {
			return s.masked(c.Request().Context(), o.id, err)
		}
		if op.State == models.AwaitingApproval { // the card stays
			return s.doneWith(c, http.StatusAccepted, report(name, op))
		}
		return s.done(c, report(name, op))
	}
}

// report says what an action did. The operation is as the action left it.
func report(action string, op *models.Operation) string {
	approved := "Approved, and sent."
	if op.State == models.AwaitingApproval {
		approved = "Your approval is recorded. It needs " + strconv.Itoa(op.Needed) + " different people."
	}
	switch action {
	case "approve":
		return approved
	case "always-allow":
		return approved + " From now on " + op.Client + " may call this tool without asking."
	case "let-repeat":
		return approved + " From now on this tool’s repeats are not held."
	case "deny":
		return "Denied. It did not run."
	case "use-earlier":
		return "Answered with the earlier result. Nothing was sent."
	case "extend":
		return "It has more time now."
	case "claim", "take-over":
		return "It is yours now."
	case "handoff":
		return "Handed over to " + op.Owner + "."
	case "resolve", "verify":
		return settlement(op)
	case "run":
		return rerun(op)
	case "acknowledge":
		return "Acknowledged."
	}
	return "Your note is saved."
}

func settlement(op *models.Operation) string {
	switch op.State {
	case models.Unknown:
		return "The provider’s answer settled nothing. It is in the timeline."
	case models.NotSent:
		return "Settled: it did not happen. The agent’s retry will send it, or you can run it from its page."
	}
	return "Settled: it happened. Retries are told that it is done."
}

func rerun(op *models.Operation) string {
	switch op.State {
	case models.AwaitingApproval:
		return "It needs approval first."
	case models.Denied, models.NotSent:
		return "It was not sent. Its page says why."
	}
	return "Sent."
}

// reveal shows one masked value, once that is on record.
func (s *console) reveal(c echo.Context) error {
	op, err := s.operation(c)
	if err != nil {
		return err
	}
	path := c.FormValue("path")
	value, err := s.present(op).Reveal(path)
	if err != nil {
		return err
	}
	err = s.Store.Write(c.Request().Context(), func(tx *models.Tx) error {
		return tx.Record(actor(c), models.Event{OperationID: op.ID, Kind: models.EventRevealed, Subject: path})
	})
	if err != nil {
		return err
	}
	title := "The masked value"
	if path == present.ResultPath {
		title = "The result, unmasked"
	}
	return s.show(c, web.Secret{
		Title: title, Advice: "The operation’s timeline now says that you revealed it.",
		Text: value.Text, Back: local(c.FormValue("back")).RequestURI() + "#" + op.ID.String(),
	})
}

// operationCursor reads the cursor of a list that is oldest first.
func operationCursor(c echo.Context) (after models.OperationID, err error) {
	if cursor := c.QueryParam("cursor"); cursor != "" {
		if after, err = models.ParseOperationID(cursor); err != nil {
			return 0, badRequest("The cursor is not one that this list gave. Leave it out to start again.")
		}
	}
	return after, nil
}
