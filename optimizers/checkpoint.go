package optimizers

import (
	"bytes"
	"encoding/gob"
	"errors"
	"fmt"
	"reflect"
)

// checkpointVersion is a checkpoint's first byte. Three gob values follow: the
// strategy's shape, the ledger and the method's state. Gob matches fields by
// name, so adding a field needs no new version, but renaming one does.
const checkpointVersion = 1

func (d *driver[C]) MarshalBinary() ([]byte, error) {
	data := bytes.NewBuffer([]byte{checkpointVersion})
	encoder := gob.NewEncoder(data)
	for _, part := range []any{d.shape, &d.ledger, d.method.State()} {
		if err := encoder.Encode(part); err != nil {
			return nil, fmt.Errorf("saving the search: %w", err)
		}
	}
	return data.Bytes(), nil
}

// UnmarshalBinary changes nothing unless it succeeds.
func (d *driver[C]) UnmarshalBinary(data []byte) error {
	if len(data) == 0 {
		return errors.New("the search's checkpoint is empty")
	}
	if data[0] != checkpointVersion {
		return fmt.Errorf("the search's checkpoint has format %d, but this release reads format %d; use a newer release", data[0], checkpointVersion)
	}
	var shape string
	var saved ledger[C]
	state := reflect.ValueOf(d.method.State()).Elem()
	restored := reflect.New(state.Type())
	decoder := gob.NewDecoder(bytes.NewReader(data[1:]))
	for _, part := range []any{&shape, &saved, restored.Interface()} {
		if err := decoder.Decode(part); err != nil {
			return fmt.Errorf("the search's checkpoint is damaged: %w", err)
		}
		if shape != d.shape {
			return fmt.Errorf("the checkpoint is of another search (%s) than this one (%s); start a new run", shape, d.shape)
		}
	}
	d.ledger = saved
	state.Set(restored.Elem())
	return nil
}
