package jsonfile

import (
	"bytes"
	stdjson "encoding/json" // its decoder mixes tokens and values
	"errors"
	"slices"
	"strings"

	"github.com/goccy/go-json"
)

// Member is one field of a JSON object.
type Member struct {
	Key   string
	Value json.RawMessage
}

// Members returns an object's fields in the order written.
func Members(object []byte) ([]Member, error) {
	decoder := stdjson.NewDecoder(bytes.NewReader(object))
	if token, _ := decoder.Token(); token != stdjson.Delim('{') {
		return nil, errors.New("must be an object, in { }")
	}
	var members []Member
	for decoder.More() {
		key, err := decoder.Token()
		if err != nil {
			return nil, err
		}
		var value stdjson.RawMessage
		if err := decoder.Decode(&value); err != nil {
			return nil, err
		}
		members = append(members, Member{key.(string), value})
	}
	return members, nil
}

// Object is the inverse of Members.
func Object(members []Member) []byte {
	object := []byte{'{'}
	for i, member := range members {
		if i > 0 {
			object = append(object, ',')
		}
		key, _ := Marshal(member.Key) // a string always encodes
		object = append(append(append(object, key...), ':'), member.Value...)
	}
	return append(object, '}')
}

// Set returns the object with the field at path replaced, or removed if value is
// nil. Every other field keeps its place and spelling.
func Set(object []byte, path []string, value any) ([]byte, error) {
	if len(path) == 0 {
		return Marshal(value)
	}
	if len(object) == 0 || string(object) == "null" {
		object = []byte("{}")
	}
	members, err := Members(object)
	if err != nil {
		return nil, err
	}
	at := slices.IndexFunc(members, func(m Member) bool { return m.Key == path[0] })
	if at < 0 && path[0] == strings.ToLower(path[0]) { // Decode reads a field in any letter case
		at = slices.IndexFunc(members, func(m Member) bool { return strings.ToLower(m.Key) == path[0] })
	}
	if at < 0 {
		if value == nil {
			return object, nil
		}
		at, members = len(members), append(members, Member{Key: path[0]})
	}
	if value == nil && len(path) == 1 {
		return Object(slices.Delete(members, at, at+1)), nil
	}
	members[at].Value, err = Set(members[at].Value, path[1:], value)
	return Object(members), err
}

// Marshal encodes a value, leaving <, > and & readable.
func Marshal(value any) ([]byte, error) {
	return json.MarshalWithOption(value, json.DisableHTMLEscape())
}
