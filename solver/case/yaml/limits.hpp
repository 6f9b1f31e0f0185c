#pragma once

#include <cstddef>
#include <string_view>

#include "solver/case/text/diagnostics.hpp"

namespace stencilsim::yaml_limits {

inline constexpr std::size_t nesting = 64;
inline constexpr std::size_t values = 1'000'000;
/// The most bytes in all scalars together, with aliases expanded.
inline constexpr std::size_t text_bytes = std::size_t{64} << 20;

InputError too_deep(const Location& where);
InputError too_large(const Location& where);

/// Refuses a text that its punctuation alone shows to be past the limits. yaml-cpp would first take
/// gigabytes, since it holds all tokens within a bracket before it reports any.
void check_at_a_glance(std::string_view text, const Location& whole, bool has_lines);

}  // namespace stencilsim::yaml_limits
