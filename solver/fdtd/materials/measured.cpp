#include "solver/fdtd/materials/measured.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numbers>

#include "solver/case/text/words.hpp"
#include "solver/fdtd/grid/frequency.hpp"
#include "solver/fdtd/grid/wording.hpp"
#include "solver/fdtd/materials/index_database.hpp"
#include "solver/fdtd/materials/optical_table.hpp"

namespace stencilsim::fdtd {
namespace {

/// Reads a table's rows, sorted by rising frequency.
std::vector<TableRow> read_rows(const Value& file, const Vacuum& vacuum, Diagnostics& diagnostics) {
  const std::string text = file.file_text();
  const OpticalCurves curves = is_database_page(text, file)
                                   ? read_database_page(text, file, vacuum)
                                   : read_optical_table(text, file, vacuum, diagnostics);
  if (curves.real.empty()) file.fail("has no column of n or e1, which a material needs");
  std::vector<TableRow> rows = rows_of(curves);
  if (rows.size() < 2) file.fail("needs at least two wavelengths at which both of its parts are known");
  return rows;
}

Interval read_fitted_band(const Value& band, Interval table, const Vacuum& vacuum) {
  if (!band) return table;
  const auto [low, high] = std::minmax({band.pair()[0], band.pair()[1]});
  if (low == high)
    band.fail("must be two different frequencies or wavelengths; for one, give index and extinction");
  if (low * band_rounding < table.low || high > table.high * band_rounding) {
    band.fail(fmt::format(
        "reaches beyond the table, which covers the frequencies from {} to {}{}",
        frequency_in_words(table.low, vacuum), frequency_in_words(table.high, vacuum),
        !vacuum.is_si() ? "" : ". Its wavelengths are in µm unless it names a unit, and a band's need one"));
  }
  return {low, high};
}

void check_row(const TableRow& row) {
  constexpr double largest_index = 1e6;
  if (std::isnan(std::norm(row.index)))
    throw InputError(row.location,
                     "this wavelength is listed twice with different values, or its n is not real");
  if (row.index.real() < 0 || row.index.imag() < 0) {
    throw InputError(row.location,
                     "n, k and e2 must not be negative: such a material has gain. If this is noise, "
                     "set it to 0, or choose a band without it");
  }
  if (std::abs(row.index) < 1 / largest_index || std::abs(row.index) > largest_index)
    throw InputError(row.location, "n + ik must lie between 1e-6 and 1e6 in size");
}

/// The fewest rows that span the band.
std::vector<Measurement> rows_spanning(const std::vector<TableRow>& rows, Interval band) {
  const auto first = std::ranges::upper_bound(rows.begin() + 1, rows.end() - 1, band.low * (1 + 1e-9), {},
                                              &Measurement::frequency);
  const auto last =
      std::ranges::lower_bound(first, rows.end() - 1, band.high * (1 - 1e-9), {}, &Measurement::frequency);
  std::for_each(first - 1, last + 1, check_row);
  return {first - 1, last + 1};
}

}  // namespace

Material read_complex_index(const Value& entry, const Vacuum& vacuum) {
  const Value& index = entry["index"];
  if (!index) entry.fail("needs an index beside its extinction and frequency");
  if (index.kind() == Value::Kind::list)
    index.fail("cannot have principal values beside an extinction; give a conductivity");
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
  // A metal needs a Drude pole. Damped more than this, the pole would be so strong as to shorten the time
  // step.
  constexpr double most_damping = 10;
  material.epsilon = std::max(1.0, epsilon.real() + epsilon.imag() / most_damping);
  const double deficit = material.epsilon - epsilon.real();
  const double friction = omega * epsilon.imag() / deficit;
  material.poles = {{deficit * (omega * omega + friction * friction), 0, friction, 1}};
  return material;
}

Material read_index_table(const Value& entry, const Vacuum& vacuum, Diagnostics& diagnostics) {
  if (!entry["table"]) entry.fail("needs a table beside its band");
  const std::vector<TableRow> rows = read_rows(entry["table"], vacuum, diagnostics);
  const Interval band =
      read_fitted_band(entry["band"], {rows.front().frequency, rows.back().frequency}, vacuum);
  const PoleFit fit = fit_poles(rows_spanning(rows, band));
  const std::string result =
      fmt::format("is fitted with {}, and the fit's largest error is {:.2g} % of epsilon",
                  counted(std::ssize(fit.poles), "pole"), 100 * fit.error);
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
