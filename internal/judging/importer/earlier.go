package importer

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"judge/internal/format/icpc"
	"judge/internal/judging/catalog"
	"judge/internal/value/problem"
	"judge/internal/value/program"
)

// Running a package's programs does not give the same results twice: times vary, and with them the time limit and the
// quickest solution. So a package that is imported over its problem keeps what was learned of it before, as far as
// that still holds. Only what the package itself says can then make a new version.

// Earlier is the problem that a package is imported over.
type Earlier struct {
	Title     string
	Statement problem.Statement
	// Current is its present version. Imported is the one that a package last gave, or else Current.
	Current, Imported problem.Manifest
	// TimeRule is that package's, or empty if it is not known.
	TimeRule string
	// OldRelease means that an earlier release imported it, which may have stored less of it.
	OldRelease bool
	// Exported, unless nil, is the problem's own export as it is read back. That is not quite the problem, since the
	// formats cannot say everything.
	Exported *icpc.Package
}

// TimeRule says how the package's time limit comes about. It is for Earlier, and is stored. Call it before Calibrate.
func (im *Importer) TimeRule() string {
	if im.Manifest.Limits.CPUMillis != 0 {
		return "stated"
	}
	return fmt.Sprintf("%g times, in steps of %g s", im.TimeMultiplier, im.TimeResolution)
}

// CalibrateOver is Calibrate for a package that is to replace a problem. If the package says nothing new, it runs no
// program.
func (im *Importer) CalibrateOver(ctx context.Context, earlier Earlier) error {
	if earlier.Exported != nil && im.Reference == earlier.Exported.Reference && problem.SameStored(im.Manifest, earlier.Exported.Manifest) {
		im.Manifest = earlier.Current
		return nil
	}
	if err := im.checkSignature(ctx); err != nil {
		return err
	}
	if earlier.derivedBy(im.TimeRule(), im.Manifest.ForExport.TimeMultiplier) {
		im.timed = &earlier.Imported
	}
	if im.adoptKnown(earlier) {
		return nil
	}
	if reference := earlier.Current.Reference; reference != nil {
		im.earlierReference = im.pathOfRight(*reference)
	}
	if err := im.Calibrate(ctx); err != nil {
		return err
	}
	// Checkers that an earlier release stored name no language, and naming it would make every verdict stale.
	im.Manifest.Checking.Checkers = withLanguagesOf(im.Manifest, earlier.Current).Checking.Checkers
	if im.Unbounded && runsAlike(im.Manifest, earlier.Imported) && problem.SameStored(onlyRules(im.Manifest), onlyRules(earlier.Imported)) {
		im.Manifest = withMaximumOf(im.Manifest, earlier.Imported)
	}
	// The package may have differed only by parts that Calibrate has dropped again.
	if sameFiles(im.Manifest.Reference, earlier.Current.Reference) && problem.SameStored(withInferencesOf(im.Manifest, earlier.Current), earlier.Current) {
		im.Manifest = earlier.Current
	}
	return nil
}

// derivedBy reports whether the earlier time limit came about by the rule, as far as is known.
func (e Earlier) derivedBy(rule string, legacyMultiplier float64) bool {
	if e.TimeRule != "" {
		return e.TimeRule == rule
	}
	stored := e.Imported.ForExport.TimeMultiplier
	return stored == 0 || stored == legacyMultiplier
}

// adoptKnown takes the current version, or else the imported one, if the package says just the same.
func (im *Importer) adoptKnown(earlier Earlier) bool {
	stated, deriving := im.Manifest, im.Manifest.Limits.CPUMillis == 0
	if deriving && im.timed == nil {
		return false
	} else if deriving {
		stated.Limits.CPUMillis = im.timed.Limits.CPUMillis
	}
	for _, known := range []problem.Manifest{earlier.Current, earlier.Imported} {
		completed := im.completedLike(stated, known)
		if earlier.OldRelease {
			completed = withoutNewerFields(completed, known)
		}
		// The first release gave an interactive problem no reference.
		allowed := im.allowsReferenceOf(known) || earlier.OldRelease && known.Checking.Interactive && known.Reference == nil
		if !allowed || !problem.SameStored(completed, known) {
			continue
		}
		if deriving && earlier.TimeRule == "" {
			im.Warn("update.time-kept", "Seconds", float64(known.Limits.CPUMillis)/1000)
		}
		if stated.Limits.CodeKiB != known.Limits.CodeKiB {
			im.Warn("update.code-limit-waits")
		}
		im.Manifest = known
		return true
	}
	return false
}

