// The text by which a PNG file says that stencilsim drew it.
#pragma once

#include <filesystem>
#include <string>

namespace stencilsim::pictures {

inline constexpr const char* signature_key = "Software";
std::string signature();

/// True if any version of stencilsim drew the file.
bool is_signed(const std::filesystem::path& png);

}  // namespace stencilsim::pictures
