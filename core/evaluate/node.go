package evaluate

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/goccy/go-json"

	"cultivar/core/evaluate/cluster"
	"cultivar/core/project"
	"cultivar/sandbox/guard"
)

// Any program that can submit evaluations can also be the job that does them.
func init() { cluster.Serve(evaluateOnNode) }

func evaluateOnNode(data []byte, root, dir string) ([]byte, error) {
	var t ticket
	if err := json.Unmarshal(data, &t); err != nil {
		return nil, err
	}
	p := &project.Project{Root: root, Config: project.Config{Evaluator: t.Evaluator, Sandbox: t.Sandbox}}
	open := Open
	if t.Holdout {
		open = OpenHoldout
	}
	for i, name := range t.Originals {
		t.Originals[i] = p.Path(name)
	}
	evaluator, err := open(p, Options{
		Env:             append(t.Env, "PATH="+strings.Join(append(t.Path, os.Getenv("PATH")), ":")),
		CandidateIsCode: t.CandidateIsCode,
		Seed:            p.Path(t.Seed),
		Originals:       t.Originals,
		Maximize:        t.Maximize,
		AfterCandidate:  protect(dir, t.Protected),
	})
	if err != nil {
		return nil, err
	}
	defer evaluator.Close()
	result, err := evaluator.Evaluate(context.Background(), Job{ID: t.ID, Dir: dir})
	if err != nil {
		return nil, err
	}
	return json.Marshal(result)
}

// protect returns a check that fails a candidate which altered one of the named
// files. The folder is a copy, so nothing needs restoring.
func protect(dir string, names []string) func(Job) (Result, error) {
	before := make([]string, len(names))
	for i, name := range names {
		before[i] = fingerprint(dir, name)
	}
	return func(Job) (Result, error) {
		for i, name := range names {
			if before[i] != "" && fingerprint(dir, name) != before[i] {
				return failure(CauseTampered, "the protected file %s was altered during the evaluation", name), nil
			}
		}
		return Result{}, nil
	}
}

// fingerprint identifies a link or a regular file, and is empty for anything else.
func fingerprint(dir, name string) string {
	if target, err := os.Readlink(filepath.Join(dir, name)); err == nil {
		return "link " + target
	}
	file, err := guard.OpenFile(dir, name)
	if err != nil {
		return ""
	}
	defer file.Close()
	hash := sha256.New()
	_, err = io.Copy(hash, file)
	return fmt.Sprintf("%x %v", hash.Sum(nil), err)
}
