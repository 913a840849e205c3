package web

import (
	"fmt"
	"math"
	"slices"

	"judge/internal/value/problem"
)

// Distances in a graph's drawing, in pixels.
const (
	edgeLength               = 84
	siblingGap, levelGap     = 52, 68
	componentGap, pageMargin = 28, 3
	// phoneWidth is the room that a drawing has on a phone. One that is wider is shown smaller there.
	phoneWidth = 340
)

const (
	maxLabelCharacters = 24
	// A component is spread out in steps of spreadFactor, until its labels are clear or the steps are used up.
	spreadFactor, spreadSteps = 1.1, 14
)

// graphDrawing is a Graph laid out for its template.
type graphDrawing struct {
	Width, Height int
	Nodes         []drawnNode
	Edges         []drawnEdge
	Labels        []drawnLabel
}

type drawnNode struct {
	X, Y   float64
	Number int
}

// drawnEdge holds the data of SVG paths. Arrow is empty if the graph is not directed.
type drawnEdge struct{ Line, Arrow string }

// drawnLabel has its centre at X and Y.
type drawnLabel struct {
	X, Y, Width float64
	Text        string
}

// Left is where the label's box starts, from its centre.
func (l drawnLabel) Left() float64 { return -l.Width / 2 }

// drawGraph lays out each connected component, and sets them in rows like words.
func drawGraph(g problem.Graph) (d graphDrawing) {
	members := componentsOf(g)
	components, rowWidth := make([]component, len(members)), float64(phoneWidth)
	for i, numbers := range members {
		components[i] = layOut(len(numbers), edgesAmong(g, numbers), g.Tree)
		rowWidth = max(rowWidth, components[i].bounds().width())
	}
	top := float64(pageMargin)
	for first := 0; first < len(components); {
		last, width, height := first, -float64(componentGap), 0.0
		for ; last < len(components) && width+componentGap+components[last].bounds().width() <= rowWidth+1; last++ {
			bounds := components[last].bounds()
			width, height = width+componentGap+bounds.width(), max(height, bounds.height())
		}
		for left := float64(pageMargin); first < last; first++ {
			bounds := components[first].bounds()
			d.add(components[first], members[first], g.Directed, complex(left-bounds.left, top+(height-bounds.height())/2-bounds.top))
			left += bounds.width() + componentGap
		}
		d.Width, d.Height = max(d.Width, int(math.Ceil(width))+2*pageMargin), int(math.Ceil(top+height))+pageMargin
		top += height + componentGap
	}
	return d
}

// componentsOf lists the numbers of the nodes in each connected component. Lone nodes come last, except a tree's root.
func componentsOf(g problem.Graph) (components [][]int) {
	all := make([]int, g.Nodes)
	for i := range all {
		all[i] = g.First + i
	}
	var lone [][]int
	for node, hops := range newSkeleton(g.Nodes, edgesAmong(g, all)).hops {
		reached := slices.DeleteFunc(slices.Clone(all), func(number int) bool { return math.IsInf(hops[number-g.First], 1) })
		if len(reached) == 1 && (node > 0 || !g.Tree) {
			lone = append(lone, reached)
		} else if reached[0] == all[node] {
			components = append(components, reached)
		}
	}
	return append(components, lone...)
}

func edgesAmong(g problem.Graph, numbers []int) (edges []graphEdge) {
	for _, e := range g.Edges {
		if label := []rune(e.Label); len(label) > maxLabelCharacters {
			e.Label = string(label[:maxLabelCharacters-1]) + "…"
		}
		if from := slices.Index(numbers, e.From); from >= 0 {
			edges = append(edges, graphEdge{from, slices.Index(numbers, e.To), e.Label})
		}
	}
	return edges
}

// layOut places a connected graph in as little room as keeps its labels clear.
func layOut(nodes int, edges []graphEdge, isTree bool) component {
	widestLabel := 0.0
	for _, e := range edges {
		width, _ := e.labelSize()
		widestLabel = max(widestLabel, width)
	}
	s, across, down := newSkeleton(nodes, edges), float64(edgeLength), float64(edgeLength)
	levelLength := max(edgeLength, widestLabel+2*(nodeRadius+arrowLength+8))
	places := s.pathLayout(max(3, 1+int(phoneWidth/levelLength), int(math.Sqrt(float64(nodes)))))
	switch {
	case isTree:
		places, across, down = s.treeLayout(), siblingGap, levelGap
		if widestLabel > 0 {
			across, down = max(across, widestLabel+16), edgeLength+8
		}
		// The edges to a node's farthest children must pass above the nearer ones.
		for _, link := range s.links {
			down = max(down, 0.45*across*math.Abs(real(places[link[0]]-places[link[1]])))
		}
	case places != nil:
		across = levelLength
	default:
		places = s.generalLayout()
		if widestLabel > 0 {
			across, down = max(1.15*across, 0.9*levelLength), max(1.15*down, 0.75*levelLength)
		}
		// A page has more room downwards than sideways.
		if bounds := boundsOf(places); bounds.width()*across > 1.4*phoneWidth && bounds.width() > bounds.height() {
			places = transformed(places, func(p vector) vector { return complex(imag(p), real(p)) })
		}
	}
	var best component
	for step, least := 0, math.Inf(1); step < spreadSteps && float64(step) < least; step++ {
		spread := math.Pow(spreadFactor, float64(step))
		c := newComponent(transformed(places, func(p vector) vector { return scaled(complex(real(p)*across, imag(p)*down), spread) }), edges)
		// A clash is worth any amount of room to avoid, and a hidden piece of an edge only a little.
		if cost := float64(step + spreadSteps*c.clashes + min(3*c.covered, 6)); cost < least {
			best, least = c, cost
		}
	}
	return best
}

// add puts a component into the drawing, moved by an offset.
func (d *graphDrawing) add(c component, numbers []int, directed bool, offset vector) {
	round := func(value float64) float64 { return math.Round(value*10) / 10 }
	written := func(p vector) string { return fmt.Sprint(round(real(p+offset)), ",", round(imag(p+offset))) }
	for node, place := range c.places {
		d.Nodes = append(d.Nodes, drawnNode{round(real(place + offset)), round(imag(place + offset)), numbers[node]})
	}
	for i, e := range c.edges {
		line, arrow := c.curves[i], ""
		if directed {
			tip := line.stoppedShort(nodeRadius + 1)[3]
			line = line.stoppedShort(nodeRadius + arrowLength - 1)
			forwards := direction(tip - line[3])
			arrow = "M" + written(tip) + "L" + written(tip-forwards*complex(arrowLength, arrowWidth/2)) + " " + written(tip-forwards*complex(arrowLength, -arrowWidth/2)) + "Z"
		}
		d.Edges = append(d.Edges, drawnEdge{"M" + written(line[0]) + "C" + written(line[1]) + " " + written(line[2]) + " " + written(line[3]), arrow})
		if box := c.labels[i]; e.label != "" {
			centre := complex(box.left+box.right, box.top+box.bottom)/2 + offset
			d.Labels = append(d.Labels, drawnLabel{round(real(centre)), round(imag(centre)), round(box.width()), e.label})
		}
	}
}
