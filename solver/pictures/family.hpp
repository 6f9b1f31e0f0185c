#pragma once

#include <map>

#include "solver/pictures/table.hpp"

namespace stencilsim::pictures {

/// The curves of a table: one for each combination of some variables' values. Without any, there is one.
class Family {
 public:
  /// If there are more than `most` members, it keeps every n-th and the last.
  Family(const Table& table, std::vector<Variable> variables, std::size_t most);

  [[nodiscard]] std::size_t size() const { return members_.size(); }
  /// The member that a row belongs to, unless it is left out.
  [[nodiscard]] std::optional<std::size_t> member_of(const TableData::Row& row) const;
  /// A member's value of the only variable or, if there are several variables, the number of its run.
  [[nodiscard]] double value(std::size_t member) const { return members_[member].value; }
  [[nodiscard]] Colour colour(std::size_t member) const;

  /// Gives the panel a legend or, for many members, a colour bar.
  void explain(Panel& panel, Pen::Style style) const;
  /// What a title should add: the values of an only member, or that some are left out.
  [[nodiscard]] std::string subtitle() const;

 private:
  struct Member {
    std::size_t number;
    std::string key;
    std::string label;
    double value;
  };

  [[nodiscard]] std::string key_of(const TableData::Row& row) const;
  [[nodiscard]] std::string label_of(const TableData::Row& row) const;
  void choose_members(const Table& table, const Variable& measure, std::size_t most);

  std::vector<Variable> variables_;
  std::vector<Member> members_;
  std::map<std::string, std::size_t> places_;
  std::size_t stride_ = 1;
  std::optional<ColourBar> bar_;
};

}  // namespace stencilsim::pictures
