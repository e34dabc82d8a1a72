package wizard

import (
	"fmt"
	"maps"
	"slices"

	"fyne.io/fyne/v2"

	"cultivar/core/candidates/molecule"
	"cultivar/core/candidates/molecule/spectrum"
	"cultivar/core/scaffold"
	"cultivar/ui/style"
)

var moleculeGoal = goal{
	title: "Design a dye", about: "Edit a molecule until it is predicted to absorb in a band of your choice.",
	glyph: style.IconFlask, evaluations: 180, python: "A new environment with RDKit, downloaded if need be",
	suits: func(string) bool { return false }, form: moleculeForm,
}

func moleculeForm(*Wizard, func(string)) (fyne.CanvasObject, func() scaffold.Recipe, *style.PathEntry) {
	smiles, keep := style.NewEntry("", "Such as O=c1c2ccccc2[nH]c2ccccc12"), style.NewEntry("", "Nothing")
	from, to := style.NewEntry(fmt.Sprint(molecule.DefaultBand.Low), ""), style.NewEntry(fmt.Sprint(molecule.DefaultBand.High), "")
	solvent := choice(slices.Sorted(maps.Keys(spectrum.Solvents))...)
	solvent.Selected = molecule.DefaultSolvent
	return style.Column(16,
			style.Field("SMILES of the molecule to start from", smiles, "Any structure editor can copy a molecule as SMILES."),
			style.Shares(16, []float32{1, 1, 2},
				style.Field("Absorb from, nm", from, ""), style.Field("To, nm", to, ""), style.Field("Solvent", style.Outlined(solvent), "")),
			style.Field("Part to keep, as SMARTS", keep, "Groups can be added to it, but its own atoms and bonds stay."),
			style.Help("The first such project downloads 3 MB of published measurements and trains a predictor on them, in about a minute."),
		), func() scaffold.Recipe {
			return scaffold.Molecule{SMILES: smiles.Text, From: from.Text, To: to.Text, Solvent: solvent.Selected, Keep: keep.Text}
		}, nil
}
