package unittest

import (
	"cmp"
	"maps"
	"math"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"judge/internal/base/blob"
	"judge/internal/base/message"
	"judge/internal/base/naming"
	"judge/internal/value/problem"
)

// The limits on the patterns of a problem's unit tests.
const (
	MaxPatterns      = 1000
	MaxPatternLength = 300
	MaxPoints        = 1_000_000
)

var (
	// hiddenByName is what hides a case when no pattern says which are visible.
	hiddenByName = regexp.MustCompile(`(?i)hidden|(?:^|/)(?:secret|private)/`)
	idSeparator  = regexp.MustCompile(`::|[#.$/]`)
)

// CheckRules refuses, with a message.Message, patterns or points that are beyond the limits.
func CheckRules(tests problem.UnitTests) error {
	patterns := slices.Concat(tests.Visible, tests.Hidden, slices.Sorted(maps.Keys(tests.Points)))
	if len(patterns) > MaxPatterns || slices.ContainsFunc(patterns, func(p string) bool { return len([]rune(p)) > MaxPatternLength }) {
		return message.New("unit.too-many-patterns", "Limit", MaxPatterns, "Length", MaxPatternLength)
	}
	for _, pattern := range slices.Sorted(maps.Keys(tests.Points)) {
		if points := tests.Points[pattern]; !(points >= 0 && points <= MaxPoints) {
			return message.New("unit.bad-points", "Pattern", shortened(pattern, MaxPatternLength), "Max", MaxPoints)
		}
	}
	return nil
}

// matcher tries patterns on cases, and remembers which have matched.
type matcher struct {
	compiled map[string]*regexp.Regexp
	used     map[string]bool
}

// namesOf lists what a pattern may call a case: its name, its file or a folder of that, its class or its function.
func namesOf(c Case) []string {
	whole, _, _ := strings.Cut(c.ID, "\t")
	function, _, _ := strings.Cut(whole, "[")
	names := []string{c.Name, whole, function, c.File, "unit_tests/" + c.File, path.Base(c.File), strings.TrimSuffix(path.Base(c.File), path.Ext(c.File))}
	for folder := path.Dir(c.File); folder != "." && folder != "/"; folder = path.Dir(folder) {
		names = append(names, folder, folder+"/")
	}
	if _, inFile, has := strings.Cut(function, "::"); has {
		function = inFile
	}
	words := idSeparator.Split(function, -1)
	for i := range words {
		names = append(names, words[i], strings.Join(words[i:], "."), strings.Join(words[i:], "::"), strings.Join(words[:i+1], "."))
	}
	return names
}

func (m matcher) matching(patterns, names []string) (found []string) {
	for _, pattern := range patterns {
		if m.compiled[pattern] == nil {
			quoted := regexp.QuoteMeta(strings.ToValidUTF8(strings.TrimSpace(pattern), ""))
			m.compiled[pattern] = regexp.MustCompile(`(?i)^` + strings.ReplaceAll(quoted, `\*`, ".*") + `$`)
		}
		if slices.ContainsFunc(names, m.compiled[pattern].MatchString) {
			found, m.used[pattern] = append(found, pattern), true
		}
	}
	return found
}

// rule gives a case's visibility and points. Of several patterns for points the narrowest counts, which is the one that
// matches the fewest cases.
func (m matcher) rule(tests problem.UnitTests, c Case, shownAs string, breadth map[string]int) (visible bool, points float64) {
	names := append(namesOf(c), shownAs)
	visible = len(m.matching(tests.Visible, names)) > 0 || len(tests.Visible) == 0 && !hiddenByName.MatchString(c.File+" "+c.ID+" "+c.Name)
	visible = len(m.matching(tests.Hidden, names)) == 0 && visible
	priced := m.matching(slices.Sorted(maps.Keys(tests.Points)), names)
	if len(priced) == 0 {
		return visible, 1
	}
	return visible, tests.Points[slices.MinFunc(priced, func(a, b string) int { return cmp.Or(breadth[a]-breadth[b], len(b)-len(a)) })]
}

// Arrange makes the cases the tests of a manifest that has unit tests, the visible ones first. put stores a file. It refuses,
// with a message.Message, rules that could show what they were meant to hide, or that leave nothing to earn.
func Arrange(manifest *problem.Manifest, learned Learned, put func([]byte) (blob.Hash, error)) (warnings []message.Message, err error) {
	rules, m := *manifest.Lab.UnitTests, matcher{map[string]*regexp.Regexp{}, map[string]bool{}}
	if len(learned.Cases) > problem.MaxTests {
		return nil, message.New("tests.too-many", "Limit", problem.MaxTests)
	}
	names, breadth := uniqueNames(learned.Cases), map[string]int{}
	for i, c := range learned.Cases {
		for _, pattern := range m.matching(slices.Collect(maps.Keys(rules.Points)), append(namesOf(c), names[i])) {
			breadth[pattern]++
		}
	}
	empty, err := put(nil)
	if err != nil {
		return nil, err
	}
	var visible, hidden []problem.ManifestTest
	points := map[string]float64{}
	for i, c := range learned.Cases {
		test := problem.ManifestTest{Name: names[i], Note: shortened(c.File, problem.MaxNoteLength), Answer: empty}
		if test.Input, err = put([]byte(c.ID)); err != nil {
			return nil, err
		}
		if test.Sample, points[test.Name] = m.rule(rules, c, test.Name, breadth); test.Sample {
			visible = append(visible, test)
		} else {
			hidden = append(hidden, test)
		}
	}
	if warnings, err = m.review(rules, learned); err != nil {
		return nil, err
	}
	manifest.Tests = slices.Concat(visible, hidden)
	return warnings, score(manifest, points)
}

