#pragma once

#include <filesystem>
#include <string>

namespace stencilsim {

bool is_utf8(const std::string& text);

/// Reads a text file as UTF-8 with \n line ends. The file may be UTF-16, and may have a byte-order mark and
/// any line ends.
std::string read_text_file(const std::filesystem::path& path, std::size_t most_mebibytes = 16);

}  // namespace stencilsim
