package agents

import "context"

// Terminal is a command for the user's own terminal, outside the sandbox.
type Terminal struct {
	Args []string
	Dir  string
}

// Terminal returns the command that reopens a conversation where it stopped. It hands
// the program a copy, so what the user goes on to say does not reach the run.
func (a *Agent) Terminal(ctx context.Context, conversation Conversation) (Terminal, error) {
	return Terminal{}, fatal("read it in the experiment's history", "%s has no interactive program", conversation.Backend)
}
