#include "solver/geometry/shapes/condition_search.hpp"
#include "solver/geometry/solids/solid.hpp"

namespace stencilsim {
namespace {

class FormulaSolid final : public Solid {
 public:
  FormulaSolid(Formula condition, const Mesh& mesh, const Repeat& repeat)
      : condition_(std::move(condition)), mesh_(mesh), repeat_(repeat) {}

  [[nodiscard]] std::array<Interval, 3> bounds() const override {
    return {visible(0), visible(1), visible(2)};
  }
  [[nodiscard]] bool wraps() const override { return false; }

  [[nodiscard]] std::shared_ptr<const Shape> section(double z) const override {
    expression::Graph graph;
    return points_where(Formula(condition_.of({graph.variable(0), graph.variable(1), graph.constant(z)})),
                        mesh_.plane(), repeat_);
  }

  /// The search runs along z, in half cells, and takes x for the height of its rows.
  [[nodiscard]] UprightLines upright_lines(double y) const override {
    expression::Graph graph;
    const Interval heights = visible(2);
    const double step = mesh_.axis(2).spacing / 2;
    const auto search = std::make_shared<const ConditionSearch>(
        Formula(condition_.of({graph.variable(1), graph.constant(y), graph.variable(0)})),
        static_cast<std::int64_t>((heights.high - heights.low) / step) + 2,
        [=](std::int64_t i) { return heights.low + static_cast<double>(i) * step; });
    return [search](double x, std::vector<Interval>& stretches) { search->add_stretches(x, stretches); };
  }

 private:
  [[nodiscard]] Interval visible(int a) const { return repeat_.visible_along(a, mesh_.axis(a)); }

  Formula condition_;
  Mesh mesh_;
  Repeat repeat_;
};

std::unique_ptr<Solid> read_formula_solid(const Value& shape, const Mesh& mesh) {
  constexpr double most_planes = 1e6;
  const Formula& condition = shape["inside"].formula();
  const Repeat repeat = read_repeat(shape["repeat"], mesh);
  check_formula_shape(shape, mesh, repeat);
  if (!condition.uses(2)) return prism(points_where(condition, mesh.plane(), repeat));
  if (const auto [low, high] = repeat.visible_along(2, mesh.axis(2));
      repeat.copies() > 1 && high - low > most_planes * mesh.axis(2).spacing)
    shape["repeat"].fail("spreads a formula over too many planes; repeat it with mod() instead");
  return std::make_unique<FormulaSolid>(condition, mesh, repeat);
}

}  // namespace

SolidKind formula_solid_kind() {
  using namespace schema;
  return {variant("formula",
                  {required("inside", formula_in_space(), "A condition of x, y and, on a 3D grid, z.")},
                  "The points where a condition holds."),
          read_formula_solid};
}

}  // namespace stencilsim
