package agents

import (
	"os"
	"path/filepath"
	"slices"

	"cultivar/sandbox"
)

// command returns a confined process that works in the call's folder.
func (c *call) command(args ...string) sandbox.Command {
	policy := c.agent.env.Policy
	policy.KeepKeys = true
	policy.Writable = slices.Concat(policy.Writable, c.Writable)
	if !c.ReadOnly {
		policy.Writable = append(policy.Writable, c.Dir)
	}
	return sandbox.Command{Args: args, Dir: c.Dir, Env: slices.Clone(c.agent.env.Env), Policy: policy}
}

// ensureDir gives a call that names no folder an empty one, which it may only read.
// It is always the same, so that conversations held there can be continued.
func (c *call) ensureDir() error {
	if c.Dir != "" {
		return nil
	}
	if c.ReadOnly = true; c.backend.noTools {
		return nil
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return err
	}
	c.Dir = filepath.Join(cache, "cultivar", "empty")
	return os.MkdirAll(c.Dir, 0o700)
}
