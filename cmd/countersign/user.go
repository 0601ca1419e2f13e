package main

import (
	"context"

	"countersign/internal/auth"
	"countersign/models"
)

type userCmd struct {
	Add      userAddCmd      `cmd:"" help:"Add a user."`
	List     userListCmd     `cmd:"" help:"List the users."`
	Password userPasswordCmd `cmd:"" help:"Set a user's password, and sign them out everywhere."`
	Disable  userDisableCmd  `cmd:"" help:"Shut a user out, and end their sessions and API tokens."`
	Enable   userEnableCmd   `cmd:"" help:"Let a disabled user sign in again."`
	Token    userTokenCmd    `cmd:"" help:"Print a new API token that has the user's role."`
}

type userName struct {
	Name string `arg:"" help:"The name that the person signs in with."`
}

type userAddCmd struct {
	userName
	Role models.Role `required:"" enum:"admin,approver,viewer" placeholder:"ROLE" help:"admin, approver or viewer."`
	passwordFlag
}

func (c *userAddCmd) Run(ctx context.Context, flags *storeFlags) error {
	if !c.available() {
		return flags.withAccounts(ctx, func(accounts *auth.Accounts) error {
			token, err := accounts.Invite(ctx, models.CommandLine, c.Name, c.Role)
			if err == nil {
				tell("%s has no password yet. They can choose one at the console's address followed by %s", c.Name, auth.LinkPath(token))
			}
			return err
		})
	}
	password, err := c.read(ctx)
	if err != nil {
		return err
	}
	return flags.withAccounts(ctx, func(accounts *auth.Accounts) error {
		return accounts.AddUser(ctx, models.CommandLine, c.Name, c.Role, password)
	})
}

type userPasswordCmd struct {
	userName
	passwordFlag
}

func (c *userPasswordCmd) Run(ctx context.Context, flags *storeFlags) error {
	return flags.withAccounts(ctx, func(accounts *auth.Accounts) error {
		if _, err := accounts.User(ctx, c.Name); err != nil {
			return err
		}
		password, err := c.read(ctx)
		if err != nil {
			return err
		}
		return accounts.SetPassword(ctx, models.CommandLine, c.Name, password)
	})
}

type (
	userDisableCmd userName
	userEnableCmd  userName
	userListCmd    struct{}
)

func (c *userDisableCmd) Run(ctx context.Context, flags *storeFlags) error {
	return flags.withAccounts(ctx, func(accounts *auth.Accounts) error { return accounts.Disable(ctx, models.CommandLine, c.Name) })
}

func (c *userEnableCmd) Run(ctx context.Context, flags *storeFlags) error {
	return flags.withAccounts(ctx, func(accounts *auth.Accounts) error { return accounts.Enable(ctx, models.CommandLine, c.Name) })
}

type userTokenCmd struct {
	userName
	Revoke bool `help:"End all of the user's API tokens instead."`
}

func (c *userTokenCmd) Run(ctx context.Context, flags *storeFlags) error {
	return flags.withAccounts(ctx, func(accounts *auth.Accounts) error {
		if c.Revoke {
			return accounts.RevokeAPITokens(ctx, models.CommandLine, c.Name)
		}
		return printToken(accounts.AddAPIToken(ctx, models.CommandLine, c.Name))
	})
}

func (*userListCmd) Run(ctx context.Context, flags *storeFlags) error {
	return flags.withAccounts(ctx, func(accounts *auth.Accounts) error {
		users, err := accounts.Users(ctx)
		if err != nil {
			return err
		}
		if len(users) == 0 {
			tell("There is no user yet. Add one with: countersign user add NAME --role admin")
			return nil
		}
		rows := [][]string{{"NAME", "ROLE", "STATUS", "LAST SIGNED IN"}}
		for _, user := range users {
			status := "active"
			switch {
			case user.Disabled:
				status = "disabled"
			case user.Invited():
				status = "invited"
			}
			rows = append(rows, []string{user.Name, string(user.Role), status, when(user.SignedInAt)})
		}
		return printTable(rows)
	})
}
