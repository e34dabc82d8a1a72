package agentstest

import (
	"crypto/rand"
	"fmt"
	"io"
	"slices"
	"strings"
)

// runesPerChunk is about one token, as real servers send.
const runesPerChunk = 4

// tools holds one program's names for its tools.
type tools struct{ write, path, run string }

var (
	geminiTools   = tools{"write_file", "file_path", "run_shell_command"}
	claudeTools   = tools{"Write", "file_path", "Bash"}
	openCodeTools = tools{"write", "filePath", "bash"}
)

// call returns the tool call that an answer asks for. The name is empty if there is none.
func (t tools) call(answer Answer) (name string, arguments object) {
	switch {
	case answer.Write != nil:
		return t.write, object{t.path: answer.Write.Path, "content": answer.Write.Content}
	case answer.Run != "":
		return t.run, object{"command": answer.Run, "description": "run it"}
	}
	return "", nil
}

func writeChat(e events, call Call, answer Answer) {
	id := "chatcmpl-" + rand.Text()
	chunk := func(delta object, finish, usage any) {
		e.send(object{
			"id": id, "object": "chat.completion.chunk", "created": 1, "model": call.Model, "usage": usage,
			"choices": []object{{"index": 0, "delta": delta, "finish_reason": finish}},
		})
	}
	offered, finish := geminiTools, "stop"
	if strings.Contains(call.Body, `"filePath"`) && !strings.Contains(call.Body, geminiTools.run) {
		offered = openCodeTools
	}
	if name, arguments := offered.call(answer); name != "" {
		finish = "tool_calls"
		function := object{"name": name, "arguments": encode(arguments)}
		chunk(object{"role": "assistant", "tool_calls": []object{{"index": 0, "id": "call_" + rand.Text(), "type": "function", "function": function}}}, nil, nil)
	}
	for piece := range slices.Chunk([]rune(answer.Text), runesPerChunk) {
		chunk(object{"role": "assistant", "content": string(piece)}, nil, nil)
	}
	chunk(object{}, finish, object{"prompt_tokens": answer.Input, "completion_tokens": answer.Output, "total_tokens": answer.Input + answer.Output})
	_, _ = io.WriteString(e.w, "data: [DONE]\n\n")
}

func writeGemini(e events, _ Call, answer Answer) {
	part := object{"text": answer.Text}
	if name, arguments := geminiTools.call(answer); name != "" {
		part = object{"functionCall": object{"name": name, "args": arguments}}
	}
	e.send(object{
		"candidates":    []object{{"content": object{"role": "model", "parts": []object{part}}, "finishReason": "STOP"}},
		"usageMetadata": object{"promptTokenCount": answer.Input, "candidatesTokenCount": answer.Output, "totalTokenCount": answer.Input + answer.Output},
	})
}

func writeResponse(e events, _ Call, answer Answer) {
	command := answer.Run
	if file := answer.Write; file != nil {
		lines := strings.ReplaceAll(strings.TrimSuffix(file.Content, "\n"), "\n", "\n+")
		command = fmt.Sprintf("apply_patch <<'EOF'\n*** Begin Patch\n*** Add File: %s\n+%s\n*** End Patch\nEOF", file.Path, lines)
	}
	item := object{"type": "message", "id": "msg_" + rand.Text(), "role": "assistant", "content": []object{{"type": "output_text", "text": answer.Text}}}
	if command != "" {
		item = object{"type": "function_call", "call_id": "call_" + rand.Text(), "name": "exec_command", "arguments": encode(object{"cmd": command})}
	}
	id := "resp_" + rand.Text()
	e.send(object{"type": "response.created", "response": object{"id": id}})
	e.send(object{"type": "response.output_item.done", "item": item})
	e.send(object{"type": "response.completed", "response": object{
		"id": id, "usage": object{"input_tokens": answer.Input, "output_tokens": answer.Output, "total_tokens": answer.Input + answer.Output},
	}})
}

func writeMessage(e events, call Call, answer Answer) {
	block, delta, stop := object{"type": "text", "text": ""}, object{"type": "text_delta", "text": answer.Text}, "end_turn"
	if name, arguments := claudeTools.call(answer); name != "" {
		block = object{"type": "tool_use", "id": "toolu_" + rand.Text(), "name": name, "input": object{}}
		delta, stop = object{"type": "input_json_delta", "partial_json": encode(arguments)}, "tool_use"
	}
	e.send(object{"type": "message_start", "message": object{
		"id": "msg_" + rand.Text(), "type": "message", "role": "assistant", "model": call.Model, "content": []object{},
		"usage": object{"input_tokens": answer.Input, "output_tokens": 1},
	}})
	e.send(object{"type": "content_block_start", "index": 0, "content_block": block})
	e.send(object{"type": "content_block_delta", "index": 0, "delta": delta})
	e.send(object{"type": "content_block_stop", "index": 0})
	e.send(object{"type": "message_delta", "delta": object{"stop_reason": stop}, "usage": object{"output_tokens": answer.Output}})
	e.send(object{"type": "message_stop"})
}
