package report

import (
	"fmt"
	"slices"

	"cultivar/core/candidates/files"
	"cultivar/core/jsonfile"
	"cultivar/core/project"
	"cultivar/core/report/figure"
	"cultivar/core/store"
)

// Diff returns what changed from one experiment of a run to another as a unified
// diff: of their files, parameters, formulas or molecules. It is empty if nothing did.
func Diff(p *project.Project, run store.Run, from, to *store.Experiment) (string, error) {
	if hasFiles(run) {
		return diffFiles(p, from, to)
	}
	if string(from.Candidate) == string(to.Candidate) {
		return "", nil
	}
	diff := fmt.Sprintf("--- %s\n+++ %s\n", from.ID, to.ID)
	before, after := figure.ParametersOf(from), figure.ParametersOf(to)
	if before == nil || after == nil {
		return diff + fmt.Sprintf("-%s\n+%s\n", figure.Text(from.Candidate), figure.Text(to.Candidate)), nil
	}
	for _, parameter := range after {
		index := slices.IndexFunc(before, func(m jsonfile.Member) bool { return m.Key == parameter.Key })
		sign := "+"
		if index >= 0 && string(before[index].Value) == string(parameter.Value) {
			sign = " "
		} else if index >= 0 {
			diff += fmt.Sprintf("-%s = %s\n", parameter.Key, before[index].Value)
		}
		diff += fmt.Sprintf("%s%s = %s\n", sign, parameter.Key, parameter.Value)
	}
	return diff, nil
}

func hasFiles(run store.Run) bool { return run.Kind == "files" }

// diffFiles takes an experiment with no folder for the seed.
func diffFiles(p *project.Project, from, to *store.Experiment) (string, error) {
	kind, err := files.Open(p)
	if err != nil {
		return "", err
	}
	folder := func(e *store.Experiment) string {
		if e.Dir == "" {
			return ""
		}
		return p.Path(e.Dir)
	}
	return kind.Diff(folder(from), folder(to))
}
