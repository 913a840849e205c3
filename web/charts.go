package web

import (
	"fmt"
	"strconv"
	"strings"

	"judge/internal/service/overview"
	"judge/internal/value/problem"
	"judge/internal/value/report"
)

// The plot's edges, within a picture of 560 by 250.
const (
	plotLeft, plotRight = 64.0, 530.0
	plotTop, plotBottom = 24.0, 210.0
)

type point struct {
	X, Y  float64
	Label string
	// Over means that the run was stopped at the limit.
	Over bool
}

// growthChart plots a program's cost, as a share of its limit, at each step of a scale.
type growthChart struct {
	Program, Reference []point
	Limit              string
}

func newGrowthChart(g report.Growth) growthChart {
	chart := growthChart{Limit: plainNumber(float64(g.LimitMillis)/1000) + " s"}
	height := func(share float64) float64 { return plotBottom - min(1, share)*(plotBottom-plotTop) }
	for i, p := range g.Points {
		x := plotLeft + (plotRight-plotLeft)*float64(i)/float64(max(1, len(g.Points)-1))
		share := float64(p.Usage.CPUMillis) / float64(g.LimitMillis)
		if g.Verdict == problem.MemoryLimit {
			share, chart.Limit = float64(p.Usage.MemoryKiB)/float64(g.LimitKiB), byteSize(g.LimitKiB<<10)
		} else {
			chart.Reference = append(chart.Reference, point{X: x, Y: height(p.ReferenceMillis() / float64(g.LimitMillis))})
		}
		if p.Verdict == g.Verdict {
			share = 1
		}
		chart.Program = append(chart.Program, point{X: x, Y: height(share), Label: shortNumber(p.Value), Over: p.Verdict == g.Verdict})
	}
	return chart
}

// Line is the points attribute of a polyline.
func (growthChart) Line(points []point) string {
	var line strings.Builder
	for _, p := range points {
		fmt.Fprintf(&line, "%.1f,%.1f ", p.X, p.Y)
	}
	return line.String()
}

// shortNumber writes a large power of ten with an exponent.
func shortNumber(value int64) string {
	digits := strconv.FormatInt(value, 10)
	if zeros := len(digits) - 1; zeros > 3 && zeros < 10 && strings.TrimRight(digits, "0") == "1" {
		return "10" + string([]rune("⁰¹²³⁴⁵⁶⁷⁸⁹")[zeros])
	}
	return digits
}

// dayBar is one day's submissions, with the accepted ones at the bottom.
type dayBar struct {
	overview.Day
	X, Top, Middle           float64
	Accepted                 int
	AcceptedSize, OthersSize float64
	Labelled                 bool
}

func newDayBars(days []overview.Day) []dayBar {
	most := 1
	for _, day := range days {
		most = max(most, day.Total)
	}
	unit := (plotBottom - plotTop) / float64(most)
	bars := make([]dayBar, len(days))
	for i, day := range days {
		bar := dayBar{Day: day, X: 30 + (plotRight-30)*float64(i)/float64(max(1, len(days)-1)), Accepted: day.Verdicts[problem.Accepted], Labelled: i%4 == 0}
		bar.AcceptedSize, bar.OthersSize = float64(bar.Accepted)*unit, float64(day.Total-bar.Accepted)*unit
		bar.Middle = plotBottom - bar.AcceptedSize
		bar.Top = bar.Middle - bar.OthersSize
		bars[i] = bar
	}
	return bars
}
