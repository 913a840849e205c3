package web

import (
	"fmt"
	"math"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"reflect"
	"strings"
	"testing"

	"judge/internal/app"
	"judge/internal/app/apptest"
	"judge/internal/base/message"
	"judge/internal/base/testenv"
	"judge/internal/value/problem"
)

// graphOf reads edges such as "1 2, 2 3 label".
func graphOf(nodes int, edges string) problem.Graph {
	g := problem.Graph{Nodes: nodes, First: 1}
	for written := range strings.SplitSeq(edges, ",") {
		var edge problem.Edge
		if count, _ := fmt.Sscan(written, &edge.From, &edge.To); count == 2 {
			edge.Label = strings.Join(strings.Fields(written)[2:], " ")
			g.Edges = append(g.Edges, edge)
		}
	}
	return g
}

func directed(g problem.Graph) problem.Graph { g.Directed = true; return g }
func rooted(g problem.Graph) problem.Graph   { g.Tree = true; return g }

// joined has an edge from a lower to a higher node wherever the rule says so.
func joined(nodes int, label string, rule func(from, to int) bool) problem.Graph {
	g := problem.Graph{Nodes: nodes, First: 1}
	for to := 1; to <= nodes; to++ {
		for from := 1; from < to; from++ {
			if rule(from, to) {
				g.Edges = append(g.Edges, problem.Edge{From: from, To: to, Label: label})
			}
		}
	}
	return g
}

func randomGraph(random *rand.Rand, nodes, edges int) problem.Graph {
	g := problem.Graph{Nodes: nodes, First: 1, Directed: random.IntN(2) == 0}
	for range edges {
		label := []string{"7", "42", "1000000000"}[random.IntN(3)]
		g.Edges = append(g.Edges, problem.Edge{From: 1 + random.IntN(nodes), To: 1 + random.IntN(nodes), Label: label})
	}
	return g
}

func planarGraphs() map[string]problem.Graph {
	return map[string]problem.Graph{
		"path":        joined(4, "1000000000", func(from, to int) bool { return to == from+1 }),
		"long path":   directed(joined(24, "", func(from, to int) bool { return to == from+1 })),
		"star":        joined(7, "1000000000", func(from, _ int) bool { return from == 1 }),
		"large star":  joined(24, "", func(from, _ int) bool { return from == 1 }),
		"mixed cycle": directed(graphOf(6, "1 4, 4 2, 2 6, 6 3, 3 5, 5 1")),
		"triangle":    graphOf(3, "1 2 1000000000, 2 3 1000000000, 1 3 5"),
		"diamond":     directed(graphOf(4, "1 2 3, 1 3 1, 3 2 1, 2 4 2, 3 4 7")),
		"complete":    joined(4, "12", func(_, _ int) bool { return true }),
		"lattice":     joined(12, "", func(from, to int) bool { return to == from+4 || to == from+1 && from%4 != 0 }),
		"pieces":      graphOf(9, "1 2, 4 5, 5 6, 6 4"),
		"binary tree": rooted(joined(12, "", func(from, to int) bool { return from == to/2 })),
		"heavy tree":  rooted(graphOf(6, "2 1 1000000000, 1 3 999999999, 1 4 1, 3 5 1000000000, 6 3 20")),
		"wide tree":   rooted(joined(24, "", func(from, _ int) bool { return from == 1 })),
	}
}

func TestPlanarGraphsAreDrawnWithoutCrossings(t *testing.T) {
	testenv.Slow(t)
	for name, g := range planarGraphs() {
		for _, numbers := range componentsOf(g) {
			edges := edgesAmong(g, numbers)
			s, places := newSkeleton(len(numbers), edges), layOut(len(numbers), edges, g.Tree).places
			for _, link := range s.links {
				if s.crossings(places, link) > 0 {
					t.Errorf("%s: the edge from %d to %d is crossed", name, numbers[link[0]], numbers[link[1]])
				}
			}
		}
	}
}

func TestATreeHangsFromItsFirstNode(t *testing.T) {
	nodes := drawGraph(rooted(graphOf(5, "4 1, 2 4, 1 5, 3 4"))).Nodes
	if y := func(number int) float64 { return nodes[number-1].Y }; y(1) >= y(4) || y(4) != y(5) || y(4) >= y(2) || y(2) != y(3) {
		t.Errorf("the nodes are at %v", nodes)
	}
}

