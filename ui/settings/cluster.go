package settings

import (
	"fyne.io/fyne/v2"

	"cultivar/ui/style"
)

func (p *Page) cluster(f form) fyne.CanvasObject {
	const usual = "The scheduler's own"
	current := f.text("cluster.scheduler")
	scheduler := style.Field("Evaluate on", picker(current, []option{{"", "This computer"}, {"slurm", "A Slurm cluster"}, {"pbs", "A PBS cluster"}}, func(value string) {
		switch {
		case value == "":
			p.setAside("cluster", "on", "off")
		case current == "" && f.get("cluster") == nil:
			p.setAside("cluster", "off", "on")
		}
		f.enter("cluster.scheduler", value, asText)
		f.rebuild()
	}), "")
	if f.get("cluster") == nil {
		return scheduler
	}
	queue := "cluster.partition"
	if f.get("cluster.queue") != nil {
		queue = "cluster.queue"
	}
	return fields(scheduler,
		beside(
			style.Field("Host", f.line("cluster.host", "This computer"), "An ssh destination that needs no password."),
			style.Field("Folder on the host", f.line("cluster.dir", "Default"), "Projects are copied there.")),
		beside(style.Field("Partition or queue", f.line(queue, usual), ""), style.Field("Account", f.line("cluster.account", usual), "")),
		beside(
			style.Field("CPUs", f.number("cluster.cpus", ""), ""), style.Field("GPUs", f.number("cluster.gpus", ""), ""),
			style.Field("Memory", f.line("cluster.memory", "Such as 8G"), ""), style.Field("Time", f.line("cluster.time", "Such as 1:30:00"), "")),
		beside(
			style.Field("Set-up", f.list("cluster.setup", "module load python"), "Shell lines that run on the node first."),
			style.Field("Further options", f.list("cluster.options", "One on each line"), "For sbatch or qsub.")),
		beside(
			style.Field("Cultivar on the cluster", f.line("cluster.binary", "This copy"), "Its path, if this copy cannot run there."),
			style.Field("Seconds between queries", f.number("cluster.poll", "10"), "")),
	)
}
