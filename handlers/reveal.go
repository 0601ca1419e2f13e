package handlers

import (
	"github.com/labstack/echo/v4"

	"countersign/internal/present"
	"countersign/models"
	"countersign/web"
)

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
