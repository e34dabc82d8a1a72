package expression

import (
	"bytes"
	_ "embed"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"text/template"

	"cultivar/core/candidates/expression/formula"
)

// mostHeldOutWritten keeps an experiment's folder small.
const mostHeldOutWritten = 10_000

//go:embed formula.py.tmpl
var scriptText string

var script = template.Must(template.New("formula.py").Parse(scriptText))

// Write saves formula.py, which recomputes the errors, and the rows that it reads.
func (k *Kind) Write(encoded []byte, dir string) error {
	text, f, err := k.decode(encoded)
	if err != nil {
		return err
	}
	scale, _ := k.problem.Measure(f)
	var source bytes.Buffer
	err = script.Execute(&source, map[string]any{
		"Formula":   text,
		"Functions": calledIn(text),
		"Names":     k.names,
		"Target":    strconv.Quote(k.target),
		"Scale":     k.problem.Scales[scale],
	})
	if err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(dir, "formula.py"), source.Bytes(), 0o644); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, "rows.csv"), k.rowsText(), 0o644)
}

func calledIn(text string) (functions []string) {
	for _, name := range formula.FunctionNames() {
		if strings.Contains(text, name+"(") {
			functions = append(functions, name)
		}
	}
	return functions
}

func (k *Kind) rowsText() []byte {
	text := []byte(strings.Join(k.names, ",") + ",measured,held_out\n")
	for row := range min(len(k.rows.Target), k.fitRows+mostHeldOutWritten) {
		for _, column := range k.rows.Inputs {
			text = append(strconv.AppendFloat(text, column[row], 'g', -1, 64), ',')
		}
		text = append(strconv.AppendFloat(text, k.rows.Target[row], 'g', -1, 64), ',')
		text = append(strconv.AppendBool(text, row >= k.fitRows), '\n')
	}
	return text
}
