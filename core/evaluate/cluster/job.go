package cluster

import (
	"archive/tar"
	"context"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"
	"time"

	"cultivar/sandbox"
)

const (
	// claimPatience is how long a submission that another process began may take.
	claimPatience = time.Minute
	// fileDelay is how long a shared file system may take to show a node's files.
	fileDelay = 3
	logKept   = 16 << 10
)

// job is a task on its way through the cluster.
type job struct {
	*Cluster
	Task
	site *site
}

// name fits the 15 characters that older PBS allows.
func (j *job) name() string { return "cv" + j.Key[:13] }

func (j *job) removal() string {
	return "rm -rf " + sandbox.Quote(workCopy(j.Key), ticketFolder(j.Key))
}

func (j *job) run(ctx context.Context) (report Report, err error) {
	if report.ID, err = j.submit(ctx); err != nil {
		return report, err
	}
	if err := j.Submitted(report.ID + " " + j.Key); err != nil {
		return report, err
	}
	j.say("Cluster job %s is submitted.", report.ID)
	seen, err := j.await(ctx, report.ID)
	if err != nil {
		return report, err
	}
	for tries := 0; ; tries++ {
		if err := j.persist(ctx, func() error { return j.fetch(ctx, &report) }); err != nil {
			return report, err
		}
		if tries == 0 || report.State == Ended {
			report.State = j.ending(ctx, report, seen)
		}
		if report.Answer != nil || report.State != Ended || tries == fileDelay {
			return report, nil
		}
		if err := sleep(ctx, j.poller.interval); err != nil {
			return report, err
		}
	}
}

// persist repeats an action for as long as the connection is what fails.
func (j *job) persist(ctx context.Context, action func() error) error {
	for told := false; ; told = true {
		err := action()
		if !errors.Is(err, errOffline) {
			return err
		}
		if !told {
			j.say("%v. Trying again until it works.", err)
		}
		if err := sleep(ctx, 3*j.poller.interval); err != nil {
			return err
		}
	}
}

// submit returns the id of the one job that has the task.
func (j *job) submit(ctx context.Context) (id string, err error) {
	deadline := time.Now().Add(claimPatience)
	for pause := j.poller.interval; ; pause = min(2*pause, 30*j.poller.interval) {
		var refusal string
		if err := j.persist(ctx, func() (err error) { id, refusal, err = j.claim(ctx); return err }); err != nil || id != "" {
			return id, err
		}
		if refusal != "" && !passingRefusal.MatchString(refusal) {
			_, _ = j.host.output(ctx, j.site.enter+j.removal(), "")
			return "", fmt.Errorf("%w: the job was refused: %s", ErrSetUp, refusal)
		}
		if refusal != "" {
			j.say("The scheduler does not take the job yet: %s", refusal)
		}
		if err := sleep(ctx, pause); err != nil {
			return "", err
		}
		if j.settleClaim(ctx, refusal != "" || time.Now().After(deadline)) {
			deadline = time.Now().Add(claimPatience)
		}
	}
}

// claim stages and submits the task unless its ticket exists. It returns neither
// an id nor a refusal while an earlier attempt has recorded none.
func (j *job) claim(ctx context.Context) (id, refusal string, err error) {
	ticket, script := ticketFolder(j.Key), j.script()
	submit := sandbox.Quote(append(j.scheduler.submit(j.config, j.name()), scriptFile)...)
	output, err := j.host.outputFrom(ctx, j.site.enter+fmt.Sprintf(
		`if mkdir %[1]s 2>/dev/null; then rm -rf %[2]s; { tar -xmof - && test -f %[1]s/%[3]s; } || { %[5]s; exit 1; }; `+
			`(cd %[1]s && if %[4]s >said 2>complained </dev/null; then mv said id; else echo "(status $?)" >>said; cat said >>complained; mv complained refused; fi); fi; `+
			`cd %[1]s || exit; if test -s id; then cat id; else sed 's/^/refused: /' refused 2>/dev/null; fi; true`,
		ticket, workCopy(j.Key), scriptFile, submit, j.removal(),
	), func(w io.Writer) error {
		archive := tar.NewWriter(w)
		if err := j.site.addTree(archive, j.Dir, workCopy(j.Key)); err != nil {
			return err
		}
		// The script goes last, so an upload that is cut short submits nothing.
		return errors.Join(addData(archive, path.Join(ticket, ticketFile), j.Ticket), addData(archive, path.Join(ticket, scriptFile), script), archive.Close())
	})
	if strings.HasPrefix(output, "refused: ") {
		return "", strings.TrimSpace(strings.ReplaceAll(output, "refused: ", "")), err
	}
	return jobID.FindString(output), "", err
}

