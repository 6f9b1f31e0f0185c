#include "solver/case/formula/point_program.hpp"

#include <algorithm>

#include "solver/case/formula/fractal.hpp"

namespace stencilsim {
namespace {

expression::RowProgram<double> program_of_points(const expression::Function& formulas) {
  if (!has_fractal(formulas)) return {formulas, 2};
  std::vector<expression::RowPlace> rows;
  for (int row = 0; row < 2 + std::ssize(formulas.outputs); ++row) rows.push_back({0, row * stretch_length});
  return {formulas, std::span(rows).first(2), std::span(rows).subspan(2), cpu::best_instruction_set()};
}

}  // namespace

PointProgram::PointProgram(const expression::Function& formulas) : program_(program_of_points(formulas)) {}

void PointProgram::run(double* rows, int count) const {
  // Whole blocks are computed, and must not hold rubbish.
  const int padded = round_up(count, expression::RowProgram<double>::block);
  for (double* row : {rows, rows + stretch_length}) std::fill(row + count, row + padded, 1);
  expression::RowBanks<double> banks = program_.own_banks();
  banks[0] = rows;
  program_.run(banks, padded);
}

}  // namespace stencilsim
