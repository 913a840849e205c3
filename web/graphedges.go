package web

import (
	"math"
	"math/cmplx"
	"slices"
)

// Sizes in a graph's drawing, in pixels. The template and the stylesheet agree with them.
const (
	nodeRadius              = 17
	arrowLength, arrowWidth = 10, 8
	labelHeight             = 19
	labelCharacterWidth     = 7.6
	labelPadding            = 10
	// loopsAround is how many loops fit around a node. Further ones reach beyond those.
	loopsAround = 5
)

// graphEdge names its nodes by their indexes in a component.
type graphEdge struct {
	from, to int
	label    string
}

// labelSize is zero for an edge with no label.
func (e graphEdge) labelSize() (width, height float64) {
	if e.label == "" {
		return 0, 0
	}
	for _, character := range e.label {
		// Hangul and the other scripts of East Asia take two columns.
		if width += labelCharacterWidth; character >= 0x1100 {
			width += labelCharacterWidth
		}
	}
	return max(labelHeight, width+labelPadding), labelHeight
}

// labelExtent is the room that the label takes in a direction.
func (e graphEdge) labelExtent(towards vector) float64 {
	width, height := e.labelSize()
	return width*math.Abs(real(towards)) + height*math.Abs(imag(towards))
}

// component is a connected part of a graph, with a place in pixels for each node, edge and label.
type component struct {
	places []vector
	edges  []graphEdge
	// curves run from the centre of one node to that of the other.
	curves []curve
	labels []rectangle
	// clashes counts the labels that lie on a node or on another label, and covered those that hide another edge.
	clashes, covered int
}

func newComponent(places []vector, edges []graphEdge) component {
	c := component{places: places, edges: edges, curves: make([]curve, len(edges)), labels: make([]rectangle, len(edges))}
	for from := range places {
		for to := range from {
			c.routeBetween(to, from)
		}
	}
	for node := range places {
		c.routeLoops(node)
	}
	c.placeLabels()
	return c
}

func (c *component) edgesBetween(a, b int) (indexes []int) {
	for i, e := range c.edges {
		if e.from == a && e.to == b || e.from == b && e.to == a {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

// routeBetween fans out the edges between two nodes, far enough apart for their labels.
func (c *component) routeBetween(a, b int) {
	indexes := c.edgesBetween(a, b)
	from, to := c.places[a], c.places[b]
	sideways, gap := direction(to-from)*1i, 24.0
	for _, i := range indexes {
		gap = max(gap, c.edges[i].labelExtent(sideways)+8)
	}
	for rank, i := range indexes {
		bulge := gap * (float64(rank) - float64(len(indexes)-1)/2)
		// An edge that would pass through a node goes around it.
		for _, detour := range []float64{0, 12, -12, 24, -24, 36, -36, 0} {
			pull := scaled(sideways, (bulge+detour)*4/3)
			if c.curves[i] = (curve{from, from + (to-from)/3 + pull, to - (to-from)/3 + pull, to}); !c.meetsNode(c.curves[i], a, b) {
				break
			}
		}
		if c.edges[i].from != a {
			c.curves[i] = c.curves[i].reversed()
		}
	}
}

func (c *component) meetsNode(route curve, from, to int) bool {
	samples := route.samples()
	for node, place := range c.places {
		if node != from && node != to && slices.ContainsFunc(samples, func(p vector) bool { return cmplx.Abs(p-place) < nodeRadius+4 }) {
			return true
		}
	}
	return false
}

// routeLoops points each of a node's loops where there is the most room, and upwards if that is as good.
func (c *component) routeLoops(node int) {
	centre := c.places[node]
	var taken []vector
	for i, e := range c.edges {
		if e.from != e.to && e.from == node {
			taken = append(taken, direction(c.curves[i][1]-centre))
		} else if e.from != e.to && e.to == node {
			taken = append(taken, direction(c.curves[i][2]-centre))
		}
	}
	for rank, i := range c.edgesBetween(node, node) {
		outwards, most := vector(0), -1.0
		for step := range 24 {
			candidate, room := -1i*cmplx.Rect(1, float64(step)*math.Pi/12), 1.4
			for _, other := range taken {
				room = min(room, cmplx.Abs(candidate-other))
			}
			if room += 0.05 * -imag(candidate); room > most+1e-6 {
				outwards, most = candidate, room
			}
		}
		taken = append(taken, outwards)
		width, _ := c.edges[i].labelSize()
		reach := nodeRadius + 28 + c.edges[i].labelExtent(outwards)/2 + float64(rank/loopsAround)*(width+12)
		c.curves[i] = curve{centre, centre + outwards*complex(reach*4/3, -44), centre + outwards*complex(reach*4/3, 44), centre}
	}
}

// placeLabels slides each label along its edge to the clearest spot, preferring the middle. Later passes let the first
// labels make way for the last.
func (c *component) placeLabels() {
	samples := make([][]vector, len(c.curves))
	for i, route := range c.curves {
		samples[i] = route.samples()
	}
	for range 3 {
		c.clashes, c.covered = 0, 0
		for i, e := range c.edges {
			if e.label == "" {
				continue
			}
			width, height := e.labelSize()
			least, clashes, covered := math.Inf(1), 0, 0
			for _, along := range []float64{.5, .56, .44, .62, .38, .68, .32, .74, .26, .8, .2} {
				centre := c.curves[i].at(along)
				hits, hidden := c.obstacles(i, rectangleAround(centre, width+4, height+4), samples)
				if cost := float64(100*hits+hidden) + math.Abs(along-.5); cost < least-1e-6 {
					c.labels[i], least, clashes, covered = rectangleAround(centre, width, height), cost, hits, hidden
				}
			}
			c.clashes, c.covered = c.clashes+min(clashes, 1), c.covered+min(covered, 1)
		}
	}
}

// obstacles counts the nodes and labels that an edge's label would hit, and the other edges that it would hide.
func (c *component) obstacles(edge int, label rectangle, samples [][]vector) (hits, hidden int) {
	for _, place := range c.places {
		// The margin leaves room for an arrowhead.
		if label.distanceTo(place) < nodeRadius+arrowLength {
			hits++
		}
	}
	for other := range c.edges {
		if other != edge && c.labels[other].width() > 0 && label.overlaps(c.labels[other]) {
			hits++
		}
		if other != edge && slices.ContainsFunc(samples[other], label.contains) {
			hidden++
		}
	}
	return hits, hidden
}

func (c *component) bounds() rectangle {
	bounds := boundsOf(c.places)
	for _, place := range c.places {
		bounds = bounds.union(rectangleAround(place, 2*nodeRadius, 2*nodeRadius))
	}
	for i, e := range c.edges {
		if bounds = bounds.union(boundsOf(c.curves[i].samples())); e.label != "" {
			bounds = bounds.union(c.labels[i])
		}
	}
	return bounds
}
