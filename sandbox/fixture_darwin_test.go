package sandbox

func olderSandboxes() []confiner { return nil }
