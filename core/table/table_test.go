package table

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"cultivar/core/jsonfile"
)

const clean = "name,x,y\na,1234.5,-2\nb,0.25,3e-5\nc,1000,4\n"

func save(t *testing.T, text string) string {
	path := filepath.Join(t.TempDir(), "data.csv")
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

func numbers(path, name string, options Options) ([]float64, error) {
	table, err := Read(path, options)
	if err != nil {
		return nil, err
	}
	column, err := table.Find(name)
	if err != nil {
		return nil, err
	}
	return table.Numbers(column)
}

func TestSavedFormsReadAsTheCleanOne(t *testing.T) {
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	replaced := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(clean) }
	for name, text := range map[string]string{
		"clean":            clean,
		"byte order mark":  "\ufeffx,y\n1234.5,-2\n0.25,3e-5\n1000,4",
		"UTF-16":           utf16,
		"Windows lines":    replaced("\n", "\r\n"),
		"old Mac lines":    replaced("\n", "\r"),
		"semicolons":       replaced(",", ";"),
		"tabs":             replaced(",", "\t"),
		"aligned spaces":   replaced(",", "   "),
		"padded":           replaced(",", " , "),
		"decimal commas":   replaced(",", ";", ".", ","),
		"thousands commas": replaced("1234.5", `"1,234.5"`, "1000", `"1,000"`),
		"thousands points": replaced(",", ";", "1234.5", "1.234,5", "0.25", "0,25", "1000", "1.000"),
		"thousands spaces": replaced("1234.5", "1\u00a0234.5", "1000", "1 000"),
		"typography":       replaced("-2", "−2", "3e-5", "3×10^-5", ",4", ",４", "0.25", "25%"),
		"accountants":      replaced("-2", "(2)", "1000", "$1000"),
		"letter case":      replaced("x,y", "X , Y "),
		"titles":           "sep=,\nMy results, 2020,\n# y against x\n,,\n" + clean,
		"group names":      "Labels,Values,\n" + clean,
		"units":            replaced("x,y\n", "x,y\n,m,s\n"),
		"numpy header":     "# x y\n1234.5 -2\n0.25 3e-5\n1000 4\n",
		"empty rows":       replaced("\nb", "\n\n  \n,,\nb") + ",,\n",
		"empty columns":    replaced(",", ",,", "\n", ",\n"),
		"repeated header":  replaced("\nb", "\nname,x,y\nb"),
		"total and source": clean + "Total,2234.75,2\nSource: me\n",
		"statistics":       clean + "n,3,3\nMean,744.9,0.7\nStd. dev.,655,3\nMax,1234.5,4\n",
		"name like one":    replaced("\nc", "\nMax"),
		"code fence":       "```csv\n" + clean + "```\n",
		"odd labels":       replaced("\na", "\n5\" pipe", "\nb", "\n\"b,\nb\"", "\nc", "\n#3"),
		"margin remark":    replaced("-2\n", "-2,checked twice\n"),
	} {
		for _, options := range []Options{{}, {Expect: "y"}} {
			path := save(t, text)
			x, errX := numbers(path, "x", options)
			y, errY := numbers(path, "y", options)
			if !slices.Equal(x, []float64{1234.5, 0.25, 1000}) || !slices.Equal(y, []float64{-2, 3e-5, 4}) {
				t.Errorf("%s, %+v: x = %v (%v), y = %v (%v)", name, options, x, errX, y, errY)
			}
		}
	}
}

func TestFaultsNameTheirCause(t *testing.T) {
	for text, want := range map[string]string{
		"":                              "it is empty",
		"PK\x03\x04":                    "save the sheet as CSV",
		"x,y\n1,2\n2,about 3\n3,4\n":    `line 3: "about 3" in column "y" is not a number`,
		"x,y\n1,2\n2,3,5\n3,4\n":        "line 3: it has 3 cells but there are 2 column names",
		"x,y\n1,\"2\n2,3\n3,4\n":        "line 2: a cell that opens with a quote",
		"x;y\n1;12\n2;1.234\n":          `line 3: "1.234" in column "y" could be 1.234 or 1234`,
		"x,y\n1,12\n2,\"1,234\"\n":      `line 3: "1,234" in column "y" could be 1234 or 1.234`,
		"x;y\n1;0.5\n2;0,5\n3;1,500\n":  `line 4: "1,500"`,
		"x,y,y\n1,2,3\n":                "more than one column",
		"1,2\n3,4\n":                    "add a row of column names",
		"x,z\n1,2\n":                    "its columns are x, z",
		strings.Repeat("a,", 20) + "\n": "has no column",
		strings.Repeat("a,", 20_000):    "limit of 16384 columns",
	} {
		if _, err := numbers(save(t, text), "y", Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %q", text, err, want)
		}
	}
}

