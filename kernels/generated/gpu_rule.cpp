#include "kernels/generated/gpu_rule.hpp"

#include <algorithm>
#include <set>
#include <sstream>

#include "kernels/cuda/shared_budget.hpp"
#include "kernels/expression/cuda_text.hpp"

namespace stencilsim::generated {
namespace {

using expression::Function;
using expression::Node;
using expression::Op;

/// The registers that a thread has for its cells and for the values in between.
constexpr int free_registers = 112;
/// A longer loop over a thread's cells would compile slowly, and not stay in the cache.
constexpr int most_unrolled_work = 4000;

/// The most fields that a cell holds between two passes.
int most_live_fields(const RuleProgram& program, int variant) {
  std::set<int> scratch;
  std::size_t most = 0;
  for (auto pass = program.passes.rbegin(); pass != program.passes.rend(); ++pass) {
    for (const int field : pass->writes) scratch.erase(field);
    for (const Node& node : pass->of_variant[variant].nodes) {
      if (node.op != Op::variable) continue;
      const Input input = program.inputs[node.operands[0]];
      if (input.kind == Input::Kind::tap && program.fields[input.index].role == Role::scratch)
        scratch.insert(input.index);
    }
    most = std::max(most, scratch.size());
  }
  return static_cast<int>(most + std::ranges::count_if(program.fields, [&](FieldSpec field) {
                            return field.used_with(program.variants[variant].features) &&
                                   field.role != Role::scratch;
                          }));
}

cuda::EdgeRows edge_rows(const RuleProgram& program) {
  cuda::EdgeRows rows;
  for (const RuleProgram::Pass& pass : program.passes)
    rows.add_pass(static_cast<int>(std::ranges::count_if(pass.reads, [](Input tap) { return tap.dy != 0; })));
  return rows;
}

ThreadShape shape_for(const RuleProgram& program, int variant, double cells_per_multiprocessor) {
  int between = 0;
  for (const RuleProgram::Pass& pass : program.passes)
    between = std::max(between, most_live_values(pass.of_variant[variant]) * (program.is_wide ? 2 : 1));
  const int room = free_registers - std::min(between, free_registers / 2);
  const int each = most_live_fields(program, variant) * program.value_bytes / 4;
  const double share = cells_per_multiprocessor / (cuda::block_warps * cuda::warp_lanes);
  // A few spills cost less than a smaller tile.
  const int cells =
      std::max(1, std::min({(room + each / 2) / each, most_unrolled_work / program.work[variant].step,
                            2 + static_cast<int>(std::min(2 * share, 22.0))}));
  // A tile should be about as wide as it is high, and its edges have to fit.
  int columns = 16 / program.value_bytes;
  while (columns > 1 && (cells < columns * columns + columns / 2 * columns / 2 ||
                         edge_rows(program).bytes(columns * program.value_bytes) > cuda::max_edge_bytes))
    columns /= 2;
  return {columns, std::min(cells / columns, 10)};
}

class SourceWriter {
 public:
  SourceWriter(const RuleProgram& program, const GpuRule& rule) : program_(program) {
    text_.imbue(std::locale::classic());
    const std::size_t step_values = program.step_values.outputs.size();
    text_ << "using namespace expression;\nusing T = " << (program.is_wide ? "double" : "float") << ";\n"
          << "struct StepTable { T values[" << std::max<std::size_t>(step_values, 1) << "]; };\n"
          << "struct GeneratedRule : generated::RuleData<StepTable, " << program.arguments.outputs.size() + 1
          << "> {\n"
          << "using Real = " << (program.value_bytes == sizeof(double) ? "double" : "float") << ";\n";
    if (step_values > 0) {
      text_ << "using StepValues = StepTable;\nstatic constexpr int steps_with_values = "
            << rule.steps_with_values << ";\n";
    }
    write_tables(rule.shape);
    for (std::size_t p = 0; p < program.passes.size(); ++p) write_pass(p);
    text_ << "using Passes = std::tuple<P0";
    for (std::size_t p = 1; p < program.passes.size(); ++p) text_ << ", P" << p;
    text_ << ">;\n};\nstatic_assert(cuda::SharedLayout<GeneratedRule>::fixed_bytes == " << rule.fixed_bytes
          << ");\n";
  }

  [[nodiscard]] std::string text() const { return text_.str(); }

