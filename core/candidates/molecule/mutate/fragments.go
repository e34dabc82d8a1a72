package mutate

// fragment is a substituent whose first atom is the one that is joined.
type fragment struct {
	smiles string
	// reach is roughly how far such a group moves a dye to the red, from 0 to 3.
	reach int
}

var substituents = []fragment{
	{"C", 0}, {"F", 0}, {"Cl", 0}, {"Br", 0}, {"C(F)(F)F", 0}, {"C(=O)OC", 0}, {"S(C)(=O)=O", 0},

	// Donors.
	{"OC", 1}, {"O", 1}, {"SC", 1}, {"N", 2}, {"NC", 2}, {"N(C)C", 2}, {"N1CCC1", 2}, {"N1CCCC1", 2},
	{"Nc1ccccc1", 2}, {"N(c1ccccc1)c1ccccc1", 2},

	// Acceptors.
	{"C#N", 1}, {"C=O", 1}, {"C(C)=O", 1}, {"[N+](=O)[O-]", 1}, {"C=C(C#N)C#N", 2}, {"C(C#N)=C(C#N)C#N", 3},
	{"C=C1C(=O)c2ccccc2C1=O", 2}, {"C=C1C(=O)c2ccccc2C1=C(C#N)C#N", 3}, {"C=CC1=C(C#N)C(=C(C#N)C#N)OC1(C)C", 3},
	{"c1cccc2nsnc12", 2}, {"C=CC1=[N+](C)c2ccccc2C1(C)C", 3}, {"C=Cc1cc[n+](C)cc1", 2},

	// Longer conjugation.
	{"c1ccccc1", 1}, {"c1cccs1", 1}, {"c1ccco1", 1}, {"C=C", 1}, {"C#Cc1ccccc1", 1}, {"c1ccc(OC)cc1", 1},
	{"C=Cc1ccccc1", 2}, {"C=Cc1ccc(OC)cc1", 2}, {"C=Cc1cccs1", 2}, {"c1ccc(N(C)C)cc1", 2},
	{"C=Cc1ccc(N(C)C)cc1", 3}, {"C=CC=C1N(C)c2ccccc2C1(C)C", 3},
}

// ylidenes take the place of a doubly bonded group, such as a carbonyl's oxygen.
var ylidenes = []fragment{
	{"O", 0}, {"NC", 0}, {"S", 2}, {"C(C#N)C#N", 2}, {"[N+](C)C", 2}, {"C1C(=O)c2ccccc2C1=O", 2},
	{"CC=C(C#N)C#N", 3}, {"CC=CC1=[N+](C)c2ccccc2C1(C)C", 3},
}

// element is an atom that can be put in, with the bonds that it makes when neutral.
type element struct {
	symbol          string
	number, valence int
}

var (
	carbon, nitrogen = element{"C", 6, 4}, element{"N", 7, 3}
	oxygen, sulfur   = element{"O", 8, 2}, element{"S", 16, 2}
	silicon          = element{"Si", 14, 4}

	skeletal = []element{carbon, nitrogen, oxygen, sulfur}
	terminal = []element{carbon, nitrogen, oxygen, {"F", 9, 1}, {"Cl", 17, 1}}
)
