package nodes

import (
	"cmp"
	"context"
	"strings"

	"cultivar/agents"
	"cultivar/core/flow"
	"cultivar/core/jsonfile"
	"cultivar/core/lab"
	"cultivar/core/template"
	"cultivar/core/workflow"
	"cultivar/sandbox/guard"
)

func init() {
	Register(flow.Type{
		Spec: workflow.Spec{
			Type: "llm_generate", Title: "Agent", Group: workflow.GroupAgent, CanFail: true, Paid: true,
			Help: "Sends a prompt to an agent in the current experiment. Changes that its permissions forbid are undone.",
			Fields: []workflow.Field{
				{Key: "user_template", Label: "Prompt", Kind: workflow.Template, Required: true, Help: "Tell the agent what to do. The permissions are added to it."},
				modelField,
				{
					Key: "file_permission_mode", Label: "May change", Kind: workflow.Choice, Default: "open", Initial: "forbid",
					Choices: []string{"forbid", "whitelist", "blacklist", "open"},
					Labels:  map[string]string{"forbid": "Nothing", "whitelist": "Only the listed files", "blacklist": "All but the listed files", "open": "Anything"},
					Help:    "Nothing, only the listed files, all but those, or anything.",
				},
				{Key: "target_files", Label: "Files", Kind: workflow.Files, Help: "Files, folders or globs. {edit_files} stands for the project's editable files."},
				{Key: "allow_new_files", Label: "May create files", Kind: workflow.Bool, Default: false, Help: "Beyond those listed."},
				{Key: "session_mode", Label: "Conversation", Kind: workflow.Choice, Default: "new", Choices: []string{"new", "inherit", "fork"}, Help: "inherit goes on with an earlier one; fork goes on with a copy of it."},
				{Key: "session_id_input", Label: "Conversation from", Kind: workflow.Reference, Initial: "last_session_id", Help: "The variable that holds it. If that is empty, the experiment's latest."},
				{Key: "response_output", Label: "Reply variable", Kind: workflow.Variable, Default: "last_response", Help: "Receives the reply."},
				timeoutField(600),
				{Key: "session_id_output", Label: "Conversation variable", Kind: workflow.Variable, Default: "last_session_id", Advanced: true, Help: "Receives the conversation."},
				{Key: "require_edit", Label: "Must change a file", Kind: workflow.Bool, Default: false, Advanced: true, Help: "A model without tools is asked again if its reply changes nothing."},
				{Key: "schema", Label: "Reply schema", Kind: workflow.JSON, Advanced: true, Help: "A JSON Schema that the reply must meet. The reply variable then holds the value."},
				{Key: "images", Label: "Images", Kind: workflow.Files, Advanced: true, Help: "Pictures in the experiment to attach, if they exist."},
				{Key: "no_exec_files", Label: "Must not run", Kind: workflow.Files, Advanced: true, Help: "These lose their execute bits during the call."},
				{Key: "lock_parent", Label: "Lock the parent folder", Kind: workflow.Bool, Default: false, Advanced: true, Help: "Only matters with the sandbox off."},
			},
			Summary: summarizeAgent,
			Sets:    sets("last_response", "last_prompt"),
			Check: func(config workflow.Config) (string, error) {
				if schema := config.Text("schema"); strings.TrimSpace(schema) != "" {
					return "schema", agents.CheckSchema([]byte(schema))
				}
				return "", nil
			},
		},
		Effect:     flow.Journaled,
		OwnTimeout: true,
		Run:        runGenerate,
	})
}

func summarizeAgent(config workflow.Config) string {
	files := strings.Join(config.List("target_files"), ", ")
	rights := map[string]string{
		"forbid": "read-only", "whitelist": "edits " + files, "blacklist": "edits all but " + files, "open": "edits anything",
	}[config.Text("file_permission_mode")]
	return strings.TrimPrefix(config.Text("model")+" · "+rights, " · ")
}

func runGenerate(ctx context.Context, step *flow.Step) error {
	request, err := agentRequest(step, "user_template")
	if err != nil {
		return err
	}
	lists := map[string][]string{}
	for _, field := range []string{"target_files", "no_exec_files", "images"} {
		if lists[field], err = step.RenderList(field); err != nil {
			return err
		}
	}
	settings := step.Settings
	request.Rules = guard.Rules{
		Mode: guard.Mode(settings.Text("file_permission_mode")), Files: lists["target_files"], AllowNew: settings.Bool("allow_new_files"),
		NoExec: lists["no_exec_files"], LockParent: settings.Bool("lock_parent"),
	}
	if files := step.Lab.Files; files != nil && request.Rules.Mode == guard.Whitelist && strings.Contains(strings.Join(settings.List("target_files"), ""), "edit_files") {
		request.Rules.AllowNew = request.Rules.AllowNew || files.Rules().AllowNew // it edits whatever a candidate is
	}
	request.Images, request.NeedEdit = lists["images"], settings.Bool("require_edit")
	request.Schema = []byte(strings.TrimSpace(settings.Text("schema")))
	if mode, from := settings.Text("session_mode"), settings.Text("session_id_input"); mode != "new" && from != "" {
		request.Conversation, request.Fork = cmp.Or(step.Text(from), lab.LatestConversation), mode == "fork"
	}
	reply, err := step.Lab.Ask(ctx, request)
	if err != nil {
		return err
	}
	step.Set("last_prompt", request.Prompt)
	step.Set("last_response", reply.Text)
	step.Set(settings.Text("session_id_output"), reply.Conversation)
	step.Show(reply.Text)
	var value any = reply.Text
	if len(reply.Value) > 0 {
		value, err = jsonfile.Value(reply.Value)
	}
	step.Set(settings.Text("response_output"), template.Normalize(value))
	return err
}

// agentRequest fills in what every node that calls an agent has: a place, a
// prompt, a model and a timeout. It permits no change.
func agentRequest(step *flow.Step, promptField string) (request lab.Request, err error) {
	if request.Place, err = step.Place(); err != nil {
		return request, err
	}
	if request.Prompt, err = step.Render(promptField); err != nil {
		return request, err
	}
	request.Model, err = step.Render("model")
	request.Timeout = step.Timeout()
	return request, err
}
