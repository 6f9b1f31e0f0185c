#include "solver/sweep/plan.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "solver/case/document.hpp"
#include "solver/case/formula/lexer.hpp"
#include "solver/case/text/words.hpp"
#include "solver/case/yaml/reader.hpp"

namespace stencilsim::sweep {
namespace {

std::string key_of(const std::string& word) { return word.substr(0, word.find('=')); }

/// Gives each key one spelling: a param becomes `params.NAME`, and `.KEY` becomes KEY.
std::string full_path(const std::string& key, const Scope& scope) {
  if (key.starts_with('.')) return key.substr(1);
  return scope.params.contains(key) ? "params." + key : key;
}

bool names_a_param(const std::string& formula, const Scope& scope) {
  return std::ranges::any_of(split_formula(formula), [&](const Token& token) {
    return token.kind == Token::Kind::word && scope.params.contains(token.text);
  });
}

bool is_a_number(const std::string& formula, const Scope& scope) {
  try {
    parse_formula(formula, scope);
    return true;
  } catch (const FormulaError&) {
    return false;
  }
}

/// True if this override has set a key that takes a name or a file name.
bool has_text_from(const std::string& word, const Value& value) {
  if (value.kind() == Value::Kind::failed) return false;
  if (value.kind() == Value::Kind::scalar && value.content() != Value::Content::number && value.is_given() &&
      value.location().source && value.location().source->ends_with(in_quotes(word)))
    return true;
  return std::ranges::any_of(value.items(), [&](const Value& item) { return has_text_from(word, item); });
}

/// Empty unless the formula has a written unit that takes a prefix.
std::optional<std::string> si_unit_of(const std::string& formula, const Scope& scope) {
  try {
    const Measure measure = parse_formula(formula, scope).measure;
    for (const auto& [known, unit] : {std::pair{dimension::length, "m"},
                                      {dimension::time, "s"},
                                      {dimension::frequency, "Hz"},
                                      {dimension::conductivity, "S/m"}}) {
      if (measure.certainty == Measure::Certainty::written && measure.dimension == known) return unit;
    }
  } catch (const FormulaError&) {
    return std::nullopt;  // The value is a word, or a list.
  }
  return std::nullopt;
}

}  // namespace

Plan::Plan(std::string text, std::string source, std::vector<std::string> words, bool words_may_sweep,
           std::vector<ModelKind> models)
    : text_(std::move(text)),
      source_(std::move(source)),
      given_words_(words),
      models_(std::move(models)),
      keys_(key_table(models_)) {
  const auto is_axis = [&](const std::string& word) { return words_may_sweep && is_swept(word); };
  std::vector<std::string> plain = words;
  std::erase_if(plain, is_axis);
  // A plain override may need what a swept one adds. Reading a point reports all that stays wrong.
  Diagnostics of_the_case;
  Draft draft;
  if (!of_the_case.attempt([&] { draft = read_draft(text_, source_, plain, keys_, of_the_case); }))
    of_the_case.throw_if_failed();
  scope_ = draft.scope;

  Diagnostics diagnostics;
  words_.assign(words.begin(), words.end());
  const Node* in_file = draft.root.find("sweep");
  const bool has_own = in_file != nullptr && in_file->kind == Node::Kind::map;
  if (in_file != nullptr && !has_own && !in_file->is_none() && in_file->kind != Node::Kind::empty)
    throw InputError(in_file->location,
                     "sweep must be a mapping from keys to their values, such as {radius: [1, 2]}");
  for (const Node& entry : has_own ? std::span(in_file->children) : std::span<const Node>{}) {
    const std::string path = full_path(entry.key, scope_);
    if (std::ranges::any_of(words,
                            [&](const std::string& word) { return full_path(key_of(word), scope_) == path; }))
      continue;
    // The axis goes after any word that replaces a part holding its key, and before any that reaches into it.
    const auto holder = std::find_if(words_.rbegin(), words_.rend(),
                                     [&](const Word& word) { return path.starts_with(path_of(word) + '.'); });
    diagnostics.attempt([&] { add_axis(Axis::from_entry(entry, scope_), words_.emplace(holder.base())); });
  }
  for (auto word = words_.begin(); words_may_sweep && word != words_.end(); ++word) {
    if (word->index() != 0) continue;
    const bool is_read = diagnostics.attempt([&] {
      if (std::optional<Axis> axis = Axis::from_word(std::get<0>(*word), scope_))
        add_axis(*std::move(axis), word);
    });
    // The word failed silently because it used a param that has an error, so report that error.
    if (!is_read) of_the_case.throw_if_failed();
  }
  diagnostics.throw_if_failed();
  if (draft.root.find("snapshots") == nullptr) words_.insert(words_.begin(), ".snapshots=none");
  words_.emplace_back(".sweep=none");
  for (std::size_t a = 0, stride = size_; a < axes_.size(); ++a)
    takes_text_.push_back(takes_text(a, stride /= axes_[a].size()));
}

bool Plan::takes_text(std::size_t axis, std::size_t stride) const {
  const Axis& swept = axes_[axis];
  if (full_path(swept.key(), scope_).starts_with("params.")) return false;
  // A key that takes numbers may take `none` or a list too, so the first number has to tell.
  for (std::size_t i = 0; i < swept.size(); ++i) {
    Diagnostics ignored;
    const auto node = ignored.try_reading([&] { return read_yaml_value(swept.value(i), {}, ignored); });
    if (!node || node->kind != Node::Kind::scalar || !is_a_number(node->text, scope_)) continue;
    const auto point = ignored.try_reading(
        [&] { return read_document(text_, source_, overrides(i * stride), keys_, ignored); });
    return point && has_text_from(swept.key() + '=' + swept.value(i), *point);
  }
  return false;
}

std::string Plan::path_of(const Word& word) const {
  return full_path(word.index() == 0 ? key_of(std::get<0>(word)) : axes_[std::get<1>(word)].key(), scope_);
}

void Plan::add_axis(Axis axis, std::vector<Word>::iterator place) {
  const std::string path = full_path(axis.key(), scope_);
  const auto is_same_key = [&](const Word& other) { return &other != &*place && path_of(other) == path; };
  if (std::ranges::any_of(words_, is_same_key))
    throw InputError({}, fmt::format("{} is swept, so it can be given only once", axis.key()));
  if (axis.size() > max_runs / size_)
    throw InputError({}, fmt::format("with {} the sweep has {} runs; the most is {}", axis.key(),
                                     size_ * axis.size(), max_runs));
  size_ *= axis.size();
  *place = axes_.size();
  axes_.push_back(std::move(axis));
}

std::vector<std::string> Plan::values(std::size_t index) const {
  std::vector<std::string> found(axes_.size());
  for (std::size_t a = axes_.size(); a-- > 0; index /= axes_[a].size())
    found[a] = axes_[a].value(index % axes_[a].size());
  return found;
}

std::vector<std::string> Plan::overrides(std::size_t index) const {
  const std::vector<std::string> swept = values(index);
  std::vector<std::string> found;
  found.reserve(words_.size());
  for (const Word& word : words_)
    found.push_back(word.index() == 0 ? std::get<0>(word)
                                      : axes_[std::get<1>(word)].key() + '=' + swept[std::get<1>(word)]);
  return found;
}

Case Plan::read(std::size_t index, const DeviceSource& device) const {
  try {
    return read_case(text_, source_, overrides(index), models_, device);
  } catch (const InputError& error) {
    throw error_at(index, error);
  }
}

Case Plan::read_single_run(const DeviceSource& device, const HeldFiles& held) const {
  std::vector<std::string> words = given_words_;
  // The case may have a `sweep` key, all of whose axes the words have replaced.
  words.emplace_back(".sweep=none");
  return read_case(text_, source_, words, models_, device, held);
}

void Plan::check_values() const {
  // A very long axis is checked at both ends and at a sample of the rest.
  constexpr std::size_t most_checked = 100;
  const auto check = [&](std::size_t index) {
    try {
      Diagnostics diagnostics;
      diagnostics.attempt([&] { read_document(text_, source_, overrides(index), keys_, diagnostics); });
      diagnostics.throw_if_failed();
    } catch (const InputError& error) {
      throw error_at(index, error);
    }
  };
  check(0);
  std::size_t stride = size_;
  for (const Axis& axis : axes_) {
    stride /= axis.size();
    for (std::size_t i = 1; i < axis.size(); i += 1 + axis.size() / most_checked) check(i * stride);
    check((axis.size() - 1) * stride);
  }
}

std::set<FileId> Plan::swept_files() const {
  const std::filesystem::path folder = std::filesystem::path(source_).parent_path();
  std::set<FileId> files;
  for (std::size_t a = 0; a < axes_.size(); ++a) {
    const std::function<void(const Node&)> look_at = [&](const Node& node) {
      for (const Node& child : node.children) look_at(child);
      if (node.kind != Node::Kind::scalar || (!takes_text_[a] && is_a_number(node.text, scope_))) return;
      std::optional<FileId> file = FileId::of(folder / node.text);
      // The paths of a case that comes through a pipe start at the current folder.
      if (!file) file = FileId::of(node.text);
      if (file) files.insert(*file);
    };
    for (const std::string& value : axes_[a].listed_values()) {
      Diagnostics ignored;
      ignored.attempt([&] { look_at(read_yaml_value(value, {}, ignored)); });
    }
  }
  return files;
}

std::string Plan::describe(std::size_t index) const {
  std::vector<std::string> settings = values(index);
  for (std::size_t a = 0; a < axes_.size(); ++a) settings[a] = axes_[a].key() + '=' + settings[a];
  return fmt::format("{:04} ({})", index, fmt::join(settings, ", "));
}

InputError Plan::error_at(std::size_t index, const InputError& error) const {
  // NOLINTNEXTLINE(modernize-return-braced-init-list): the constructor is explicit.
  return InputError(fmt::format("{}\nin run {} of the sweep", error.what(), describe(index)));
}

std::vector<std::string> Plan::cells(std::size_t index) const {
  std::vector<std::string> found = values(index);
  std::optional<Scope> own_scope;
  for (std::size_t a = 0; a < axes_.size(); ++a) {
    std::string& cell = found[a];
    Diagnostics ignored;
    ignored.attempt([&] {
      const Node node = read_yaml_value(cell, {}, ignored);
      if (node.kind != Node::Kind::scalar) return;
      cell = node.text;
      if (takes_text_[a]) return;
      try {
        if (!own_scope && names_a_param(cell, scope_))
          own_scope = read_draft(text_, source_, overrides(index), keys_, ignored).scope;
        cell = fmt::to_string(parse_formula(cell, own_scope ? *own_scope : scope_).formula());
      } catch (const FormulaError&) {
        return;  // The value is a word, or a formula of x and y.
      }
    });
  }
  return found;
}

std::string Plan::long_name(const Axis& axis) const {
  return (scope_.params.contains(axis.key()) ? "params." : ".") + axis.key();
}

std::vector<Quantity> Plan::quantities() const {
  std::vector<Quantity> found;
  for (const Axis& axis : axes_) {
    std::optional<std::string> unit;
    // A param that has no good value until it is swept has no unit either.
    Diagnostics().attempt([&] {
      unit = si_unit_of(axis.value(0), scope_);
      if (!unit && scope_.params.contains(axis.key())) unit = si_unit_of(axis.key(), scope_);
    });
    found.push_back({axis.key(), unit.value_or("1")});
  }
  return found;
}

}  // namespace stencilsim::sweep
