package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"
)

// similarity times `judge similarity --json`, from starting the process to the last pair that it prints.
func (b *bench) similarity(ctx context.Context) error {
	classes := []*generatedClass{{size: b.Students}, {size: b.BigClass}, {size: b.BigClass, allCopies: true}}
	var contenders []contender
	for i, class := range classes {
		class.dir = filepath.Join(b.dir, fmt.Sprint("class-", i))
		if err := class.write(); err != nil {
			return err
		}
		contenders = append(contenders, contender{class.name(), func() error { return b.timeSimilarity(ctx, class) }})
	}
	medians, err := race(b.Repeat, 0, contenders)
	if err != nil {
		return err
	}
	rows := [][]string{{"Programs of 200 lines", "Time", "Ratio", "CPU", "Ratio", "Peak memory", "Planted copies at the top"}}
	for _, class := range classes {
		planted, err := class.plantedAtTop()
		if err != nil {
			return err
		}
		took, cpu := medians[class.name()], percentile(class.cpu, 50)
		rows = append(rows, []string{
			class.name(), figure(took), ratio(took, medians[classes[0].name()]), figure(cpu), ratio(cpu, percentile(classes[0].cpu, 50)),
			fmt.Sprintf("%d MiB", class.peakKiB>>10), planted,
		})
	}
	printTable("Similarity", rows)
	if b.IRPlag == "" {
		return nil
	}
	return b.irPlag(ctx)
}

// timeSimilarity prints to a file, so that this process stays small: a child's peak memory starts at its parent's.
func (b *bench) timeSimilarity(ctx context.Context, class *generatedClass) error {
	report, err := os.Create(class.dir + ".json")
	if err != nil {
		return err
	}
	defer report.Close()
	command := exec.CommandContext(ctx, b.judge, "similarity", class.dir, "--json")
	command.Stdout, command.Stderr = report, os.Stderr
	if err := command.Run(); err != nil {
		return err
	}
	class.cpu = append(class.cpu, command.ProcessState.UserTime()+command.ProcessState.SystemTime())
	class.peakKiB = max(class.peakKiB, peakKiB(command.ProcessState))
	return nil
}

// measured is what the runs on one class took.
type measured struct {
	cpu     []time.Duration
	peakKiB int64
}

type similarPair struct {
	A, B  string
	Score float64
}

func pairsIn(report []byte) ([]similarPair, error) {
	var parsed struct{ Pairs []similarPair }
	err := json.Unmarshal(report, &parsed)
	return parsed.Pairs, err
}

// plantedAtTop shows that the timed runs did their job.
func (c *generatedClass) plantedAtTop() (string, error) {
	if c.allCopies {
		return "–", nil
	}
	report, err := os.ReadFile(c.dir + ".json")
	if err != nil {
		return "", err
	}
	pairs, err := pairsIn(report)
	planted, found := c.size/copyEvery, 0
	for _, pair := range pairs[:min(len(pairs), planted)] {
		if pair.B == pair.A+copySuffix || pair.A == pair.B+copySuffix {
			found++
		}
	}
	return fmt.Sprintf("%d of %d", found, planted), err
}
