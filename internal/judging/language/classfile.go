package language

import (
	"encoding/binary"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"judge/internal/value/program"
)

// firstLenientVersion is the class file version of Java 25, which starts main methods of more forms.
const firstLenientVersion = 69

// mainClass is the class to start, chosen from among a number of candidates.
type mainClass struct {
	name       string
	candidates int
	// startable is false if its main method has a form that the Java which compiled it does not start.
	startable bool
}

// findMainClass picks the class to start among those compiled into dir. Its name is "" if none has a main method.
// It prefers the usual signature, then the class that the file is named after, then one with a usual name. The
// class of a file among libraries, whose main only tests it, comes last.
func findMainClass(dir, sourceName string, libraries []program.File) (best mainClass, err error) {
	bestRank := 0
	files := os.DirFS(dir)
	err = fs.WalkDir(files, ".", func(name string, _ fs.DirEntry, err error) error {
		class, isClass := strings.CutSuffix(name, ".class")
		if err != nil || !isClass {
			return err
		}
		content, err := fs.ReadFile(files, name)
		form, version := mainMethodOf(content)
		if err != nil || form == noMainMethod {
			return err
		}
		best.candidates++
		rank := 8 * int(form)
		switch strings.TrimSuffix(path.Base(class), "Kt") {
		case strings.TrimSuffix(sourceName, path.Ext(sourceName)):
			rank += 4
		case "Main", "Solution":
			rank += 2
		}
		if !strings.Contains(class, "$") {
			rank++
		}
		if !slices.ContainsFunc(libraries, func(f program.File) bool { return path.Base(f.Path) == path.Base(class)+path.Ext(sourceName) }) {
			rank += 8 * (int(usualMainMethod) + 1)
		}
		if rank > bestRank {
			best.name, bestRank = strings.ReplaceAll(class, "/", "."), rank
			best.startable = form == usualMainMethod || form == lenientMainMethod && version >= firstLenientVersion
		}
		return nil
	})
	return best, err
}

// classReader reads a class file. Past the end it gives zeros, so a damaged file has no methods.
type classReader []byte

func (r *classReader) take(n int) []byte {
	taken := (*r)[:min(n, len(*r))]
	*r = (*r)[len(taken):]
	return taken
}

func (r *classReader) u16() int {
	if b := r.take(2); len(b) == 2 {
		return int(binary.BigEndian.Uint16(b))
	}
	return 0
}

// constantSizes gives the size of each kind of constant but text, by its tag in the JVM specification.
var constantSizes = map[byte]int{3: 4, 4: 4, 5: 8, 6: 8, 7: 2, 8: 2, 9: 4, 10: 4, 11: 4, 12: 4, 15: 3, 16: 2, 17: 4, 18: 4, 19: 2, 20: 2}

func (r *classReader) texts() map[int]string {
	const textTag = 1
	texts := map[int]string{}
	for i, count := 1, r.u16(); i < count && len(*r) > 0; i++ {
		tag := r.take(1)[0]
		if tag == textTag {
			texts[i] = string(r.take(r.u16()))
		} else if len(r.take(constantSizes[tag])) == 8 {
			i++ // A long or a double takes two entries.
		}
	}
	return texts
}

type member struct{ flags, name, descriptor int }

func (r *classReader) members() []member {
	var members []member
	for range r.u16() {
		members = append(members, member{flags: r.u16(), name: r.u16(), descriptor: r.u16()})
		for range r.u16() {
			r.u16()
			r.take(r.u16()<<16 | r.u16())
		}
	}
	return members
}

// mainMethodForm is higher for a form that more versions of Java start.
type mainMethodForm int

const (
	noMainMethod mainMethodForm = iota
	// unreachableMainMethod is private, or belongs to an object that Java has no way to make.
	unreachableMainMethod
	// lenientMainMethod is not public, not static, or takes no arguments.
	lenientMainMethod
	usualMainMethod
)

func mainMethodOf(class []byte) (form mainMethodForm, version int) {
	const public, private, static = 0x1, 0x2, 0x8
	const withArguments, withoutArguments = "([Ljava/lang/String;)V", "()V"
	r := classReader(class)
	r.take(6) // The magic number and the minor version.
	version = r.u16()
	texts := r.texts()
	r.take(6)           // The flags, this class and its parent.
	r.take(2 * r.u16()) // The interfaces.
	r.members()         // The fields.
	methods := r.members()
	constructible := slices.ContainsFunc(methods, func(m member) bool {
		return texts[m.name] == "<init>" && texts[m.descriptor] == withoutArguments && m.flags&private == 0
	})
	for _, method := range methods {
		switch descriptor := texts[method.descriptor]; {
		case texts[method.name] != "main", descriptor != withArguments && descriptor != withoutArguments:
		case descriptor == withArguments && method.flags&(public|static) == public|static:
			return usualMainMethod, version
		case method.flags&private != 0, method.flags&static == 0 && !constructible:
			form = max(form, unreachableMainMethod)
		default:
			form = lenientMainMethod
		}
	}
	return form, version
}
