// Formulas that are known only at run time, as maps call them.
//
// A functor with such formulas has a member `formulas`, and comes in two halves. formula_inputs() gives what
// the formulas take at a cell, and the functor's own call gets their outputs as a last argument. A GPU runs
// the halves back to back, in a kernel compiled for the case. A CPU runs each half over a stretch of cells,
// with a vectorised loop for each of the formulas' operations in between.
#pragma once

#include <array>
#include <string>

#include "kernels/core/portable.hpp"

namespace stencilsim {

/// See kernels/expression/formula_program.hpp.
class FormulaProgram;

/// The numbers that may change without a new kernel, in both precisions.
struct FormulaArguments {
  static constexpr int most = 12;

  double wide[most];
  float narrow[most];
};

/// The cells of a stretch. It holds a row of the CPU's usual tile in float64.
inline constexpr int stretch_length = 320;

#ifdef __CUDACC_RTC__
/// Each generated kernel's source defines it.
template <class Real>
STENCILSIM_INLINE void generated_formulas(const FormulaArguments& arguments, const Real* in, Real* out);
#else
template <class Real>
void evaluate_point(const FormulaProgram& program, const Real* in, Real* out);
/// `rows` has stretch_length values for each input, and then as many for each output.
template <class Real>
void evaluate_stretch(const FormulaProgram& program, Real* rows, int count);
const std::string& cuda_source_of(const FormulaProgram& program);
#endif

template <class R, int InputCount, int OutputCount>
struct Formulas {
  using Real = R;
  using Inputs = std::array<Real, InputCount>;
  using Outputs = std::array<Real, OutputCount>;

  const FormulaProgram* program;
  FormulaArguments arguments;

  STENCILSIM_INLINE Outputs operator()([[maybe_unused]] const Inputs& in) const {
    Outputs out{};
#if defined(__CUDACC_RTC__)
    generated_formulas(arguments, &in[0], &out[0]);
#elif !defined(__CUDA_ARCH__)
    evaluate_point(*program, in.data(), out.data());
#endif
    return out;
  }

#ifndef __CUDACC_RTC__
  /// On the host: calls finish(i, the outputs for inputs_at(i)) for each i below `count`. Unless `InOrder`,
  /// those calls must not depend on one another.
  template <bool InOrder = false, class InputsAt, class Finish>
  [[gnu::always_inline]] void over_cells(int count, const InputsAt& inputs_at, const Finish& finish) const {
    alignas(64) Real rows[(InputCount + OutputCount) * stretch_length];
    for (int first = 0; first < count; first += stretch_length) {
      const int length = count - first < stretch_length ? count - first : stretch_length;
      STENCILSIM_INDEPENDENT_ITERATIONS
      for (int i = 0; i < length; ++i) {
        const Inputs in = inputs_at(first + i);
        for_constants<InputCount>([&]<int K>() { rows[K * stretch_length + i] = in[K]; });
      }
      evaluate_stretch(*program, rows, length);
      const auto finish_at = [&](int i) {
        Outputs out;
        for_constants<OutputCount>([&]<int K>() { out[K] = rows[(InputCount + K) * stretch_length + i]; });
        finish(first + i, out);
      };
      if constexpr (InOrder) {
        for (int i = 0; i < length; ++i) finish_at(i);
      } else {
        STENCILSIM_INDEPENDENT_ITERATIONS
        for (int i = 0; i < length; ++i) finish_at(i);
      }
    }
  }
#endif
};

/// A functor may also have `formulas` that are plain C++. Its kernel is then compiled ahead.
template <class Functor>
concept HasRunTimeFormulas = requires(Functor functor) { functor.formulas.program; };

template <class Map>
concept HasRows = requires(Map map) { map.row(0).length; };

/// Runs a map, or a term of a reduction, on one cell.
template <class Functor>
STENCILSIM_INLINE auto call_at(const Functor& functor, int x, int y) {
  if constexpr (HasRows<Functor>) {
    if (const auto row = functor.row(y); x < row.length) row(x);
  } else if constexpr (requires { functor.formulas; }) {
    return functor(x, y, functor.formulas(functor.formula_inputs(x, y)));
  } else {
    return functor(x, y);
  }
}

}  // namespace stencilsim
