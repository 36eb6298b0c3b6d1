extends SceneTree
## FastNoiseLite's 1025² image beside the core's bake, whose milliseconds are the argument.


func _initialize():
	var noise := FastNoiseLite.new()
	noise.frequency = 1 / 200.0
	noise.fractal_octaves = 5
	noise.domain_warp_enabled = true
	noise.domain_warp_amplitude = 36
	noise.domain_warp_frequency = noise.frequency
	noise.domain_warp_fractal_octaves = 2
	var ours := float(OS.get_cmdline_user_args()[0])
	var types := {
		"smooth simplex": FastNoiseLite.TYPE_SIMPLEX_SMOOTH, "Perlin": FastNoiseLite.TYPE_PERLIN
	}
	for type in types:
		noise.noise_type = types[type]
		var least := INF
		for attempt in 9:
			var start := Time.get_ticks_usec()
			noise.get_image(1025, 1025)
			least = minf(least, (Time.get_ticks_usec() - start) / 1000.0)
		print(
			(
				"bake %.0f ms; FastNoiseLite, %s, %.0f ms; %.1f times as fast"
				% [ours, type, least, least / ours]
			)
		)
	quit()
