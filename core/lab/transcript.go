package lab

import (
	"fmt"
	"path"
	"strings"

	"cultivar/sandbox/guard"
)

const maxImages = 8

// attachments lists what a model without tools is shown: the candidate's files,
// those that the call may edit, and the pictures asked for.
func (c *call) attachments() (files, images []string, err error) {
	if backend := c.agent.Config().Resolve("", c.Model).Backend; backend == "command" && len(c.Images) == 0 && len(c.agent.Config().Models) == 0 {
		return nil, nil, nil // listing the folder would be most of what such a call costs
	}
	found, err := guard.List(c.Dir, guard.Layout{Skip: func(name string) bool { return name == guard.LogsFolder || path.Base(name)[0] == '.' }})
	var editable guard.Rules
	if c.Files != nil {
		editable = c.Files.Rules()
	}
	pictures := make(guard.Patterns, len(c.Images))
	for i, pattern := range c.Images {
		pictures[i] = strings.TrimPrefix(pattern, "@")
	}
	for _, file := range found {
		switch listed := c.Rules.Mode == guard.Whitelist && c.Rules.Files.Match(file.Path); {
		case pictures.Match(file.Path):
			images = append(images, file.Path)
		case listed || editable.Files.Match(file.Path):
			files = append(files, file.Path)
		}
	}
	return files, images[:min(len(images), maxImages)], err
}

// transcribe leaves the exchange in the experiment's folder, for people.
func (c *call) transcribe(failure error) error {
	answer := c.answer
	var text strings.Builder
	cost := "cost unknown"
	if answer.USD != nil {
		cost = fmt.Sprintf("$%.4f", *answer.USD)
	}
	fmt.Fprintf(&text, "# %s\n\n%s, %d tokens, %s, %.1f s\n", c.Node, answer.Model, answer.Usage.Tokens(), cost, answer.Duration.Seconds())
	for _, prompt := range answer.Prompts {
		fmt.Fprintf(&text, "\n## Prompt\n\n%s\n", prompt)
	}
	fmt.Fprintf(&text, "\n## Reply\n\n%s\n", answer.Text)
	if failure != nil {
		fmt.Fprintf(&text, "\n## Failure\n\n%v\n", failure)
	}
	name := fmt.Sprintf("%s/call-%d.md", guard.LogsFolder, c.number)
	return guard.WriteFile(c.Dir, name, guard.Content{Data: []byte(text.String())})
}
