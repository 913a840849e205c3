package problem

// Illustrator is a Problem that can find the grids, trees and graphs in an input.
type Illustrator interface {
	// Figures gives none for an input that is invalid, and leaves out those that are too large to draw.
	Figures(input []byte) []Figure
}

// The largest figures that are drawn, and how many of them for one input.
const (
	MaxFigureSide  = 30
	MaxFigureNodes = 24
	MaxFigureEdges = 48
	MaxFigures     = 4
)

// Figure is a part of an input that is easier to see than to read. It has either Rows or a Graph.
type Figure struct {
	// Rows are those of a grid, with one character for each cell.
	Rows  []string
	Graph *Graph
}

// Graph may have loops, several edges between two nodes, and nodes with no edge.
type Graph struct {
	// Nodes are numbered from First, which is 0 or 1.
	Nodes, First int
	Directed     bool
	// Tree means that it is drawn from its first node downwards.
	Tree  bool
	Edges []Edge
}

// Edge joins two nodes, which it names by their numbers in the input.
type Edge struct {
	From, To int
	// Label is the rest of the edge's line, such as its weight. It may be empty.
	Label string
}
