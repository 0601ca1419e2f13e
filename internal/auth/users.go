package auth

import (
	"context"
	"errors"
	"regexp"
	"strings"

	"golang.org/x/text/unicode/norm"

	"countersign/models"
)

var userName = regexp.MustCompile(`^[\pL\pN][\pL\pM\pN ._@+'-]{0,63}$`)

// fold gives the form in which users' names are compared.
func fold(name string) string {
	return strings.ToLower(norm.NFKC.String(strings.Join(strings.Fields(models.Storable(name)), " ")))
}

// Users lists every user by name, disabled ones too.
func (a *Accounts) Users(ctx context.Context) ([]models.User, error) {
	var users []models.User
	err := a.store.Read(ctx).DB().Order("folded_name").Find(&users).Error
	return users, err
}

// User returns a user by name, in any letter case.
func (a *Accounts) User(ctx context.Context, name string) (models.User, error) {
	return findUser(a.store.Read(ctx), name)
}

// AddUser makes a user with a password. [Accounts.Invite] makes one without.
func (a *Accounts) AddUser(ctx context.Context, by models.Actor, name string, role models.Role, password string) error {
	hash, err := a.hash(ctx, password)
	if err != nil {
		return err
	}
	return a.manage(ctx, by, func(tx *models.Tx) error {
		_, err := addUser(tx, by, name, role, hash)
		return err
	})
}

func addUser(tx *models.Tx, by models.Actor, name string, role models.Role, passwordHash string) (models.User, error) {
	user := models.User{Name: strings.TrimSpace(name), FoldedName: fold(name), Role: role, PasswordHash: passwordHash, CreatedAt: tx.Now}
	if !userName.MatchString(user.Name) {
		return user, models.Refuse(models.ErrInvalid, "A name has 1 to 64 letters, digits, spaces or . _ @ + ' - and starts with a letter or digit.")
	}
	if err := checkRole(role); err != nil {
		return user, err
	}
	switch existing, err := findUser(tx.View, name); {
	case err == nil:
		return user, models.Refuse(models.ErrConflict, "There is already a user named %q.", existing.Name)
	case !errors.Is(err, models.ErrNotFound):
		return user, err
	}
	if err := withdraw(tx, "", setupLink); err != nil {
		return user, err
	}
	if err := tx.DB().Create(&user).Error; err != nil {
		return user, err
	}
	return user, tx.Record(by, models.Event{Kind: EventUserAdded, Subject: user.Name, Detail: string(role)})
}

func checkRole(role models.Role) error {
	if !role.Includes(models.Viewer) {
		return models.Refuse(models.ErrInvalid, "A role is admin, approver or viewer, not %q.", role)
	}
	return nil
}

// SetRole changes what a user may do.
func (a *Accounts) SetRole(ctx context.Context, by models.Actor, name string, role models.Role) error {
	if err := checkRole(role); err != nil {
		return err
	}
	return a.manage(ctx, by, func(tx *models.Tx) error {
		user, err := findUser(tx.View, name)
		if err != nil || user.Role == role {
			return err
		}
		if err := keepAnAdmin(tx, by, user); err != nil {
			return err
		}
		return updateUser(tx, by, user, "role", role, models.Event{Kind: EventRoleChanged, Detail: string(role)})
	})
}

// Disable shuts a user out, and ends their sessions, API tokens and links for good.
func (a *Accounts) Disable(ctx context.Context, by models.Actor, name string) error {
	return a.manage(ctx, by, func(tx *models.Tx) error {
		user, err := findUser(tx.View, name)
		if err != nil || user.Disabled {
			return err
		}
		if err := keepAnAdmin(tx, by, user); err != nil {
			return err
		}
		if err := withdraw(tx, user.Name, sessionToken, apiToken, inviteLink, signInLink); err != nil {
			return err
		}
		return updateUser(tx, by, user, "disabled", true, models.Event{Kind: EventUserDisabled})
	})
}

// Enable lets a disabled user sign in again.
func (a *Accounts) Enable(ctx context.Context, by models.Actor, name string) error {
	return a.manage(ctx, by, func(tx *models.Tx) error {
		user, err := findUser(tx.View, name)
		if err != nil || !user.Disabled {
			return err
		}
		return updateUser(tx, by, user, "disabled", false, models.Event{Kind: EventUserEnabled})
	})
}

// keepAnAdmin stops a person from locking everyone out of the console. Whoever
// has the command line can always add an admin again.
func keepAnAdmin(tx *models.Tx, by models.Actor, leaving models.User) error {
	if by != leaving.Actor() { // any other person who got this far is an admin, and stays one
		return nil
	}
	var others int64
	err := tx.DB().Model(&models.User{}).
		Where("role = ? AND NOT disabled AND password_hash <> '' AND name <> ?", models.Admin, leaving.Name).Count(&others).Error
	if err == nil && others == 0 {
		return models.Refuse(models.ErrConflict, "%s is the last admin who can sign in. Make someone else an admin first.", leaving.Name)
	}
	return err
}

func updateUser(tx *models.Tx, by models.Actor, user models.User, column string, value any, event models.Event) error {
	if err := tx.DB().Model(&user).Update(column, value).Error; err != nil {
		return err
	}
	event.Subject = user.Name
	return tx.Record(by, event)
}

func findUser(view models.View, name string) (user models.User, err error) {
	found := view.DB().Limit(1).Find(&user, "folded_name = ?", fold(name))
	if found.Error == nil && found.RowsAffected == 0 {
		return user, models.Refuse(models.ErrNotFound, "There is no user named %q.", name)
	}
	return user, found.Error
}

func findEnabledUser(view models.View, name string) (models.User, error) {
	user, err := findUser(view, name)
	if err == nil && user.Disabled {
		return user, models.Refuse(models.ErrConflict, "%s is disabled. Enable the account first.", user.Name)
	}
	return user, err
}
