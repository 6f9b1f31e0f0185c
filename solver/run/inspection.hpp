// What can be told about a case without running it.
#pragma once

#include <filesystem>

#include "solver/run/case.hpp"

namespace stencilsim {

/// Calls Problem::estimate() for the window of a map. No fields are allocated.
Estimate inspect(const Case& job, const Device& device);

/// Roughly how many bytes a run would write.
struct DiskUse {
  double frames = 0;
  double monitors = 0;
  double checkpoint = 0;

  [[nodiscard]] double total() const { return frames + monitors + checkpoint; }
};

DiskUse disk_use(const Case& job, const Estimate& estimate);

inline constexpr const char* setup_picture = "setup.png";

/// Draws the set-up into the folder, if this build can. It replaces only a picture of stencilsim's own,
/// and throws InputError if another file is in the way.
void draw_setup(const Case& job, const Estimate& estimate, const std::string& title,
                const std::filesystem::path& folder);

}  // namespace stencilsim
