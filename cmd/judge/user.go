package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"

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
	if err := checkOwner(f.Data); err != nil {
		return err
	}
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

// courseFlag is for every command that acts in one course of the data folder.
type courseFlag struct {
	Course string `placeholder:"NAME" help:"The course's name or id (default: the oldest that has not ended)."`
}

// operator is the actor for the command, in that course.
func (f courseFlag) operator(ctx context.Context, a *app.App) (access.Actor, error) {
	return f.operatorFor(ctx, a, "")
}

// operatorFor chooses only among the courses of the account with a sign-in name, unless that is empty.
func (f courseFlag) operatorFor(ctx context.Context, a *app.App, member string) (access.Actor, error) {
	operator, err := a.Courses.Operator(ctx, f.Course, member)
	if operator.InSeveral {
		fmt.Fprintln(os.Stderr, message.New("course.chosen", "Number", operator.CourseID))
	}
	return operator, err
}

// printSecret prints a new password, token or link, and nothing else, on standard output.
func (f dataFlags) printSecret(ctx context.Context, create bool, issue func(*app.App) (string, error)) error {
	return f.withApp(ctx, create, nil, func(a *app.App) error {
		secret, err := issue(a)
		if err == nil && secret != "" {
			_, err = fmt.Println(secret)
		}
		return err
	})
}

type userCommand struct {
	Add        userAddCommand        `cmd:"" help:"Create an account and print its password, or add one that exists to a further course."`
	Password   userPasswordCommand   `cmd:"" help:"Give an account a new password and print it."`
	Token      userTokenCommand      `cmd:"" help:"Print a new API token for an account."`
	Link       userLinkCommand       `cmd:"" help:"Print a link that signs an account in once, within an hour."`
	Disconnect userDisconnectCommand `cmd:"" help:"Undo an account's ties to campus accounts and learning systems, or everyone's to one issuer."`
	dataFlags
	courseFlag
}

type userAddCommand struct {
	Name     string     `arg:"" help:"The sign-in name."`
	Role     store.Role `default:"student" enum:"student,assistant,instructor" help:"student, assistant or instructor."`
	Existing bool       `help:"Add the account of that name from another course, rather than create one."`
}

func (c userAddCommand) Run(ctx context.Context, parent *userCommand) error {
	return parent.printSecret(ctx, true, func(a *app.App) (string, error) {
		operator, err := parent.operator(ctx, a)
		if err != nil {
			return "", err
		}
		if c.Existing {
			return "", a.Courses.Enrol(ctx, operator, c.Name, c.Role)
		}
		return a.Courses.AddUser(ctx, operator, c.Name, c.Role)
	})
}

type userPasswordCommand struct {
	Name         string `arg:"" help:"The sign-in name."`
	RevokeTokens bool   `help:"Also revoke the account's API tokens, which otherwise go on working."`
}

func (c userPasswordCommand) Run(ctx context.Context, parent *userCommand) error {
	return parent.printSecret(ctx, false, func(a *app.App) (string, error) {
		// A password is the same in every course, so none has to be named.
		if _, err := a.Courses.Operator(ctx, parent.Course, c.Name); err != nil && parent.Course != "" {
			return "", err
		}
		reset, err := a.Accounts.ResetPassword(ctx, access.OperatorIn(0), c.Name, c.RevokeTokens)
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
		operator, err := parent.operatorFor(ctx, a, c.Name)
		if err != nil {
			return "", err
		}
		return a.Accounts.NewAPIToken(ctx, operator, c.Name, "judge user token")
	})
}

type userLinkCommand struct {
	Name      string `arg:"" help:"The sign-in name."`
	PublicURL string `name:"public-url" placeholder:"URL" help:"Where users reach the judge (default: where JUDGE_ADDR has it listen, or http://127.0.0.1:8080)."`
	// These are the server's, and come from its variables.
	Addr    string `hidden:"" default:"${addr}"`
	TLSCert string `hidden:"" name:"tls-cert"`
	TLSKey  string `hidden:"" name:"tls-key"`
}

// origin is the one that a server with these settings prints.
func (c userLinkCommand) origin() (string, error) {
	server := serveCommand{PublicURL: c.PublicURL}
	if c.PublicURL == "" {
		server.TLSCert, server.TLSKey = c.TLSCert, c.TLSKey
	}
	config, err := server.webConfig()
	if err != nil || config.PublicURL != nil {
		return strings.TrimRight(c.PublicURL, "/"), err
	}
	address, err := net.ResolveTCPAddr("tcp", c.Addr)
	if err != nil {
		return "", cannotListen("command.cannot-listen", "--addr", c.Addr, err)
	}
	if address.IP == nil {
		address.IP = net.IPv4zero
	}
	return originOf(address, config), nil
}

func (c userLinkCommand) Run(ctx context.Context, parent *userCommand) error {
	origin, err := c.origin()
	if err != nil {
		return err
	}
	return parent.printSecret(ctx, false, func(a *app.App) (string, error) {
		secret, err := a.Accounts.OperatorsLink(ctx, c.Name)
		return origin + "/signin/link/" + secret, err
	})
}

type userDisconnectCommand struct {
	Name   string `arg:"" optional:"" help:"The sign-in name."`
	Issuer string `placeholder:"URL" help:"In place of a name: undo every tie to this OpenID Connect issuer."`
}

func (c userDisconnectCommand) Run(ctx context.Context, parent *userCommand) error {
	if (c.Name == "") == (c.Issuer == "") {
		return message.New("user.name-or-issuer")
	}
	return parent.withApp(ctx, false, nil, func(a *app.App) error {
		if c.Issuer != "" {
			count, err := a.Accounts.DisconnectIssuer(ctx, c.Issuer)
			if err == nil {
				fmt.Println(message.New("user.issuer-disconnected", "Number", count, "Value", c.Issuer))
			}
			return err
		}
		operator := access.OperatorIn(0)
		identities, err := a.Accounts.Identities(ctx, operator, c.Name)
		identities = slices.DeleteFunc(identities, func(i store.Identity) bool { return i.Provider == store.PasswordProvider })
		if err == nil && len(identities) == 0 {
			return message.New("user.not-connected", "Name", c.Name)
		}
		for _, identity := range identities {
			if err := a.Accounts.Disconnect(ctx, operator, c.Name, identity); err != nil {
				return err
			}
			fmt.Println(message.New("log.disconnected", "Name", c.Name, "Value", identity.Provider))
		}
		return err
	})
}
