// The outputs of a FilterBank as a source's signals, for a pulse or for a waveform that goes on for ever.
#pragma once

#include <optional>

#include "solver/fdtd/sources/filter_bank.hpp"
#include "solver/fdtd/sources/source.hpp"

namespace stencilsim::fdtd {

struct FilteredSignals {
  /// They depend on the step alone, and so need no memory.
  Signals signals;
  /// How long they outlast the waveform.
  double lag;
  /// See Source::head_start.
  std::int64_t head_start;
};

/// `transit` is about the longest delay of any filter, without its ringing. There is no result if the filters
/// ring for too long to be tabulated.
std::optional<FilteredSignals> filter_waveform(const Waveform& waveform, Filters filters, double transit,
                                               const Space& space);

}  // namespace stencilsim::fdtd
