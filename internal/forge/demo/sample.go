package demo

import (
	"bytes"
	"cmp"
	"embed"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/rogpeppe/go-internal/txtar"
	"gopkg.in/yaml.v3"

	"gh-prgenie/internal/diff"
	"gh-prgenie/internal/forge"
)

//go:embed sample
var sampleFiles embed.FS

// sampleViewer is the maintainer who is signed in to the sample.
const sampleViewer = "maya"

// SampleRepo names the sample repository, on a host that cannot exist.
func SampleRepo() forge.Repo { return forge.Repo{Host: "demo.invalid", Owner: "acme", Name: "widgets"} }

// Sample returns a forge with the invented repository acme/widgets: a year of
// history, open pull requests in every state, and issues. All of it is dated
// back from now, and is otherwise the same each time.
func Sample(now func() time.Time) *Forge {
	s := scene{f: New(SampleRepo(), sampleViewer, now), now: now().Truncate(time.Second)}
	s.f.languages = []string{"Python", "SQL"}
	files := Files{}
	for _, file := range txtar.Parse(sampleFile("files.txtar")).Files {
		files[file.Name] = string(file.Data)
	}
	past := load[history]("history.yml")
	s.playHistory(past, files)
	for _, issue := range load[[]story]("issues.yml") {
		s.playIssue(issue)
	}
	for _, pull := range load[[]story]("pulls.yml") {
		s.playPull(pull)
	}
	s.as(past.Landed.By, past.Landed.Age).Commit(past.Landed.Text, edited(files, past.Landed.Edits))
	return s.f
}

// story is an open item and what happened on it.
type story struct {
	Number              int
	Author, Title, Body string
	Age                 time.Duration
	Labels, Requested   []string
	Draft               bool
	Reactions           int
	Checks              map[string]forge.CheckState
	Edits               []edit
	Steps               []step
}

// step is a push if it has edits, else a reply to the latest thread, a review or a comment.
type step struct {
	Age             time.Duration
	By, Text, Reply string
	Verdict         forge.Verdict
	Inline          *struct{ Path, Quote, Text string }
	Resolve         bool
	Edits           []edit
}

type edit struct {
	Path, Find, Put string
	Rows            int
}

// scene plays stories on a forge that nobody else has yet. The data is part of
// the program, so a mistake in it panics, and any test of the sample shows that.
type scene struct {
	f   *Forge
	now time.Time
}

func (s scene) as(login string, age time.Duration) Person { return s.f.As(login).At(s.now.Add(-age)) }

func (s scene) playIssue(issue story) {
	s.f.lastNumber = issue.Number - 1
	s.as(issue.Author, issue.Age).OpenIssue(issue.Title, issue.Body, issue.Labels...)
	s.f.SetReactions(issue.Number, issue.Reactions)
	s.playSteps(issue)
}

func (s scene) playPull(pull story) {
	s.f.lastNumber = pull.Number - 1
	author := s.as(pull.Author, pull.Age)
	author.OpenPull(NewPull{
		Title: pull.Title, Body: pull.Body, Draft: pull.Draft, Requested: pull.Requested,
		Files: edited(s.f.branches[DefaultBranch].tree, pull.Edits),
	})
	for _, label := range pull.Labels {
		author.Label(pull.Number, label)
	}
	s.playSteps(pull)
	for _, name := range slices.Sorted(maps.Keys(pull.Checks)) {
		s.f.SetCheck(pull.Number, forge.Check{Name: name, State: pull.Checks[name]})
	}
}

func (s scene) playSteps(st story) {
	it := s.f.must(st.Number)
	var thread int64
	for _, step := range st.Steps {
		by := s.as(step.By, step.Age)
		switch {
		case step.Edits != nil:
			by.Push(it.Number, edited(it.head.tree, step.Edits))
		case step.Reply != "":
			by.Reply(it.Number, thread, step.Reply)
		case step.Inline != nil:
			anchor, _ := diff.Locate(diff.Parse(it.patches), step.Inline.Path, step.Inline.Quote, 0)
			thread = by.Review(it.Number, step.Verdict, step.Text, forge.InlineComment{Anchor: anchor, Body: step.Inline.Text})[0]
		case step.Verdict != "":
			by.Review(it.Number, step.Verdict, step.Text)
		default:
			by.Comment(it.Number, step.Text)
		}
		if step.Resolve {
			by.Resolve(it.Number, thread)
		}
	}
}

// edited returns the files of tree that the edits change.
func edited(tree Files, edits []edit) Files {
	files := Files{}
	for _, e := range edits {
		text := cmp.Or(files[e.Path], tree[e.Path])
		switch {
		case e.Find == "":
			rows := make([]string, max(e.Rows, 1))
			for i := range rows {
				rows[i] = strings.ReplaceAll(e.Put, "{row}", strconv.Itoa(i+1))
			}
			files[e.Path] = text + strings.Join(rows, "")
		case strings.Contains(text, e.Find):
			files[e.Path] = strings.Replace(text, e.Find, e.Put, 1)
		default:
			panic(fmt.Sprintf("the sample's %s lacks %q", e.Path, e.Find))
		}
	}
	return files
}

func load[T any](name string) (data T) {
	decoder := yaml.NewDecoder(bytes.NewReader(sampleFile(name)))
	decoder.KnownFields(true)
	if err := decoder.Decode(&data); err != nil {
		panic(fmt.Errorf("the sample's %s: %w", name, err))
	}
	return data
}

func sampleFile(name string) []byte {
	data, err := sampleFiles.ReadFile("sample/" + name)
	if err != nil {
		panic(err)
	}
	// Git may have checked the file out with CRLF.
	return bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n"))
}
