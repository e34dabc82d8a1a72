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
	c.Dir, c.ReadOnly = filepath.Join(os.TempDir(), "cultivar-empty-"+filepath.Base(StateDir(userPath()))), true
	return os.MkdirAll(c.Dir, 0o700)
}

// imagePaths returns the request's images as absolute paths.
func (c *call) imagePaths() []string {
	paths := slices.Clone(c.Images)
	for i, path := range paths {
		if !filepath.IsAbs(path) {
			paths[i] = filepath.Join(c.Dir, path)
		}
	}
	return paths
}

// withImages names the images after a prompt, for an agent that can open files.
func (c *call) withImages(prompt string) string {
	if len(c.Images) == 0 || len(c.refused) > 0 {
		return prompt
	}
	prompt += "\n\nLook at these images:"
	for _, path := range c.imagePaths() {
		prompt += "\n" + path
	}
	return prompt
}
