package reference

import (
	"bytes"
	"errors"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

const maxQuotedBytes = 24

// Parse reads a board from UTF-8 text, and ignores blank lines and any extra white space.
// Its error is a *ParseError.
func Parse(text []byte) (Board, error) {
	p := &parser{rest: text}
	size, err := p.numbers("N M P", []string{"N", "M", "P"}, []int{MaxSide, MaxSide, MaxPlayers})
	if err != nil {
		return Board{}, err
	}
	board := Board{Rows: size[0], Cols: size[1], Cells: make([]byte, 0, size[0]*size[1])}
	players := ParseError{Line: p.number, Column: p.lastColumn, Cause: NoCastle}

	names := make([]string, size[2])
	for i := range names {
		names[i] = "S" + strconv.Itoa(i+1)
	}
	if board.Speeds, err = p.numbers(strings.Join(names, " "), names, slices.Repeat([]int{MaxSpeed}, len(names))); err != nil {
		return Board{}, err
	}
	for row := range board.Rows {
		if !p.nextLine() {
			return Board{}, p.fail(1, ParseError{Cause: TooFewRows, Got: strconv.Itoa(row), Want: board.Rows})
		}
		if err := p.row(&board); err != nil {
			return Board{}, err
		}
	}
	if p.nextLine() {
		return Board{}, p.fail(1, ParseError{Cause: TooManyRows, Want: board.Rows})
	}
	for player := 1; player <= len(board.Speeds); player++ {
		if bytes.IndexByte(board.Cells, Castle(player)) < 0 {
			players.Got = strconv.Itoa(player)
			return Board{}, &players
		}
	}
	return board, nil
}

type parser struct {
	rest, line []byte
	number     int
	// lastColumn is where the last number that was read starts.
	lastColumn int
}

func isBlank(r rune) bool { return unicode.IsSpace(r) || r == '\uFEFF' || r == '\u200B' }

// nextLine moves to the next line that is not blank, or else to just past the last one.
func (p *parser) nextLine() bool {
	for number := p.number + 1; len(p.rest) > 0; number++ {
		p.line, p.rest, _ = bytes.Cut(p.rest, []byte{'\n'})
		if p.line = bytes.TrimRightFunc(p.line, isBlank); len(p.line) > 0 {
			p.number = number
			return true
		}
	}
	p.line, p.number = nil, p.number+1
	return false
}

func (p *parser) fail(column int, e ParseError) error {
	e.Line, e.Column = p.number, column
	return &e
}

func (p *parser) columnAt(offset int) int { return utf8.RuneCount(p.line[:offset]) + 1 }

// numbers reads a line that holds exactly the named numbers.
func (p *parser) numbers(subject string, names []string, maxima []int) ([]int, error) {
	p.nextLine()
	var values []int
	offset, count := 0, 0
	for word := range bytes.FieldsFuncSeq(p.line, isBlank) {
		if count++; count > len(names)+1 {
			continue
		}
		offset += bytes.Index(p.line[offset:], word)
		p.lastColumn = p.columnAt(offset)
		offset += len(word)
		if count > len(names) {
			continue
		}
		fault := ParseError{Subject: names[count-1], Got: quotable(word), Want: maxima[count-1]}
		value, err := strconv.Atoi(string(word))
		switch {
		case err != nil && !errors.Is(err, strconv.ErrRange):
			fault.Cause = NotANumber
		case value < 1 || value > fault.Want:
			fault.Cause = OutOfRange
		default:
			values = append(values, value)
			continue
		}
		return nil, p.fail(p.lastColumn, fault)
	}
	if count == len(names) {
		return values, nil
	}
	if count < len(names) {
		p.lastColumn = p.columnAt(len(p.line))
	}
	return nil, p.fail(p.lastColumn, ParseError{Cause: NumberCount, Subject: subject, Got: strconv.Itoa(count), Want: len(names)})
}

func quotable(word []byte) string {
	if len(word) > maxQuotedBytes {
		return strings.ToValidUTF8(string(word[:maxQuotedBytes]), "") + "…"
	}
	return strings.ToValidUTF8(string(word), "\uFFFD")
}

func (p *parser) row(board *Board) error {
	lastCastle := Castle(len(board.Speeds))
	count, faultAt := 0, len(p.line)
	for offset := 0; offset < len(p.line); offset++ {
		cell := p.line[offset]
		if cell == Empty || cell == Wall || cell >= '1' && cell <= lastCastle {
			if count++; count <= board.Cols {
				board.Cells = append(board.Cells, cell)
			} else {
				faultAt = min(faultAt, offset)
			}
			continue
		}
		r, size := utf8.DecodeRune(p.line[offset:])
		switch {
		case isBlank(r):
			offset += size - 1
		case Owner(cell) > 0:
			return p.fail(p.columnAt(offset), ParseError{Cause: UnknownPlayer, Got: string(r), Want: len(board.Speeds)})
		default:
			return p.fail(p.columnAt(offset), ParseError{Cause: BadCell, Got: string(r)})
		}
	}
	if count != board.Cols {
		return p.fail(p.columnAt(faultAt), ParseError{Cause: RowLength, Got: strconv.Itoa(count), Want: board.Cols})
	}
	return nil
}
