#include "solver/fdtd/materials/index_database.hpp"

#include <fmt/format.h>

#include <cmath>

#include "solver/case/tables/csv_lines.hpp"
#include "solver/case/text/words.hpp"
#include "solver/case/yaml/reader.hpp"

namespace stencilsim::fdtd {
namespace {

/// The index n by one of the database's formulas, at a wavelength in µm. Coefficients that are left out are
/// 0.
double dispersion_formula(int formula, const std::vector<double>& coefficients, double microns) {
  const auto c = [&](std::size_t i) { return i <= coefficients.size() ? coefficients[i - 1] : 0; };
  const double square = microns * microns;
  // Sums c(i)·term(c(i + 1)) over every other i. Unused terms are skipped, since they may be 0/0.
  const auto series = [&](std::size_t first, const auto& term) {
    double sum = 0;
    for (std::size_t i = first; i <= coefficients.size(); i += 2)
      sum += c(i) == 0 ? 0 : c(i) * term(c(i + 1));
    return sum;
  };
  const auto power = [&](double exponent) { return std::pow(microns, exponent); };
  const auto resonance = [&](std::size_t i) {
    return c(i) == 0 ? 0 : c(i) * power(c(i + 1)) / (square - std::pow(c(i + 2), c(i + 3)));
  };
  switch (formula) {
    case 1:  // Sellmeier
      return std::sqrt(1 + c(1) + series(2, [&](double pole) { return square / (square - pole * pole); }));
    case 2:
      return std::sqrt(1 + c(1) + series(2, [&](double pole) { return square / (square - pole); }));
    case 3:
      return std::sqrt(c(1) + series(2, power));
    case 4:
      return std::sqrt(c(1) + resonance(2) + resonance(6) + series(10, power));
    case 5:  // Cauchy
      return c(1) + series(2, power);
    case 6:  // gases
      return 1 + c(1) + series(2, [&](double pole) { return 1 / (pole - 1 / square); });
    case 7: {  // Herzberger
      const double pole = 1 / (square - 0.028);
      return c(1) + c(2) * pole + c(3) * pole * pole + c(4) * square + c(5) * power(4) + c(6) * power(6);
    }
    case 8: {  // Lorentz-Lorenz
      const double ratio = c(1) + c(2) * square / (square - c(3)) + c(4) * square;
      return std::sqrt((1 + 2 * ratio) / (1 - ratio));
    }
    default: {
      const double detuning = microns - c(5);
      return std::sqrt(c(1) + c(2) / (square - c(3)) + c(4) * detuning / (detuning * detuning + c(6)));
    }
  }
}

std::vector<double> numbers_in(const csv::Line& line) {
  std::vector<double> numbers;
  for (const std::string& cell : line.cells(' ')) {
    const std::optional<double> number = csv::number_in(cell);
    if (!number || !std::isfinite(*number))
      throw InputError(line.location, in_quotes(cell) + " is not a finite number");
    numbers.push_back(*number);
  }
  return numbers;
}

const Node& entry_of(const Node& map, std::string_view key) {
  const Node* entry = map.find(key);
  if (entry == nullptr)
    throw InputError(map.location,
                     fmt::format("this lacks the key '{}' of refractiveindex.info's YAML", key));
  return *entry;
}

std::vector<double> numbers_at(const Node& map, std::string_view key) {
  const Node& entry = entry_of(map, key);
  return numbers_in({replaced(entry.text, "\n", " "), entry.location});
}

double frequency_at_microns(double microns) { return si_vacuum.speed / find_unit("um")->to_si(microns); }

void add_tabulated(const Node& item, const std::vector<OpticalCurves::Curve*>& curves) {
  const Node& data = entry_of(item, "data");
  // The rows begin on the line below the YAML block's `|`.
  csv::LineReader lines(data.text, {data.location.source, data.location.line + 1, 1});
  while (const std::optional<csv::Line> line = lines.next()) {
    if (line->is_comment) continue;
    const std::vector<double> numbers = numbers_in(*line);
    if (numbers.size() != 1 + curves.size())
      throw InputError(line->location, fmt::format("a row of this type has {} numbers, not {}",
                                                   1 + curves.size(), numbers.size()));
    for (std::size_t i = 0; i < curves.size(); ++i)
      curves[i]->push_back({frequency_at_microns(numbers[0]), numbers[1 + i], line->location});
  }
}

void add_formula(const Node& item, int formula, OpticalCurves::Curve& curve) {
  constexpr int intervals = 400;
  // Older pages have the shorter key.
  const std::vector<double> range =
      numbers_at(item, item.find("range") != nullptr ? "range" : "wavelength_range");
  const std::vector<double> coefficients = numbers_at(item, "coefficients");
  if (range.size() != 2 || coefficients.empty() || !curve.empty())
    throw InputError(
        item.location,
        "a formula needs two wavelengths as its range, its coefficients, and no other n beside it");
  for (int i = 0; i <= intervals; ++i) {
    const double microns =
        i == intervals ? range[1] : range[0] * std::pow(range[1] / range[0], 1.0 * i / intervals);
    curve.push_back(
        {frequency_at_microns(microns), dispersion_formula(formula, coefficients, microns), item.location});
  }
}

void add_data(const Node& item, OpticalCurves& curves) {
  const std::string& type = entry_of(item, "type").text;
  if (type == "tabulated nk") return add_tabulated(item, {&curves.real, &curves.imaginary});
  if (type == "tabulated n") return add_tabulated(item, {&curves.real});
  if (type == "tabulated k") return add_tabulated(item, {&curves.imaginary});
  for (int formula = 1; formula <= 9; ++formula) {
    if (type == fmt::format("formula {}", formula)) return add_formula(item, formula, curves.real);
  }
  throw InputError(
      item.location,
      fmt::format("the type {} is none of tabulated nk, n or k, or formula 1 to 9", in_quotes(type)));
}

}  // namespace

bool is_database_page(const std::string& text, const Value& file) {
  const std::string name = lower_case(file.text());
  return name.ends_with(".yml") || name.ends_with(".yaml") ||
         contains_any_of(text, {"type: tabulated", "type: formula"});
}

OpticalCurves read_database_page(const std::string& text, const Value& file, const Vacuum& vacuum) {
  if (!vacuum.is_si()) file.fail("has wavelengths in µm, which needs 'units: si'");
  Diagnostics repeated_keys;
  const Node page = read_yaml(replaced(text, "\u00A0", " "), file.text(), repeated_keys);
  OpticalCurves curves;
  for (const Node& item : entry_of(page, "DATA").children) add_data(item, curves);
  repeated_keys.throw_if_failed();
  return curves;
}

}  // namespace stencilsim::fdtd
