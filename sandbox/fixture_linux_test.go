package sandbox

// olderSandboxes act as this machine would with an older kernel.
func olderSandboxes() (older []confiner) {
	newest := native().(landlock)
	for _, k := range []landlock{{abiRefer, newest.filters}, {abiScopes, min(canRefuse, newest.filters)}} {
		if k.abi < newest.abi {
			older = append(older, k)
		}
	}
	return older
}
