package gene

import (
	"maps"
	"math"
	"slices"

	"github.com/goccy/go-json"
)

// thing is what a site stands for.
type thing string

const (
	atom thing = "atom"
	bond thing = "bond"
)

// rule is the grammar of one operation.
type rule struct {
	roles              []string
	required, optional []string
	makes              thing
}

const stereoAtoms = "stereo_atoms"

var (
	atomOptions     = []string{"formal_charge", "isotope", "chiral_tag", "explicit_h_count", "no_implicit", "aromatic", "atom_map"}
	bondOptions     = []string{"aromatic", "conjugated", "stereo", stereoAtoms, "bond_direction"}
	fragmentOptions = []string{"fragment_anchor", "bond_type"}
)

var rules = map[Operation]rule{
	AddAtom:            {nil, []string{"atomic_number"}, atomOptions, atom},
	RemoveAtom:         {[]string{"atom"}, nil, nil, ""},
	ReplaceAtom:        {[]string{"atom"}, []string{"atomic_number"}, atomOptions, ""},
	AddBond:            {[]string{"begin", "end"}, []string{"bond_type"}, bondOptions, bond},
	RemoveBond:         {[]string{"bond"}, nil, nil, ""},
	ChangeBond:         {[]string{"bond"}, []string{"bond_type"}, bondOptions, ""},
	AttachFragment:     {[]string{"anchor"}, []string{"fragment_smiles"}, fragmentOptions, bond},
	DetachFragment:     {[]string{"bond", "retained"}, nil, nil, ""},
	SubstituteFragment: {[]string{"bond", "retained"}, []string{"fragment_smiles"}, fragmentOptions, bond},
}

// domain is the JSON Schema of one parameter, and its check.
type domain struct {
	Type    string  `json:"type"`
	Enum    []any   `json:"enum,omitempty"`
	Minimum *int    `json:"minimum,omitempty"`
	Maximum *int    `json:"maximum,omitempty"`
	Items   *domain `json:"items,omitempty"`
}

func whole(least, most int) domain { return domain{Type: "integer", Minimum: &least, Maximum: &most} }
func choice(names ...any) domain   { return domain{Type: "string", Enum: names} }

var domains = map[string]domain{
	"atomic_number":    {Type: "integer", Enum: []any{1., 5., 6., 7., 8., 9., 14., 15., 16., 17., 34., 35., 53.}},
	"formal_charge":    whole(-4, 4),
	"isotope":          whole(0, 300),
	"chiral_tag":       choice("CHI_UNSPECIFIED", "CHI_TETRAHEDRAL_CW", "CHI_TETRAHEDRAL_CCW"),
	"explicit_h_count": whole(0, 4),
	"no_implicit":      {Type: "boolean"},
	"aromatic":         {Type: "boolean"},
	"atom_map":         whole(0, 999),
	"bond_type":        choice("SINGLE", "DOUBLE", "TRIPLE", "AROMATIC"),
	"conjugated":       {Type: "boolean"},
	"stereo":           choice("STEREONONE", "STEREOE", "STEREOZ", "STEREOCIS", "STEREOTRANS"),
	stereoAtoms:        {Type: "array", Items: &domain{Type: "string"}},
	"bond_direction":   choice("NONE", "ENDUPRIGHT", "ENDDOWNRIGHT"),
	"fragment_smiles":  {Type: "string"},
	"fragment_anchor":  whole(0, math.MaxInt32),
}

func (d domain) admits(value any) bool {
	listed := func(value any) bool { return d.Enum == nil || slices.Contains(d.Enum, value) }
	switch value := value.(type) {
	case int:
		return d.admits(float64(value))
	case float64:
		inRange := d.Minimum == nil || value >= float64(*d.Minimum) && value <= float64(*d.Maximum)
		return d.Type == "integer" && value == math.Trunc(value) && inRange && listed(value)
	case string:
		return d.Type == "string" && listed(value)
	case bool:
		return d.Type == "boolean"
	case []any:
		return d.Type == "array" && len(value) == 2 && d.Items.admits(value[0]) && d.Items.admits(value[1])
	}
	return false
}

// unknown returns the first key that is not allowed, or "".
func unknown[M ~map[string]V, V any](given M, allowed []string) string {
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if name == "" {
			return " "
		} else if !slices.Contains(allowed, name) {
			return name
		}
	}
	return ""
}

// Schema is the JSON Schema of a proposal.
func Schema() json.RawMessage {
	type object = map[string]any
	text := domain{Type: "string"}
	sites := object{}
	for _, rule := range rules {
		for _, role := range rule.roles {
			sites[role] = text
		}
	}
	one := object{"type": "object", "required": []string{"operation"}, "properties": object{
		"operation":  object{"enum": Operations},
		"sites":      object{"type": "object", "properties": sites},
		"parameters": object{"type": "object", "properties": domains},
		"symbol":     text,
		"block":      text,
	}}
	schema, _ := json.Marshal(object{ // plain values cannot fail
		"type": "object", "required": []string{"genes"}, "properties": object{"genes": object{"type": "array", "items": one}},
	})
	return schema
}
