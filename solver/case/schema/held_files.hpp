#pragma once

#include <map>
#include <memory>
#include <string>

namespace stencilsim {

/// The bytes of data files that a caller holds in memory, by the names that a case gives them. They take the
/// place of any such files on the disk. A run's folder gets them under these names, beside its case.
using HeldFiles = std::map<std::string, std::shared_ptr<const std::string>>;

}  // namespace stencilsim
