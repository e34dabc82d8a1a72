package coretest

// Plane is the config of a search in two dimensions, without an evaluator.
const Plane = `"candidate": {"kind": "params", "space": {"x": {"min": -5, "max": 5}, "y": {"min": -5, "max": 5}}}`

// Bowl scores Plane as a command, "sh bowl.sh", and lists each evaluation in out/evaluations.
var Bowl = Files{"bowl.sh": `cat params.json >> "$ROOT/out/evaluations"
tr -d '{}" ' < params.json | awk -F'[:,]' '{ printf "Best metric: %.12g\n", ($2 - 1)^2 + ($4 + 2)^2 }'
`}

// Countdown is the config of a project whose candidate is a number in a file, to be
// made smaller. Its agent is agent.sh, and its evaluator is sealed.
const Countdown = `"candidate": {"kind": "files", "edit": ["value.txt"]},
	"evaluator": {"command": "cp value.txt answer.txt", "score": "sh score.sh", "deterministic": true},
	"agent": {"backend": "command", "command": "sh \"$ROOT/agent.sh\""}`

// CountdownSeed begins Countdown at 100000, and lists each evaluation in out/evaluations.
var CountdownSeed = Files{
	"Branch_example/exp_example/value.txt": "100000\n",
	"Branch_example/exp_example/score.sh":  `read -r value < answer.txt; echo "${PWD##*/} $value" >> "$ROOT/out/evaluations"; echo "Best metric: $value"`,
}

// Agent returns an agent.sh that runs edit, with the file's number in $value, when
// it is asked to change something. It keeps its prompts in out/EXPERIMENT.prompts,
// and lists its calls in out/calls.
func Agent(edit string) Files {
	return Files{"agent.sh": `prompt=$(cat); name=${PWD##*/}; read -r value < value.txt
printf '%s\n=====\n' "$prompt" >> "$ROOT/out/$name.prompts"
case $(printf '%s' "$prompt" | tail -n 3) in
*"You may change"*) echo "$name edit" >> "$ROOT/out/calls"; ` + edit + `;;
*) echo "$name talk" >> "$ROOT/out/calls"; echo "Thoughts on $name";;
esac
`}
}
