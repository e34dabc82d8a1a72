package gene

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/goccy/go-json"
)

const (
	symbolSyntax = `[A-Za-z][A-Za-z0-9_-]*`
	memberSyntax = `\.(atom|bond)\.(?:0|[1-9][0-9]*)`
	outputPrefix = "output."
)

var (
	symbolPattern = regexp.MustCompile(`^` + symbolSyntax + `$`)
	sitePattern   = regexp.MustCompile(`^(?:seed` + memberSyntax + `|output\.(` + symbolSyntax + `)(?:` + memberSyntax + `)?)$`)
)

// Output is the site of what the gene with this symbol made.
func Output(symbol string) string { return outputPrefix + symbol }

// Compile checks a program's grammar and returns its transactions, one for each
// block, in which all that is made has a symbol. Its errors are Faults.
func (p Program) Compile() ([]Program, error) {
	declared, closed := map[string]Operation{}, map[string]bool{}
	for i, g := range p {
		problem := cmp.Or(g.checkShape(), g.checkParameters(), g.checkSites(declared), g.checkSymbol(declared))
		if i > 0 && g.Block != p[i-1].Block {
			closed[p[i-1].Block] = true
		}
		if problem == nil && closed[g.Block] {
			problem = fault("BLOCK_NOT_CONTIGUOUS", "block %q has already ended; keep its genes together", g.Block)
		}
		if problem != nil {
			problem.Gene = i + 1
			return nil, problem
		}
		declared[g.Symbol] = g.Operation
	}
	return p.named().Blocks(), nil
}

func (g Gene) checkShape() *Fault {
	rule, known := rules[g.Operation]
	if !known {
		return fault("UNKNOWN_OPERATION", "%q is not one of %v", g.Operation, Operations)
	}
	if unknown(g.Sites, rule.roles) != "" || len(g.Sites) != len(rule.roles) {
		return fault("WRONG_ROLES", "%s takes exactly the sites %v", g.Operation, rule.roles)
	}
	return nil
}

func (g Gene) checkParameters() *Fault {
	rule := rules[g.Operation]
	allowed := slices.Concat(rule.required, rule.optional)
	if extra := unknown(g.Parameters, allowed); extra != "" {
		return fault("UNKNOWN_PARAMETER", "%s takes %v, not %q", g.Operation, allowed, extra)
	}
	for _, name := range allowed {
		value, given := g.Parameters[name]
		if (given || slices.Contains(rule.required, name)) && !domains[name].admits(value) {
			wanted, _ := json.Marshal(domains[name]) // plain values cannot fail
			return fault("INVALID_PARAMETER", "%s needs %s to be %s", g.Operation, name, wanted)
		}
	}
	if stereo := g.Parameters["stereo"]; stereo != nil && stereo != "STEREONONE" && g.Parameters["bond_type"] != "DOUBLE" {
		return fault("STEREOCHEMISTRY_ERROR", "only a DOUBLE bond can have stereo")
	}
	return nil
}

// stereoSites returns the atoms that a bond's stereo refers to.
func (g Gene) stereoSites() (sites []string) {
	listed, _ := g.Parameters[stereoAtoms].([]any)
	for _, entry := range listed {
		site, _ := entry.(string)
		sites = append(sites, site)
	}
	return sites
}

func (g Gene) checkSites(declared map[string]Operation) (problem *Fault) {
	for _, role := range rules[g.Operation].roles {
		wanted := atom
		if role == "bond" {
			wanted = bond
		}
		problem = cmp.Or(problem, checkSite(g.Sites[role], wanted, declared))
	}
	for _, site := range g.stereoSites() {
		problem = cmp.Or(problem, checkSite(site, atom, declared))
	}
	return problem
}

func checkSite(site string, wanted thing, declared map[string]Operation) *Fault {
	parts := sitePattern.FindStringSubmatch(site)
	if parts == nil {
		return fault("INVALID_SITE", "%q is not seed.atom.N, seed.bond.N, output.NAME, output.NAME.atom.N or output.NAME.bond.N", site)
	}
	is, symbol, member := thing(parts[1]), parts[2], thing(parts[3])
	if symbol != "" {
		maker, known := declared[symbol]
		if !known {
			return fault("UNDECLARED_SYMBOL", "no earlier gene has the symbol %q", symbol)
		}
		if member != "" && maker != AttachFragment && maker != SubstituteFragment {
			return fault("INVALID_SITE", "%q is not a fragment; write %s", symbol, Output(symbol))
		}
		is = cmp.Or(member, rules[maker].makes)
	}
	if is != wanted {
		return fault("WRONG_SITE_KIND", "%s is the site of one %s, where one %s is needed", site, is, wanted)
	}
	return nil
}

func (g Gene) checkSymbol(declared map[string]Operation) *Fault {
	switch _, taken := declared[g.Symbol]; {
	case g.Symbol == "" && g.Operation == AddAtom:
		return fault("INVALID_SYMBOL", "add_atom needs a symbol, so that add_bond can join the atom")
	case g.Symbol == "":
		return nil
	case rules[g.Operation].makes == "":
		return fault("INVALID_SYMBOL", "%s makes nothing for a symbol to name", g.Operation)
	case !symbolPattern.MatchString(g.Symbol):
		return fault("INVALID_SYMBOL", "%q must be a letter and then letters, digits, _ or -", g.Symbol)
	case taken:
		return fault("DUPLICATE_SYMBOL", "%q is already declared", g.Symbol)
	}
	return nil
}

// symbolOf returns the symbol that a site depends on, and what follows it.
func symbolOf(site string) (symbol, rest string) {
	name, isOutput := strings.CutPrefix(site, outputPrefix)
	if !isOutput {
		return "", site
	}
	symbol, _, _ = strings.Cut(name, ".")
	return symbol, name[len(symbol):]
}
