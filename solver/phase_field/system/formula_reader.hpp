// Gives the names and the operators in a case's formulas their meanings.
#pragma once

#include "solver/case/schema/value.hpp"
#include "solver/phase_field/system/symbols.hpp"

namespace stencilsim::phase_field {

class FormulaReader {
 public:
  struct Family {
    std::string name;
    int first_field;
    int count;
  };
  /// The member in whose keys a formula stands.
  struct Member {
    int family;
    /// From 1.
    int number;
  };
  /// Where a formula stands, which decides what it may hold.
  enum class Place : std::uint8_t { rate, energy, wall_value, initial, values };

  /// `params` is the case's map of that name.
  FormulaReader(Symbols& symbols, const Value& params, int dimensions);

  /// With nothing, the name's own definition had an error.
  void define(const std::string& name, std::optional<Expr> meaning) { names_[name] = meaning; }
  void define(const Family& family);
  /// Whether a name has a meaning already.
  [[nodiscard]] bool knows(const std::string& name) const;
  /// Lets formulas have mu(), and rate().
  void allow(Symbol::Kind kind) { allowed_.push_back(kind); }

  /// A formula as it is written: it may still have a family's name, or `i`, outside sum(). Throws InputError.
  Expr read_as_written(const Value& formula);
  Expr read(const Value& formula, Place place, std::optional<Member> member = {});
  /// Why an expression cannot stand in a place, if so.
  [[nodiscard]] std::optional<std::string> objection(Expr value, Place place);

 private:
  Expr meaning_of(const Reference& reference, const std::vector<Expr>& arguments);
  Expr sum(Expr term);
  /// Takes this member of each family for which `is_bound`.
  Expr for_member(Expr value, int number, const std::function<bool(int family)>& is_bound);

  Symbols& symbols_;
  int dimensions_;
  std::vector<std::string> params_;
  std::map<std::string, std::optional<Expr>> names_;
  std::vector<Family> families_;
  std::vector<Symbol::Kind> allowed_;
};

/// What a case calls an operator. Empty for the other kinds of symbol.
std::string_view operator_name(Symbol::Kind kind);

/// Runs a step of the work on a key's formula, and blames the key if that passes a limit.
template <class Work>
auto within_limits(const Value& key, const Work& work) {
  try {
    return work();
  } catch (const expression::TooLarge& limit) {
    key.fail(std::string("is too large: it ") + limit.what());
  }
}

}  // namespace stencilsim::phase_field
