package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"time"

	"judge/internal/core/access"
	"judge/internal/core/store"
)

// refusals shows how soon, and how, the server turns away what is beyond its limits.
func (b *bench) refusals(ctx context.Context) error {
	s, err := b.newServer(ctx)
	if err != nil {
		return err
	}
	defer s.stop()
	if err := s.start(b.judge, "--jobs", "0"); err != nil {
		return err
	}
	student, err := s.signIn(ctx, "student", store.Student)
	if err != nil {
		return err
	}
	token, err := s.Accounts.NewAPIToken(ctx, access.Operator, "student", "")
	if err != nil {
		return err
	}
	head := "POST /api/v1/submissions HTTP/1.1\r\nHost: judge\r\nAuthorization: Bearer " + token + "\r\nContent-Type: application/x-www-form-urlencoded\r\n"
	rows := [][]string{{"", "After", "Answer"}}
	for _, c := range [][2]string{
		{"A body of 1 GiB", head + "Content-Length: 1073741824\r\n\r\n"},
		{"Headers that never end", head},
		{"A body that never comes", head + "Content-Length: 1000\r\n\r\nproblem="},
	} {
		began := time.Now()
		answer, err := rawAnswer(strings.TrimPrefix(s.origin, "http://"), c[1])
		if rows = append(rows, []string{c[0], figure(time.Since(began)), answer}); err != nil {
			return err
		}
	}
	const mostRequests = 5000
	for sent := 1; sent <= mostRequests; sent++ {
		p, err := student.send(ctx, "/account", nil)
		if err != nil {
			return err
		}
		if p.status != http.StatusOK || sent == mostRequests {
			rows = append(rows, []string{fmt.Sprintf("A flood from one account: request %d", sent), figure(p.took), fmt.Sprint(p.status, " ", http.StatusText(p.status))})
			break
		}
	}
	printTable("Refusals", rows)
	return nil
}

func rawAnswer(address, request string) (string, error) {
	connection, err := net.Dial("tcp", address)
	if err != nil {
		return "", err
	}
	defer connection.Close()
	_ = connection.SetDeadline(time.Now().Add(time.Minute))
	if _, err := connection.Write([]byte(request)); err != nil {
		return "", err
	}
	response, err := http.ReadResponse(bufio.NewReader(connection), nil)
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return "The connection is closed", nil
	} else if err != nil {
		return "", err
	}
	defer response.Body.Close()
	text, err := io.ReadAll(io.LimitReader(response.Body, 200))
	return response.Status + " " + strings.TrimSpace(string(text)), err
}
