package molecule

import (
	"cmp"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"

	"cultivar/core/candidates/molecule/spectrum"
	"cultivar/core/candidates/molecule/worker"
	"cultivar/core/jsonfile"
	"cultivar/core/project"
)

// The values of Options.Predictor.
const (
	bundled = "bundled"
	flame   = "flame"
	pyscf   = "pyscf"
)

// DefaultSolvent stands where the config gives none.
const DefaultSolvent = "dichloromethane"

// DefaultBand is the red end of the visible spectrum.
var DefaultBand = spectrum.Band{Low: 620, High: 750}

// smilesShape catches a name or a formula given for a SMILES, before there is an RDKit to ask.
var smilesShape = regexp.MustCompile(`^(?:\[[\w@+:*-]+\]|Cl|Br|[BCNOFPSIbcnops\d()=#$:/\\%.<>-])+$`)

// Options are the fields of the config's candidate section.
type Options struct {
	worker.Reference
	Band        spectrum.Band `json:"-"`
	Limits      []float64     `json:"band"`
	Solvent     string        `json:"solvent"` // a SMILES, once read
	Predictor   string        `json:"predictor"`
	Data        string        `json:"data"`
	Extrapolate bool          `json:"allow_out_of_domain"`
	// CheckBest is how many of the best molecules TDDFT computes at the end of a run.
	CheckBest int                   `json:"check_best"`
	PySCF     spectrum.Protocol     `json:"pyscf"`
	Flame     spectrum.Installation `json:"flame"`
}

// ReadOptions validates a project's candidate section. Predictor is left empty if the
// project has an evaluator of its own.
func ReadOptions(p *project.Project) (Options, error) {
	var o Options
	if err := p.DecodeCandidate(&o); err != nil {
		return o, err
	}
	switch o.SMILES = strings.TrimSpace(o.SMILES); {
	case o.SMILES == "":
		return o, p.Problem("candidate.smiles", "is missing; give the SMILES of the molecule to start from")
	case !smilesShape.MatchString(o.SMILES):
		return o, p.Problem("candidate.smiles", `%.200q is not a SMILES; write one such as "c1ccccc1O", with no name or spaces`, o.SMILES)
	case o.CheckBest < 0:
		return o, p.Problem("candidate.check_best", "must not be negative")
	}
	err := cmp.Or(o.readBand(p), o.readSolvent(p), o.readPredictor(p), o.readProtocol(p))
	return o, err
}

func (o *Options) readBand(p *project.Project) error {
	if o.Band = DefaultBand; o.Limits == nil {
		return nil
	}
	if len(o.Limits) != 2 || o.Limits[0] < 100 || o.Limits[0] >= o.Limits[1] || o.Limits[1] > 3000 {
		return p.Problem("candidate.band", "must be a lower and a higher wavelength between 100 and 3000 nm, such as [620, 750]")
	}
	o.Band = spectrum.Band{Low: o.Limits[0], High: o.Limits[1]}
	return nil
}

func (o *Options) readSolvent(p *project.Project) error {
	if o.Solvent = spectrum.SolventSMILES(cmp.Or(strings.TrimSpace(o.Solvent), DefaultSolvent)); !smilesShape.MatchString(o.Solvent) {
		name, names := strings.ToLower(o.Solvent), slices.Sorted(maps.Keys(spectrum.Solvents))
		return p.Problem("candidate.solvent", "%.200q is not known; give its SMILES, or a name such as %s", o.Solvent, cmp.Or(jsonfile.Closest(name, names), strings.Join(names, ", ")))
	}
	return nil
}

func (o *Options) readPredictor(p *project.Project) error {
	e := p.Evaluator
	switch o.Predictor = strings.ToLower(strings.TrimSpace(o.Predictor)); {
	case e.Command != "" || e.Worker != "" || e.Builtin != "":
		if o.Predictor != "" {
			return p.Problem("candidate.predictor", "cannot be used beside the project's own evaluator; remove one of them")
		}
		return nil
	case e.Direction == "min":
		return p.Problem("evaluator.direction", "the reward of a molecule is higher when better; remove this field")
	case len(e.Stages) > 0 || p.Cluster != nil:
		return p.Problem("evaluator", `stages and clusters need the project's own "command"; the built-in predictors use neither`)
	case o.Predictor == flame:
		return o.readFlame(p)
	case o.Predictor == "" && o.Flame.Runner != "":
		return p.Problem("candidate.flame", `is not used until "predictor" is "flame"`)
	}
	if o.Predictor = cmp.Or(o.Predictor, bundled); o.Predictor != bundled && o.Predictor != pyscf {
		return p.Problem("candidate.predictor", "must be %s, %s or %s, not %q", bundled, flame, pyscf, o.Predictor)
	}
	return nil
}

func (o *Options) readFlame(p *project.Project) error {
	f := &o.Flame
	paths := [][2]string{{"python", f.Python}, {"runner", f.Runner}, {"repository", f.Repository}}
	hashes := maps.Clone(spectrum.FlameHashes)
	maps.Copy(hashes, f.Hashes)
	f.Hashes, f.Timeout = hashes, cmp.Or(max(0, f.Timeout), 120)
	for _, task := range spectrum.FlameTasks {
		paths = append(paths, [2]string{"models." + task, f.Models[task]})
	}
	for _, path := range paths {
		if _, err := os.Stat(p.Path(path[1])); path[1] == "" || err != nil {
			return p.Problem("candidate.flame."+path[0], "must be a path that exists, not %q", path[1])
		}
	}
	return nil
}

func (o *Options) readProtocol(p *project.Project) error {
	t := &o.PySCF
	if t.Roots < 0 || t.Timeout < 0 {
		return p.Problem("candidate.pyscf", "roots and timeout must be above 0")
	}
	roots, timeout := 10, 900.0
	if t.Optimize {
		roots, timeout = 20, 7200
	}
	t.Functional, t.Basis = cmp.Or(t.Functional, "b3lyp"), cmp.Or(t.Basis, "sto-3g")
	t.Roots, t.Timeout = cmp.Or(t.Roots, roots), cmp.Or(t.Timeout, timeout)
	return nil
}
