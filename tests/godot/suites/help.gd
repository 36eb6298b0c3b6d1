extends "../support/suite.gd"
## The class reference is written by hand, so it is held against the classes.


func documented(file: String) -> Dictionary:
	var found := {"method": [], "member": [], "signal": [], "constant": [], "defaults": {}}
	var parser := XMLParser.new()
	parser.open(file)
	var last: Array
	while parser.read() == OK:
		if parser.get_node_type() != XMLParser.NODE_ELEMENT:
			continue
		var tag := parser.get_node_name()
		var title := parser.get_named_attribute_value_safe("name")
		if tag == "param":
			last[-1] += " " + title
		elif tag in found:
			last = found[tag]
			last.append(title)
		if tag == "member":
			found.defaults[title] = parser.get_named_attribute_value_safe("default")
	return found


func signatures(members: Array) -> Array:
	return members.map(
		func(member): return " ".join([member.name] + member.args.map(func(arg): return arg.name))
	)


func same_set(actual: Array, expected: Array):
	same(actual.filter(func(item): return not item in expected), [])
	same(expected.filter(func(item): return not item in actual), [])


func test_every_member_is_documented_with_its_arguments_and_default():
	for file in DirAccess.get_files_at("res://doc"):
		var type := file.get_basename()
		var docs := documented("res://doc/" + file)
		var properties := ClassDB.class_get_property_list(type, true).filter(
			func(p): return p.type != TYPE_NIL
		)
		var members := properties.map(func(property): return property.name)
		var is_accessor := func(method):
			return method.name.left(4) in ["get_", "set_"] and method.name.substr(4) in members
		var methods := ClassDB.class_get_method_list(type, true).filter(
			func(m): return not is_accessor.call(m)
		)
		same_set(docs.method, signatures(methods))
		same_set(docs.signal, signatures(ClassDB.class_get_signal_list(type, true)))
		same_set(docs.member, members)
		same_set(docs.constant, ClassDB.class_get_integer_constant_list(type, true))
		var made: Object = ClassDB.instantiate(type)
		for member in members.filter(func(member): return docs.defaults[member] != ""):
			check(str_to_var(docs.defaults[member]) == made.get(member), member)
		if made is Node:
			made.free()
