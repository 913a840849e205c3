package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"judge/internal/app"
	"judge/internal/base/message"
	"judge/internal/core/access"
	"judge/internal/core/runners"
	"judge/internal/core/store"
)

// dataFlags are for every command that uses the data folder.
type dataFlags struct {
	Data string `default:"judge-data" placeholder:"DIR" help:"The data folder (default: judge-data)."`
}

// withApp opens the data folder for the length of use. Unless create is set, it must exist already.
func (f dataFlags) withApp(ctx context.Context, create bool, r runners.Runners, use func(*app.App) error) error {
	if _, err := os.Stat(filepath.Join(f.Data, app.DatabaseName)); errors.Is(err, os.ErrNotExist) {
		if !create {
			return message.New("data.missing", "Path", f.Data)
		}
		fmt.Fprintln(os.Stderr, "Starting a new data folder in", f.Data)
	}
	a, err := app.Open(ctx, app.Config{Dir: f.Data, Runners: r})
	if err != nil {
		return err
	}
	return errors.Join(use(a), a.Close())
}

// printSecret prints a new password or token, and nothing else, on standard output.
func (f dataFlags) printSecret(ctx context.Context, create bool, issue func(*app.App) (string, error)) error {
	return f.withApp(ctx, create, nil, func(a *app.App) error {
		secret, err := issue(a)
		if err == nil {
			_, err = fmt.Println(secret)
		}
		return err
	})
}

type userCommand struct {
	Add      userAddCommand      `cmd:"" help:"Create an account and print its password."`
	Password userPasswordCommand `cmd:"" help:"Give an account a new password and print it."`
	Token    userTokenCommand    `cmd:"" help:"Print a new API token for an account."`
	dataFlags
}

type userAddCommand struct {
	Name string     `arg:"" help:"The sign-in name."`
	Role store.Role `default:"student" enum:"student,assistant,instructor" help:"student, assistant or instructor."`
}

func (c userAddCommand) Run(ctx context.Context, parent *userCommand) error {
	return parent.printSecret(ctx, true, func(a *app.App) (string, error) { return a.Courses.AddUser(ctx, access.Operator, c.Name, c.Role) })
}

type userPasswordCommand struct {
	Name         string `arg:"" help:"The sign-in name."`
	RevokeTokens bool   `help:"Also revoke the account's API tokens, which otherwise go on working."`
}

func (c userPasswordCommand) Run(ctx context.Context, parent *userCommand) error {
	return parent.printSecret(ctx, false, func(a *app.App) (string, error) {
		reset, err := a.Accounts.ResetPassword(ctx, access.Operator, c.Name, c.RevokeTokens)
		switch {
		case err != nil || reset.APITokens == 0:
		case c.RevokeTokens:
			fmt.Fprintln(os.Stderr, message.New("user.tokens-revoked", "Count", reset.APITokens))
		default:
			fmt.Fprintln(os.Stderr, message.New("user.tokens-live", "Name", c.Name, "Count", reset.APITokens))
		}
		return reset.Password, err
	})
}

type userTokenCommand struct {
	Name string `arg:"" help:"The sign-in name."`
}

func (c userTokenCommand) Run(ctx context.Context, parent *userCommand) error {
	return parent.printSecret(ctx, false, func(a *app.App) (string, error) {
		return a.Accounts.NewAPIToken(ctx, access.Operator, c.Name, "judge user token")
	})
}