func TestDecimalOptionSettlesDoubt(t *testing.T) {
	path := save(t, "x;y\n1;12\n2;1.234\n")
	for mark, want := range map[string]float64{".": 1.234, ",": 1234} {
		if y, err := numbers(path, "y", Options{Decimal: mark}); err != nil || y[1] != want {
			t.Errorf("decimal %q: got %v, %v", mark, y, err)
		}
	}
}

func TestMissingCellsAreNaN(t *testing.T) {
	y, err := numbers(save(t, "x,y\n0,5\n1,\n2,n/a\n3,#DIV/0!\n4,NaN\n5,-inf\n6\n7,8\n"), "y", Options{})
	if err != nil || len(y) != 8 || !slices.Equal(slices.DeleteFunc(y, math.IsNaN), []float64{5, 8}) {
		t.Errorf("got %v, %v", y, err)
	}
}

func TestSummariesAmongTheRowsAreNoted(t *testing.T) {
	table, err := Parse("t.csv", "name,x\na,1\nb,2\nSubtotal,3\nc,4\nTotal,7\n", Options{})
	if err != nil || len(table.Lines) != 5 || !strings.Contains(strings.Join(table.Notes, ""), `"Subtotal" on line 4 are used as data`) {
		t.Errorf("got %+v, %v", table, err)
	}
}

func TestTextOnlyTable(t *testing.T) {
	table, _, err := Head(save(t, "city;country\nOslo;Norway\nLima;Peru\n"))
	if err != nil || !slices.Equal(table.Names(), []string{"city", "country"}) || len(table.Lines) != 2 || table.Numeric(0) {
		t.Errorf("got %+v, %v", table, err)
	}
}

func TestHeadStopsAtAWholeRow(t *testing.T) {
	table, more, err := Head(save(t, "name,y\n"+strings.Repeat("\"two\nlines\",123456\n", 70_000)))
	if err != nil || !more {
		t.Fatalf("more %t, error %v", more, err)
	}
	if cells := table.Columns[1].Cells; len(cells) < 50_000 || cells[len(cells)-1] != "123456" {
		t.Errorf("%d rows, ending in %q", len(cells), cells[len(cells)-1])
	}
}

func TestNumbersReadBackExactly(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		values := append(rapid.SliceOfN(rapid.Float64(), 1, 20).Draw(t, "values"), 0.5)
		style := rapid.SampledFrom([]string{",.", ";.", ";,", "\t.", "\t,", " ."}).Draw(t, "separator and mark")
		text := "x" + style[:1] + "y\n"
		for i, value := range values {
			text += fmt.Sprintf("%d%c%s\n", i, style[0], strings.Replace(strconv.FormatFloat(value, 'g', -1, 64), ".", style[1:], 1))
		}
		table, err := Parse("data.csv", text, Options{})
		if err != nil {
			t.Fatal(err)
		}
		if got, err := table.Numbers(1); !slices.Equal(got, values) {
			t.Fatalf("%q gave %v, %v", text, got, err)
		}
	})
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{clean, "# x y\n1 2", "a;b\n1,5;\"2\n", "#\n1", ",\n,1"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		table, err := Parse("data.csv", text, Options{Expect: "y"})
		for i := 0; err == nil && i < len(table.Columns); i++ {
			var values []float64
			if values, err = table.Numbers(i); err == nil && len(values) != len(table.Lines) {
				t.Fatalf("%d values for %d rows", len(values), len(table.Lines))
			}
		}
		if err != nil && !jsonfile.IsProblem(err) {
			t.Fatalf("%v is not a Problem", err)
		}
	})
}
