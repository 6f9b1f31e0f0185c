#include "solver/pictures/signature.hpp"

#include <fmt/format.h>

#include <fstream>

#include "solver/output/formats.hpp"
#include "solver/output/summary.hpp"

namespace stencilsim::pictures {
namespace {

constexpr const char* program = "stencilsim";

}  // namespace

std::string signature() { return fmt::format("{} {}; format {}", program, version(), format_version); }

bool is_signed(const std::filesystem::path& png) {
  if (std::error_code ignored; !is_regular_file(png, ignored)) return false;
  // The signature comes right after the PNG header.
  std::string start(100, '\0');
  std::ifstream(png).read(start.data(), std::ssize(start));
  return start.find(fmt::format("{}{}{}", signature_key, '\0', program)) != std::string::npos;
}

}  // namespace stencilsim::pictures