func TestNothingInASmallGraphLiesOnAnythingElse(t *testing.T) {
	testenv.Slow(t)
	random := rand.New(rand.NewPCG(1, 2))
	for range 150 {
		nodes := 1 + random.IntN(6)
		g := randomGraph(random, nodes, random.IntN(nodes+4))
		d := drawGraph(g)
		if !reflect.DeepEqual(d, drawGraph(g)) {
			t.Fatalf("two drawings of %v differ", g)
		}
		var boxes []rectangle
		for _, node := range d.Nodes {
			boxes = append(boxes, rectangleAround(complex(node.X, node.Y), math.Sqrt2*nodeRadius, math.Sqrt2*nodeRadius))
		}
		for _, label := range d.Labels {
			boxes = append(boxes, rectangleAround(complex(label.X, label.Y), label.Width, labelHeight))
		}
		lines := map[string]bool{}
		for _, edge := range d.Edges {
			lines[edge.Line] = true
		}
		if len(boxes) != g.Nodes+len(g.Edges) || len(lines) != len(g.Edges) {
			t.Fatalf("%v is drawn with %d nodes and labels, and %d different edges", g, len(boxes), len(lines))
		}
		page := rectangle{0, 0, float64(d.Width), float64(d.Height)}
		for i, box := range boxes {
			if page.union(box) != page {
				t.Errorf("in %v, %v is outside %v", g, box, page)
			}
			for _, other := range boxes[:i] {
				if box.overlaps(other) {
					t.Errorf("in %v, %v lies on %v", g, box, other)
				}
			}
		}
	}
}

func TestFiguresThatCannotBeDrawnAreLeftOut(t *testing.T) {
	for name, figure := range map[string]problem.Figure{
		"nothing":                 {},
		"empty rows":              {Rows: []string{"", ""}},
		"a wide grid":             {Rows: []string{strings.Repeat("#", problem.MaxFigureSide+1)}},
		"no nodes":                {Graph: new(graphOf(0, ""))},
		"too many nodes":          {Graph: new(graphOf(problem.MaxFigureNodes+1, ""))},
		"an edge to no such node": {Graph: new(graphOf(2, "1 3"))},
	} {
		if views := newFigureViews([]problem.Figure{figure}); len(views) > 0 {
			t.Errorf("%s is drawn", name)
		}
	}
}

// showPart has the browser open a page that holds only a template, run on each of some values.
func showPart[V any](b *browser, locale message.Locale, name string, values ...V) {
	b.t.Helper()
	var page strings.Builder
	fmt.Fprintf(&page, `<!doctype html><html lang="%s"><meta charset="utf-8"><link rel="stylesheet" href="%s"><main>`, locale, b.origin+assetPath("style.css"))
	for _, value := range values {
		if err := b.server.templates[locale]["submission"].ExecuteTemplate(&page, name, value); err != nil {
			b.t.Fatal(err)
		}
	}
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, page.String()) }))
	b.t.Cleanup(site.Close)
	own := *b
	own.origin = site.URL
	own.visit("/")
}

func TestFiguresInABrowser(t *testing.T) {
	t.Parallel()
	testenv.Slow(t)
	b, planar, random := openBrowser(t, apptest.Start(t, app.Config{})), planarGraphs(), rand.New(rand.NewPCG(3, 4))
	figures := []problem.Figure{{Rows: []string{"S..#.", ".#.#.", ".#..E"}}, {Rows: []string{"<b>", "가1"}}}
	for _, g := range []problem.Graph{
		planar["diamond"], planar["path"], planar["triangle"], planar["star"], planar["mixed cycle"], planar["complete"], planar["pieces"],
		planar["binary tree"], planar["heavy tree"], planar["lattice"], planar["long path"], planar["large star"], planar["wide tree"],
		graphOf(1, ""), graphOf(2, "1 2 <script>"), directed(graphOf(3, "1 2 5, 2 1 1000000000, 1 2 3, 2 3, 3 3 1000000000, 1 1")),
		joined(6, "", func(_, _ int) bool { return true }), joined(5, "1000000000", func(_, _ int) bool { return true }),
		randomGraph(random, 4, 6), randomGraph(random, 5, 7), randomGraph(random, 6, 8), randomGraph(random, 12, 16),
		randomGraph(random, problem.MaxFigureNodes, problem.MaxFigureEdges),
	} {
		figures = append(figures, problem.Figure{Graph: &g})
	}
	showPart(b, message.English, "figures", figures, nil)
	b.look("figures")
	for expression, want := range map[string]string{
		`document.querySelectorAll("svg[role=img]").length`: fmt.Sprint(len(figures)),
		`document.querySelectorAll(".drawings").length`:     "1",
		`document.querySelectorAll("script, b").length`:     "0",
		`document.querySelectorAll(".solid").length`:        "4",
		`document.querySelector(".grid-figure").ariaLabel`:  "Grid · 3 rows · 5 columns: S..#., .#.#., .#..E",
		`document.querySelector(".graph-figure").ariaLabel`: "Graph · 4 nodes · 5 edges: 1 → 2 (3), 1 → 3 (1), 3 → 2 (1), 2 → 4 (2), 3 → 4 (7)",

		`[...document.querySelectorAll(".weight")].every(g => g.lastChild.getBBox().width < g.firstChild.getBBox().width)`: "true",
	} {
		if got := b.eval(expression); got != want {
			t.Errorf("%s is %q, not %q", expression, got, want)
		}
	}
	showPart(b, message.Korean, "figures", figures[:5])
	b.expect(".drawings", "그래프 · 정점 4개 · 간선 5개")
	b.look("figures-ko")
}
