#pragma once

#include <map>
#include <memory>
#include <string>

namespace stencilsim {

/// The bytes of data files that a caller holds in memory, by the names that a case gives them. They take the
/// place of any such files on the disk.
using HeldFiles = std::map<std::string, std::shared_ptr<const std::string>>;

}  // namespace stencilsim
