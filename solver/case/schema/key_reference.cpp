#include "solver/case/schema/key_reference.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <sstream>

#include "solver/case/schema/key_search.hpp"
#include "solver/case/schema/key_wording.hpp"

namespace stencilsim::schema {
namespace {

constexpr std::size_t name_column = 26;

/// A text that is equal for two keys if their entries in the reference would read the same.
std::string fingerprint(const Key& key);

std::string fingerprint(const Type& type) {
  std::string text;
  if (const Type* holder = holder_of_keys(type)) {
    for (const Key& key : holder->keys) text += fingerprint(key);
  }
  return text;
}

std::string fingerprint(const Key& key) {
  return fmt::format("{}|{}|{}({})", key.name, key.help, what_it_takes(key), fingerprint(key.type));
}

bool has_key(const Keys& keys, const Key& key) {
  return std::ranges::any_of(keys, [&](const Key& other) {
    return other.name == key.name && fingerprint(other) == fingerprint(key);
  });
}

Keys shared_by(const Keys& variants) {
  Keys shared = variants.size() > 1 ? variants.front().type.keys : Keys{};
  for (const Key& variant : variants)
    std::erase_if(shared, [&](const Key& key) { return !has_key(variant.type.keys, key); });
  return shared;
}

/// Names on the left, indented by their depth, and wrapped text on the right.
class ReferencePage {
 public:
  explicit ReferencePage(std::size_t width) : width_(std::max(width, 2 * name_column)) {}

  [[nodiscard]] const std::string& text() const { return text_; }

  void add_line(const std::string& line) { text_ += line + '\n'; }

  void add_entry(const FoundKey& entry, std::size_t depth) {
    const Key& key = entry.key;
    const bool is_variant = !entry.tag.empty();
    std::string name = std::string(2 * depth, ' ') + (is_variant ? entry.tag + ": " : "") + key.name;
    for (const std::string& paragraph : {key.help, is_variant ? "" : what_it_takes(key)}) {
      if (!paragraph.empty()) add_paragraph(std::exchange(name, ""), paragraph);
    }
    if (!name.empty()) add_line(name);
    if (const std::optional<std::string> earlier = shown_before(entry))
      return add_paragraph("", "Its keys are those of " + *earlier + '.');
    add_keys(key.type, entry.path + '.', depth + 1);
  }

  void add_keys(const Type& type, const std::string& prefix, std::size_t depth) {
    const Type* holder = holder_of_keys(type);
    if (holder == nullptr) return;
    Keys keys = holder->keys;
    const Keys shared = holder->form == Type::Form::tagged ? shared_by(keys) : Keys{};
    for (const Key& key : shared) add_entry({prefix + key.name, key}, depth);
    for (Key& key : keys) {
      std::erase_if(key.type.keys, [&](const Key& own) { return has_key(shared, own); });
      if (depth == 0) add_line("");
      add_entry({prefix + key.name, key, holder->tag}, depth);
    }
  }

 private:
  /// The path at which an entry's keys were already listed, if any. Shapes and the like occur in many places,
  /// and are spelt out only in the first.
  std::optional<std::string> shown_before(const FoundKey& entry) {
    const Type* holder = holder_of_keys(entry.key.type);
    if (holder == nullptr || holder->keys.size() < 2) return std::nullopt;
    const auto [first, is_new] = first_place_.emplace(fingerprint(*holder), entry.path);
    return is_new ? std::nullopt : std::optional(first->second);
  }

  void add_paragraph(const std::string& name, const std::string& paragraph) {
    std::string line = fmt::format("{:{}}", name, name_column - 1);
    std::istringstream words(paragraph);
    for (std::string word; words >> word; line += ' ' + word) {
      if (line.size() >= name_column && line.size() + 1 + word.size() > width_)
        add_line(std::exchange(line, std::string(name_column - 1, ' ')));
    }
    add_line(line);
  }

  std::size_t width_;
  std::string text_;
  std::map<std::string, std::string> first_place_;
};

}  // namespace

std::string key_reference(const Type& table, const std::string& path, std::size_t width) {
  std::vector<FoundKey> found = find_keys(table, path);
  ReferencePage page(width);
  if (found.front().path.empty()) {
    page.add_keys(table, "", 0);
    return page.text();
  }
  while (!found.empty()) {
    const FoundKey entry = found.front();
    const auto is_the_same = [&](const FoundKey& other) {
      return fingerprint(other.key) == fingerprint(entry.key);
    };
    if (!page.text().empty()) page.add_line("");
    for (const FoundKey& other : found) {
      if (is_the_same(other)) page.add_line("# " + other.path);
    }
    page.add_entry(entry, 0);
    std::erase_if(found, is_the_same);
  }
  return page.text();
}

}  // namespace stencilsim::schema
