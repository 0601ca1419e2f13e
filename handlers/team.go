package handlers

import (
	"github.com/labstack/echo/v4"

	"countersign/internal/auth"
	"countersign/models"
	"countersign/web"
)

func (s *console) showTeam(c echo.Context) error {
	users, err := s.Accounts.Users(c.Request().Context())
	if err != nil {
		return err
	}
	return s.show(c, web.Team{Users: users})
}

func (s *console) invite(c echo.Context) error {
	token, err := s.Accounts.Invite(c.Request().Context(), actor(c), c.FormValue("name"), models.Role(c.FormValue("role")))
	if err != nil {
		return err
	}
	return s.showInvitation(c, token)
}

func (s *console) reinvite(c echo.Context) error {
	token, err := s.Accounts.Reinvite(c.Request().Context(), actor(c), c.FormValue("name"))
	if err != nil {
		return err
	}
	return s.showInvitation(c, token)
}

func (s *console) showInvitation(c echo.Context, token string) error {
	return s.show(c, web.Secret{
		Title:  "Invitation for " + c.FormValue("name"),
		Advice: "Send them this link yourself. It works once, for a week, and cannot be shown again.",
		Text:   s.origin(c) + auth.LinkPath(token),
		Back:   "/team",
	})
}

func (s *console) setRole(c echo.Context) error {
	name, role := c.FormValue("name"), c.FormValue("role")
	if err := s.Accounts.SetRole(c.Request().Context(), actor(c), name, models.Role(role)); err != nil {
		return err
	}
	return s.done(c, name+" now has the role "+role+".")
}

func (s *console) showAccount(c echo.Context) error { return s.show(c, web.Account{}) }

func (s *console) changePassword(c echo.Context) error {
	session, err := s.Accounts.ChangePassword(c.Request().Context(), actor(c), c.FormValue("current"), c.FormValue("password"), c.RealIP())
	if err != nil {
		return err
	}
	s.keepSession(c, session)
	return s.done(c, "Your password is changed.")
}

func (s *console) addAPIToken(c echo.Context) error {
	token, err := s.Accounts.AddAPIToken(c.Request().Context(), actor(c), user(c).Name)
	if err != nil {
		return err
	}
	return s.show(c, web.Secret{
		Title:  "Your new API token",
		Advice: "Send it as Authorization: Bearer TOKEN. Only a hash is stored, so it cannot be shown again.",
		Text:   token,
		Back:   "/account",
	})
}

func (s *console) revokeAPITokens(c echo.Context) error {
	if err := s.Accounts.RevokeAPITokens(c.Request().Context(), actor(c), user(c).Name); err != nil {
		return err
	}
	return s.done(c, "All your API tokens are revoked.")
}