 private:
  void write_tables(const cuda::KernelShape& shape) {
    const auto [west, east, south, north, below, above] = program_.reach;
    text_ << "static constexpr Margin reach{" << west << ", " << east << ", " << south << ", " << north
          << "};\n"
          << "static constexpr std::array<FieldSpec, " << program_.fields.size() << "> fields{{";
    for (const FieldSpec field : program_.fields)
      text_ << "{Role{" << static_cast<int>(field.role) << "}, " << int{field.feature} << "}, ";
    text_ << "}};\nstatic constexpr std::array variants{";
    for (const Variant variant : program_.variants) text_ << "Variant{" << int{variant.features} << "}, ";
    text_ << "};\nstatic constexpr std::array<ThreadShape, " << shape.size() << "> shapes{{";
    for (const cuda::VariantShape& one : shape)
      text_ << "{" << one.thread.columns << ", " << one.thread.rows << "}, ";
    text_ << "}};\n";
  }

  void write_pass(std::size_t p) {
    const RuleProgram::Pass& pass = program_.passes[p];
    text_ << "struct P" << p << " : Pass<Writes<" << pass.writes.front();
    for (const int field : std::span(pass.writes).subspan(1)) text_ << ", " << field;
    text_ << ">";
    for (const Input tap : pass.reads)
      text_ << ", At<" << tap.index << ", " << tap.dx << ", " << tap.dy << ">";
    text_ << "> {};\ntemplate <class Cell>\nSTENCILSIM_INLINE void apply(P" << p << ", Cell& cell) const {\n";
    if (pass.of_variant.size() > 1) text_ << "if constexpr (!Cell::has(" << int{at_walls} << ")) ";
    for (const Function& function : pass.of_variant) {
      text_ << (&function == pass.of_variant.data() ? "{\n" : "else {\n")
            << cuda_statements(function, program_.is_wide, [&](const Node& node) {
                 return node.is_uniform ? std::nullopt
                                        : std::optional(spelt(program_.inputs[node.operands[0]]));
               });
      for (std::size_t k = 0; k < pass.writes.size(); ++k)
        text_ << "  cell[" << pass.writes[k] << "] = static_cast<Real>(v" << function.outputs[k] << ");\n";
      text_ << "}\n";
    }
    text_ << "}\n";
  }

  [[nodiscard]] std::string spelt(Input input) const {
    const std::string index = std::to_string(input.index);
    const std::string dx = std::to_string(input.dx);
    const std::string dy = std::to_string(input.dy);
    if (input.is_of_neighbour()) return "neighbour<" + index + ", " + dx + ", " + dy + ">(cell)";
    if (input.kind == Input::Kind::tap) return "cell[" + index + "]";
    if (input.kind == Input::Kind::step_value) return "cell.of_step.values[" + index + "]";
    if (input.kind == Input::Kind::argument) return (program_.is_wide ? "wide[" : "narrow[") + index + "]";
    return "T(noise.draw(cell.x, cell.y, cell.step + " + dy + ", " + index + ").numbers[" + dx + "])";
  }

  const RuleProgram& program_;
  std::ostringstream text_;
};

}  // namespace

int most_live_values(const Function& function) {
  std::vector<int> last_use(function.nodes.size());
  for (int id = 0; const Node& node : function.nodes) {
    for (int i = 0; i < arity(node.op); ++i) last_use[node.operands[i]] = id;
    ++id;
  }
  std::vector<int> ending(function.nodes.size());
  int most = 0;
  for (int id = 0, live = 0; id < std::ssize(function.nodes); ++id) {
    live -= ending[id];
    if (arity(function.nodes[id].op) == 0 || last_use[id] == 0) continue;
    ++ending[last_use[id]];
    most = std::max(most, ++live);
  }
  return most;
}

GpuRule::GpuRule(const RuleProgram& program, double cells_per_multiprocessor) {
  int edge_bytes = 0;
  for (int v = 0; v < std::ssize(program.variants); ++v) {
    const ThreadShape own = shape_for(program, v, cells_per_multiprocessor);
    shape.push_back({.thread = own,
                     .may_be_staged = cuda::fits_stage(program.fields, own, v == 0 ? own : shape[0].thread)});
    edge_bytes = std::max(edge_bytes, edge_rows(program).bytes(own.columns * program.value_bytes));
  }
  const int each = static_cast<int>(program.step_values.outputs.size()) * (program.is_wide ? 8 : 4);
  const int room = cuda::max_shared_bytes - cuda::fixed_shared_bytes(0, edge_bytes) - cuda::shared_alignment;
  steps_with_values = each == 0 ? 0 : std::min(cuda::max_steps_with_values, room / each);
  fixed_bytes = cuda::fixed_shared_bytes(steps_with_values * each, edge_bytes);
  source = SourceWriter(program, *this).text();
}

}  // namespace stencilsim::generated
