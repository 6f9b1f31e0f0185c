#include "kernels/expression/formula_program.hpp"

#include <algorithm>
#include <bit>
#include <sstream>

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
  std::ostringstream text;
  text.imbue(std::locale::classic());
  text << "template <class Real>\n"
          "STENCILSIM_INLINE void generated_formulas(const FormulaArguments& arguments, const Real* in, "
          "Real* out) {\n"
          "  using namespace expression;\n"
       << "  using T = " << (is_wide() ? "double" : "float") << ";\n";
  std::vector<bool> is_printed(function_.nodes.size());
  int argument_count = 0;
  // A uniform node is printed only if a varying one reads it: the host has worked out all that is behind it.
  const auto print_if_uniform = [&](int id) {
    const Node& node = function_.nodes[id];
    if (!node.is_uniform || is_printed[id]) return;
    is_printed[id] = true;
    text << "  const T v" << id << " = ";
    // Past the last argument a number becomes a literal, and each of its values costs a compilation.
    if (node.op == Op::constant || argument_count == FormulaArguments::most) {
      text << "carrying<T>("
           << (is_wide() ? std::bit_cast<std::uint64_t>(node.value) : tag_in(static_cast<float>(node.value)))
           << "U);\n";
      return;
    }
    arguments_.wide[argument_count] = node.value;
    arguments_.narrow[argument_count] = static_cast<float>(node.value);
    text << (is_wide() ? "arguments.wide[" : "arguments.narrow[") << argument_count++ << "];\n";
  };
  for (int id = 0; id < std::ssize(function_.nodes); ++id) {
    const Node& node = function_.nodes[id];
    if (node.op == Op::variable) text << "  const T v" << id << " = in[" << node.operands[0] << "];\n";
    if (node.op == Op::variable || node.is_uniform) continue;
    for (int i = 0; i < arity(node.op); ++i) print_if_uniform(node.operands[i]);
    text << "  const T v" << id << " = evaluate<Op{" << static_cast<int>(node.op) << "}>(";
    for (int i = 0; i < arity(node.op); ++i) text << (i > 0 ? ", v" : "v") << node.operands[i];
    text << ");\n";
  }
  for (int k = 0; const int output : function_.outputs) {
    print_if_uniform(output);
    text << "  out[" << k++ << "] = static_cast<Real>(v" << output << ");\n";
  }
  cuda_source_ = text.str() + "}\n";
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

template void evaluate_point(const FormulaProgram&, const float*, float*);
template void evaluate_point(const FormulaProgram&, const double*, double*);
template void evaluate_stretch(const FormulaProgram&, float*, int);
template void evaluate_stretch(const FormulaProgram&, double*, int);

}  // namespace stencilsim
