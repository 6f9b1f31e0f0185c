#pragma once

namespace stencilsim::python {

/// How often SIGINT has come since the first call. Python tells only its main thread of that signal, so the
/// first call puts a counter in front of Python's handler, and later ones put it back if Python has removed
/// it. Call it with the GIL held, and only while Python handles the signal.
int count_interrupts();

}  // namespace stencilsim::python
