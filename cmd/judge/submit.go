package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"judge/internal/base/message"
	"judge/internal/client"
	"judge/internal/core/queue"
	"judge/internal/judging/expansion"
	"judge/internal/value/problem"
	"judge/internal/value/program"
)

type submitCommand struct {
	Files      []string `arg:"" name:"file" sep:"none" help:"The program to submit: a file, several files, a folder or a zip."`
	Problem    string   `placeholder:"ID" help:"The problem (default: expansion)."`
	Assignment string   `placeholder:"TITLE" help:"The title or id of the assignment that it counts for, if the problem is in several (default: the open one that is due next)."`
	Course     string   `placeholder:"NAME" help:"The name or id of one of your courses (default: the one in which the token was made)."`
	Server     string   `required:"" placeholder:"URL" help:"The judge's address."`
	Token      string   `required:"" help:"An API token from your account page; best given in the environment."`
	Lang       string   `placeholder:"ID" help:"The language, if the extension does not tell it."`
	JSON       bool     `name:"json" help:"Print the report as JSON."`
	encodingFlag
}

// send hands the program in, says what was left out of it, and gives the submission's id.
func (c submitCommand) send(ctx context.Context, judge client.Client) (string, error) {
	project, err := readProject(c.Files, c.encoding())
	if err != nil {
		return "", err
	}
	file, notices, err := project.Pack()
	if err != nil {
		return "", err
	}
	printNotices(message.English.Texts(notices))
	// If the encoding is empty, the server uses the account's setting.
	accepted, err := judge.Send(ctx, c.Problem, c.Assignment, program.Source{Language: c.Lang, Files: []program.File{file}, Encoding: c.encoding()})
	printNotices(accepted.Notices)
	return accepted.ID, err
}

func (c submitCommand) Run(ctx context.Context) (err error) {
	if c.Problem == "" {
		c.Problem = expansion.ID
		fmt.Fprintln(os.Stderr, "Sending this to the built-in problem, the Expansion Game. Use --problem for another.")
	}
	judge := client.Client{Server: c.Server, Token: c.Token, Course: c.Course}
	id, err := c.send(ctx, judge)
	if err != nil {
		return err
	}
	fmt.Fprintf(os.Stderr, "Submitted: %s/submissions/%s\n", c.Server, id)

	var task problem.Problem
	if c.Problem == expansion.ID {
		task = expansion.New(problem.Suite{})
	}
	status, out, told := newStatusLine(), newReportPrinter(os.Stdout, task), c.JSON
	final, err := judge.Follow(ctx, id, func(s client.Submission) {
		if status.clear(); s.Status == "done" && !told {
			if told = true; s.Assignment != nil {
				out.line("Assignment: " + serverText(s.Assignment.Title).Error())
			}
			out.report(reportOf(s.Public, s.UnitTested))
		}
		status.show(progressOf(s))
	})
	if status.clear(); err != nil {
		return err
	}
	if c.JSON {
		err = printJSON(final)
	} else {
		out.remoteExplanation(final.Public)
	}
	switch {
	case err != nil || final.Verdict == problem.Accepted:
		return err
	case final.Verdict == problem.JudgeError:
		return errors.New("the judge failed; this costs you nothing, and your instructor can see it")
	default:
		return errNotAccepted
	}
}

func progressOf(s client.Submission) string {
	switch s.Status {
	case "queued":
		place := fmt.Sprintf("Number %d in the queue…", s.Place)
		if s.WaitSeconds == 0 {
			return place
		}
		return place + " " + message.English.Text(queue.Standing{Wait: time.Duration(s.WaitSeconds) * time.Second, MayGrow: s.WaitMayGrow}.Estimate())
	case "running":
		return fmt.Sprintf("%d of %d tests done…", len(s.Tests), s.TestCount)
	}
	if s.Explaining {
		return "Looking for a small input that fails…"
	}
	return ""
}
