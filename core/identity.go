package core

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/goccy/go-json"

	"cultivar/core/candidates"
	"cultivar/core/lab"
	"cultivar/core/project"
	"cultivar/sandbox/paths"
)

// Files above wholeFileLimit are known by their size and by samples of their contents.
const (
	wholeFileLimit = 256 << 20
	sampleCount    = 64
	sampleSize     = 64 << 10
)

const filePrefix = "file "

// harmless names the parts of an identity that a run can go on without.
var harmless = []string{"the config", "the workflow", "the wiki", "the agent's skills"}

// identify digests everything that a run depends on.
func (s *setup) identify() (map[string]string, error) {
	p, evaluator := s.Project, s.Project.Evaluator
	identity := map[string]string{
		"the config":         digestOf(json.RawMessage(p.Raw)),
		"the workflow":       digestOf(s.Graph),
		"the agent's skills": s.skills(),
		"seed":               digestOf(p.Seed),
		"candidate":          digestOf([]any{p.Candidate.Kind, p.Candidate.Raw}),
		"evaluator":          digestOf([]any{evaluator.Command, evaluator.Score, evaluator.Worker, evaluator.Builtin, s.Maximize, stageRules(p)}),
	}
	if kind, ok := s.Kind.(candidates.Evaluating); ok && kind.Identity() != "" {
		identity["the predictor"] = kind.Identity()
	}
	if s.Wiki != nil {
		identity["the wiki"] = s.Wiki.Digest()
	}
	for _, path := range slices.Concat(s.Kind.Inputs(), namedFiles(p)) {
		if paths.Within(path, p.Path("worker_out")) || p.MayWrite(path) && !p.MayWrite(p.Root) {
			continue // the evaluator's own to change
		}
		digest, err := digestFile(path)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		} else if err != nil {
			return nil, err
		}
		identity[filePrefix+strings.TrimPrefix(path, p.Root+"/")] = digest
	}
	return identity, nil
}

// stageRules leaves the timeouts out, as they only decide how long is waited.
func stageRules(p *project.Project) (rules []any) {
	for _, stage := range p.Evaluator.Stages {
		rules = append(rules, stage.Command, stage.Score, stage.Threshold)
	}
	return rules
}

// namedFiles finds the project's files that the evaluator's commands mention.
func namedFiles(p *project.Project) (paths []string) {
	commands := strings.NewReplacer("$CULTIVAR_PROJECT/", " ", "${CULTIVAR_PROJECT}/", " ", `"`, "", "'", "", "../", "").
		Replace(p.Evaluator.Command + " " + p.Evaluator.Score + " " + p.Evaluator.Worker)
	for _, word := range strings.Fields(commands) {
		path := p.Path(word)
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && strings.HasPrefix(path, p.Root+"/") && filepath.Dir(word) != ".venv/bin" {
			paths = append(paths, path)
		}
	}
	return paths
}

// skills digests the instructions that the agent's programs load by themselves.
func (s *setup) skills() string {
	home, _ := os.UserHomeDir() // without one there are none
	agent, err := lab.OpenAgent(s.Project)
	if !s.Paid || err != nil {
		return ""
	}
	digests := map[string]string{}
	for _, choice := range agent.Config().Choices() {
		for _, dir := range []string{"." + choice.Backend, ".config/" + choice.Backend} {
			pages, _ := fs.Glob(os.DirFS(home), dir+"/skills/*/SKILL.md")
			for _, page := range pages {
				digests[page], _ = digestFile(filepath.Join(home, page))
			}
		}
	}
	return digestOf(digests)
}

// digestOf is the same for JSON that differs only in spacing and spelling.
func digestOf(value any) string {
	var canonical any
	encoded, _ := json.Marshal(value) // all of it was read from JSON
	_ = json.Unmarshal(encoded, &canonical)
	encoded, _ = json.Marshal(canonical)
	sum := sha256.Sum256(encoded)
	return hex.EncodeToString(sum[:16])
}

func digestFile(path string) (string, error) {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return "", err
	}
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	parts := []io.Reader{file}
	if size := info.Size(); size > wholeFileLimit {
		parts = []io.Reader{strings.NewReader(fmt.Sprint(size))}
		for i := range int64(sampleCount) {
			parts = append(parts, io.NewSectionReader(file, i*(size-sampleSize)/(sampleCount-1), sampleSize))
		}
	}
	hash := sha256.New()
	_, err = io.Copy(hash, io.MultiReader(parts...))
	return hex.EncodeToString(hash.Sum(nil)[:16]), err
}

// changesSince names what differs from an earlier identity: what defines the
// score, and what does not.
func (s *setup) changesSince(before map[string]string) (decisive, others []string) {
	names := maps.Clone(before)
	maps.Copy(names, s.identity)
	for _, name := range slices.Sorted(maps.Keys(names)) {
		_, known := before[name]
		switch {
		case before[name] == s.identity[name]:
		case slices.Contains(harmless, name):
			others = append(others, name)
		case known || s.Files != nil: // elsewhere a new file is most likely an output
			decisive = append(decisive, strings.TrimPrefix(name, filePrefix))
		}
	}
	return decisive, others
}

func list(names []string) string {
	const shown = 6
	if len(names) > shown {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:shown], ", "), len(names)-shown)
	}
	return strings.Join(names, ", ")
}