// settleClaim looks for a job that was accepted although its id was never
// recorded. If there is none and the claim is dead, it frees the task.
func (j *job) settleClaim(ctx context.Context, dead bool) (freed bool) {
	jobs, err := j.list(ctx, nil)
	if err != nil {
		return false
	}
	idFile := path.Join(ticketFolder(j.Key), "id")
	for _, other := range jobs {
		if other.name == j.name() && other.state.active() {
			_, _ = j.host.output(ctx, j.site.enter+"cat >"+idFile, other.id+"\n")
			return false
		}
	}
	if dead { // a job that has come and gone recorded its own id
		_, _ = j.host.output(ctx, j.site.enter+"test -s "+idFile+" || "+j.removal(), "")
	}
	return dead
}

func (j *job) script() []byte {
	ticket := sandbox.Quote(path.Join(j.site.root, ticketFolder(j.Key)))
	return fmt.Appendf(nil, `#!/bin/bash -l
#PBS -S /bin/bash
cd %[1]s || exit
test -s id || echo "${SLURM_JOB_ID:-$PBS_JOBID}" >id
exec >>%[2]s 2>&1
set -e
%[3]s
%[4]s=%[1]s exec %[5]s
`, ticket, logFile, strings.Join(j.config.Setup, "\n"), nodeVariable, sandbox.Quote(j.site.binary))
}

// await returns the state in which the job was seen to end, which may be none.
func (j *job) await(ctx context.Context, id string) (State, error) {
	news, forget := j.poller.watch(id)
	defer forget()
	last := sighting{state: Queued}
	j.Waiting(true)
	for {
		select {
		case <-ctx.Done():
			return "", ctx.Err()
		case seen := <-news:
			if seen.err != nil {
				if last.err == nil {
					j.say("Cannot ask about job %s, and will keep trying: %v", id, seen.err)
				}
				last.err = seen.err
				continue
			}
			if queued := seen.state == Queued; queued != (last.state == Queued) {
				j.Waiting(queued)
			}
			if last = seen; !seen.state.active() {
				return seen.state, nil
			}
		}
	}
}

// fetch brings back the logs and, if the node got that far, the outcome.
func (j *job) fetch(ctx context.Context, report *Report) error {
	script := fmt.Sprintf(`cd %s 2>/dev/null && { cat %s %s 2>/dev/null | tail -c %d | tr -d '\000'; }; printf '\000'; test ! -f %[5]s || cat %[5]s`,
		ticketFolder(j.Key), logFile, schedulerLog, logKept, outcomeFile)
	return j.host.run(ctx, exchange{script: j.site.enter + script, receive: func(r io.Reader) (err error) {
		report.Log, report.Answer, err = readOutcome(r, j.Dir)
		return err
	}})
}

// ending combines what the poll, the log and the scheduler's history say.
func (j *job) ending(ctx context.Context, report Report, seen State) State {
	logged := endingIn(report.Log)
	switch {
	case seen != "" && seen != Ended && seen != Cancelled:
		return seen
	case logged != Ended: // PBS reports some of its own kills as cancellations
		return logged
	case seen != "":
		return seen
	}
	output, _ := j.host.output(ctx, j.scheduler.history(report.ID), "") // many clusters keep none
	for _, past := range j.scheduler.parse(output) {
		if !past.state.active() {
			return past.state
		}
	}
	return Ended
}
