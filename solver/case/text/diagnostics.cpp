#include "solver/case/text/diagnostics.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace stencilsim {

std::string Location::describe() const {
  const std::string name = source ? *source : "stencilsim";
  return line > 0 ? fmt::format("{}:{}:{}", name, line, column) : name;
}

Location Location::within(std::string_view scalar, std::size_t offset) const {
  if (!document) return *this;
  std::size_t end = position;
  std::size_t next = position;
  for (const char c : scalar.substr(0, offset + 1)) {
    if (c == ' ' || c == '\t' || c == '\n') continue;
    end = document->find(c, next);
    if (end == std::string::npos) return *this;
    next = end + 1;
  }
  Location found = *this;
  for (const char c : std::string_view(*document).substr(position, end - position)) {
    found.line += c == '\n' ? 1 : 0;
    // A character of several bytes takes one column.
    found.column = c == '\n' ? 1 : found.column + ((c & 0xC0) == 0x80 ? 0 : 1);
  }
  return found;
}

std::string warning_at(const Location& where, std::string_view message) {
  return fmt::format("{}: warning: {}", where.describe(), message);
}

InputError::InputError(const Location& where, std::string_view message)
    : std::runtime_error(fmt::format("{}: error: {}", where.describe(), message)), where_(where) {}

void Diagnostics::error(const InputError& error) {
  const auto same = [&](const InputError& known) { return std::string_view(known.what()) == error.what(); };
  if (std::ranges::any_of(errors_, same)) return;
  if (errors_.size() < max_errors) {
    errors_.push_back(error);
  } else {
    errors_left_out_ = true;
  }
}

void Diagnostics::warn(const Location& where, std::string_view message) {
  if (warnings_.size() < max_errors) warnings_.push_back(warning_at(where, message));
}

void Diagnostics::throw_if_failed() const {
  if (errors_.empty()) return;
  std::vector<InputError> sorted = errors_;
  std::ranges::stable_sort(sorted, {},
                           [](const InputError& e) { return std::pair(e.where().line, e.where().column); });
  std::string text;
  for (const InputError& error : sorted) text += fmt::format("{}{}", text.empty() ? "" : "\n", error.what());
  if (errors_left_out_) text += fmt::format("\nonly the first {} errors are shown", max_errors);
  throw InputError(text);
}

}  // namespace stencilsim
