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
  /// The name of a file, or of an override on the command line.
  std::shared_ptr<const std::string> source;
  /// Lines and columns count from 1; 0 means that there is none.
  int line = 0;
  int column = 0;
  /// For a scalar in a file: the file's text, and the byte at which the scalar is written.
  std::shared_ptr<const std::string> document = {};
  std::size_t position = 0;

  [[nodiscard]] std::string describe() const;
  /// Where the byte at `offset` of this scalar is written. Quotes and folded lines lie in between.
  [[nodiscard]] Location within(std::string_view scalar, std::size_t offset) const;
};

/// Formats a warning as "FILE:LINE:COLUMN: warning: MESSAGE".
std::string warning_at(const Location& where, std::string_view message);

/// Bad input, found before any output is written. The message is whole lines for the user.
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
  /// Records something that may make the answer wrong. Warnings are kept in the run's summary.
  void warn(const Location& where, std::string_view message);
  void note(std::string message) { notes_.push_back(std::move(message)); }

  /// Runs one independent check, and returns whether it passed. Its error is recorded and not thrown, so that
  /// other checks still run, until there are more errors than are shown.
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

  /// Like attempt(), but returns what read() gives, or nothing after an error.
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
