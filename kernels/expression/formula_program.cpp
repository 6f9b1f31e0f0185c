#include "kernels/expression/formula_program.hpp"

#include <algorithm>

#include "kernels/expression/cuda_text.hpp"

namespace stencilsim {

using expression::Node;
using expression::Op;
using expression::RowProgram;

FormulaProgram::FormulaProgram(expression::Function function, int inputs, bool is_wide,
                               InstructionSet vectors)
    : function_(std::move(function)),
      inputs_(inputs),
      rows_(is_wide ? Rows(RowProgram<double>(function_, inputs, vectors))
                    : Rows(RowProgram<float>(function_, inputs, vectors))) {
  print_for_cuda();
}

void FormulaProgram::print_for_cuda() {
  int count = 0;
  const auto leaf = [&](const Node& node) -> std::optional<std::string> {
    if (node.op == Op::variable) return "in[" + std::to_string(node.operands[0]) + "]";
    // Past the last argument a number becomes a literal, and each of its values costs a compilation.
    if (node.op == Op::constant || count == FormulaArguments::most) return std::nullopt;
    arguments_.wide[count] = node.value;
    arguments_.narrow[count] = static_cast<float>(node.value);
    return (is_wide() ? "arguments.wide[" : "arguments.narrow[") + std::to_string(count++) + "]";
  };
  cuda_source_ =
      "template <class Real>\n"
      "STENCILSIM_INLINE void generated_formulas(const FormulaArguments& arguments, const Real* in, "
      "Real* out) {\n"
      "  using namespace expression;\n";
  cuda_source_ += is_wide() ? "  using T = double;\n" : "  using T = float;\n";
  cuda_source_ += cuda_statements(function_, is_wide(), leaf);
  for (int k = 0; const int output : function_.outputs)
    cuda_source_ +=
        "  out[" + std::to_string(k++) + "] = static_cast<Real>(v" + std::to_string(output) + ");\n";
  cuda_source_ += "}\n";
}

template <class Real>
void FormulaProgram::at_point(const Real* in, Real* out) const {
  if (is_wide() == std::is_same_v<Real, double>) return function_.at(in, out);
  std::vector<double> wide(in, in + inputs_);
  wide.resize(inputs_ + function_.outputs.size());
  function_.at(wide.data(), wide.data() + inputs_);
  std::transform(wide.begin() + inputs_, wide.end(), out,
                 [](double value) { return static_cast<Real>(value); });
}

template <class Real>
void FormulaProgram::over_stretch(Real* rows, int count) const {
  if (const auto* own = std::get_if<RowProgram<Real>>(&rows_)) return own->run(rows, count);
  const int row_count = inputs_ + static_cast<int>(function_.outputs.size());
  thread_local std::vector<double> wide;
  wide.resize(std::max<std::size_t>(wide.size(), row_count * stretch_length));
  for (int k = 0; k < inputs_; ++k) std::copy_n(rows + k * stretch_length, count, &wide[k * stretch_length]);
  std::get<RowProgram<double>>(rows_).run(wide.data(), count);
  for (int k = inputs_; k < row_count; ++k) {
    for (int i = k * stretch_length; i < k * stretch_length + count; ++i)
      rows[i] = static_cast<Real>(wide[i]);
  }
}

template <class Real>
void evaluate_point(const FormulaProgram& program, const Real* in, Real* out) {
  program.at_point(in, out);
}

template <class Real>
void evaluate_stretch(const FormulaProgram& program, Real* rows, int count) {
  program.over_stretch(rows, count);
}

const std::string& cuda_source_of(const FormulaProgram& program) { return program.cuda_source(); }

template void evaluate_point(const FormulaProgram&, const float*, float*);
template void evaluate_point(const FormulaProgram&, const double*, double*);
template void evaluate_stretch(const FormulaProgram&, float*, int);
template void evaluate_stretch(const FormulaProgram&, double*, int);

}  // namespace stencilsim
