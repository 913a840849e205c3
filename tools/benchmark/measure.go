package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"text/tabwriter"
	"time"
)

// contender is one way of doing the same piece of work.
type contender struct {
	name string
	do   func() error
}

// race gives each contender's median. They take turns, so that a change in the machine's mood hits all alike. Each has
// one turn first that does not count.
func race(repeat int, pause time.Duration, contenders []contender) (map[string]time.Duration, error) {
	times := map[string][]time.Duration{}
	for range repeat + 1 {
		for _, c := range contenders {
			time.Sleep(pause)
			began := time.Now()
			if err := c.do(); err != nil {
				return nil, fmt.Errorf("%s: %w", c.name, err)
			}
			times[c.name] = append(times[c.name], time.Since(began))
		}
	}
	medians := map[string]time.Duration{}
	for name, all := range times {
		medians[name] = percentile(counted(all, repeat), 50)
	}
	return medians, nil
}

// counted gives those of a contender's turns in a race that count.
func counted[Turn any](turns []Turn, repeat int) []Turn { return turns[max(0, len(turns)-repeat):] }

func percentile(times []time.Duration, percent int) time.Duration {
	if len(times) == 0 {
		return 0
	}
	return slices.Sorted(slices.Values(times))[min(len(times)-1, len(times)*percent/100)]
}

// figure is a dash for what was not measured.
func figure(d time.Duration) string {
	switch {
	case d == 0:
		return "–"
	case d < 10*time.Millisecond:
		return fmt.Sprintf("%.2f ms", d.Seconds()*1000)
	case d < time.Second:
		return fmt.Sprintf("%.0f ms", d.Seconds()*1000)
	default:
		return fmt.Sprintf("%.2f s", d.Seconds())
	}
}

func ratio(a, b time.Duration) string {
	if a == 0 || b == 0 {
		return "–"
	}
	return fmt.Sprintf("%.2f×", float64(a)/float64(b))
}

func printTable(title string, rows [][]string) {
	fmt.Printf("\n%s\n", title)
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 3, ' ', 0)
	for _, row := range rows {
		fmt.Fprintln(table, "  "+strings.Join(row, "\t"))
	}
	_ = table.Flush() // Standard output has nowhere to report its failure.
}

// output runs a command, and puts what it said into its error.
func output(command *exec.Cmd) ([]byte, error) {
	var complaints bytes.Buffer
	command.Stderr = &complaints
	out, err := command.Output()
	if err != nil {
		err = fmt.Errorf("%s: %w: %.2000s", command.Args[0], err, complaints.String())
	}
	return out, err
}
