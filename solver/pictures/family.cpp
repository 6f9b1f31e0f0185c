#include "solver/pictures/family.hpp"

#include <fmt/format.h>

#include <set>

namespace stencilsim::pictures {

Family::Family(const Table& table, std::vector<Variable> variables, std::size_t most)
    : variables_(std::move(variables)) {
  if (variables_.empty()) {
    members_.resize(1);
    return;
  }
  const Variable measure = variables_.size() == 1 ? variables_.front() : table.run();
  choose_members(table, measure, most);
  for (std::size_t i = 0; i < size(); ++i) places_[members_[i].key] = i;
  if (size() > distinct_colours) bar_ = {measure.ruler};
}

void Family::choose_members(const Table& table, const Variable& measure, std::size_t most) {
  // A member comes again with each seed, and must be counted once. The limit keeps memory from growing with
  // the rows.
  constexpr std::size_t most_remembered = 4096;
  std::set<std::string> seen;
  std::optional<Member> latest;
  const auto is_chosen = [&](const std::string& key) {
    return std::ranges::find(members_, key, &Member::key) != members_.end();
  };
  table.for_each_row([&](const TableData::Row& row) {
    std::string key = key_of(row);
    if ((latest && key == latest->key) || seen.contains(key) || is_chosen(key)) return;
    if (seen.size() < most_remembered) seen.insert(key);
    latest = {latest ? latest->number + 1 : 0, std::move(key), label_of(row), measure.of(row)};
    if (latest->number % stride_ == 0) members_.push_back(*latest);
    if (size() <= most) return;
    stride_ *= 2;
    std::erase_if(members_, [&](const Member& member) { return member.number % stride_ != 0; });
  });
  if (latest && !is_chosen(latest->key)) members_.push_back(*latest);
}

std::optional<std::size_t> Family::member_of(const TableData::Row& row) const {
  if (variables_.empty()) return 0;
  const auto found = places_.find(key_of(row));
  return found == places_.end() ? std::nullopt : std::optional(found->second);
}

Colour Family::colour(std::size_t member) const {
  return bar_ ? (*bar_)(value(member)) : distinct_colour(member);
}

void Family::explain(Panel& panel, Pen::Style style) const {
  panel.bar = bar_;
  if (bar_ || size() < 2) return;
  for (std::size_t i = 0; i < size(); ++i) panel.legend.push_back({members_[i].label, {colour(i), style}});
}

std::string Family::subtitle() const {
  if (stride_ > 1) return fmt::format(" (one curve in {})", stride_);
  return size() == 1 && !variables_.empty() ? ", " + members_.front().label : "";
}

std::string Family::key_of(const TableData::Row& row) const {
  std::string key;
  for (const Variable& variable : variables_) (key += row.text(variable.column)) += '\0';
  return key;
}

std::string Family::label_of(const TableData::Row& row) const {
  std::string label;
  for (const Variable& variable : variables_) label += (label.empty() ? "" : ", ") + variable.describe(row);
  return label;
}

}  // namespace stencilsim::pictures
