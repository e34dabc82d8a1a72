package agents

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/renameio/v2"

	"cultivar/sandbox/paths"
)

// Terminal is a command for the user's own terminal, outside the sandbox.
type Terminal struct {
	Args []string
	Dir  string
	// Env adds KEY=VALUE entries. It may hold a key, so it must not be shown or written down.
	Env []string
	// Warning, if there is one, should be shown and confirmed before the command runs.
	Warning string
}

// Terminal returns the command that reopens a conversation where it stopped. It hands
// the user's own installation a copy, so what they go on to say does not reach the run.
func (a *Agent) Terminal(ctx context.Context, conversation Conversation) (Terminal, error) {
	const remedy = "read it in the experiment's history"
	c := &call{Request: Request{Dir: conversation.Dir, ReadOnly: true}, agent: a, backend: backends[conversation.Backend], conversation: &conversation}
	if c.backend.program == nil || strings.TrimSuffix(conversation.Home, "-key") != conversation.Backend {
		return Terminal{}, fatal(remedy, "a conversation with the %s back end has no program to reopen it in", conversation.Backend)
	}
	if c.choice = a.config.Resolve("", conversation.Model); c.choice.Backend != conversation.Backend {
		c.choice = a.config.Resolve(conversation.Backend, conversation.Model)
	}
	s, err := c.openSession(ctx, conversation.Home)
	if err != nil {
		return Terminal{}, err
	}
	defer s.close(ctx)
	if s.identify(conversation.ID); s.id == "" {
		err = errLost
	} else {
		err = s.handOver(ctx)
	}
	if errors.Is(err, errLost) {
		return Terminal{}, fatal(remedy, "%s no longer has this conversation", c.backend.Title)
	} else if err != nil {
		return Terminal{}, err
	}
	flags, env := s.program.provider(s)
	terminal := Terminal{Args: append(s.program.reopen(s.id), flags...), Dir: conversation.Dir, Env: env}
	found := slices.DeleteFunc(slices.Clone(startupSettings), func(name string) bool { return !paths.Exists(filepath.Join(conversation.Dir, name)) })
	if len(found) > 0 {
		terminal.Warning = "This folder holds settings that can run commands outside the sandbox: " + strings.Join(found, ", ")
	}
	return terminal, nil
}

// startupSettings are what the programs read in the folder that they are started in.
var startupSettings = []string{".env", ".mcp.json", "opencode.json", "opencode.jsonc", ".gemini", ".qwen", ".codex", ".claude", ".opencode", ".agents"}

// handOver copies the conversation to where the user's own installation looks for it.
func (s *session) handOver(ctx context.Context) error {
	if s.program.handOver != nil {
		return s.program.handOver(ctx, s)
	}
	return s.mirrorTranscript(s.transcriptOf(s.id))
}

func (s *session) mirrorTranscript(name string) error {
	return s.copyTranscript(name, filepath.Join(s.program.mirrors(s)[0].User, name))
}

// copyTranscript keeps whatever the user has added to an earlier copy.
func (s *session) copyTranscript(name, target string) error {
	data, err := s.home.Read(name, 0)
	if err != nil {
		return errLost
	}
	switch old, _ := os.ReadFile(target); { // there is usually none
	case bytes.HasPrefix(old, data):
		return nil
	case !bytes.HasPrefix(data, old):
		if err := os.Rename(target, target+".bak"); err != nil {
			return err
		}
	}
	return writePrivate(target, data)
}

func writePrivate(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return renameio.WriteFile(path, data, 0o600)
}
