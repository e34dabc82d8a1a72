package settings

import (
	"maps"
	"slices"

	"fyne.io/fyne/v2"

	"cultivar/core/candidates/molecule"
	"cultivar/core/candidates/molecule/spectrum"
	"cultivar/ui/style"
)

func moleculeCandidate(f form) fyne.CanvasObject {
	predictors := []option{{"", "The bundled model, or your evaluator"}, {"pyscf", "TDDFT with PySCF"}, {"flame", "An installation of FLAME"}}
	page := fields(
		style.Field("Reference", f.command("candidate.smiles", "c1ccccc1O"), "The SMILES of the molecule to start from."),
		beside(
			style.Field("Band, in nm", f.choices("candidate.band", "620, 750"), "Where it should absorb: the lowest and the highest wavelength."),
			style.Field("Solvent", f.suggest("candidate.solvent", molecule.DefaultSolvent, slices.Sorted(maps.Keys(spectrum.Solvents))), "A name or a SMILES.")),
		beside(
			style.Field("Protected atoms", f.choices("candidate.protected_atoms", "None"), "Their numbers, with commas between."),
			style.Field("Protected patterns", f.list("candidate.protected_smarts", "One SMARTS on each line"), "")),
		beside(
			style.Field("Predictor", f.pick("candidate.predictor", predictors...), ""),
			style.Field("Best molecules to check with TDDFT", f.number("candidate.check_best", "None"), "At the end of a run.")),
		style.Field("Measured data", f.path("candidate.data", "What set-up provides", style.PickAnyFile), "The bundled model is trained on it."),
		explained(f.check("candidate.allow_out_of_domain", "Score molecules unlike any in the data", false), "The model's predictions for them are guesses."),
		group("TDDFT", "",
			beside(
				style.Field("Functional", f.line("candidate.pyscf.functional", "b3lyp"), ""), style.Field("Basis", f.line("candidate.pyscf.basis", "sto-3g"), ""),
				style.Field("Roots", f.number("candidate.pyscf.roots", "Default"), ""), style.Field("Timeout, in seconds", f.number("candidate.pyscf.timeout", "Default"), "")),
			explained(f.check("candidate.pyscf.optimize", "Optimise the geometry first", false), "It is much slower.")),
	)
	if f.text("candidate.predictor") == "flame" || f.get("candidate.flame") != nil {
		page.Add(group("FLAME", "",
			beside(style.Field("Its Python", f.path("candidate.flame.python", "", style.PickAnyFile), ""), style.Field("Runner", f.path("candidate.flame.runner", "", style.PickAnyFile), "")),
			beside(style.Field("Repository", f.path("candidate.flame.repository", "", style.PickFolder), ""), style.Field("Timeout, in seconds", f.number("candidate.flame.timeout", "120"), "")),
			style.Field("Folder of each model", f.grid(valueGrid("candidate.flame.models", "Add a model")), "")))
	}
	return page
}
