package secret

import "testing"

func TestRedact(t *testing.T) {
	RememberEnvironment([]string{
		"A_API_KEY=fake-0123456", "B_TOKEN=fake-0123456-longer", "C_API_KEY=ollama", "D_KEY=/path/to/a/file", "MONKEY=capuchins",
	})
	const plain = "ollama /path/to/a/file capuchins"
	if got := Redact("fake-0123456-longer,fake-0123456 " + plain); got != Mask+","+Mask+" "+plain {
		t.Errorf("got %q", got)
	}
}
