package agents

import (
	"bytes"
	stdjson "encoding/json" // its decoder reads no further than a value's end, however bad the rest
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

const schemaInstructions = "End your reply with one JSON value that is valid under this JSON Schema:\n"

const (
	maxCachedSchemas = 64
	// maxScanFactor bounds the search for JSON to a few passes over the reply.
	maxScanFactor = 16
)

// schemaCache compiles each schema once.
type schemaCache struct {
	mu       sync.Mutex
	compiled map[string]*jsonschema.Schema
}

// CheckSchema says what is wrong with a JSON Schema, if anything.
func CheckSchema(schema []byte) error {
	_, err := new(schemaCache).compile(schema)
	return err
}

func (s *schemaCache) compile(text []byte) (*jsonschema.Schema, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if schema, found := s.compiled[string(text)]; found {
		return schema, nil
	}
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(text))
	if err != nil {
		return nil, err
	}
	const address = "urn:reply"
	compiler := jsonschema.NewCompiler()
	compiler.UseLoader(jsonschema.SchemeURLLoader{}) // a $ref may not read files
	if err := compiler.AddResource(address, document); err != nil {
		return nil, err
	}
	schema, err := compiler.Compile(address)
	if err != nil {
		return nil, err
	}
	if s.compiled == nil || len(s.compiled) == maxCachedSchemas {
		s.compiled = map[string]*jsonschema.Schema{}
	}
	s.compiled[string(text)] = schema
	return schema, nil
}

// extract returns the last JSON value in an answer that meets the schema. If none
// does, the error describes the longest, which is most likely the one meant.
func (s *schemaCache) extract(schemaText []byte, answer string) ([]byte, error) {
	schema, err := s.compile(schemaText)
	if err != nil {
		return nil, err
	}
	values, fault := jsonValues(answer)
	longest := 0
	for i := len(values) - 1; i >= 0; i-- {
		value, err := jsonschema.UnmarshalJSON(strings.NewReader(values[i]))
		if err == nil {
			err = schema.Validate(value)
		}
		if err == nil {
			return []byte(values[i]), nil
		}
		if len(values[i]) > longest {
			longest = len(values[i])
			_, details, _ := strings.Cut(err.Error(), "\n")
			fault = fmt.Errorf("the JSON does not meet the schema:\n%s", clip(details, maxEventBytes))
		}
	}
	return nil, fault
}

// jsonValues finds the outermost JSON values among prose and code fences. The
// error says why there might be none.
func jsonValues(text string) ([]string, error) {
	fault := errors.New("it holds no JSON value")
	if text = strings.TrimSpace(text); stdjson.Valid([]byte(text)) {
		return []string{text}, fault
	}
	var values []string
	furthest := int64(1)
	for work := maxScanFactor * len(text); work > 0; {
		start := strings.IndexAny(text, "{[")
		if start < 0 {
			break
		}
		text = text[start:]
		var value stdjson.RawMessage
		err := stdjson.NewDecoder(strings.NewReader(text)).Decode(&value)
		if err == nil {
			values, text = append(values, string(value)), text[len(value):]
			continue
		}
		reached := int64(len(text))
		if syntax, ok := errors.AsType[*stdjson.SyntaxError](err); ok {
			reached = syntax.Offset
		}
		if reached > furthest {
			furthest, fault = reached, fmt.Errorf("its JSON is malformed: %w", err)
		}
		// What lies inside a broken value is not the reply, even if it is valid.
		skip := 1
		if strings.Contains(text[:reached], `":`) {
			skip = max(1, int(reached)-1)
		}
		text, work = text[skip:], work-int(reached)
	}
	return values, fault
}
