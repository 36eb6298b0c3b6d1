## What the process holds at the end of each lap.

## The engine makes some things on first use, so counts are compared with those of this lap.
const SETTLED_LAP := 2
## The world's caches take ten laps to fill, so memory is judged without the first quarter.
const FEWEST_LAPS_FOR_MEMORY := 40
const MOST_GROWTH := {"process": 1.05, "engine": 1.03}

const MONITORS := {
	"objects": Performance.OBJECT_COUNT,
	"nodes": Performance.OBJECT_NODE_COUNT,
	"orphans": Performance.OBJECT_ORPHAN_NODE_COUNT,
	"resources": Performance.OBJECT_RESOURCE_COUNT,
}

var laps := []


func take(objects_meant_to_stay: int):
	var process := process_use()
	var counts := {"threads": process.threads}
	for what in MONITORS:
		counts[what] = int(Performance.get_monitor(MONITORS[what]))
	counts.objects -= objects_meant_to_stay
	var engine := OS.get_static_memory_usage() / 1e6
	laps.append({"counts": counts, "process": process.bytes / 1e6, "engine": engine})


func can_judge() -> bool:
	return laps.size() > SETTLED_LAP


func leaks() -> Array:
	var found := [] if laps[-1].process > 0 else ["the process's memory could not be read"]
	if can_judge():
		var settled: Dictionary = laps[SETTLED_LAP - 1].counts
		for what in settled:
			if laps[-1].counts[what] > settled[what]:
				found.append("%s rose from %d to %d" % [what, settled[what], laps[-1].counts[what]])
	return found


func growth() -> Array:
	var found := []
	if laps.size() >= FEWEST_LAPS_FOR_MEMORY:
		for whose in MOST_GROWTH:
			if median(whose, 3) > median(whose, 1) * MOST_GROWTH[whose]:
				found.append("memory is not flat: " + trend(whose))
	return found


func latest() -> String:
	var lap: Dictionary = laps[-1]
	var counts := ", ".join(
		lap.counts.keys().map(func(key): return "%d %s" % [lap.counts[key], key])
	)
	return "lap %d: %.1f MB (engine %.2f), %s" % [laps.size(), lap.process, lap.engine, counts]


func summary() -> String:
	if laps.size() < FEWEST_LAPS_FOR_MEMORY:
		return "%d laps, which is too few to judge memory" % laps.size()
	return "%d laps; by quarter, %s and %s" % [laps.size(), trend("process"), trend("engine")]


func trend(whose: String) -> String:
	var quarters := range(4).map(func(quarter): return "%.2f" % median(whose, quarter))
	return "the %s held %s MB" % [whose, ", ".join(quarters)]


func median(whose: String, quarter: int) -> float:
	var part := laps.slice(laps.size() * quarter / 4, laps.size() * (quarter + 1) / 4)
	var megabytes := part.map(func(lap): return lap[whose])
	megabytes.sort()
	return megabytes[megabytes.size() / 2]


## Godot counts neither the extension's memory nor its threads, so the system is asked.
static func process_use() -> Dictionary:
	var id := str(OS.get_process_id())
	match OS.get_name():
		"Windows":
			var ask := "$p = Get-Process -Id %s; $p.WorkingSet64; $p.Threads.Count" % id
			var lines := lines_from("powershell", ["-NoProfile", "-Command", ask])
			return {"bytes": int(lines[0]), "threads": int(lines[1])}
		"macOS":
			var kilobytes := int(lines_from("ps", ["-o", "rss=", "-p", id])[0])
			return {"bytes": kilobytes * 1024, "threads": lines_from("ps", ["-M", id]).size() - 1}
	var status := FileAccess.open("/proc/self/status", FileAccess.READ)
	var fields := {}
	while not status.eof_reached():
		var line := status.get_line()
		fields[line.get_slice(":", 0)] = int(line.get_slice(":", 1))
	# tests/bytes_in_use.c answers this.
	return {"bytes": int(OS.get_environment("BYTES_IN_USE")), "threads": fields.Threads}


static func lines_from(program: String, arguments: PackedStringArray) -> PackedStringArray:
	var output := []
	OS.execute(program, arguments, output)
	return output[0].split("\n", false)
