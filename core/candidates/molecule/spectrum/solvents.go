package spectrum

import (
	"cmp"
	"strings"
)

// Solvents maps the names that may stand for a solvent to its SMILES.
var Solvents = map[string]string{
	"dichloromethane": "ClCCl", "acetonitrile": "CC#N", "toluene": "Cc1ccccc1", "tetrahydrofuran": "C1CCOC1",
	"chloroform": "ClC(Cl)Cl", "methanol": "CO", "ethanol": "CCO", "dimethyl sulfoxide": "CS(C)=O", "cyclohexane": "C1CCCCC1",
	"dimethylformamide": "CN(C)C=O", "hexane": "CCCCCC", "ethyl acetate": "CCOC(C)=O", "water": "O", "dioxane": "C1COCCO1",
	"acetone": "CC(C)=O", "benzene": "c1ccccc1", "isopropanol": "CC(C)O", "diethyl ether": "CCOCC",
}

var abbreviations = map[string]string{
	"dcm": "dichloromethane", "ch2cl2": "dichloromethane", "mecn": "acetonitrile", "acn": "acetonitrile", "thf": "tetrahydrofuran",
	"chcl3": "chloroform", "meoh": "methanol", "etoh": "ethanol", "dmso": "dimethyl sulfoxide", "dmf": "dimethylformamide",
	"etoac": "ethyl acetate", "h2o": "water",
}

// SolventSMILES returns the SMILES of a solvent that is named, and any other text as it is.
func SolventSMILES(solvent string) string {
	name := strings.ToLower(solvent)
	return cmp.Or(Solvents[cmp.Or(abbreviations[name], name)], solvent)
}

// SolventName returns the solvent's name, or else its SMILES.
func SolventName(smiles string) string {
	for name, known := range Solvents {
		if known == smiles {
			return name
		}
	}
	return smiles
}
