package main

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"judge/internal/value/problem"
)

const (
	maxShownFrames = 8
	tileWidth      = 3
)

var superscript = strings.NewReplacer("0", "⁰", "1", "¹", "2", "²", "3", "³", "4", "⁴", "5", "⁵", "6", "⁶", "7", "⁷", "8", "⁸", "9", "⁹")

// rows draws a frame. With marks, a tile taken in that frame shows its mark as a raised number.
func (s reportPrinter) rows(picture problem.Picture, frame int, marks bool) []string {
	var rows []string
	for tiles := range slices.Chunk(picture.Tiles, picture.Cols) {
		var row strings.Builder
		for _, tile := range tiles {
			text, style := ".", faint
			if tile.Solid {
				text = "#"
			} else if tile.Owner > 0 && tile.Frame <= frame {
				text, style = strconv.Itoa(tile.Owner), ownerStyles[(tile.Owner-1)%len(ownerStyles)]
				if marks && tile.Frame == frame && tile.Mark > 0 {
					text += superscript.Replace(strconv.Itoa(tile.Mark))
				}
			}
			row.WriteString(s.paint(style, fmt.Sprintf("%-*s", tileWidth, text)))
		}
		rows = append(rows, row.String())
	}
	return rows
}

func (s reportPrinter) frame(picture problem.Picture, frame int) {
	for _, row := range s.rows(picture, frame, true) {
		s.line("    " + strings.TrimRight(row, " "))
	}
}

func (s reportPrinter) replay(picture problem.Picture) {
	s.heading("Turn by turn (a raised number is a new cell's distance)")
	last := len(picture.Frames) - 1
	for i, frame := range picture.Frames {
		if i < maxShownFrames-1 || i == last {
			s.line(frame.Caption.Error())
			s.frame(picture, i)
		} else if i == maxShownFrames-1 {
			s.line("…")
		}
	}
}

// sideBySide shows the last frame of each picture, under its title.
func (s reportPrinter) sideBySide(titles []string, pictures ...problem.Picture) {
	drawn := pictures[0].Cols * tileWidth
	width := max(drawn, 20) + 2
	lines := make([]string, len(pictures[0].Tiles)/pictures[0].Cols+2)
	for i, picture := range pictures {
		last := len(picture.Frames) - 1
		lines[0] += fmt.Sprintf("%-*s", width, titles[i])
		for r, row := range s.rows(picture, last, false) {
			lines[r+1] += row + strings.Repeat(" ", width-drawn)
		}
		lines[len(lines)-1] += fmt.Sprintf("%-*s", width, "Prints "+strings.Trim(fmt.Sprint(picture.Frames[last].Totals), "[]"))
	}
	for _, line := range lines {
		s.line("    " + strings.TrimRight(line, " "))
	}
}
