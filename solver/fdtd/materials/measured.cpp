#include "solver/fdtd/materials/measured.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numbers>

#include "solver/case/csv_table.hpp"
#include "solver/fdtd/frequency.hpp"
#include "solver/fdtd/materials/pole_fit.hpp"

namespace stencilsim::fdtd {
namespace {

CsvTable read_index_columns(const Value& file) {
  CsvTable table = read_csv_table(file.text(), {{{"wavelength", "wl", "lambda"}, dimension::length},
                                                {{"n", "index"}},
                                                {{"k", "extinction", "kappa"}}});
  // Taken by their order, other quantities would pass for these.
  for (const CsvHeading& heading : table.headings) {
    for (const char* other : {"energy", "ev", "freq", "wavenumber", "eps", "ε"}) {
      if (heading.name().starts_with(other))
        heading.fail("is none of wavelength, n and k, which the table must have");
    }
  }
  return table;
}

/// By rising frequency.
std::vector<Measurement> read_measurements(const Value& file, const Vacuum& vacuum) {
  constexpr double largest_index = 1e6;
  CsvTable table = read_index_columns(file);
  const Unit usual = vacuum.speed == 1 ? Unit{} : *find_unit("um");
  const Unit unit = table.headings[0].unit(dimension::length, vacuum).value_or(usual);
  std::ranges::stable_sort(table.rows, std::greater(),
                           [](const CsvTable::Row& row) { return row.values[0]; });
  std::vector<Measurement> rows;
  for (const auto& [values, location] : table.rows) {
    const Measurement row{vacuum.speed / unit.to_si(values[0]), {values[1], values[2]}};
    if (!std::isnormal(row.frequency) || row.frequency < 0)
      throw InputError(location, "the wavelength must be greater than 0");
    if (values[1] < 0 || values[2] < 0)
      throw InputError(
          location,
          "n and k must not be negative: such a material has gain. The columns are wavelength, n and k");
    if (std::abs(row.index) < 1 / largest_index || std::abs(row.index) > largest_index)
      throw InputError(location, "n + ik must lie between 1e-6 and 1e6 in size");
    if (rows.empty() || rows.back().frequency != row.frequency) {
      rows.push_back(row);
    } else if (rows.back().index != row.index) {
      throw InputError(location, "this wavelength is listed twice, with different n or k");
    }
  }
  if (rows.size() < 2) file.fail("needs at least two rows of wavelength, n and k");
  return rows;
}

Interval read_fitted_band(const Value& band, Interval table, const Vacuum& vacuum) {
  if (!band) return table;
  const auto [low, high] = std::minmax({band.pair()[0], band.pair()[1]});
  if (low == high) band.fail("must be two different frequencies; for one, give index and extinction");
  if (low * band_rounding < table.low || high > table.high * band_rounding) {
    band.fail(fmt::format(
        "reaches beyond the table, which covers the frequencies from {:.4g} to {:.4g}{}", table.low,
        table.high, vacuum.speed == 1 ? "" : ". Its wavelengths are in µm, unless its heading names a unit"));
  }
  return {low, high};
}

/// The fewest that span the band.
std::vector<Measurement> rows_spanning(const std::vector<Measurement>& rows, Interval band) {
  const auto first = std::ranges::upper_bound(rows.begin() + 1, rows.end() - 1, band.low * (1 + 1e-9), {},
                                              &Measurement::frequency);
  const auto last =
      std::ranges::lower_bound(first, rows.end() - 1, band.high * (1 - 1e-9), {}, &Measurement::frequency);
  return {first - 1, last + 1};
}

}  // namespace

Material read_complex_index(const Value& entry, const Vacuum& vacuum) {
  const Value& index = entry["index"];
  if (!index) entry.fail("needs an index beside its extinction and frequency");
  if (!index.formula().is_constant()) index.fail("cannot depend on x and y beside an extinction");
  const double omega = 2 * std::numbers::pi * read_frequency(entry, vacuum.speed);
  const std::complex<double> n(index.number(), entry["extinction"] ? passive(entry["extinction"]) : 0);
  Material material{.name = entry.key(), .mu = entry["mu"].number()};
  const std::complex<double> epsilon = n * n / material.mu;
  if (epsilon.real() >= 1 || n.imag() == 0) {
    material.epsilon = epsilon.real();
    material.conductivity = epsilon.imag() * omega * vacuum.permittivity();
    return material;
  }
  // A Drude pole. Damped more than this, it would be so strong as to shorten the time step.
  constexpr double most_damping = 10;
  material.epsilon = std::max(1.0, epsilon.real() + epsilon.imag() / most_damping);
  const double deficit = material.epsilon - epsilon.real();
  const double friction = omega * epsilon.imag() / deficit;
  material.poles = {{deficit * (omega * omega + friction * friction), 0, friction, 1}};
  return material;
}

Material read_index_table(const Value& entry, const Vacuum& vacuum, Diagnostics& diagnostics) {
  if (!entry["table"]) entry.fail("needs a table beside its band");
  const std::vector<Measurement> rows = read_measurements(entry["table"], vacuum);
  const Interval band =
      read_fitted_band(entry["band"], {rows.front().frequency, rows.back().frequency}, vacuum);
  const PoleFit fit = fit_poles(rows_spanning(rows, band));
  const std::string result =
      fmt::format("is fitted with {} pole{}, and the fit's largest error is {:.2g} % of epsilon",
                  fit.poles.size(), fit.poles.size() == 1 ? "" : "s", 100 * fit.error);
  if (fit.error > fit_tolerance) {
    entry.warn(diagnostics,
               result + ". No passive material was found nearer to the table; try a narrower band");
  } else {
    diagnostics.note(entry.path() + " " + result);
  }
  return {.name = entry.key(),
          .epsilon = fit.epsilon,
          .poles = fit.poles,
          .location = entry.location(),
          .validity = {{band, "the band of its fit"}}};
}

}  // namespace stencilsim::fdtd
