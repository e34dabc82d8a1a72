package agents

import (
	"bytes"
	"fmt"
	"strings"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"cultivar/agents/jsontext"
)

const schemaInstructions = "End your reply with one JSON value that is valid under this JSON Schema:\n"

const maxCachedSchemas = 64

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
	values, fault := jsontext.Values(answer)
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
