package main

import (
	"context"
	"fmt"
	"math"
	"os"
	"slices"

	"judge/internal/base/message"
	"judge/internal/judging/language"
	"judge/internal/judging/winnow"
)

// The pairs that are printed unless --top is given. Those of JSON are all the pairs of 707 authors.
const (
	textPairs = 20
	jsonPairs = 250_000
	maxTop    = 5_000_000
)

type similarityCommand struct {
	Dir       string   `arg:"" help:"A folder in which each file, folder or zip is one author's work."`
	JSON      bool     `name:"json" help:"Print the pairs, the groups and the class's scores as JSON."`
	Starter   []string `placeholder:"PATH" sep:"none" help:"Code that everybody was given, which counts for nothing: a file, a folder or a zip. May be repeated."`
	Earlier   []string `placeholder:"DIR" sep:"none" help:"A folder like the first, whose works are compared with its works but not with each other. May be repeated."`
	Top       *int     `placeholder:"N" help:"How many pairs to print (default: 20, or 250000 as JSON)."`
	Lang      string   `placeholder:"ID" help:"The language of works that are one file, if the extension does not tell it."`
	Languages string   `placeholder:"FILE" help:"A YAML file that adds or changes languages."`
	encodingFlag
}

// Run only reads the programs, so it needs no sandbox and no toolchain.
func (c similarityCommand) Run(ctx context.Context) error {
	shown := textPairs
	if c.Top != nil {
		shown = *c.Top
	} else if c.JSON {
		shown = jsonPairs
	}
	if shown < 1 || shown > maxTop {
		return message.New("class-folder.bad-top", "Max", maxTop)
	}
	status := newStatusLine()
	defer status.clear()
	class, err := c.readClass(ctx, status)
	if err != nil {
		return err
	}
	// Groups are made of the pairs that are kept, so more are kept than a short list shows.
	result, err := winnow.Compare(ctx, class.works, winnow.Options{Starter: class.starter, MaxPairs: max(shown, jsonPairs), Progress: func(done, total int) {
		status.show(fmt.Sprintf("Comparing, %d%%…", 100*done/total))
	}})
	if err != nil {
		return err
	}
	status.clear()
	if hidden := len(result.Pairs) - shown; hidden > 0 {
		result.Pairs, result.Omitted = result.Pairs[:shown], result.Omitted+hidden
	}
	// A group of two is only a pair.
	result.Groups = slices.DeleteFunc(result.Groups, func(g winnow.Group) bool { return len(g.Works) < 3 })
	if result.All.Count == 0 {
		class.note(message.New("class-folder.too-few", "Path", c.Dir))
	}
	if c.JSON {
		return printJSON(class.report(result))
	}
	return class.print(ctx, os.Stdout, result)
}

func (c similarityCommand) readClass(ctx context.Context, status statusLine) (*class, error) {
	languages, err := language.Listed(c.Languages)
	if err == nil && c.Lang != "" {
		_, err = languages.Choose(c.Lang, "")
	}
	if err != nil {
		return nil, err
	}
	class := &class{languages: languages, fallback: c.Lang, encoding: c.encoding(), status: status}
	for _, path := range c.Starter {
		if err := class.addStarter(path); err != nil {
			return nil, err
		}
	}
	for _, dir := range c.Earlier {
		class.setAside(dir)
	}
	for i, dir := range append([]string{c.Dir}, c.Earlier...) {
		if err := class.addFolder(ctx, dir, i > 0); err != nil {
			return nil, err
		}
	}
	return class, nil
}

// similarityReport is what --json prints. Its lists are never null.
type similarityReport struct {
	Pairs     []similarPair  `json:"pairs"`
	Omitted   int            `json:"omitted"`
	Groups    []similarGroup `json:"groups"`
	Threshold float64        `json:"threshold"`
	Highest   scoreSpread    `json:"highest"`
	All       scoreSpread    `json:"all"`
}

type similarPair struct {
	A         string  `json:"a"`
	B         string  `json:"b"`
	Score     float64 `json:"score"`
	Identical bool    `json:"identical,omitempty"`
	Short     bool    `json:"short,omitempty"`
	ShareA    float64 `json:"share_a"`
	ShareB    float64 `json:"share_b"`
}

type similarGroup struct {
	Authors []string `json:"authors"`
	Score   float64  `json:"score"`
	Weakest float64  `json:"weakest"`
}

type scoreSpread struct {
	Count     int              `json:"count"`
	Histogram [winnow.Bins]int `json:"histogram"`
	Median    float64          `json:"median"`
	Ninetieth float64          `json:"ninetieth"`
}

func (c *class) report(result winnow.Result) similarityReport {
	rounded := func(score float64) float64 { return math.Round(score*1e4) / 1e4 }
	report := similarityReport{
		Pairs: make([]similarPair, len(result.Pairs)), Groups: make([]similarGroup, len(result.Groups)),
		Omitted: result.Omitted, Threshold: result.Threshold, Highest: scoreSpread(result.Highest), All: scoreSpread(result.All),
	}
	for i, pair := range result.Pairs {
		report.Pairs[i] = similarPair{c.names[pair.A], c.names[pair.B], rounded(pair.Score), pair.Identical, pair.Short, rounded(pair.ShareA), rounded(pair.ShareB)}
	}
	for i, group := range result.Groups {
		report.Groups[i] = similarGroup{c.namesOf(group), rounded(group.Score), rounded(group.Weakest)}
	}
	return report
}

func (c *class) namesOf(group winnow.Group) (names []string) {
	for _, work := range group.Works {
		names = append(names, c.names[work])
	}
	return names
}
