package jsonfile

import (
	"bytes"
	stdjson "encoding/json" // its syntax errors carry exact offsets
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Limits on a config or workflow file.
const (
	MaxBytes = 32 << 20
	MaxDepth = 128
)

// Read returns the well-formed JSON in a file.
func Read(path string) ([]byte, error) {
	text, _, err := ReadText(path, MaxBytes)
	if err != nil {
		return nil, err
	}
	data := []byte(text)
	return data, CheckSyntax(path, data)
}

// ReadText decodes a file that a person saved. It stops, and says so, one byte past the limit.
func ReadText(path string, limit int64) (text string, cut bool, err error) {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return "", false, &Problem{File: path, Message: "there is no such file"}
	} else if err != nil {
		return "", false, &Problem{Message: err.Error()}
	}
	defer file.Close()
	var all strings.Builder
	size, err := io.Copy(&all, io.LimitReader(transform.NewReader(file, unicode.BOMOverride(unicode.UTF8.NewDecoder())), limit+1))
	if err != nil {
		return "", false, &Problem{Message: err.Error()}
	}
	return all.String(), size > limit, nil
}

// CheckSyntax reports the first place where data is not JSON that can be trusted
// to mean one thing.
func CheckSyntax(file string, data []byte) error {
	if len(data) > MaxBytes {
		return &Problem{File: file, Message: fmt.Sprintf("it is larger than the limit of %d MiB", MaxBytes>>20)}
	}
	if len(bytes.TrimSpace(data)) == 0 {
		return &Problem{File: file, Message: "it is empty; it must hold a JSON object"}
	}
	var syntax *stdjson.SyntaxError
	if err := stdjson.Unmarshal(data, new(stdjson.RawMessage)); errors.As(err, &syntax) {
		at := max(0, int(syntax.Offset)-1)
		return &Problem{file, position(data, at), syntax.Error() + syntaxRemedy(data, at)}
	}
	decoder := stdjson.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	if err := checkValue(decoder, 0); err != nil {
		return &Problem{file, position(data, int(decoder.InputOffset())-1), err.Error()}
	}
	return nil
}

// checkValue refuses deep nesting, and repeated keys, where the last would silently win.
func checkValue(decoder *stdjson.Decoder, depth int) error {
	token, err := decoder.Token()
	opener, nested := token.(stdjson.Delim)
	if err != nil || !nested {
		return err
	}
	if depth >= MaxDepth {
		return fmt.Errorf("values are nested deeper than the limit of %d", MaxDepth)
	}
	seen := map[any]bool{}
	for decoder.More() {
		if opener == '{' {
			key, err := decoder.Token()
			if err != nil {
				return err
			}
			if seen[key] {
				return fmt.Errorf("%q appears twice; keep one", key)
			}
			seen[key] = true
		}
		if err := checkValue(decoder, depth+1); err != nil {
			return err
		}
	}
	_, err = decoder.Token()
	return err
}

func position(data []byte, offset int) string {
	before := data[:offset]
	line := before[bytes.LastIndexByte(before, '\n')+1:]
	return fmt.Sprintf("line %d, column %d", bytes.Count(before, []byte("\n"))+1, len(bytes.Runes(line))+1)
}

func syntaxRemedy(data []byte, offset int) string {
	rest := string(data[offset:min(len(data), offset+3)])
	switch first := rest[0]; {
	case (first == '}' || first == ']') && bytes.HasSuffix(bytes.TrimSpace(data[:offset]), []byte(",")):
		return "; remove the comma before it"
	case first == '/' || first == '#':
		return "; JSON has no comments"
	case first == '\'' || rest == "“" || rest == "”":
		return `; use plain double quotes (")`
	case first == '"':
		return "; a comma or colon may be missing before it"
	case rest == "Tru" || rest == "Fal" || rest == "Non":
		return "; JSON spells these true, false and null"
	case rest == "NaN" || rest == "Inf":
		return "; JSON has only finite numbers"
	case rest == "```":
		return "; remove the Markdown fence around the JSON"
	}
	return ""
}
