package agents

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"cultivar/agents/home"
	"cultivar/sandbox/paths"
)

// program is what sets one coding program apart from the others.
type program struct {
	// mirrors says what its private home takes from the user's.
	mirrors func(s *session) []home.Mirror
	// environment points it at its private home.
	environment func(s *session) []string
	// provider returns the flags and variables that select the choice's model, endpoint and key.
	provider func(s *session) (flags, env []string)
	// arguments returns the command line of a headless run, which reads the prompt from stdin.
	arguments func(ctx context.Context, s *session) ([]string, error)
	// readEvent takes a line of stdout.
	readEvent func(s *session, line []byte)
	// transcript is a pattern for the file in the home that holds a conversation.
	transcript func(id string) string
	// reopen returns the interactive command for a conversation.
	reopen func(id string) []string

	// The rest are optional.
	readTranscript func(s *session, line []byte) // takes a line that this run added
	readLog        func(s *session, line []byte) // takes a line of stderr
	// handOver copies the conversation to the user's own installation, where copying
	// the transcript to the same place in the first mirror is not enough.
	handOver func(ctx context.Context, s *session) error
	// handOverAlways makes the program's plain "resume the latest" work in the folder.
	handOverAlways bool
}

// errLost says that a program no longer has the conversation to continue.
var errLost = errors.New("the conversation was lost")

const (
	saveTimeout = time.Second
	movedNote   = "You now work in %s, which is a copy of %s. Use the new folder for every path, and leave the old one alone.\n\n"
	resumedNote = "The connection was interrupted, and you may have done a part of this already. Finish it:\n\n"
)

func registerProgram(backend Backend, p *program) {
	backend.program, backend.ask = p, askProgram
	register(backend)
}

func suggest(models ...string) func(context.Context, *call) ([]string, error) {
	return func(context.Context, *call) ([]string, error) { return models, nil }
}

func askProgram(ctx context.Context, c *call, prompt string) (string, error) {
	answer, err := c.runProgram(ctx, prompt)
	if !errors.Is(err, errLost) {
		return answer, err
	}
	c.emit(EventNotice, "the conversation is not in "+c.backend.Title+"; starting again from the record")
	c.conversation = nil
	return c.runProgram(ctx, prompt)
}

func (c *call) runProgram(ctx context.Context, prompt string) (string, error) {
	s, err := c.openSession(ctx, c.homeName())
	if err != nil {
		return "", err
	}
	defer s.close(ctx)
	if prompt, err = s.fullPrompt(prompt); err != nil {
		return "", err
	}
	if err := s.admit(prompt); err != nil {
		return "", err
	}
	args, err := s.program.arguments(ctx, s)
	if err != nil {
		return "", err
	}
	c.sent(prompt)
	err = s.run(ctx, args, prompt)
	// A run that got nowhere leaves the conversation as it was.
	worked := s.id != "" && (err == nil || s.usage().Tokens() > 0)
	if c.interrupted = err != nil && (worked || c.interrupted); worked {
		c.join(s.id)
		c.conversation.Home, c.conversation.Model = c.homeName(), c.choice.Label()
		s.learnSizes()
		if s.program.handOverAlways {
			s.warn("cannot copy the conversation to your own "+c.backend.Title, s.handOver(ctx))
		}
	}
	if KindOf(err) == Failed && s.resumes != nil && s.id == "" && ctx.Err() == nil {
		err = errLost // it could not even load the conversation
	}
	return strings.TrimSpace(s.answer.String()), err
}

// ownEndpoint reports whether the config names an address or a key. The user's login
// is then left out, so that a project cannot have it sent elsewhere.
func (c *call) ownEndpoint() bool { return c.choice.BaseURL != "" || c.choice.KeyVariable != "" }

func (c *call) homeName() string {
	if c.ownEndpoint() {
		return c.backend.Name + "-key"
	}
	return c.backend.Name
}

