package python

import (
	"context"
	_ "embed"
	"fmt"
	"regexp"
	"strings"
	"time"

	"cultivar/core/project"
	"cultivar/sandbox"
)

//go:embed missing.py
var missingScript string

// requirement admits no option, path or address, which an installer would act on.
var requirement = regexp.MustCompile(`^[A-Za-z0-9][\w.-]*(\[[\w., -]+\])?( *[<>=!~]=? *[\w.*+]+ *,?)*$`)

// IsRequirement reports whether text may be an entry of python.packages.
func IsRequirement(text string) bool { return requirement.MatchString(text) }

// Ready returns nil if the project's interpreter has all of python.packages, and
// otherwise a problem that says what to do. It starts Python only if there are any.
func Ready(p *project.Project) error {
	if len(p.Python.Packages) == 0 {
		return nil
	}
	if err := checkPackages(p); err != nil {
		return err
	}
	interpreter, err := Find(p)
	if err != nil {
		return err
	}
	if err := probe(context.Background(), interpreter, p.Python.Packages); err != nil {
		remedy := `run "cultivar setup" on the project, or name another interpreter in python.interpreter`
		if named, _ := chosen(p); named != "" {
			remedy = `install that there, or stop naming this interpreter and run "cultivar setup" on the project`
		}
		return p.Problem("python.packages", "%v; %s", err, remedy)
	}
	return nil
}

func checkPackages(p *project.Project) error {
	for _, name := range p.Python.Packages {
		if !IsRequirement(name) {
			return p.Problem("python.packages", `%q is not a package; write one to an entry, as "numpy" or "numpy>=2"`, name)
		}
	}
	return nil
}

// probe says which packages an interpreter lacks.
func probe(ctx context.Context, interpreter string, packages []string) error {
	var output, complaint strings.Builder
	exit, err := sandbox.Run(ctx, sandbox.Command{
		Args:   append([]string{interpreter, "-c", missingScript}, packages...),
		Dir:    "/", // the working folder is on the module path
		Stdout: &output, Stderr: &complaint, Timeout: time.Minute, Policy: sandbox.Policy{Off: true},
	})
	switch missing := strings.TrimSpace(output.String()); {
	case err != nil:
		return err
	case !exit.OK():
		return fmt.Errorf("%s %v: %s", interpreter, exit, sandbox.LastLine(complaint.String()))
	case missing != "":
		return fmt.Errorf("%s lacks %s", interpreter, missing)
	}
	return nil
}
