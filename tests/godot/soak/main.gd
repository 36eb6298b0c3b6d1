extends SceneTree
## Runs laps in real time for the minutes given after --. In a lap, one world that lives for the
## whole run streams new land, while scene after scene comes and goes beside it. Every lap ends in
## the same state, so anything that is left over shows in the census.

const Census := preload("census.gd")
const Drive := preload("drive.gd")
const Log := preload("../support/log.gd")
const Scenes := preload("scenes.gd")

const REPORT_EVERY_MSEC := 60000

var engine_log := Log.new()
var minutes := float(OS.get_cmdline_user_args()[0])
## Half the usual frame rate leaves most of the machine free during a long run.
var frame_usec := 33333 if minutes > 0 else 16667
var frame_due := 0


func _initialize():
	OS.add_logger(engine_log)
	await process_frame
	var failures := await soak()
	OS.remove_logger(engine_log)
	for failure in failures:
		say("FAILED: " + failure)
	quit(1 if failures else 0)


func _process(_delta):
	frame_due = maxi(frame_due + frame_usec, Time.get_ticks_usec())
	OS.delay_usec(maxi(frame_due - Time.get_ticks_usec(), 0))


func soak() -> Array:
	var drive := Drive.new()
	var scenes := Scenes.new()
	root.add_child(drive)
	root.add_child(scenes)
	var census := Census.new()
	var failures := []
	var report_due := 0
	while not failures and (Time.get_ticks_msec() < minutes * 60000 or not census.can_judge()):
		drive.set_out(census.laps.size())
		await scenes.play(census.laps.size())
		await drive.come_home()
		census.take(drive.material_names.size())
		failures = drive.faults() + scenes.faults() + census.leaks() + engine_log.take()
		if failures or Time.get_ticks_msec() >= report_due:
			report_due += REPORT_EVERY_MSEC
			say("%.1f min, %s" % [Time.get_ticks_msec() / 60000.0, census.latest()])
	say("in the world: " + drive.summary())
	say("in the scenes: " + scenes.summary())
	say(census.summary())
	drive.queue_free()
	scenes.queue_free()
	return failures + census.growth()


func say(text: String):
	print("%s: %s" % [ProjectSettings.get_setting("physics/3d/physics_engine"), text])
