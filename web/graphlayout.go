package web

import (
	"math"
	"math/cmplx"
	"math/rand/v2"
	"slices"
)

// The layouts here place the nodes of a connected graph, with neighbours about 1 apart.

const (
	// randomStarts is how many arrangements are relaxed, and nudges how often each node of the best is then moved.
	randomStarts = 24
	nudges       = 150
	// What a layout pays for two edges that cross, and for a node that lies on an edge or on another node. A distance
	// that is off by half costs 0.25.
	crossingCost, touchingCost = 0.45, 6
	// A node touches an edge or a node that is nearer than this.
	edgeClearance, nodeClearance = 0.34, 0.68
)

// skeleton is a connected graph without its loops, directions and repeated edges. Its nodes are numbered from 0.
type skeleton struct {
	links [][2]int
	// hops holds the length of the shortest path between every two nodes.
	hops [][]float64
}

// newSkeleton also takes a graph that is not connected. The hops between its components are infinite.
func newSkeleton(nodes int, edges []graphEdge) skeleton {
	s := skeleton{hops: make([][]float64, nodes)}
	for node := range s.hops {
		s.hops[node] = slices.Repeat([]float64{math.Inf(1)}, nodes)
		s.hops[node][node] = 0
	}
	for _, e := range edges {
		if s.hops[e.from][e.to] > 1 {
			s.links, s.hops[e.from][e.to], s.hops[e.to][e.from] = append(s.links, [2]int{e.from, e.to}), 1, 1
		}
	}
	for via := range nodes {
		for from := range nodes {
			for to := range nodes {
				s.hops[from][to] = min(s.hops[from][to], s.hops[from][via]+s.hops[via][to])
			}
		}
	}
	return s
}

// treeLayout hangs the tree from node 0. Subtrees stand as close together as their outlines allow, and a parent is
// centred above its children.
func (s skeleton) treeLayout() []vector {
	places, placed := make([]vector, len(s.hops)), make([]bool, len(s.hops))
	var arrange func(parent int) (subtree []int)
	arrange = func(parent int) (subtree []int) {
		var children []int
		for child, hops := range s.hops[parent] {
			if hops != 1 || placed[child] || s.hops[0][child] <= s.hops[0][parent] {
				continue
			}
			placed[child] = true
			branch := arrange(child)
			shift := shiftPast(places, subtree, branch)
			for _, node := range branch {
				places[node] += complex(shift, 0)
			}
			children, subtree = append(children, child), append(subtree, branch...)
		}
		if places[parent] = complex(0, s.hops[0][parent]); len(children) > 0 {
			places[parent] += complex(real(places[children[0]]+places[children[len(children)-1]])/2, 0)
		}
		return append(subtree, parent)
	}
	arrange(0)
	return places
}

// shiftPast is how far the moved nodes must go to be to the right of the fixed ones on every level.
func shiftPast(places []vector, fixed, moved []int) float64 {
	if len(fixed) == 0 {
		return 0
	}
	shift := math.Inf(-1)
	for _, a := range fixed {
		for _, b := range moved {
			if imag(places[a]) == imag(places[b]) {
				shift = max(shift, real(places[a]-places[b])+1)
			}
		}
	}
	return shift
}

// pathLayout winds a path through rows of at most so many nodes. It gives nil for any other graph.
func (s skeleton) pathLayout(mostInRow int) []vector {
	nodes := len(s.hops)
	end := slices.IndexFunc(s.hops, func(hops []float64) bool { return int(slices.Max(hops)) == nodes-1 })
	if end < 0 {
		return nil
	}
	rows := (nodes + mostInRow - 1) / mostInRow
	inRow, places := (nodes+rows-1)/rows, make([]vector, nodes)
	for node, hops := range s.hops[end] {
		row, column := int(hops)/inRow, int(hops)%inRow
		if row%2 == 1 {
			column = inRow - 1 - column
		}
		places[node] = complex(float64(column), float64(row))
	}
	return places
}

// ringLayout sets the nodes around a circle in the order of their numbers. The hub, unless it is -1, is in the centre.
func (s skeleton) ringLayout(hub int) []vector {
	places, step := make([]vector, len(s.hops)), 0.0
	turn, radius, gap := 2*math.Pi/float64(len(places)), 0.0, 1.0
	if hub >= 0 {
		turn, radius, gap = 2*math.Pi/float64(len(places)-1), 1, 0.55
	}
	for node := range places {
		if node != hub {
			places[node] = cmplx.Rect(max(radius, gap/2/math.Sin(turn/2)), turn*step)
			step++
		}
	}
	return places
}

// generalLayout is the least untidy of the rings and of several relaxed arrangements. Its seed is fixed, so a graph
// always looks the same.
func (s skeleton) generalLayout() []vector {
	random := rand.New(rand.NewPCG(1, 1))
	best := s.ringLayout(-1)
	if hub := slices.IndexFunc(s.hops, func(hops []float64) bool { return slices.Max(hops) == 1 }); hub >= 0 {
		wheel := s.ringLayout(hub)
		if isStar := len(s.links) == len(wheel)-1; isStar {
			return upright(wheel)
		}
		// More rounds would let the hub slip out of the centre.
		if s.relax(wheel, 5); s.untidiness(wheel) < s.untidiness(best) {
			best = wheel
		}
	}
	least := s.untidiness(best)
	for range randomStarts {
		places := make([]vector, len(best))
		for node := range places {
			places[node] = complex(random.Float64(), random.Float64())
		}
		s.relax(places, 150)
		if untidiness := s.untidiness(places); untidiness < least-1e-3 {
			best, least = places, untidiness
		}
	}
	// Nudging spoils symmetry, so it has to gain more than one crossing.
	if nudged := s.nudged(best, random); s.untidiness(nudged) < least-1.5*crossingCost {
		best = nudged
	}
	// Relaxing draws a dense graph together.
	shortest := 1.0
	for _, link := range s.links {
		shortest = min(shortest, cmplx.Abs(best[link[0]]-best[link[1]]))
	}
	return upright(transformed(best, func(p vector) vector { return scaled(p, 1/max(shortest, nodeClearance)) }))
}

