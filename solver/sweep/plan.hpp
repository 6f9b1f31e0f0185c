// The points of a sweep, and the case at each.
#pragma once

#include <set>
#include <string>
#include <variant>
#include <vector>

#include "solver/output/files.hpp"
#include "solver/run/case.hpp"
#include "solver/sweep/axis.hpp"

namespace stencilsim::sweep {

class Plan {
 public:
  /// Takes the axes of the case's `sweep` key and, with `words_may_sweep`, those of the words. A word
  /// replaces the case's axis of its key. Throws InputError.
  Plan(std::string text, std::string source, std::vector<std::string> words, bool words_may_sweep,
       std::vector<ModelKind> models);

  /// The last axis varies fastest.
  [[nodiscard]] const std::vector<Axis>& axes() const { return axes_; }
  [[nodiscard]] std::size_t size() const { return size_; }

  /// Reads the case at one point. Throws an InputError that names the point.
  [[nodiscard]] Case read(std::size_t index, const DeviceSource& device) const;
  /// Reads a case that has no axes as an ordinary run. Unlike a point of a sweep, that has frames by default.
  [[nodiscard]] Case read_single_run(const DeviceSource& device, const HeldFiles& held = {}) const;
  /// Checks each value of each axis against the key table, which is quick and needs no device.
  void check_values() const;
  /// The files that the swept values name. It reads no case, so any text that is a file's path counts.
  [[nodiscard]] std::set<FileId> swept_files() const;

  /// Names a point, as in "0003 (radius=2, seed=5)".
  [[nodiscard]] std::string describe(std::size_t index) const;
  [[nodiscard]] InputError error_at(std::size_t index, const InputError& error) const;
  /// The swept values for a table: numbers in SI, and anything else as it was written.
  [[nodiscard]] std::vector<std::string> cells(std::size_t index) const;
  /// An axis's key in a spelling that no column of a table has: params.KEY, or .KEY.
  [[nodiscard]] std::string long_name(const Axis& axis) const;
  /// Each axis's key, with the SI unit that its first value or its param was written in.
  [[nodiscard]] std::vector<Quantity> quantities() const;

 private:
  /// A plain override, or the place of an axis.
  using Word = std::variant<std::string, std::size_t>;

  [[nodiscard]] std::vector<std::string> values(std::size_t index) const;
  [[nodiscard]] std::vector<std::string> overrides(std::size_t index) const;
  /// The key that a word sets, as a dotted path from the top of the case.
  [[nodiscard]] std::string path_of(const Word& word) const;
  void add_axis(Axis axis, std::vector<Word>::iterator place);
  /// Whether an axis's key takes names, which may only look like numbers. `stride` runs share each value.
  [[nodiscard]] bool takes_text(std::size_t axis, std::size_t stride) const;

  std::string text_;
  std::string source_;
  std::vector<std::string> given_words_;
  std::vector<ModelKind> models_;
  schema::Type keys_;
  Scope scope_;
  std::vector<Axis> axes_;
  std::vector<bool> takes_text_;
  std::vector<Word> words_;
  std::size_t size_ = 1;
};

}  // namespace stencilsim::sweep
