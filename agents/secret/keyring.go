package secret

import (
	"context"
	"errors"
	"strings"
	"sync"

	"github.com/zalando/go-keyring"
	"golang.org/x/sync/singleflight"
)

const service = "cultivar"

var (
	// loaded spares the keyring, which is slow and may prompt, a visit for every call.
	loaded  sync.Map
	loading singleflight.Group
)

// Load returns the key stored under a variable's name, or nothing if there is none.
// It stops waiting for the user to unlock the keyring when ctx ends.
func Load(ctx context.Context, variable string) (string, error) {
	if key, found := loaded.Load(variable); found {
		return key.(string), nil
	}
	select {
	case <-ctx.Done():
		return "", ctx.Err()
	case result := <-loading.DoChan(variable, func() (any, error) { return keyring.Get(service, variable) }):
		if errors.Is(result.Err, keyring.ErrNotFound) {
			return "", nil
		} else if result.Err != nil {
			return "", result.Err
		}
		key := result.Val.(string)
		Remember(key)
		loaded.Store(variable, key)
		return key, nil
	}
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
