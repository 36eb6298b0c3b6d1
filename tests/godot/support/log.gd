extends Logger
## Collects the engine's errors and warnings, from any thread.

var _messages := []
var _lock := Mutex.new()


func _log_error(_function, _file, _line, code, rationale, _notify, _type, _backtraces):
	_lock.lock()
	_messages.append(code + " " + rationale)
	_lock.unlock()


func take() -> Array:
	_lock.lock()
	var taken := _messages
	_messages = []
	_lock.unlock()
	return taken
