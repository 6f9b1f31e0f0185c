// Expressions of a cell and its neighbours, from which a rule is generated at run time.
#pragma once

#include <compare>

#include "kernels/core/extent.hpp"
#include "kernels/expression/graph.hpp"

namespace stencilsim::generated {

using expression::Expr;

/// The most nodes of any graph on the way from a case to a rule.
inline constexpr int most_nodes = 200'000;

class StencilGraph {
 public:
  /// What a variable of the graph stands for.
  struct Leaf {
    enum class Kind : std::uint8_t { field, shifted, fixed, draw };

    Kind kind;
    /// The number of the field, of the shifted node, of the fixed value or of the random stream.
    int index;
    int dx = 0;
    int dy = 0;
    int dz = 0;

    auto operator<=>(const Leaf&) const = default;
  };

  /// A number that the host gives anew for each advance or, if it `changes_in_steps`, for each step.
  struct Number {
    Expr node;
    bool changes_in_steps;
  };

  /// A field that the rule's caller binds.
  Expr field(int number) { return leaf({Leaf::Kind::field, number}); }
  /// An expression's value in the cell itself, or in the one that lies beyond a face. It is worked out once
  /// in each cell and stored, so all who read it get the same bits.
  Expr shifted(Expr value, int dx, int dy, int dz = 0);
  /// A value that the host knows for each cell, and that never changes. It may have one value wherever the
  /// grid lacks the feature `at_walls`.
  Expr fixed(int number, std::optional<double> away_from_walls);
  /// One of a cell's two random numbers in a stream, for this step or the next. See CellNoise.
  Expr draw(int stream, int which, int steps_ahead) {
    return leaf({Leaf::Kind::draw, stream, which, steps_ahead});
  }
  /// Numbers are counted in the order in which they are added.
  Expr add_number(bool changes_in_steps);

  /// How far an expression looks.
  [[nodiscard]] Margin reach(Expr value) const;

  [[nodiscard]] expression::Graph& graph() { return graph_; }
  [[nodiscard]] const std::vector<Leaf>& leaves() const { return leaves_; }
  [[nodiscard]] const std::vector<Number>& numbers() const { return numbers_; }
  [[nodiscard]] std::optional<double> away_from_walls(int fixed) const { return away_from_walls_.at(fixed); }

 private:
  Expr leaf(Leaf wanted);

  expression::Graph graph_{most_nodes};
  std::vector<Leaf> leaves_;
  std::vector<Margin> reaches_;
  std::map<Leaf, int> variables_;
  std::vector<Number> numbers_;
  std::map<int, std::optional<double>> away_from_walls_;
};

}  // namespace stencilsim::generated
