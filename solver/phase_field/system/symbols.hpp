// The expressions in which a system of equations is written. Their variables are symbols: fields,
// coordinates, and operators that are applied to other expressions.
#pragma once

#include <bitset>
#include <deque>

#include "kernels/generated/stencil_graph.hpp"

namespace stencilsim::phase_field {

using expression::Expr;

struct Symbol {
  enum class Kind : std::uint8_t {
    // What a case may write.
    field,
    /// A family's member and its number `i`, until sum() or the member's own keys say which.
    member,
    member_number,
    x,
    y,
    z,
    t,
    mu,
    rate,
    ddx,
    ddy,
    ddz,
    lap,
    grad2,
    diffuse,
    integral,
    mean,
    minimum,
    maximum,

    /// A function of a field, with its slope stated beside it: the arguments are value, slope and field.
    with_slope,
    /// The one-sided derivative toward a face.
    slope,

    // The discrete forms. Across a wall, each of their differences is 0.
    /// An operator's result, which is not looked into when fields are taken at a face or a wall.
    result,
    /// The value in the cell beyond a face, or in the cell itself if that face is closed.
    beyond,
    /// The cell's own value, rounded as its neighbours see it.
    here,
    /// beyond less here.
    difference,
    /// A part of a coefficient that has been worked out for its face already.
    on_face,
    inner_lap,
    inner_grad2,
    /// These three differ in a face's coefficient. It is Differences::in_series(); or at_face(), which keeps
    /// a matrix of mobilities positive; or the mean of the two cells' coefficients.
    inner_diffuse,
    cross_diffuse,
    mean_diffuse,
    /// A CellFact.
    fact,
    /// One of those that the host gives to a rule.
    number,
    /// A random number: its index is 4·stream + 2·steps ahead + which of the two.
    draw,
    kind_count
  };

  Kind kind;
  /// The number of the field, the family, the face, the fact or the number.
  int index = 0;
  std::vector<Expr> arguments = {};

  static Kind coordinate_along(int axis) { return static_cast<Kind>(static_cast<int>(Kind::x) + axis); }
  static Kind derivative_along(int axis) { return static_cast<Kind>(static_cast<int>(Kind::ddx) + axis); }
  [[nodiscard]] bool is_coordinate() const { return kind >= Kind::x && kind <= Kind::z; }
  [[nodiscard]] bool is_derivative() const { return kind >= Kind::ddx && kind <= Kind::ddz; }
  /// Of a coordinate or a derivative.
  [[nodiscard]] int axis() const {
    return static_cast<int>(kind) - static_cast<int>(is_coordinate() ? Kind::x : Kind::ddx);
  }
};

class Symbols {
 public:
  using Kind = Symbol::Kind;
  /// What a symbol becomes, once its arguments have been rewritten. With nothing, it stays.
  using Rewrite = std::function<std::optional<Expr>(const Symbol&)>;

  [[nodiscard]] expression::Graph& graph() { return graph_; }
  Expr constant(double value) { return graph_.constant(value); }
  /// Throws TooLarge if operators are nested too deeply.
  Expr make(Kind kind, int index = 0, std::vector<Expr> arguments = {});

  [[nodiscard]] const Symbol& of_variable(int number) const { return entries_[number].symbol; }
  /// Null unless the expression is just a symbol.
  [[nodiscard]] const Symbol* find(Expr value) const;
  /// Whether an expression or its operators' arguments have a symbol of one of these kinds.
  [[nodiscard]] bool has(Expr value, std::initializer_list<Kind> kinds) const;
  [[nodiscard]] bool variable_has(int number, std::initializer_list<Kind> kinds) const;
  /// Those symbols, in the order in which they were made. So each comes after those in its arguments.
  [[nodiscard]] std::vector<Expr> all_in(Expr value, std::initializer_list<Kind> kinds);
  /// The number of the field to which mu() or rate() is applied.
  [[nodiscard]] int field_under(const Symbol& applied) const { return find(applied.arguments[0])->index; }

  /// Rewrites the symbols at every depth. It remembers its results.
  class Rewriter {
   public:
    Rewriter(Symbols& symbols, Rewrite rewrite);
    Rewriter(const Rewriter&) = delete;
    Expr operator()(Expr value) { return substitution_(value); }

   private:
    expression::Substitution substitution_;
  };
  Expr rewritten(Expr value, Rewrite rewrite) { return Rewriter(*this, std::move(rewrite))(value); }
  /// Replaces only the symbols that lie within no operator.
  Expr with_outermost(Expr value, const std::function<Expr(Expr symbol)>& replace);

 private:
  struct Entry {
    Symbol symbol;
    std::bitset<static_cast<int>(Kind::kind_count)> kinds;
    int depth;
  };

  expression::Graph graph_{generated::most_nodes};
  std::deque<Entry> entries_;
  std::map<std::tuple<Kind, int, std::vector<int>>, int> numbers_;
};

}  // namespace stencilsim::phase_field
