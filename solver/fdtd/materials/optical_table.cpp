#include "solver/fdtd/materials/optical_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numbers>

#include "solver/case/tables/csv_remarks.hpp"
#include "solver/case/tables/csv_table.hpp"
#include "solver/case/text/words.hpp"
#include "solver/fdtd/materials/optical_headings.hpp"

namespace stencilsim::fdtd {
namespace {

using OpticalConstants = std::vector<Optical>;

constexpr std::string_view heading_advice = "head the columns 'n' and 'k', or 'e1' and 'e2'";

std::string symbol_of(Optical constant) {
  return constant == Optical::n ? "n" : constant == Optical::k ? "k" : constant == Optical::e1 ? "e1" : "e2";
}

bool is_of_permittivity(Optical constant) { return constant == Optical::e1 || constant == Optical::e2; }

int fit_as_axis(const CsvHeading& heading) {
  const Optical quantity = quantity_of(heading);
  return quantity == Optical::wavelength ? 3
         : quantity == Optical::spectrum ? 1
         : is_spectral(quantity)         ? 2
                                         : 0;
}

/// Whether the last remark names other quantities than optical constants. An ellipsometer names its
/// quantities on the line below that of the unit, so a single word there counts too.
bool ends_with_other_quantities(std::span<const csv::Line> remarks) {
  const std::string last = lower_case(trimmed(remarks.back().text));
  const bool follows_unit = remarks.size() > 1 && is_spelt_unit(trimmed(remarks.end()[-2].text));
  return contains_any_of(last, {"psi", "Ψ", "reflectance", "transmittance", "absorbance"}) ||
         (follows_unit && !says_no_unit(last) && !remarks.back().is_comment &&
          split_words(last, " \t,;").size() == 1);
}

/// What columns without known headings hold, going by the nearest remark that names constants. The default is
/// n and k.
OpticalConstants remarked_constants(std::span<const csv::Line> remarks, std::size_t count) {
  OpticalConstants constants{Optical::n, Optical::k};
  for (std::size_t i = remarks.size(); i-- > 0;) {
    const OpticalConstants named = constants_named_in(remarks[i].text);
    const auto of_permittivity = std::ranges::count_if(named, is_of_permittivity);
    const bool is_unmixed = of_permittivity == 0 || of_permittivity == std::ssize(named);
    if (named.size() == count && is_unmixed) return named;
    const bool is_other = named.empty() && i + 1 == remarks.size() && ends_with_other_quantities(remarks);
    if (of_permittivity > 0 || is_other ||
        contains_any_of(lower_case(remarks[i].text), {"dielectric function", "dielectric constant"})) {
      throw InputError(remarks[i].location,
                       fmt::format("this line leaves in doubt what the columns are; {}", heading_advice));
    }
    if (!named.empty()) break;
  }
  constants.resize(count);
  return constants;
}

/// Which of n, k, e1 and e2 are to be read from a table.
OpticalConstants constants_in(const CsvTable& table) {
  const std::map<std::size_t, Location> numbers = table.columns_of_numbers();
  if (numbers.empty()) table.heading(0).fail("has no row of numbers below it");
  OpticalConstants headed;
  std::size_t count = 0;
  for (std::size_t column = 0; column < std::max(table.layout().headings.size(), numbers.rbegin()->first + 1);
       ++column) {
    const Optical quantity = quantity_of(table.heading(column));
    if (!is_constant(quantity) && (is_spectral(quantity) || !numbers.contains(column))) continue;
    headed.push_back(quantity);
    // The first column is the axis, or numbers the rows.
    if (is_constant(quantity) || column != numbers.begin()->first) ++count;
  }
  const auto has = [&](Optical constant) { return std::ranges::count(headed, constant) > 0; };
  const auto parts = [&](Optical real, Optical imaginary) { return int{has(real)} + int{has(imaginary)}; };
  const int of_index = parts(Optical::n, Optical::k);
  const int of_permittivity = parts(Optical::e1, Optical::e2);
  if (of_index + of_permittivity == 0) {
    if (has(Optical::other))
      return count > 1 ? OpticalConstants{Optical::n, Optical::k} : OpticalConstants{Optical::n};
    return remarked_constants(table.layout().remarks, count > 1 ? 2 : 1);
  }
  OpticalConstants constants = of_index >= of_permittivity ? OpticalConstants{Optical::n, Optical::k}
                                                           : OpticalConstants{Optical::e1, Optical::e2};
  if (count < 2) std::erase_if(constants, std::not_fn(has));
  return constants;
}

/// Converts the numbers on a table's axis to frequencies.
class SpectralAxis {
 public:
  /// A table below another has that one's axis, unless it names a unit.
  SpectralAxis(const CsvHeading& heading, std::span<const csv::Line> remarks, const Vacuum& vacuum,
               const std::optional<SpectralAxis>& above)
      : quantity_(quantity_of(heading)), speed_(vacuum.speed) {
    if (!is_spectral(quantity_) && quantity_ != Optical::unknown)
      heading.fail(
          "stands over the column that must be a wavelength, an energy, a frequency or a wavenumber");
    std::optional<Unit> unit = heading.unit(UnitKind::spectrum, vacuum);
    if (!unit) unit = remarked_unit(remarks, vacuum);
    if (!unit && above) unit = above->unit_;
    unit_ = unit ? *unit : usual_unit(heading);
    const bool is_length = unit_.dimension == dimension::length;
    if (quantity_ == Optical::wavelength ? !is_length : is_length && fit_as_axis(heading) == 2)
      heading.fail("does not agree with the unit that is given for it");
    if (quantity_ == Optical::angular_frequency && speed_ != 1 && unit_.dimension == dimension::frequency &&
        unit_.factor == 1)
      heading.fail("may mean cycles or radians; head the column 'frequency', or give it in rad/s");
  }

