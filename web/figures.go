package web

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"judge/internal/base/bounded"
	"judge/internal/base/message"
	"judge/internal/value/problem"
)

const (
	// A cell of a grid is tileUnits wide in the picture's own units, and within these many pixels on the page.
	minCellPixels, maxCellPixels = 20, 44
	wantedGridPixels             = 360
	// tints is how many of the classes p1, p2 and so on the stylesheet has.
	tints = 9

	wallCharacters  = "#█▓■"
	blankCharacters = ".0_ "
)

// figureView is a Figure laid out for its template. It has either a Grid or a Graph.
type figureView struct {
	// Caption is the kind of figure, and then its sizes.
	Caption []message.Message
	// Contents lists the rows or the edges, for those who cannot see the drawing.
	Contents string
	Grid     *gridDrawing
	Graph    *graphDrawing
}

// newFigureViews leaves out the figures that are empty or too large to draw.
func newFigureViews(figures []problem.Figure) (views []figureView) {
	for _, figure := range figures {
		if g := figure.Graph; g != nil && isDrawable(*g) {
			views = append(views, figureView{Caption: graphCaption(*g), Contents: listEdges(*g), Graph: cachedDrawing(*g)})
		} else if rows, columns := gridSize(figure.Rows); columns > 0 && max(rows, columns) <= problem.MaxFigureSide {
			caption := []message.Message{message.New("figure.grid"), message.New("figure.rows", "Count", rows), message.New("figure.columns", "Count", columns)}
			views = append(views, figureView{Caption: caption, Contents: strings.Join(figure.Rows, ", "), Grid: new(drawGrid(figure.Rows))})
		}
	}
	return views
}

// graphDrawings spares the layout, which takes a noticeable time for the largest graphs, when a page is reloaded. Its
// size counts drawings.
var graphDrawings = bounded.NewCache(500, func(*graphDrawing) int { return 1 })

func cachedDrawing(g problem.Graph) *graphDrawing {
	// Neither the context nor the drawing can fail.
	drawing, _ := graphDrawings.Get(context.Background(), fmt.Appendf(nil, "%#v", g), func() (*graphDrawing, error) { return new(drawGraph(g)), nil })
	return drawing
}

func isDrawable(g problem.Graph) bool {
	strays := func(e problem.Edge) bool { return min(e.From, e.To) < g.First || max(e.From, e.To) >= g.First+g.Nodes }
	return g.Nodes > 0 && g.Nodes <= problem.MaxFigureNodes && len(g.Edges) <= problem.MaxFigureEdges && !slices.ContainsFunc(g.Edges, strays)
}

func graphCaption(g problem.Graph) []message.Message {
	nodes := message.New("figure.nodes", "Count", g.Nodes)
	if g.Tree {
		return []message.Message{message.New("figure.tree"), nodes}
	}
	return []message.Message{message.New("figure.graph"), nodes, message.New("figure.edges", "Count", len(g.Edges))}
}

func listEdges(g problem.Graph) string {
	link := "–"
	if g.Directed {
		link = "→"
	}
	listed := make([]string, len(g.Edges))
	for i, edge := range g.Edges {
		if listed[i] = fmt.Sprint(edge.From, " ", link, " ", edge.To); edge.Label != "" {
			listed[i] += " (" + edge.Label + ")"
		}
	}
	return strings.Join(listed, ", ")
}

type gridDrawing struct {
	Width, Height, Pixels int
	Cells                 []gridCell
}

type gridCell struct {
	X, Y             int
	Character, Class string
}

func gridSize(grid []string) (rows, columns int) {
	for _, row := range grid {
		columns = max(columns, len([]rune(row)))
	}
	return len(grid), columns
}

func drawGrid(grid []string) gridDrawing {
	rows, columns := gridSize(grid)
	drawing := gridDrawing{
		Width: columns * tileUnits, Height: rows * tileUnits,
		Pixels: columns * min(maxCellPixels, max(minCellPixels, wantedGridPixels/max(rows, columns))),
	}
	classes := cellClasses(grid)
	for y, row := range grid {
		for x, character := range []rune(row) {
			cell := gridCell{X: x * tileUnits, Y: y * tileUnits, Character: string(character), Class: classes[character]}
			if !unicode.IsPrint(character) {
				cell.Character = "\uFFFD"
			}
			drawing.Cells = append(drawing.Cells, cell)
		}
	}
	return drawing
}

// cellClasses gives each character its look. A character keeps its tint from one grid to the next, unless another
// has taken that tint and some are still free.
func cellClasses(grid []string) map[rune]string {
	classes, taken := map[rune]string{}, map[rune]bool{}
	for _, character := range slices.Compact(slices.Sorted(slices.Values([]rune(strings.Join(grid, ""))))) {
		switch {
		case strings.ContainsRune(wallCharacters, character):
			classes[character] = "solid"
		case strings.ContainsRune(blankCharacters, character):
			classes[character] = "blank"
		default:
			tint := character % tints
			for len(taken) < tints && taken[tint] {
				tint = (tint + 1) % tints
			}
			classes[character], taken[tint] = fmt.Sprint("p", tint+1), true
		}
	}
	return classes
}
