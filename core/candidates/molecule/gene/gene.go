// Package gene is the language in which molecules are bred: programs of edits that
// are replayed on a frozen reference. It knows no chemistry.
package gene

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/goccy/go-json"
)

// Operation is one kind of edit.
type Operation string

// The nine operations.
const (
	AddAtom            Operation = "add_atom"
	RemoveAtom         Operation = "remove_atom"
	ReplaceAtom        Operation = "replace_atom"
	AddBond            Operation = "add_bond"
	RemoveBond         Operation = "remove_bond"
	ChangeBond         Operation = "change_bond"
	AttachFragment     Operation = "attach_fragment"
	DetachFragment     Operation = "detach_fragment"
	SubstituteFragment Operation = "substitute_fragment"
)

// Operations are in the order of a strategy vector's weights.
var Operations = []Operation{
	AddAtom, RemoveAtom, ReplaceAtom, AddBond, RemoveBond, ChangeBond, AttachFragment, DetachFragment, SubstituteFragment,
}

// Sites maps an operation's roles to the atoms and bonds that play them.
type Sites map[string]string

// Parameters say what an operation makes.
type Parameters map[string]any

// Gene is one edit. Genes of one block take effect together or not at all.
type Gene struct {
	Operation  Operation  `json:"operation"`
	Sites      Sites      `json:"sites,omitempty"`
	Parameters Parameters `json:"parameters,omitempty"`
	// Symbol names the atom or bond that the gene makes, for later genes.
	Symbol string `json:"symbol,omitempty"`
	Block  string `json:"block,omitempty"`
}

// Program turns the reference into one molecule.
type Program []Gene

// Fault is a coded reason why a program makes no molecule.
type Fault struct {
	Code    string `json:"code"`
	Gene    int    `json:"gene"` // from 1, or 0 for the whole program
	Message string `json:"message"`
}

func (f *Fault) Error() string {
	if f.Gene == 0 {
		return f.Code + ": " + f.Message
	}
	return fmt.Sprintf("%s at gene %d: %s", f.Code, f.Gene, f.Message)
}

func fault(code, format string, args ...any) *Fault {
	return &Fault{Code: code, Message: fmt.Sprintf(format, args...)}
}

// String sets a gene out on one line.
func (g Gene) String() string {
	text := string(g.Operation)
	rule := rules[g.Operation]
	for _, name := range slices.Concat(rule.required, rule.optional) {
		if value, given := g.Parameters[name]; name == "fragment_smiles" || given && name == "bond_type" { // these explain themselves
			text += fmt.Sprint(" ", value)
		} else if given {
			text += fmt.Sprintf(" %s=%v", name, value)
		}
	}
	for i, role := range rule.roles {
		text += []string{" at ", ", "}[i] + g.Sites[role]
	}
	if g.Symbol != "" {
		text += " as " + g.Symbol
	}
	return text
}

// String sets a program out for people: each block's name, and then its genes.
func (p Program) String() string {
	var lines []string
	for _, block := range p.Blocks() {
		for i, g := range block {
			if lines = append(lines, "  "+g.String()); i == 0 {
				lines[len(lines)-1] = cmp.Or(g.Block, "default") + ": " + g.String()
			}
		}
	}
	return strings.Join(lines, "\n")
}

// Blocks splits a program wherever the block's name changes.
func (p Program) Blocks() (blocks []Program) {
	for start, i := 0, 1; i <= len(p); i++ {
		if i == len(p) || p[i].Block != p[start].Block {
			blocks, start = append(blocks, p[start:i:i]), i
		}
	}
	return blocks
}

// Parse reads a proposal: an object whose "genes" are a program. Its errors are Faults.
func Parse(proposal []byte) (Program, error) {
	var outline struct {
		Genes []map[string]json.RawMessage `json:"genes"`
	}
	var read struct {
		Genes Program `json:"genes"`
	}
	if json.Unmarshal(proposal, &outline) != nil || json.Unmarshal(proposal, &read) != nil {
		return nil, fault("MALFORMED_PROGRAM", `write {"genes": [{"operation", "sites", "parameters", "symbol", "block"}, ...]}`)
	}
	for i, fields := range outline.Genes {
		if extra := unknown(fields, []string{"operation", "sites", "parameters", "symbol", "block"}); extra != "" {
			return nil, &Fault{"MALFORMED_PROGRAM", i + 1, fmt.Sprintf("a gene has no field %q", extra)}
		}
	}
	if len(read.Genes) == 0 {
		return nil, fault("EMPTY_PROGRAM", "give at least one gene")
	}
	return read.Genes, nil
}
