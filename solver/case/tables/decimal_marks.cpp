#include "solver/case/tables/decimal_marks.hpp"

#include "solver/case/text/words.hpp"

namespace stencilsim::csv {

void DecimalMarks::add(const std::string& cell, const Location& where) {
  const std::size_t comma = cell.find(',');
  has_points_ = has_points_ || cell.find('.') != std::string::npos;
  has_commas_ = has_commas_ || comma != std::string::npos;
  if (has_points_ && has_commas_) {
    throw InputError(where, "the numbers have both points and commas, as in " + in_quotes(cell) +
                                "; save them without a separator of thousands");
  }
  if (comma == std::string::npos) return;
  const std::size_t first = cell.find_first_of("0123456789");
  const bool may_be_thousands = cell[first] != '0' && comma - first <= 3 && cell.size() == comma + 4 &&
                                cell.find_first_of("eE") == std::string::npos;
  has_decimal_comma_ = has_decimal_comma_ || !may_be_thousands;
  if (!doubt_) {
    doubt_.emplace(where, "the comma in " + in_quotes(cell) +
                              " may mark decimals or thousands; save the numbers with decimal points only");
  }
}

void DecimalMarks::check(char separator) const {
  if (doubt_ && !has_decimal_comma_ && separator != ';') throw InputError(*doubt_);
}

}  // namespace stencilsim::csv
