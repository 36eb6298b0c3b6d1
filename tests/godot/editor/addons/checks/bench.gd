@tool
extends "editor_suite.gd"
## How long an edit to a 1 km² city takes to reach the editor's scene, beside a whole build.

const RUNS := 5
const LARGEST_SHARE := 0.1


func compare_edits_with_a_whole_build():
	var city: GroundworkCity = add(GroundworkCity.new())
	await city.built
	var whole := await median_msec(city, func(_run): city.seed += 1)
	print("a whole build of %d lots: %.0f ms" % [city.lots().size(), whole])
	var targets := {"remove_lot": city.lots(), "remove_street": city.plan().streets()}
	for edit in targets:
		var add_edit := func(run):
			city.edits.append({edit: {"id": targets[edit][40 * run].id}})
			city.edits = city.edits
		var msec := await median_msec(city, add_edit)
		print("%s: %.0f ms, %.2f of that" % [edit, msec, msec / whole])
		check(msec <= LARGEST_SHARE * whole, edit + " takes over a tenth")


func median_msec(city: GroundworkCity, change: Callable) -> float:
	var times := []
	for run in RUNS:
		await ticks(30)
		var start := Time.get_ticks_usec()
		change.call(run)
		# Frames with no display take no time, and would keep a core from the worker.
		while city.is_building():
			OS.delay_msec(1)
			await get_tree().process_frame
		times.append((Time.get_ticks_usec() - start) / 1000.0)
	times.sort()
	return times[RUNS / 2]
