## Describes the addon's classes as ClassDB has them.

static func classes() -> Array:
	var all := Array(ClassDB.get_class_list())
	all.sort()
	# A part of the editor, which no script is meant to use.
	all.erase("GroundworkTownBar")
	return all.filter(func(type): return ClassDB.class_get_api_type(type) == ClassDB.API_EXTENSION)


static func properties(type: String) -> Array:
	return ClassDB.class_get_property_list(type, true).filter(func(each): return each.type)


## Without the accessors of properties.
static func methods(type: String) -> Array:
	var accessors := []
	for property in properties(type):
		accessors.append_array(accessors_of(type, property.name))
	var all := ClassDB.class_get_method_list(type, true)
	return all.filter(func(method): return not method.name in accessors)


static func accessors_of(type: String, property: String) -> Array:
	return [
		String(ClassDB.class_get_property_getter(type, property)),
		String(ClassDB.class_get_property_setter(type, property))
	]


## As the class reference writes it.
static func type_name(info: Dictionary) -> String:
	if info.type == TYPE_NIL:
		return "Variant" if info.usage & PROPERTY_USAGE_NIL_IS_VARIANT else "void"
	if info.type == TYPE_OBJECT:
		return info["class_name"]
	if info.type == TYPE_ARRAY and info.hint_string:
		# A typed array's hint is a name, a type's number, or for objects "NUMBER/HINT:NAME".
		var hint: String = info.hint_string
		var is_named: bool = info.hint == PROPERTY_HINT_ARRAY_TYPE or "/" in hint
		return (hint.split(":")[-1] if is_named else type_string(hint.to_int())) + "[]"
	return type_string(info.type)