// review warns of the cases that were left out, and of patterns that match none.
func (m matcher) review(rules problem.UnitTests, learned Learned) (warnings []message.Message, err error) {
	const mostNamed = 20
	var skipped, failed []string
	for _, c := range learned.Skipped {
		m.rule(rules, c, c.Name, nil)
		skipped = append(skipped, shortened(c.Name, problem.MaxNameLength))
	}
	for i, c := range learned.Failed {
		if m.rule(rules, c.Case, c.Name, nil); i < mostNamed {
			warnings = append(warnings, message.New("unit.reference-fails", "Name", shortened(c.Name, problem.MaxNameLength), "Cause", c.Cause))
		} else {
			failed = append(failed, shortened(c.Name, problem.MaxNameLength))
		}
	}
	if len(failed) > 0 {
		warnings = append(warnings, message.New("unit.reference-fails-more", "Names", strings.Join(failed, ", ")))
	}
	if len(skipped) > 0 {
		warnings = append(warnings, message.New("unit.skipped", "Names", strings.Join(skipped, ", ")))
	}
	if len(learned.Cases) == 0 {
		return nil, message.New("unit.no-cases", "Cause", cmp.Or(message.English.Texts(warnings)...))
	}
	for _, pattern := range slices.Concat(rules.Hidden, rules.Visible, slices.Sorted(maps.Keys(rules.Points))) {
		if !m.used[pattern] && slices.Contains(rules.Hidden, pattern) {
			return nil, message.New("unit.hides-nothing", "Pattern", shortened(pattern, MaxPatternLength), "Example", shortened(learned.Cases[0].Name, problem.MaxNameLength))
		} else if !m.used[pattern] {
			warnings = append(warnings, message.New("unit.unused-pattern", "Pattern", shortened(pattern, MaxPatternLength)))
		}
	}
	return warnings, nil
}

// uniqueNames puts its file before the name of a case that shares it with one of another file.
func uniqueNames(cases []Case) (names []string) {
	const roomForNumber = 6
	fileOf, shared, taken := map[string]string{}, map[string]bool{}, naming.Set{}
	for _, c := range cases {
		fileOf[c.Name] = cmp.Or(fileOf[c.Name], c.File)
		shared[c.Name] = shared[c.Name] || fileOf[c.Name] != c.File
	}
	for _, c := range cases {
		if shared[c.Name] {
			c.Name = strings.TrimSuffix(path.Base(c.File), path.Ext(c.File)) + "." + c.Name
		}
		// A name may become a file's, so it gets look-alikes for slashes.
		name := shortened(strings.NewReplacer("/", "∕", `\`, "∖").Replace(c.Name), problem.MaxNameLength-roomForNumber)
		if strings.Trim(name, ".") == "" {
			name = "case"
		}
		names = append(names, taken.Take(name, ""))
	}
	return names
}

// score lets every case count by itself. Cases that weigh the same need no groups. Otherwise there is one for each
// weight, whose name says nothing of its cases.
func score(m *problem.Manifest, points map[string]float64) error {
	rule := func(group string, each float64) problem.Rule {
		return problem.Rule{Group: group, Continue: true, Verdicts: problem.FirstError, Scores: problem.Sum, Accept: each}
	}
	weights := slices.Compact(slices.Sorted(maps.Values(points)))
	if slices.Max(weights) == 0 {
		return message.New("unit.no-points")
	}
	m.Scoring, m.Groups = &problem.Scoring{Rules: []problem.Rule{rule("", weights[0])}, Counted: true}, nil
	groupOf := func(weight float64) string { return "×" + strconv.FormatFloat(weight, 'f', -1, 64) }
	totals := map[float64]float64{}
	for i, test := range m.Tests {
		m.Scoring.Max += points[test.Name]
		if totals[points[test.Name]] += points[test.Name]; len(weights) > 1 {
			m.Tests[i].Group = groupOf(points[test.Name])
		}
	}
	for _, weight := range weights {
		if len(weights) > 1 {
			m.Scoring.Rules = append(m.Scoring.Rules, rule(groupOf(weight), weight))
			m.Groups = append(m.Groups, problem.Group{Name: groupOf(weight), Points: math.Round(totals[weight]*1e6) / 1e6})
		}
	}
	return nil
}