// relax moves nodes until the distance between every two is near their hops. This is stress majorization.
func (s skeleton) relax(places []vector, rounds int) {
	for range rounds {
		for node, hopsTo := range s.hops {
			sum, weights := vector(0), 0.0
			for other, hops := range hopsTo {
				if away := places[node] - places[other]; away != 0 {
					wanted := places[other] + scaled(away, hops/cmplx.Abs(away))
					sum, weights = sum+scaled(wanted, 1/(hops*hops)), weights+1/(hops*hops)
				}
			}
			places[node] = scaled(sum, 1/weights)
		}
	}
}

// nudged tries ever smaller moves of single nodes, and keeps those that help.
func (s skeleton) nudged(start []vector, random *rand.Rand) []vector {
	places := slices.Clone(start)
	for round := range nudges {
		reach := 2 * math.Pow(0.02, float64(round)/nudges)
		for node, was := range places {
			before := s.untidinessAt(places, node)
			if places[node] += cmplx.Rect(reach*random.Float64(), 2*math.Pi*random.Float64()); s.untidinessAt(places, node) >= before {
				places[node] = was
			}
		}
	}
	return places
}

func (s skeleton) untidiness(places []vector) (sum float64) {
	for node := range places {
		// Each fault is counted at about two nodes.
		sum += s.untidinessAt(places, node) / 2
	}
	return sum
}

// untidinessAt is the cost of all that changes when one node moves.
func (s skeleton) untidinessAt(places []vector, node int) (cost float64) {
	touching := func(distance, clearance float64) float64 { return touchingCost * max(0, 1-distance/clearance) }
	for other, hops := range s.hops[node] {
		if other == node {
			continue
		}
		distance := cmplx.Abs(places[node] - places[other])
		cost += (distance/hops-1)*(distance/hops-1) + touching(distance, nodeClearance)
	}
	for _, link := range s.links {
		from, to := places[link[0]], places[link[1]]
		for other, p := range places {
			if other != link[0] && other != link[1] && (node == other || node == link[0] || node == link[1]) {
				cost += touching(distanceToSegment(p, from, to), edgeClearance)
			}
		}
		if link[0] == node || link[1] == node {
			cost += crossingCost * s.crossings(places, link)
		}
	}
	return cost
}

func (s skeleton) crossings(places []vector, link [2]int) (count float64) {
	for _, other := range s.links {
		if !slices.Contains(link[:], other[0]) && !slices.Contains(link[:], other[1]) &&
			segmentsCross(places[link[0]], places[link[1]], places[other[0]], places[other[1]]) {
			count++
		}
	}
	return count
}

// upright turns a layout so that it lies flat and balanced, with many nodes level with or right above one another,
// and with node 0 towards the left.
func upright(places []vector) (best []vector) {
	least := math.Inf(1)
	for i, a := range places {
		for _, b := range places[:i] {
			for _, quarter := range []vector{1, 1i, -1, -1i} {
				turned := transformed(places, func(p vector) vector { return p * quarter / direction(a-b) })
				bounds := boundsOf(turned)
				if cost := bounds.height() - 0.6*alignment(turned) - 0.7*symmetry(turned) + 0.2*(real(turned[0])-bounds.left); cost < least-1e-3 {
					best, least = turned, cost
				}
			}
		}
	}
	if bounds := boundsOf(best); imag(best[0]+best[1]) > bounds.top+bounds.bottom+1e-3 {
		return transformed(best, cmplx.Conj)
	}
	return best
}

// alignment is the number of pairs of nodes that share a row or a column, for each node.
func alignment(places []vector) (share float64) {
	for i, a := range places {
		for _, b := range places[:i] {
			if min(math.Abs(real(a-b)), math.Abs(imag(a-b))) < 0.02 {
				share += 1 / float64(len(places))
			}
		}
	}
	return share
}

// symmetry is 1 if the nodes are their own mirror image from left to right or from top to bottom, and otherwise 0.
func symmetry(places []vector) float64 {
	bounds := boundsOf(places)
	isNew := func(image vector) bool {
		return !slices.ContainsFunc(places, func(p vector) bool { return cmplx.Abs(p-image) < 0.05 })
	}
	across := transformed(places, func(p vector) vector { return complex(bounds.left+bounds.right-real(p), imag(p)) })
	down := transformed(places, func(p vector) vector { return complex(real(p), bounds.top+bounds.bottom-imag(p)) })
	if slices.ContainsFunc(across, isNew) && slices.ContainsFunc(down, isNew) {
		return 0
	}
	return 1
}

func transformed(places []vector, change func(vector) vector) []vector {
	changed := make([]vector, len(places))
	for i, p := range places {
		changed[i] = change(p)
	}
	return changed
}
