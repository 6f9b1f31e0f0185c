// One step of a generated rule in the reference engine: cell by cell, and node by node.
#include <algorithm>

#include "kernels/generated/host_rule.hpp"
#include "kernels/reference/plain_engine.hpp"

namespace stencilsim::generated {
namespace {

template <class Real, class T>
class ReferenceStep {
 public:
  ReferenceStep(const Advance& advance, int round, reference::PlainGrid& grid)
      : advance_(advance), round_(round), values_(reinterpret_cast<Real*>(grid.values.data())) {}

  void run() {
    for_fields(&FieldSpec::loaded, [&](int f, int x, int y, std::int64_t index) {
      at(f, x, y) = static_cast<const Real*>(advance_.arrays[f].source(round_))[index];
    });
    for (const RuleProgram::Pass& pass : program_.passes) run_pass(pass.of_variant.back(), pass.writes);
    const auto watched = std::ranges::find_if(program_.fields, &FieldSpec::stored) - program_.fields.begin();
    for_fields(&FieldSpec::stored, [&](int f, int x, int y, std::int64_t index) {
      if (!layout_of(f).stores(index)) return;
      static_cast<Real*>(advance_.arrays[f].target(round_))[index] = at(f, x, y);
      if (f == watched && !std::isfinite(at(f, x, y)))
        *series_.fault = std::min(*series_.fault, series_.fault_at(step_ + 1, x, y));
    });
  }

 private:
  [[nodiscard]] Layout layout_of(int field) const {
    return series_.layouts[layout_index(program_.fields[field].feature)];
  }

  Real& at(int field, int x, int y) {
    const auto [width, height] = series_.extent;
    return values_[(std::int64_t{field} * height + wrapped(y, height)) * width + wrapped(x, width)];
  }

  [[nodiscard]] int row_beside(int y, Input tap) const {
    const int plane = program_.is_for_volumes ? rule_.plane_rows : series_.extent.height;
    return (y / plane + tap.dz) * plane + wrapped(y % plane + tap.dy, plane);
  }

  template <class Visit>
  void for_cells(const Visit& visit) const {
    for (int y = 0; y < series_.extent.height; ++y) {
      for (int x = 0; x < series_.extent.width; ++x) visit(x, y);
    }
  }

  template <class Visit>
  void for_fields(bool (FieldSpec::*is_wanted)() const, const Visit& visit) const {
    for (int f = 0; f < std::ssize(program_.fields); ++f) {
      const Layout layout = layout_of(f);
      if ((program_.fields[f].*is_wanted)())
        for_cells([&](int x, int y) { visit(f, x, y, layout.index(x, y)); });
    }
  }

  T value_of(Input input, int x, int y) {
    if (input.kind == Input::Kind::tap) return at(input.index, x + input.dx, row_beside(y, input));
    if (input.kind != Input::Kind::draw) return rule_.number<T>(input, step_);
    return static_cast<T>(
        rule_.noise.draw(x, wrapped(series_.first_row + y, rule_.noise.rows), step_ + input.dy, input.index)
            .numbers[input.dx]);
  }

  void run_pass(const expression::Function& function, const std::vector<int>& writes) {
    std::vector<T> in(program_.inputs.size());
    std::vector<T> out(writes.size());
    for_cells([&](int x, int y) {
      for (const expression::Node& node : function.nodes) {
        if (node.op == expression::Op::variable)
          in[node.operands[0]] = value_of(program_.inputs[node.operands[0]], x, y);
      }
      function.at(in.data(), out.data());
      for (std::size_t k = 0; k < writes.size(); ++k) at(writes[k], x, y) = static_cast<Real>(out[k]);
    });
  }

  const Advance& advance_;
  const Series& series_ = advance_.series;
  const HostRule& rule_ = *static_cast<const HostRule*>(advance_.rule);
  const RuleProgram& program_ = *rule_.program;
  int round_;
  int step_ = series_.first_step(round_);
  Real* values_;
};

template <class Real, class T>
void take_step(const Advance& advance, int round, reference::PlainGrid& grid) {
  ReferenceStep<Real, T>(advance, round, grid).run();
}

}  // namespace

std::unique_ptr<EngineCore> make_reference_engine(const Grid& grid, const EngineSetup& setup) {
  const RuleProgram& program = *setup.program;
  const reference::StepKernel step = program.value_bytes == sizeof(double) ? take_step<double, double>
                                     : program.is_wide                     ? take_step<float, double>
                                                                           : take_step<float, float>;
  return reference::make_plain_engine(grid, setup, program.spec(), step);
}

}  // namespace stencilsim::generated
