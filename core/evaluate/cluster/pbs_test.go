package cluster

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"cultivar/core/project"
	"cultivar/sandbox"
)

// The records here follow the long format in the OpenPBS manual of qstat.
func TestPBSStates(t *testing.T) {
	for attributes, want := range map[string]State{
		"job_state = Q":                        Queued,
		"job_state = H":                        Queued,
		"job_state = E":                        Running,
		"job_state = F\n    Exit_status = 1":   Ended,
		"job_state = C\n    exit_status = 271": Cancelled,
		"job_state = F\n    Exit_status = -27": OutOfMemory,
		"job_state = F\n    Exit_status = -29": WallTime,
		"job_state = F\n    Exit_status = -20": NodeFailed,
	} {
		output := "Job Id: 7.server\n    Job_Name = cv1\n    Variable_List = A=b,\n\tC=d\n    " + attributes + "\n\nJob Id: 8.server\n    job_state = R\n"
		if got := parsePBS(output); !reflect.DeepEqual(got, []listed{{"7.server", "cv1", want}, {"8.server", "", Running}}) {
			t.Errorf("%q: got %v", attributes, got)
		}
	}
	if got := endingIn("=>> PBS: job killed: walltime 152 exceeded limit 120"); got != WallTime {
		t.Error(got)
	}
}

func TestPBSRequest(t *testing.T) {
	got := strings.Join(pbs.submit(&project.Cluster{Queue: "q", CPUs: 4, GPUs: 1, Memory: "8G", Time: "2:00:00"}, "n"), " ")
	if !strings.HasSuffix(got, "-q q -l select=1:ncpus=4:ngpus=1:mem=8gb -l walltime=2:00:00") {
		t.Error(got)
	}
}

func TestPBSOutageIsNotTakenForEndedJobs(t *testing.T) {
	folder := t.TempDir()
	t.Setenv("PATH", folder+":"+os.Getenv("PATH"))
	c := &Cluster{scheduler: pbs, host: newHost("")}
	for complaint, outage := range map[string]bool{
		"qstat: Unknown Job Id 7.server": false,
		"qstat: 7.server Job has finished, use -x or -H to obtain historical job information": false,
		"qstat: cannot connect to server (errno=15010)":                                       true,
	} {
		script := "#!/bin/sh\necho \"Job Id: $1$2\"; echo " + sandbox.Quote(complaint) + " >&2; exit 35"
		if err := os.WriteFile(filepath.Join(folder, "qstat"), []byte(script), 0o755); err != nil {
			t.Fatal(err)
		}
		if jobs, err := c.list(t.Context(), []string{"8"}); (err != nil) != outage || len(jobs) != 1 || jobs[0].id != "-f8" {
			t.Errorf("%s: got %v, %v", complaint, jobs, err)
		}
	}
}

func FuzzSchedulerOutput(f *testing.F) {
	f.Add("Job Id: 1\n job_state = F\n2|CANCELLED by 0|name")
	f.Fuzz(func(t *testing.T, output string) {
		for _, s := range schedulers {
			for _, job := range s.parse(output) {
				if job.state == "" {
					t.Errorf("%+v has no state", job)
				}
			}
		}
	})
}
