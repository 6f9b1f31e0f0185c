// Figures of several maps: the fields at one time, and a few fields through time.
#pragma once

#include "solver/pictures/maps.hpp"

namespace stencilsim::pictures {

/// The points of a grid that field_sheet() needs for this many fields.
Window thinned_for_sheet(const Window& grid, std::size_t fields);

/// A panel for each field, with a colour scale of its own. `time` is in words, such as "t = 2 ns".
Figure field_sheet(const Sketch& sketch, const std::vector<Plane>& fields, FieldKind kind,
                   const std::string& time);

/// A plane through a volume.
struct Cut {
  /// In words, such as "z = 32".
  std::string place;
  Sketch sketch;
  std::vector<Plane> fields;
};

/// A column for each cut, and a row with one colour scale for each field.
Figure cut_sheet(const std::vector<Cut>& cuts, FieldKind kind, const std::string& time);

inline constexpr std::size_t most_strip_frames = 6;
inline constexpr std::size_t most_strip_fields = 4;

struct StripFrame {
  /// In words.
  std::string time;
  std::vector<Plane> fields;
};

/// The indices of the frames that a strip shows: evenly spaced, with the first and the last.
std::vector<std::size_t> strip_choice(std::size_t frames);

/// The points of a frame that frame_strip() needs.
Window thinned_for_strip(const Window& frame);

/// A column for each frame, and a row with one colour scale for each field. There must be at least one frame.
Figure frame_strip(const Sketch& sketch, const std::vector<StripFrame>& frames, FieldKind kind,
                   std::string title);

}  // namespace stencilsim::pictures
