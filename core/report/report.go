// Package report tells what a run found: as a document for people, as data for
// scripts, and one experiment at a time for the window.
package report

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strings"

	"cultivar/core/candidates/molecule"
	"cultivar/core/project"
	"cultivar/core/report/document"
	"cultivar/core/store"
)

// Formats lists what Write can write of any run. Each is also the file's extension.
var Formats = []string{"html", "pdf", "md", "csv", "json"}

// SDF is the format that only a run of molecules can be written in.
const SDF = "sdf"

// FormatsFor lists the formats for a kind of candidate.
func FormatsFor(kind string) []string {
	if kind == molecule.Name {
		return append(slices.Clip(Formats), SDF)
	}
	return Formats
}

// Write writes the report of a run.
func Write(w io.Writer, format string, p *project.Project, reader *store.Reader, run int) error {
	if formats := FormatsFor(p.Candidate.Kind); !slices.Contains(formats, format) {
		return fmt.Errorf("%q is not a report format; use one of %s", format, strings.Join(formats, ", "))
	}
	runs, err := reader.Runs()
	if err != nil {
		return err
	}
	index := slices.IndexFunc(runs, func(r store.Run) bool { return r.ID == run })
	if index < 0 {
		return fmt.Errorf("run %d is %w, which has %s", run, store.ErrNotFound, Count(len(runs), "run"))
	}
	buffered := bufio.NewWriter(w)
	switch source := (records{p.Root, reader, runs[index]}); format {
	case "json":
		err = source.writeJSON(buffered)
	case SDF:
		err = source.writeSDF(buffered)
	case "csv":
		err = source.writeCSV(buffered)
	default:
		err = writeDocument(buffered, format, p, reader, run)
	}
	if err != nil {
		return err
	}
	return buffered.Flush()
}

func writeDocument(w io.Writer, format string, p *project.Project, reader *store.Reader, run int) error {
	d, err := build(p, reader, run)
	if err != nil {
		return err
	}
	writers := map[string]func(*document.Document, io.Writer) error{
		"html": (*document.Document).WriteHTML, "pdf": (*document.Document).WritePDF, "md": (*document.Document).WriteMarkdown,
	}
	return writers[format](d, w)
}