// withoutNewerFields leaves out what an earlier release read past, where a known version shows no sign of it. It
// changes the programs of m in place, so those must be copies, as completedLike gives them.
func withoutNewerFields(m, known problem.Manifest) problem.Manifest {
	if known.ForExport == (problem.ExportSettings{}) {
		m.ForExport = known.ForExport
	}
	if known.Limits.CodeKiB == 0 {
		m.Limits.CodeKiB = 0
	}
	// It guessed the encoding of a source that is not Unicode in another way.
	earlier := programsIn(&known)
	for key, p := range programsIn(&m) {
		if old := earlier[key]; old != nil {
			p.Encoding = old.Encoding
		}
	}
	hasArgs := slices.ContainsFunc(known.Tests, func(t problem.ManifestTest) bool { return t.ValidatorArgs != nil })
	if m.Tests = slices.Clone(m.Tests); !hasArgs {
		for i := range m.Tests {
			m.Tests[i].ValidatorArgs = nil
		}
	}
	return m
}

func sameFiles(a, b *program.Program) bool {
	return a == b || a != nil && b != nil && slices.Equal(a.Files, b.Files)
}

// pathOfRight finds a program among the package's right solutions, or gives nothing.
func (im *Importer) pathOfRight(solution program.Program) string {
	for _, example := range im.Manifest.Examples {
		if example.Expected.Right() && slices.Equal(example.Files, solution.Files) {
			return example.Path()
		}
	}
	return ""
}

// allowsReferenceOf reports whether Calibrate could have chosen the reference that a version has.
func (im *Importer) allowsReferenceOf(known problem.Manifest) bool {
	at := slices.IndexFunc(im.Manifest.Examples, func(e problem.Example) bool { return e.Path() == im.Reference })
	if at >= 0 {
		return sameFiles(&im.Manifest.Examples[at].Program, known.Reference)
	}
	// Without one, only Calibrate can tell whether none of the right solutions will do.
	if known.Reference == nil {
		return !slices.ContainsFunc(im.Manifest.Examples, func(e problem.Example) bool { return e.Expected.Right() })
	}
	return im.pathOfRight(*known.Reference) != ""
}

// completedLike fills in a manifest that has only been read, with what a known version has in place of Calibrate's
// results. Everything else stays, so the two are equal only if the package says the same as that version.
func (im *Importer) completedLike(m, known problem.Manifest) problem.Manifest {
	if tests, learned := m.Lab.UnitTests, known.Lab.UnitTests; tests != nil && learned != nil {
		m.Lab.UnitTests = new(*tests)
		m.Lab.UnitTests.Expected = learned.Expected
		m.Tests, m.Groups, m.Scoring = known.Tests, known.Groups, known.Scoring
	}
	if im.Unbounded {
		m = withMaximumOf(m, known)
	}
	return withInferencesOf(m, known)
}

// withInferencesOf gives a manifest what the judge worked out for another, where releases and machines may differ.
func withInferencesOf(m, known problem.Manifest) problem.Manifest {
	m = withLanguagesOf(m, known)
	m.Reference, m.Vetting = known.Reference, known.Vetting
	if m.Format.Accepted() == "" && known.Format.Accepted() == "" {
		m.Format = known.Format
	}
	if m.Lab.Function != nil && known.Lab.Function != nil {
		m.Lab.Function = &problem.Function{Signature: m.Lab.Function.Signature, Inferred: known.Lab.Function.Inferred}
	}
	return m
}

