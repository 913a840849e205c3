package inputformat

import "slices"

// maxEdges gives the most edges that a graph with that many nodes can have.
func (g *graph) maxEdges(nodes int64) int64 {
	nodes = min(nodes, 1<<30)
	switch {
	case g.isForest():
		return nodes - 1
	case g.simple && g.directed && !g.acyclic:
		return nodes * (nodes - 1)
	case g.simple, g.acyclic && nodes < 2:
		return nodes * (nodes - 1) / 2
	default:
		return 1 << 62
	}
}

// edgeCount chooses how many edges a graph has whose nodes are known.
func (g *generator) edgeCount(f *field, low, high int64) int64 {
	rule := f.edgesOf
	nodes := min(rule.nodes.whole(g.values), 1<<30)
	if high = min(high, rule.maxEdges(nodes), maxCells); rule.connected {
		low = max(low, nodes-1)
	}
	var wanted int64
	switch _, most := g.format.mainSize(); {
	case g.retrying:
		wanted = g.between(low, min(high, 2*nodes))
	case g.family == Least:
	case g.family == Path, g.family == Star:
		wanted = nodes - 1
	case g.family == Dense:
		wanted = nodes * nodes / pick[int64](g, 1, 2, 3)
	case g.exact:
		wanted = int64(float64(min(f.most, maxCells)) * float64(nodes) / float64(most))
		if nodes <= smallSize {
			wanted = pick(g, nodes-1, nodes)
		}
	default:
		wanted = g.between(nodes/2, 2*nodes)
	}
	return max(low, min(high, wanted))
}

// parentOf chooses a node below the given one, which must not be 0. The shape is Path, Star or anything else.
func (g *generator) parentOf(node int64, shape string) int64 {
	switch shape {
	case Path:
		return node - 1
	case Star:
		return 0
	case Dense:
		return g.between(max(0, node-3), node-1)
	default:
		return g.between(0, node-1)
	}
}

func (g *generator) graph(rule *graph) {
	nodes, shape := rule.nodes.whole(g.values), g.family
	if shape == Greatest {
		shape = Path
	} else if shape != Path && shape != Star {
		shape = pick(g, Random, Random, Random, Dense, Path)
	}
	if nodes < 1 || !g.fits(nodes) || !g.fits(4*g.frame.count) {
		return
	}
	fields := g.frame.steps[0].forms[0].fields
	if rule.asParents {
		parents := []drawn{}
		for node := int64(1); node < nodes; node++ {
			parents = append(parents, drawnInteger(rule.first+g.parentOf(node, shape)))
		}
		g.frame.fixed[fields[0]] = parents
		g.steps(g.frame.steps)
		return
	}
	edges := g.edges(rule, nodes, g.frame.count, shape)
	g.disguise(rule, edges, nodes)
	line := g.frame.steps[0].forms[0]
	for _, edge := range edges {
		g.retry(func() {
			g.frame.fixed[fields[0]], g.frame.fixed[fields[1]] = []drawn{drawnInteger(rule.first + edge[0])}, []drawn{drawnInteger(rule.first + edge[1])}
			g.form(line)
		}, func([]byte) bool {
			// A condition such as u < v is met by turning the edge round.
			edge[0], edge[1] = edge[1], edge[0]
			return !slices.ContainsFunc(line.conditions, func(c condition) bool { return !c.holds(g.values) })
		})
		g.frame.row++
	}
}

// edges makes a spanning tree, where one is needed or by chance, and then adds edges at random. The nodes count from 0,
// and an edge of the tree or of an acyclic graph goes from the lower node to the higher.
func (g *generator) edges(rule *graph, nodes, count int64, shape string) (edges [][2]int64) {
	seen := map[[2]int64]bool{}
	add := func(from, to int64) {
		if key := rule.key(from, to); int64(len(edges)) < count && !seen[key] {
			edges, seen[key] = append(edges, [2]int64{from, to}), rule.simple
		}
	}
	if rule.connected || rule.isForest() || g.family == Path || g.family == Star || g.chance(0.6) {
		for node := int64(1); node < nodes; node++ {
			add(g.parentOf(node, shape), node)
		}
	}
	unconditional := len(g.frame.steps[0].forms[0].conditions) == 0
	loops := !rule.simple && !rule.acyclic && (nodes == 1 || unconditional && g.chance(0.25))
	// Drawing the last few edges of a complete graph takes many tries, but only a logarithmic factor more in all.
	for tries := 20*count + 200; int64(len(edges)) < min(count, rule.maxEdges(nodes)) && tries > 0; tries-- {
		from, to := g.between(0, nodes-1), g.between(0, nodes-1)
		if rule.acyclic {
			from, to = min(from, to), max(from, to)
		}
		if from != to || loops {
			add(from, to)
		}
	}
	return edges
}

// disguise renumbers the nodes, turns edges round and reorders them, each by chance and as far as the rule allows.
func (g *generator) disguise(rule *graph, edges [][2]int64, nodes int64) {
	if g.family == Greatest || g.family == Least || g.chance(0.3) {
		return
	}
	numbers := make([]int64, nodes)
	for i := range numbers {
		numbers[i] = int64(i)
	}
	// The first and the last node often have a part of their own, as the two ends of a route.
	moved := numbers
	if nodes > 2 && g.chance(0.5) {
		moved = numbers[1 : nodes-1]
	} else if rule.rooted {
		moved = numbers[1:]
	}
	g.random.Shuffle(len(moved), func(i, j int) { moved[i], moved[j] = moved[j], moved[i] })
	turns := !rule.rooted && (!rule.directed || !rule.acyclic && !rule.simple && g.chance(0.3))
	for i, edge := range edges {
		if turns && g.chance(0.5) {
			edge[0], edge[1] = edge[1], edge[0]
		}
		edges[i] = [2]int64{numbers[edge[0]], numbers[edge[1]]}
	}
	g.random.Shuffle(len(edges), func(i, j int) { edges[i], edges[j] = edges[j], edges[i] })
}
