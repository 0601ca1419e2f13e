package auth

import (
	"context"
	"crypto/sha256"
	"errors"
	"regexp"
	"time"

	"countersign/models"
)

// clientName leaves out what is special in the patterns of rules.
var clientName = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9._@-]{0,63}$`)

// leaseLength is how long a client's token is believed without another look at the
// store. Whatever ends a token waits this long before it reports success, so by
// then no process takes it.
const leaseLength = 50 * time.Millisecond

type lease struct {
	client string
	began  time.Time // before the store was read
}

// Client returns the name of the client whose token this is. A bad token is
// [models.ErrForbidden]; any other error means that the store is away.
func (a *Accounts) Client(ctx context.Context, token string) (name string, err error) {
	if !clientToken.matches(token) {
		return "", clientToken.refusal()
	}
	sum, now := [sha256.Size]byte(digest(token)), time.Now()
	if held, ok := a.leases.Load(sum); ok && now.Sub(held.(lease).began) < leaseLength {
		return held.(lease).client, nil
	}
	err = a.store.Read(a.store.Briskly(ctx)).Scan("SELECT name FROM clients WHERE token_digest = $1", []any{sum[:]}, &name)
	if errors.Is(err, models.ErrNotFound) {
		return "", clientToken.refusal()
	} else if err == nil {
		a.leases.Store(sum, lease{name, now})
	}
	return name, err
}

// Clients lists every client by name, revoked ones too.
func (a *Accounts) Clients(ctx context.Context) ([]models.Client, error) {
	var clients []models.Client
	err := a.store.Read(ctx).DB().Order("LOWER(name), name").Find(&clients).Error
	return clients, err
}

// AddClient makes a client and returns its token, which cannot be had again.
func (a *Accounts) AddClient(ctx context.Context, by models.Actor, name string) (token string, err error) {
	if !clientName.MatchString(name) {
		return "", models.Refuse(models.ErrInvalid, "A client's name has 1 to 64 letters, digits, dots, dashes, underscores or @, and starts with a letter or digit: support-bot, for example.")
	}
	return a.issueToClient(ctx, by, EventClientAdded, name, func(tx *models.Tx) error {
		switch _, err := findClient(tx.View, name); {
		case err == nil:
			return models.Refuse(models.ErrConflict, "There is already a client named %q. Rotate its token to get a new one.", name)
		case !errors.Is(err, models.ErrNotFound):
			return err
		}
		return tx.DB().Create(&models.Client{Name: name, CreatedAt: tx.Now}).Error
	})
}

// RotateClient gives a client, revoked or not, a new token in place of its last.
func (a *Accounts) RotateClient(ctx context.Context, by models.Actor, name string) (token string, err error) {
	defer time.Sleep(leaseLength)
	return a.issueToClient(ctx, by, EventClientRotated, name, func(tx *models.Tx) error {
		_, err := findClient(tx.View, name)
		return err
	})
}

func (a *Accounts) issueToClient(ctx context.Context, by models.Actor, event models.EventKind, name string, prepare func(*models.Tx) error) (string, error) {
	token := clientToken.generate()
	err := a.manage(ctx, by, func(tx *models.Tx) error {
		if err := prepare(tx); err != nil {
			return err
		}
		if _, err := tx.Exec("UPDATE clients SET token_digest = $1, token_hint = $2, issued_at = $3, revoked_at = 0 WHERE name = $4",
			digest(token), token[len(token)-4:], int64(tx.Now), name); err != nil {
			return err
		}
		return tx.Record(by, models.Event{Kind: event, Subject: name})
	})
	if err != nil {
		return "", err
	}
	return token, nil
}

// RevokeClient ends a client's token. Its name, keys and history stay.
func (a *Accounts) RevokeClient(ctx context.Context, by models.Actor, name string) error {
	defer time.Sleep(leaseLength)
	return a.manage(ctx, by, func(tx *models.Tx) error {
		if client, err := findClient(tx.View, name); err != nil || client.Revoked() {
			return err
		}
		if _, err := tx.Exec("UPDATE clients SET token_digest = NULL, token_hint = '', revoked_at = $1 WHERE name = $2", int64(tx.Now), name); err != nil {
			return err
		}
		return tx.Record(by, models.Event{Kind: EventClientRevoked, Subject: name})
	})
}

func findClient(view models.View, name string) (client models.Client, err error) {
	found := view.DB().Limit(1).Find(&client, "name = ?", models.Storable(name))
	if found.Error == nil && found.RowsAffected == 0 {
		return client, models.Refuse(models.ErrNotFound, "There is no client named %q.", name)
	}
	return client, found.Error
}
