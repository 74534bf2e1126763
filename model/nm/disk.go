package nm

import (
	"fmt"

	"yarnsim/internal/text/human"
	"yarnsim/model"
	"yarnsim/sim"
)

// This file is Hadoop's DirectoryCollection and DeletionService: what fills a node's disks, and what frees them.

const diskSizeKey = "yarnsim.disk.size-mb"

type diskRules struct {
	sizeMB int64 // 0 if it is not known, and then nothing is counted
	// A disk is full by the first limits, and then stays so by the second.
	toFill, toStayFull diskLimits

	deleteDelay   sim.Time // Never if nothing is deleted
	deleteTakes   sim.Time
	deleteThreads int
}

type diskLimits struct {
	usedPercent float32
	freeMB      int64
}

func readDiskRules(settings *model.Settings) diskRules {
	const prefix = "yarn.nodemanager.disk-health-checker."
	rules := diskRules{sizeMB: settings.Int(diskSizeKey, 0)}
	if rules.sizeMB < 0 {
		settings.Refuse(diskSizeKey, "must be at least 0, not %d", rules.sizeMB)
	}
	if rules.sizeMB <= 0 {
		return diskRules{}
	}
	rules.toFill, rules.toStayFull = diskLimits{usedPercent: 100}, diskLimits{usedPercent: 100}
	if settings.Bool(prefix+"disk-utilization-threshold.enabled", true) {
		high := min(100, settings.Float(prefix+"max-disk-utilization-per-disk-percentage", 90))
		low := high
		if key := prefix + "disk-utilization-watermark-low-per-disk-percentage"; settings.String(key, "") != "" {
			low = min(high, settings.Float(key, high))
		}
		rules.toFill.usedPercent, rules.toStayFull.usedPercent = max(0, high), max(0, low)
	}
	if settings.Bool(prefix+"disk-free-space-threshold.enabled", true) {
		rules.toFill.freeMB = settings.Int(prefix+"min-free-space-per-disk-mb", 0)
		rules.toStayFull.freeMB = max(rules.toFill.freeMB, settings.Int(prefix+"min-free-space-per-disk-watermark-high-mb", 0))
	}
	rules.deleteDelay = settings.Seconds("yarn.nodemanager.delete.debug-delay-sec", 0)
	if rules.deleteDelay == -sim.Second {
		rules.deleteDelay = sim.Never
	} else {
		rules.deleteDelay = max(0, rules.deleteDelay)
	}
	rules.deleteTakes = settings.Millis("yarnsim.disk.delete-ms", 0, 0)
	rules.deleteThreads = settings.Threads("yarn.nodemanager.delete.thread-count", 4)
	return rules
}

// A disk stands for all of a node's, until the node stops. The methods of a nil *disk do nothing.
type disk struct {
	node     *node
	usedMB   int64
	full     bool // at the last check
	checking bool // one is planned
	deleters threadPool
	logs     aggregators
}

// localDisk returns nil if the size of disks is not known.
func (n *node) localDisk() *disk {
	if n.disk == nil && n.all.disks.sizeMB > 0 {
		n.disk = &disk{node: n}
	}
	return n.disk
}

func (d *disk) isFull() bool { return d != nil && d.full }

func (d *disk) isOverLimit() bool {
	rules := &d.node.all.disks
	limits := rules.toFill
	if d.full {
		limits = rules.toStayFull
	}
	free := rules.sizeMB - d.usedMB
	return free <= 0 || free < limits.freeMB || 100*float64(d.usedMB) > float64(limits.usedPercent)*float64(rules.sizeMB)
}

// add plans only a check that may find a change.
func (d *disk) add(mb int64) {
	if d == nil {
		return
	}
	n := d.node
	d.usedMB += mb
	if !d.checking && n.all.diskInterval > 0 && d.isOverLimit() != d.full {
		d.checking = true
		n.post(n.nextCheck(n.all.clock.Now()+1, n.all.diskInterval), d)
	}
}

// Fire is the check of the disks.
func (d *disk) Fire() {
	n := d.node
	if n.disk != d {
		return
	}
	if n.phase == restarting {
		n.whenBack = append(n.whenBack, d)
		return
	}
	d.checking = false
	if d.isOverLimit() == d.full {
		return
	}
	d.full = !d.full
	if d.full {
		n.noteFullDisk()
	}
	n.beat.Wake()
}

func (n *node) noteFullDisk() {
	all := n.all
	n.fault = model.FaultDiskFull
	if n.count > 0 {
		all.clock.SetBackBy("containers fill the disks of their nodes, and are lost with those")
	}
	if len(all.warnings) == 0 {
		all.warnings = append(all.warnings, model.Finding{Setting: diskSizeKey,
			Message: fmt.Sprintf("full disks took nodes out of service, first %s after %s", n.spec.Name, human.Duration(all.clock.Now()))})
	}
}

// Warnings tells of disks that have filled up, since no event of the scenario shows that.
func (all *NodeManagers) Warnings() []model.Finding { return all.warnings }

// delete hands files to the deletion service. They take their space until it has got to them.
func (d *disk) delete(mb int64) {
	if d == nil || mb == 0 || d.node.all.disks.deleteDelay == sim.Never {
		return
	}
	rules, now := &d.node.all.disks, d.node.all.clock.Now()
	if done := d.deleters.run(rules.deleteThreads, now+rules.deleteDelay, rules.deleteTakes); done > now {
		d.node.post(done, deletion{d, mb})
	} else {
		d.add(-mb)
	}
}

type deletion struct {
	disk *disk
	mb   int64
}

func (e deletion) Fire() { e.disk.add(-e.mb) }

// appDirs is what an application has written on one node.
type appDirs struct {
	disk     *disk
	each     model.DiskUse // of its containers
	outputMB int64
	logs     appLogs
}

// newDirs returns nil if nothing is counted. An application that writes nothing still takes a thread for its logs.
func (n *node) newDirs(context *model.LaunchContext) *appDirs {
	d := n.localDisk()
	if d == nil {
		return nil
	}
	dirs := &appDirs{disk: d}
	if context != nil {
		dirs.each = context.Disk
	}
	dirs.logs.start(d)
	return dirs
}

// containerLaunched counts all that it will write, since nothing says when it does.
func (d *appDirs) containerLaunched() {
	d.outputMB += d.each.OutputMB
	d.logs.openMB += d.each.LogMB
	d.disk.add(d.each.WorkMB + d.each.OutputMB + d.each.LogMB)
}

func (d *appDirs) containerEnded() {
	d.disk.delete(d.each.WorkMB)
	d.logs.close(d.each.LogMB)
}

func (d *appDirs) applicationEnded() {
	d.disk.delete(d.outputMB)
	d.logs.finish()
}