  [[nodiscard]] double frequency_at(double number) const {
    const double value = unit_.to_si(number);
    if (unit_.dimension == dimension::length) return speed_ / value;
    return unit_.dimension == wavenumber ? speed_ * value : value;
  }

 private:
  static std::optional<Unit> remarked_unit(std::span<const csv::Line> remarks, const Vacuum& vacuum) {
    const std::optional<CsvHeading> stated =
        csv::stated_unit(remarks, UnitKind::spectrum,
                         {"wavelength", "wavelengths", "wl", "lambda", "λ", "energy", "energies", "frequency",
                          "frequencies", "wavenumber", "vs"});
    if (stated) return stated->unit(UnitKind::spectrum, vacuum);
    for (const CsvHeading& mentioned : csv::mentioned_units(remarks, UnitKind::spectrum)) {
      if (mentioned.unit(UnitKind::spectrum)->to_si(1) == 1e-6) continue;
      throw InputError(
          mentioned.location(),
          fmt::format("{} may be the unit of the table's axis; say so or not with a heading such as "
                      "'wavelength (um)' or 'energy (eV)'",
                      in_quotes(mentioned.title())));
    }
    return std::nullopt;
  }

  [[nodiscard]] Unit usual_unit(const CsvHeading& heading) const {
    if (fit_as_axis(heading) != 2) return speed_ == 1 ? Unit{dimension::length} : *find_unit("um");
    if (speed_ != 1)
      heading.fail("needs a unit, as in 'energy (eV)', 'frequency (THz)' or 'wavenumber (1/cm)'");
    if (quantity_ == Optical::angular_frequency) return {dimension::frequency, 1 / (2 * std::numbers::pi)};
    if (lower_case(heading.title()).find('f') != 0)
      heading.fail("needs 'units: si'; a normalized table has wavelengths or frequencies");
    return {dimension::frequency};
  }

