shader_type spatial;

const vec3 PAINTS[6] = {
	vec3(0.92, 0.91, 0.88), vec3(0.24, 0.44, 0.71), vec3(0.62, 0.65, 0.68),
	vec3(0.95, 0.65, 0.07), vec3(0.2, 0.45, 0.36), vec3(0.55, 0.13, 0.16)
};

void vertex() {
	if (COLOR.rgb == vec3(1.0)) {
		COLOR.rgb = PAINTS[INSTANCE_ID % 6];
	}
}

void fragment() {
	ALBEDO = OUTPUT_IS_SRGB ? COLOR.rgb : pow(COLOR.rgb, vec3(2.2));
	ROUGHNESS = 0.45;
}
