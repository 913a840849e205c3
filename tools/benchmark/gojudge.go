package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"mime/multipart"
	"net/http"
	"os"
	"time"
)

// goJudge calls a running go-judge's REST API.
type goJudge struct {
	ctx context.Context
	url string
}

type goJudgeFile struct {
	Content *string `json:"content,omitempty"`
	ID      string  `json:"fileId,omitempty"`
	Name    string  `json:"name,omitempty"`
	Max     int     `json:"max,omitempty"`
}

type goJudgeCommand struct {
	Args          []string               `json:"args"`
	Env           []string               `json:"env,omitempty"`
	Files         []goJudgeFile          `json:"files"`
	CPULimit      time.Duration          `json:"cpuLimit"`
	ClockLimit    time.Duration          `json:"clockLimit"`
	MemoryLimit   int64                  `json:"memoryLimit"`
	ProcLimit     int                    `json:"procLimit"`
	CopyIn        map[string]goJudgeFile `json:"copyIn,omitempty"`
	CopyOutCached []string               `json:"copyOutCached,omitempty"`
}

type goJudgeResult struct {
	Status  string            `json:"status"`
	Error   string            `json:"error"`
	Files   map[string]string `json:"files"`
	FileIDs map[string]string `json:"fileIds"`
}

func (g goJudge) call(method, path, contentType string, body io.Reader) ([]byte, error) {
	request, err := http.NewRequestWithContext(g.ctx, method, g.url+path, body)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", contentType)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	reply, err := io.ReadAll(response.Body)
	if err == nil && response.StatusCode != http.StatusOK {
		err = fmt.Errorf("go-judge answered %s: %.300s", response.Status, reply)
	}
	return reply, err
}

// upload stores a file ahead of time, as the judge has its tests ahead of time.
func (g goJudge) upload(path string) (stored goJudgeFile, err error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return stored, err
	}
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	file, err := form.CreateFormFile("file", "file")
	if err == nil {
		_, err = file.Write(content)
	}
	if err := errors.Join(err, form.Close()); err != nil {
		return stored, err
	}
	reply, err := g.call(http.MethodPost, "/file", form.FormDataContentType(), &body)
	if err == nil {
		err = json.Unmarshal(reply, &stored.ID)
	}
	return stored, err
}

func (g goJudge) forget(file goJudgeFile) {
	_, _ = g.call(http.MethodDelete, "/file/"+file.ID, "", nil)
}

// run fails unless the command ends normally.
func (g goJudge) run(command goJudgeCommand, input goJudgeFile) (goJudgeResult, error) {
	command.Files = []goJudgeFile{input, {Name: "stdout", Max: 8 << 20}, {Name: "stderr", Max: 64 << 10}}
	command.CPULimit, command.ClockLimit, command.MemoryLimit, command.ProcLimit = time.Minute, 2*time.Minute, 1<<30, 256
	request, err := json.Marshal(map[string][]goJudgeCommand{"cmd": {command}})
	if err != nil {
		return goJudgeResult{}, err
	}
	reply, err := g.call(http.MethodPost, "/run", "application/json", bytes.NewReader(request))
	var results []goJudgeResult
	if err == nil {
		err = json.Unmarshal(reply, &results)
	}
	if err != nil || len(results) != 1 || results[0].Status != "Accepted" {
		return goJudgeResult{}, errors.Join(err, fmt.Errorf("%s in go-judge: %.600s", command.Args[0], reply))
	}
	return results[0], nil
}