  Optical quantity_;
  double speed_;
  Unit unit_;
};

/// Checks the heading of a column that may have been chosen by its position alone.
void check_heading(const CsvHeading& heading, Optical constant, Diagnostics& diagnostics) {
  const Optical quantity = quantity_of(heading);
  if (quantity == constant || heading.title().empty()) return;
  if (quantity != Optical::unknown) {
    heading.fail(fmt::format(
        "stands over the column that would be {}, but says something else. The table must have n, "
        "n and k, e1, or e1 and e2, as plain numbers",
        symbol_of(constant)));
  }
  diagnostics.warn(heading.location(),
                   fmt::format("the column {} is taken as {} by its position; {}", in_quotes(heading.title()),
                               symbol_of(constant), heading_advice));
}

/// What a column of relative permeability holds in vacuum: 1 for its real part, and 0 for its imaginary part.
/// Empty for any other column, such as an absorption coefficient "mu (1/cm)" or an uncertainty "u(n)".
std::optional<double> permeability_of_vacuum(const CsvHeading& heading) {
  if (quantity_of(heading) != Optical::unknown && quantity_of(heading) != Optical::other) return std::nullopt;
  std::string title = lower_case(heading.title());
  for (const char* mu : {"\u00B5", "\u03BC"}) title = replaced(title, mu, "mu");
  for (const char* prime : {"′", "’"}) title = replaced(title, prime, "'");
  for (const char* primes : {"″", "”", "\"", "''", "₂"}) title = replaced(title, primes, "2");
  const std::vector<std::string_view> words = split_words(title, " _-.()[]'12");
  const auto has = [&](std::initializer_list<std::string_view> names) {
    return std::ranges::any_of(words, [&](std::string_view word) { return is_any_of(word, names); });
  };
  const bool has_part = title.find_first_of("'12") != std::string::npos || has({"re", "real", "im", "imag"});
  if (heading.has_unit(UnitKind::spectrum) ||
      !(has({"mu", "mu₁", "mur", "mui", "permeability"}) ||
        (has({"u", "ur"}) && has_part && !has({"n", "k", "e", "eps"}))))
    return std::nullopt;
  return title.ends_with('2') || has({"mui", "i", "im", "imag", "imaginary", "tan", "loss"}) ? 0 : 1;
}

/// Refuses a magnetic material, whose permeability would otherwise be dropped with the spare columns.
void require_nonmagnetic(const CsvTable& table) {
  for (std::size_t column = 0; column < table.layout().headings.size(); ++column) {
    const CsvHeading heading = table.heading(column);
    const std::optional<double> neutral = permeability_of_vacuum(heading);
    if (!neutral) continue;
    table.for_rows([&](const CsvTable::Cells& cells, const Location& /*where*/) {
      if (column < cells.size() && csv::number_in(cells[column]).value_or(*neutral) != *neutral)
        heading.fail("is a permeability, which a table cannot give; delete the column to use the rest alone");
    });
  }
}

}  // namespace

OpticalCurves read_optical_table(const std::string& text, const Value& file, const Vacuum& vacuum,
                                 Diagnostics& diagnostics) {
  constexpr int most_tables = 100;
  const auto knows = [](const CsvHeading& heading) {
    const Optical quantity = quantity_of(heading);
    return quantity != Optical::unknown && quantity != Optical::other;
  };
  OpticalCurves curves;
  std::optional<SpectralAxis> axis;
  std::optional<CsvTable> table(std::in_place, text, file.text(),
                                csv::Search{"wavelength, n and k", knows, 3});
  for (int count = 0; table; ++count) {
    if (count == most_tables) file.fail(fmt::format("has more than {} header rows", most_tables));
    std::optional<CsvTable> next = table->split_off_next();
    require_nonmagnetic(*table);
    const OpticalConstants constants = constants_in(*table);
    std::vector<CsvColumn> wanted{{"wavelength", fit_as_axis}};
    for (const Optical constant : constants)
      wanted.push_back({symbol_of(constant),
                        [=](const CsvHeading& heading) { return int{quantity_of(heading) == constant}; }});
    const auto [indices, headings, rows] = table->read(wanted);
    const auto is_unknown = [](const CsvHeading& heading) {
      return !heading.title().empty() && quantity_of(heading) == Optical::unknown;
    };
    if (const auto unknown = std::ranges::find_if(headings, is_unknown);
        unknown != headings.end() && !std::ranges::is_sorted(indices))
      unknown->fail(
          fmt::format("is not known, and the columns are not in the usual order; {}", heading_advice));
    axis = SpectralAxis(headings[0], table->layout().remarks, vacuum, axis);
    if (count > 0 && curves.is_permittivity != is_of_permittivity(constants[0]))
      headings[1].fail("mixes the index and the permittivity in one file");
    curves.is_permittivity = is_of_permittivity(constants[0]);
    for (std::size_t i = 0; i < constants.size(); ++i) {
      check_heading(headings[1 + i], constants[i], diagnostics);
      const bool is_real = constants[i] == Optical::n || constants[i] == Optical::e1;
      for (const auto& [values, location] : rows)
        (is_real ? curves.real : curves.imaginary)
            .push_back({axis->frequency_at(values[0]), values[1 + i], location});
    }
    table = std::move(next);
  }
  return curves;
}

}  // namespace stencilsim::fdtd