func withMaximumOf(m, known problem.Manifest) problem.Manifest {
	if m.Scoring != nil && known.Scoring != nil && !known.Scoring.Counted {
		m.Scoring = new(*m.Scoring)
		m.Scoring.Max = known.Scoring.Max
		catalog.Rescore(&m)
	}
	return m
}

// onlyRules keeps of a manifest its scoring, less the maximum.
func onlyRules(m problem.Manifest) (rules problem.Manifest) {
	if m.Scoring != nil {
		rules.Scoring = new(*m.Scoring)
		rules.Scoring.Max = 0
	}
	return rules
}

// withLanguagesOf gives each program the language that it has in a known version, unless the two name different ones.
func withLanguagesOf(m, known problem.Manifest) problem.Manifest {
	m.Checking.Checkers, m.Validators, m.Examples = slices.Clone(m.Checking.Checkers), slices.Clone(m.Validators), slices.Clone(m.Examples)
	if m.Generator != nil {
		m.Generator = new(*m.Generator)
	}
	earlier := programsIn(&known)
	for key, p := range programsIn(&m) {
		old := earlier[key]
		if old == nil {
			continue
		}
		// Calibrate names the language of a tool, and that of a solution only if it needs PyPy.
		unnamedTool := old.Language == "" && slices.Contains(toolsIn(&m), p)
		if p.Language == "" || unnamedTool || p.Language == program.Python && old.Language == program.PyPy {
			p.Language = old.Language
		}
	}
	return m
}

// programsIn lists all but the reference, each under a key that is equal for the same files in the same place.
func programsIn(m *problem.Manifest) map[string]*program.Program {
	programs := map[string]*program.Program{}
	for _, tool := range toolsIn(m) {
		programs[fmt.Sprint(tool.Name, tool.Files)] = tool
	}
	for i, example := range m.Examples {
		programs[fmt.Sprint(example.Path(), example.Files)] = &m.Examples[i].Program
	}
	return programs
}

// runsAlike reports whether the solutions whose results Calibrate measures are the same in both, and meet the same tests.
func runsAlike(a, b problem.Manifest) bool {
	runs := func(m problem.Manifest) (keys []string) {
		for _, test := range m.Tests {
			keys = append(keys, test.Key())
		}
		for _, example := range m.Examples {
			if example.Expected.Right() {
				keys = append(keys, fmt.Sprint(example.Files, example.Expected.Untimed))
			}
		}
		return slices.Compact(slices.Sorted(slices.Values(keys)))
	}
	a.Limits = b.Limits
	return slices.Equal(runs(a), runs(b)) && withLanguagesOf(a, b).JudgesLike(b)
}

// PrepareStatementOver is PrepareStatement for a package that is to replace a problem. A text that has not changed
// stays as it was converted, since another machine or release may convert it otherwise.
func (im *Importer) PrepareStatementOver(ctx context.Context, earlier Earlier) error {
	if exported := earlier.Exported; exported != nil && im.Title == exported.Title && problem.SameStored(im.Statement, exported.Statement) {
		im.Title, im.Statement = earlier.Title, earlier.Statement
		return nil
	}
	im.Title, im.converted = cmp.Or(im.Title, earlier.Title), earlier.Statement.Texts
	if err := im.PrepareStatement(ctx); err != nil {
		return err
	}
	// The first release kept neither the LaTeX that it had converted, nor a title's translations.
	plain := im.Statement
	plain.Titles, plain.Texts = nil, slices.Clone(plain.Texts)
	for i, text := range plain.Texts {
		text.OriginalLaTeX = ""
		plain.Texts[i], _ = im.convertedBefore(text)
	}
	if earlier.OldRelease && problem.SameStored(plain, earlier.Statement) {
		im.Statement = earlier.Statement
	}
	return nil
}

// convertedBefore finds what an earlier import made of a text.
func (im *Importer) convertedBefore(text problem.StatementText) (problem.StatementText, bool) {
	for _, old := range im.converted {
		same := old.Format == text.Format && old.Source == text.Source || text.Format == problem.LaTeX && old.OriginalLaTeX == text.Source
		if same && old.Language == text.Language {
			return old, true
		}
	}
	return text, false
}
