package jsonfile

import (
	"bytes"
	stdjson "encoding/json"

	"github.com/google/renameio/v2"
)

// Write saves a value as indented JSON. A crash leaves the old file or the new one.
func Write(path string, value any) error {
	data, err := Marshal(value)
	if err != nil {
		return err
	}
	var text bytes.Buffer
	if err := stdjson.Indent(&text, data, "", "  "); err != nil {
		return err
	}
	text.WriteByte('\n')
	return renameio.WriteFile(path, text.Bytes(), 0o644)
}
