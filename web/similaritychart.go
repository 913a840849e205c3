package web

import (
	"slices"
	"strconv"

	"judge/internal/core/store"
)

// spreadChart is a histogram of each student's highest score, with a line at the threshold.
type spreadChart struct {
	Bars      []spreadBar
	Ticks     []point
	Threshold float64
}

type spreadBar struct {
	X, Top, Width, Height float64
	From, To, Students    int
}

func newSpreadChart(spread store.SimilaritySpread) spreadChart {
	const left, right, top, bottom, gap, lowest = 28.0, 532.0, 40.0, 150.0, 3.0, 3.0
	across := func(score float64) float64 { return left + score*(right-left) }
	chart, bins := spreadChart{Threshold: across(spread.Threshold)}, len(spread.Closest)
	for percent := 0; percent <= 100; percent += 25 {
		chart.Ticks = append(chart.Ticks, point{X: across(float64(percent) / 100), Label: strconv.Itoa(percent) + "%"})
	}
	for i, students := range spread.Closest {
		if students == 0 {
			continue
		}
		// Two students among thousands are what the chart is for, so no bar is too low to see.
		height := max(lowest, (bottom-top)*float64(students)/float64(slices.Max(spread.Closest)))
		chart.Bars = append(chart.Bars, spreadBar{
			X: across((float64(i) + 0.5) / float64(bins)), Top: bottom - height, Width: (right-left)/float64(bins) - gap, Height: height,
			From: 100 * i / bins, To: 100 * (i + 1) / bins, Students: students,
		})
	}
	return chart
}

// Left is the bar's edge. X is its middle.
func (b spreadBar) Left() float64 { return b.X - b.Width/2 }
