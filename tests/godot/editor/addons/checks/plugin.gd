@tool
extends EditorPlugin
## Runs each test_ method of the suites in a scene of its own, and quits. Arguments after -- pick
## the tests whose names contain one, and "bench" runs the benchmark instead.

const SUITES := [preload("actions.gd"), preload("town.gd")]
const Bench := preload("bench.gd")


func _ready():
	await get_tree().process_frame
	while EditorInterface.get_resource_filesystem().is_scanning():
		await get_tree().process_frame
	for frame in 30:
		await get_tree().process_frame
	var words := Array(OS.get_cmdline_user_args())
	var results := []
	if words == ["bench"]:
		results.append(await passes(Bench, "compare_edits_with_a_whole_build"))
	for suite: Script in SUITES:
		for method in suite.get_script_method_list():
			var is_wanted := words.is_empty() or words.any(func(word): return word in method.name)
			if method.name.begins_with("test_") and is_wanted:
				results.append(await passes(suite, method.name))
	print("%d passed, %d failed" % [results.count(true), results.count(false)])
	get_tree().quit(0 if results and not false in results else 1)


func passes(suite: Script, method: String) -> bool:
	print("-- ", method)
	var test: Node = suite.new()
	add_child(test)
	await test.open_scene(method)
	await test.call(method)
	for failure in test.failures:
		print("FAILED %s: %s" % [method, failure])
	var has_passed: bool = test.checks > 0 and test.failures.is_empty()
	test.free()
	return has_passed
