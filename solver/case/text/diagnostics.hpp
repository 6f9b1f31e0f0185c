// What is said about a case: errors with their place, warnings and notes.
#pragma once

#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace stencilsim {

struct Location {
  /// A file, or an override on the command line.
  std::shared_ptr<const std::string> source;
  /// Counted from 1; 0 if there is none.
  int line = 0;
  int column = 0;

  [[nodiscard]] std::string describe() const;
};

/// A warning's line.
std::string warning_at(const Location& where, std::string_view message);

/// Bad input. Its text is whole lines for the user, and nothing has been written.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
  InputError(const Location& where, std::string_view message);

  [[nodiscard]] const Location& where() const { return where_; }

 private:
  Location where_;
};

/// Thrown on using a value whose error has been recorded, so that one mistake gives one message.
class AlreadyReported : public std::exception {};

class Diagnostics {
 public:
  static constexpr int max_errors = 50;

  void error(const InputError& error);
  /// For something that may make the answer wrong. Warnings are kept in the summary.
  void warn(const Location& where, std::string_view message);
  void note(std::string message) { notes_.push_back(std::move(message)); }

  /// Runs one independent check. Its error is recorded, so that the others still run, until there are
  /// more errors than are shown.
  template <class Check>
  bool attempt(const Check& check) {
    if (errors_left_out_) return false;
    try {
      check();
      return true;
    } catch (const InputError& failure) {
      error(failure);
    } catch (const AlreadyReported&) {
      return false;
    }
    return false;
  }

  /// The same for a part that others depend on: it is empty after an error.
  template <class Read>
  auto try_reading(const Read& read) {
    std::optional<decltype(read())> part;
    attempt([&] { part = read(); });
    return part;
  }

  /// Throws all errors as one, in the order of the file.
  void throw_if_failed() const;

  [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }
  [[nodiscard]] const std::vector<std::string>& notes() const { return notes_; }

 private:
  std::vector<InputError> errors_;
  bool errors_left_out_ = false;
  std::vector<std::string> warnings_;
  std::vector<std::string> notes_;
};

}  // namespace stencilsim
