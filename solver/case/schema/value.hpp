#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "solver/case/formula/formula.hpp"
#include "solver/case/text/diagnostics.hpp"

namespace stencilsim {

/// A validated part of a case, with its numbers evaluated and its defaults filled in. Reading a value that
/// failed validation throws AlreadyReported.
class Value {
 public:
  enum class Kind : std::uint8_t { absent, failed, scalar, list, map };
  /// What a scalar holds.
  enum class Content : std::uint8_t { word, number, file };

  [[nodiscard]] Kind kind() const { return kind_; }
  [[nodiscard]] Content content() const { return content_; }
  [[nodiscard]] const std::string& key() const { return key_; }
  /// The dotted path, such as geometry.0.radius.
  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] const Location& location() const { return location_; }

  /// Whether there is a value, either the user's or a default.
  explicit operator bool() const { return checked().kind_ != Kind::absent; }
  /// Whether the user wrote the value, so that it is not a default.
  [[nodiscard]] bool is_given() const { return checked().is_given_; }

  /// A scalar's text. A choice is in lower case, and a number is as it was written.
  [[nodiscard]] const std::string& text() const { return checked().text_; }
  [[nodiscard]] bool is(std::string_view word) const { return text() == word; }
  /// A file's bytes, if it is one of the HeldFiles; otherwise null.
  [[nodiscard]] const std::string* held_bytes() const { return checked().held_bytes_.get(); }
  /// What a text file holds, whether it is one of the HeldFiles or lies on the disk.
  [[nodiscard]] std::string file_text() const;
  [[nodiscard]] const Formula& formula() const { return checked().formula_; }
  [[nodiscard]] double number() const { return formula()(); }
  [[nodiscard]] std::int64_t integer() const { return static_cast<std::int64_t>(number()); }
  [[nodiscard]] bool flag() const { return is("true"); }

  /// The items of a list or the entries of a map. Empty if the value is absent.
  [[nodiscard]] std::span<const Value> items() const { return checked().children_; }
  /// An item of a list. A single value stands for all items.
  [[nodiscard]] const Value& part(int index) const {
    return kind_ == Kind::list ? children_.at(index) : checked();
  }
  [[nodiscard]] std::array<double, 2> pair() const { return {part(0).number(), part(1).number()}; }
  /// An entry of a record. Throws std::logic_error unless the key table declares the key.
  const Value& operator[](std::string_view key) const;
  /// Null if the key table does not declare the key here, or if it has no value.
  [[nodiscard]] const Value* find(std::string_view key) const;
  /// The value as it was read for each index: see `counted_by` and `repeated_by` in schema::Type. Empty if it
  /// was read only once.
  [[nodiscard]] std::span<const Value> members() const { return checked().members_; }

  /// Whichever of these mutually exclusive keys has a value, or null. Throws InputError if several have.
  [[nodiscard]] const Value* one_of(std::initializer_list<std::string_view> keys) const;

  /// Throws the InputError "PATH problem", at this value's location.
  [[noreturn]] void fail(std::string_view problem) const;
  /// Like fail(), for a mistake at a byte of a formula.
  [[noreturn]] void fail_at(std::size_t offset, std::string_view problem) const;
  void warn(Diagnostics& diagnostics, std::string_view problem) const;
  /// Formats a warning about this value, for one that arises after the case has been read.
  [[nodiscard]] std::string warning(std::string_view problem) const;

  /// Records a default that depends on other keys, so that the stored case shows it.
  void assume(std::string_view key, std::string text);
  void assume_list(std::string_view key, const std::vector<std::string>& texts);
  /// Leaves out a default that does not apply, so that the stored case lacks it.
  void drop(std::string_view key) { (*this)[key].kind_ = Kind::absent; }
  Value& operator[](std::string_view key);
  [[nodiscard]] std::span<Value> items() { return {children_.data(), checked().children_.size()}; }

 private:
  friend class Validator;

  [[nodiscard]] const Value& checked() const {
    if (kind_ == Kind::failed) throw AlreadyReported();
    return *this;
  }

  Kind kind_ = Kind::absent;
  Content content_ = Content::word;
  bool is_given_ = false;
  std::string key_;
  std::string path_;
  Location location_;
  std::string text_;
  std::shared_ptr<const std::string> held_bytes_;
  Formula formula_;
  std::vector<Value> children_;
  std::vector<Value> members_;
};

/// Writes a case as YAML that reads back as the same case.
std::string to_yaml(const Value& root);

}  // namespace stencilsim
