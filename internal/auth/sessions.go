package auth

import (
	"context"
	"errors"

	"countersign/models"
)

// Session is a new sign-in. Its token belongs in a cookie that lasts [SessionLifetime].
type Session struct {
	Token string
	User  models.User
}

// SignIn starts a session for the caller at an IP address. An unknown name, a
// disabled user and a wrong password are one and the same [models.ErrForbidden];
// too many of them are [ErrThrottled].
func (a *Accounts) SignIn(ctx context.Context, name, password, address string) (Session, error) {
	wrong := models.Refuse(models.ErrForbidden, "That name and password do not match.")
	return a.signInByPassword(ctx, name, password, address, wrong, func(*models.Tx, models.User) error { return nil })
}

func (a *Accounts) signInByPassword(ctx context.Context, name, password, address string, wrong error, also func(*models.Tx, models.User) error) (Session, error) {
	proven, ok, err := a.prove(ctx, name, password, address)
	if err != nil {
		return Session{}, err
	}
	if !ok {
		return Session{}, wrong
	}
	return a.startSession(ctx, address, func(tx *models.Tx) (models.User, error) {
		user, err := findUser(tx.View, name)
		if err != nil {
			return user, err
		}
		if user.Disabled || user.PasswordHash != proven.PasswordHash { // since it was checked
			return user, wrong
		}
		return user, also(tx, user)
	})
}

// prove checks a password, and counts a failure against the name and the address.
func (a *Accounts) prove(ctx context.Context, name, password, address string) (user models.User, ok bool, err error) {
	guesser := guesserOf(name, address)
	if err := a.throttle.admit(guesser, a.store.Now()); err != nil {
		return user, false, err
	}
	user, err = a.User(ctx, name)
	if err != nil && !errors.Is(err, models.ErrNotFound) {
		return user, false, err
	}
	done, err := a.turnToHash(ctx)
	if err != nil {
		return user, false, err
	}
	defer done()
	if err := a.throttle.admit(guesser, a.store.Now()); err != nil { // guesses sent together count one by one
		return user, false, err
	}
	if fits(password, user.PasswordHash) && !user.Disabled {
		return user, true, nil
	}
	a.throttle.fail(guesser, a.store.Now())
	// An unknown name may be a password in the wrong field, so it is not kept;
	// and waiting for the write would show which names are known.
	if failure := (models.Event{Kind: EventSignInFailed, Subject: user.Name, Detail: address}); user.Name != "" {
		a.store.WriteSoon(func(tx *models.Tx) error { return tx.Record(models.System, failure) })
	}
	return user, false, nil
}

// startSession signs in whomever identify returns, in the same transaction.
func (a *Accounts) startSession(ctx context.Context, address string, identify func(*models.Tx) (models.User, error)) (Session, error) {
	var session Session
	err := a.store.Write(ctx, func(tx *models.Tx) error {
		user, err := identify(tx)
		if err != nil {
			return err
		}
		if err := updateUser(tx, user.Actor(), user, "signed_in_at", tx.Now, models.Event{Kind: EventSignedIn, Detail: address}); err != nil {
			return err
		}
		if session.Token, err = issue(tx, sessionToken, user.Name); err != nil {
			return err
		}
		session.User, err = findUser(tx.View, user.Name)
		return err
	})
	if err != nil {
		return Session{}, err
	}
	return session, nil
}

// SessionUser returns the user whose session this is, or [models.ErrForbidden].
func (a *Accounts) SessionUser(ctx context.Context, token string) (models.User, error) {
	return a.holder(ctx, sessionToken, token)
}

// SignOut ends a session, if it has not ended already.
func (a *Accounts) SignOut(ctx context.Context, token string) error {
	return a.store.Write(ctx, func(tx *models.Tx) error {
		user, err := holder(tx.View, tx.Now, sessionToken, token)
		if errors.Is(err, models.ErrForbidden) {
			return nil
		}
		if err != nil {
			return err
		}
		return errors.Join(spend(tx, token), tx.Record(user.Actor(), models.Event{Kind: EventSignedOut, Subject: user.Name}))
	})
}

func (a *Accounts) holder(ctx context.Context, kind tokenKind, token string) (models.User, error) {
	return holder(a.store.Read(ctx), a.store.Now(), kind, token)
}
