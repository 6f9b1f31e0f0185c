// Version 1.0.0 listed only the names of its files. Whether such a file is still the one that it wrote has to
// be told from the file itself, and from those around it.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace stencilsim {

/// Returns the names whose files are still stencilsim's own, in the order given.
std::vector<std::string> own_among_bare_names(const std::filesystem::path& folder,
                                              const std::vector<std::string>& names);

}  // namespace stencilsim
