package secret

import (
	"errors"
	"strings"
	"sync"

	"github.com/zalando/go-keyring"
)

const service = "cultivar"

// loaded spares the keyring, which is slow and may prompt, a visit for every call.
var loaded sync.Map

// Load returns the key stored under a variable's name, or nothing if there is none.
func Load(variable string) (string, error) {
	if key, found := loaded.Load(variable); found {
		return key.(string), nil
	}
	key, err := keyring.Get(service, variable)
	if errors.Is(err, keyring.ErrNotFound) {
		return "", nil
	} else if err != nil {
		return "", err
	}
	Remember(key)
	loaded.Store(variable, key)
	return key, nil
}

// Store saves a key under a variable's name. An empty key removes the entry.
func Store(variable, key string) error {
	defer loaded.Delete(variable)
	if key = strings.TrimSpace(key); key != "" {
		Remember(key)
		return keyring.Set(service, variable, key)
	}
	if err := keyring.Delete(service, variable); !errors.Is(err, keyring.ErrNotFound) {
		return err
	}
	return nil
}
