package web

import (
	"fmt"
	"html/template"
	"slices"
	"strings"

	"judge/internal/base/message"
	"judge/internal/core/store"
	"judge/internal/service/review"
)

// threadsView is a submission's files with the comments on them, for the student's page and for the marker's.
type threadsView struct {
	review.Feedback
	Files []commentedFile
	// General are the threads about the whole program, apart from a request for a regrade.
	General []store.Thread
	// Forms means that the reader can write here. View is then the value of that hidden field.
	Forms bool
	View  string
	Used  []store.UsedComment
	// Student stands for the name of an author who has none.
	Student message.Message
}

// commentedFile is a listing, cut after each line on which a thread ends.
type commentedFile struct {
	fileListing
	Stretches []stretch
}

// stretch is some lines, and the threads that follow them. A file without numbered lines is one stretch.
type stretch struct {
	Code    template.HTML
	Threads []store.Thread
}

func newThreadsView(f review.Feedback, files []fileListing) threadsView {
	v, byFile := threadsView{Feedback: f}, map[int][]store.Thread{}
	for _, t := range f.Threads {
		if t.First > 0 {
			byFile[t.File] = append(byFile[t.File], t)
		} else if !t.Regrade {
			v.General = append(v.General, t)
		}
	}
	for i, file := range files {
		v.Files = append(v.Files, commentedFile{file, stretchesOf(file.Code, byFile[i])})
	}
	return v
}

// OnLines reports whether any thread stands within the code.
func (v threadsView) OnLines() bool {
	return slices.ContainsFunc(v.Threads, func(t store.Thread) bool { return t.First > 0 })
}

func (threadsView) MaxLength() int { return review.MaxCommentLength }

// stretchesOf cuts a listing, and tints the lines that the threads are about. The threads are in the order of their last lines.
func stretchesOf(listing template.HTML, threads []store.Thread) (stretches []stretch) {
	if len(threads) == 0 {
		return []stretch{{Code: listing}}
	}
	// The source's own text is escaped, so only the formatter can have written these.
	const lineStart, listingEnd = `<span class="line`, "</code></pre>"
	parts := strings.Split(strings.TrimSuffix(string(listing), listingEnd), lineStart)
	if len(parts) == 1 {
		return []stretch{{listing, threads}}
	}
	var code strings.Builder
	for number := 1; number < len(parts); number++ {
		code.WriteString(lineStart)
		if slices.ContainsFunc(threads, func(t store.Thread) bool { return t.First <= number }) {
			code.WriteString(" commented")
		}
		code.WriteString(parts[number])
		ended, last := 0, number == len(parts)-1
		for ended < len(threads) && (threads[ended].Last <= number || last) {
			ended++
		}
		if ended > 0 || last {
			stretches, threads = append(stretches, stretch{template.HTML(parts[0] + code.String() + listingEnd), threads[:ended]}), threads[ended:]
			code.Reset()
		}
	}
	return stretches
}

// framedThreads is a threadsView with the page's frame, which its forms need.
type framedThreads struct {
	frame
	T threadsView
}

// Threads is for the templates of parts/threads.html.
func (f frame) Threads(v threadsView) framedThreads { return framedThreads{f, v} }

// framedThread is one of them.
type framedThread struct {
	framedThreads
	Thread store.Thread
}

// One is for the template "thread".
func (f framedThreads) One(t store.Thread) framedThread { return framedThread{f, t} }

// Writable reports whether the page has any forms.
func (f framedThreads) Writable() bool { return f.T.Forms && !f.Course.Ended() }

// Action is where a form about the submission is sent.
func (f framedThreads) Action() string { return "/submissions/" + f.T.Submission.ID }

// Sent reports whether the page is being shown again for a form that has a field.
func (f frame) Sent(name string, id int64) bool { return f.form.Has(fmt.Sprint(name, "-", id)) }

// MayReply reports whether the page has a form for that.
func (f framedThread) MayReply() bool {
	return f.Writable() && f.Thread.Released && f.T.MayReply(f.Actor, f.Thread)
}

// MayChange reports whether the page has a form to edit the comment at a place in the thread.
func (f framedThread) MayChange(place int) bool {
	return f.Writable() && review.MayChange(f.Actor, f.Thread, f.Thread.Comments[place])
}

// MayDelete reports whether that form can also delete it.
func (f framedThread) MayDelete(place int) bool { return review.MayDelete(f.Thread, place) }

// HasCopies reports whether other threads on the problem start with the text of a comment.
func (f framedThread) HasCopies(place int) bool {
	return place == 0 && slices.ContainsFunc(f.T.Used, func(u store.UsedComment) bool { return u.Uses > 1 && u.Text == f.Thread.Comments[0].Text })
}

// State is that of the form with which staff reply.
func (f framedThread) State() formState { return threadState(f.Thread) }

// CommentState is that of the form that edits a comment.
func (framedThread) CommentState(c store.Comment) formState { return commentState(c) }

// threadState keeps staff from answering, or closing, a thread whose newest comment they have not seen.
func threadState(t store.Thread) formState {
	return stateOf(fact("comment.newest", fmt.Sprint(t.Newest().ID)).shownAs(plainText(t.Newest().Text)))
}

func commentState(c store.Comment) formState {
	return formState{rows: []stateRow{{suffix: fmt.Sprint("-", c.ID), values: []stateValue{textValue("edit", "comment.one", c.Text)}}}}
}
