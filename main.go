// Cultivar automates the loop of discovery: propose a change, have an evaluator
// score it, keep what is better.
package main

import (
	"os"

	"cultivar/ui/cli"
	"cultivar/ui/launch"
)

func main() { os.Exit(cli.Main(os.Args[1:], launch.Window)) }