func (c *call) openSession(ctx context.Context, homeName string) (s *session, err error) {
	s = &session{call: c, program: c.backend.program, streamed: tally{}, logged: tally{}}
	if s.key, err = c.programKey(ctx); err != nil {
		return nil, err
	}
	if s.dir, err = filepath.EvalSymlinks(c.Dir); err != nil {
		return nil, err
	}
	mirrors := s.program.mirrors(s)
	if homeName != c.backend.Name {
		for i := range mirrors {
			mirrors[i].Logins = nil
		}
	}
	if s.home, err = home.Open(filepath.Join(cmp.Or(c.agent.env.StateDir, StateDir("")), homeName), mirrors); err == nil {
		if err = s.home.Refresh(ctx); err != nil {
			s.close(ctx)
		}
	}
	if err != nil {
		return nil, fatal("", "cannot prepare a private copy of the program's settings: %v", err)
	}
	if old := c.conversation; old != nil && old.Home == homeName && conversationID.MatchString(old.ID) {
		s.resumes = old
	}
	return s, nil
}

func (c *call) programKey(ctx context.Context) (string, error) {
	key, err := c.agent.key(ctx, c.keyVariable())
	switch {
	case key != "" || err != nil:
	case c.choice.KeyVariable != "":
		err = fatal(c.keyRemedy(), "there is no key")
	case c.choice.BaseURL != "":
		key = "none" // a local server needs none, but the programs insist
	}
	return key, err
}

func (s *session) close(ctx context.Context) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), saveTimeout)
	defer cancel()
	s.warn("cannot save the refreshed login", errors.Join(s.home.SaveLogins(ctx), s.home.Close()))
}

func (s *session) warn(what string, err error) {
	if err != nil {
		s.emit(EventNotice, what+": "+err.Error())
	}
}

// fullPrompt adds what the program does not remember, or could not know.
func (s *session) fullPrompt(prompt string) (string, error) {
	prompt = s.withImages(prompt)
	switch {
	case s.resumes == nil:
		return s.withHistory(prompt)
	case s.program.transcript != nil && s.transcriptOf(s.resumes.ID) == "":
		return "", errLost
	case s.resumes.Dir != s.Dir:
		return fmt.Sprintf(movedNote, s.Dir, s.resumes.Dir) + prompt, nil
	case s.interrupted:
		return resumedNote + prompt, nil
	}
	return prompt, nil
}

// userFolder is where the user's own installation keeps its files: in a variable, or under HOME.
func (s *session) userFolder(variable, usual string) string {
	if folder := s.agent.env.getenv(variable); folder != "" {
		return folder
	}
	return filepath.Join(s.agent.env.getenv("HOME"), usual)
}

// modelFlags is empty if the program is to use its own default.
func (s *session) modelFlags() []string {
	if s.choice.Model == "" {
		return nil
	}
	return []string{"--model", s.choice.Model}
}

// withProvider adds the provider's flags to a command line.
func (s *session) withProvider(args ...string) []string {
	flags, _ := s.program.provider(s)
	return append(args, flags...)
}

// endpoint sets a program's own variables for the choice's key and address.
func (s *session) endpoint(keyVariable, urlVariable string) (env []string) {
	if s.key != "" {
		env = append(env, keyVariable+"="+s.key)
	}
	if s.choice.BaseURL != "" && urlVariable != "" {
		env = append(env, urlVariable+"="+s.choice.BaseURL)
	}
	return env
}

// userLogins lists the login files of every program. None needs them, having a copy of its own.
func (s *session) userLogins() (found []string) {
	for _, backend := range backends {
		if backend.program == nil {
			continue
		}
		for _, mirror := range backend.program.mirrors(s) {
			for _, name := range mirror.Logins {
				if path := filepath.Join(mirror.User, name); paths.Exists(path) {
					found = append(found, path)
				}
			}
		}
	}
	return found
}
