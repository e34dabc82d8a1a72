package agents_test

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"cultivar/agents"
	"cultivar/sandbox"
)

func cpuTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

func benchmarkCalls(b *testing.B, config agents.Config, request agents.Request, prepare func()) {
	agent, err := agents.Open(config, agents.Environment{})
	if err != nil {
		b.Fatal(err)
	}
	request.OnEvent = func(agents.Event) {}
	measure(b, func() error {
		prepare()
		_, err := agent.Call(b.Context(), request)
		return err
	})
}

func measure(b *testing.B, operation func() error) {
	b.ReportAllocs()
	before := cpuTime()
	for b.Loop() {
		if err := operation(); err != nil {
			b.Fatal(err)
		}
	}
	b.ReportMetric(float64((cpuTime()-before).Microseconds())/float64(b.N), "cpu-µs/op")
}

// BenchmarkEndpointEdit shows a file of 4 KB and applies a reply of 250 tokens, streamed
// one by one. Its CPU time includes the server's, and the rewriting of the file.
func BenchmarkEndpointEdit(b *testing.B) {
	reply := strings.Repeat("Some thought.\n", 66) + "a.py\n<<<<<<< SEARCH\nrate = 1\n=======\nrate = 2\n>>>>>>> REPLACE\n"
	var stream strings.Builder
	for token := range slices.Chunk([]byte(reply), 4) {
		fmt.Fprintf(&stream, `data: {"id":"chatcmpl-0123456789","object":"chat.completion.chunk","created":1,"model":"fake","choices":[{"index":0,"delta":{"content":%q},"finish_reason":null}]}`+"\n\n", token)
	}
	request := editing(b.TempDir(), strings.Repeat("Improve it. ", 200), nil)
	request.Files, request.NeedEdit = []string{"a.py"}, true
	source := []byte(strings.Repeat("value = compute(1)\n", 215) + "rate = 1\n")
	benchmarkCalls(b, agents.Config{BaseURL: canned(b, stream.String()+"data: [DONE]\n\n")}, request, func() {
		if err := os.WriteFile(filepath.Join(request.Dir, "a.py"), source, 0o644); err != nil {
			b.Fatal(err)
		}
	})
}

// BenchmarkCommand counts the app's CPU time, with the sandbox's, and not the command's.
func BenchmarkCommand(b *testing.B) {
	benchmarkCalls(b, agents.Config{Command: "echo done"}, agents.Request{Prompt: strings.Repeat("Improve it. ", 200), Dir: b.TempDir()}, func() {})
}

// BenchmarkSandboxAlone is the part of BenchmarkCommand that is not this package's.
func BenchmarkSandboxAlone(b *testing.B) {
	dir, prompt := b.TempDir(), strings.Repeat("Improve it. ", 200)
	measure(b, func() error {
		_, err := sandbox.Run(b.Context(), sandbox.Command{
			Args: sandbox.Shell("echo done"), Dir: dir, Stdin: strings.NewReader(prompt), Stdout: io.Discard, Stderr: new(strings.Builder),
			Policy: sandbox.Policy{Writable: []string{dir}, KeepKeys: true},
		})
		return err
	})
}
