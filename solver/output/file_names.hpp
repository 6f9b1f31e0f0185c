// What the files in an output folder are called.
#pragma once

#include <fmt/format.h>

#include <string>

namespace stencilsim::file_names {

inline constexpr const char* summary = "summary.json";
inline constexpr const char* checkpoint = "checkpoint.h5";
inline constexpr const char* index = "fields.xdmf";
inline constexpr const char* setup = "setup.h5";
inline constexpr const char* preview = "preview.png";
inline constexpr const char* strip = "snapshots.png";
inline constexpr const char* frames = "snapshots";

/// A frame's path, relative to the output folder.
inline std::string frame(std::size_t number) { return fmt::format("{}/{:06}.h5", frames, number); }
/// The folder of one run of a sweep, with a slash at its end.
inline std::string run(std::size_t number) { return fmt::format("{:04}/", number); }
/// The case is the only YAML file that a run writes, though its name may vary.
inline bool is_case(const std::string& name) { return name.ends_with(".yaml"); }

}  // namespace stencilsim::file_names
