// A wavelength in vacuum may stand wherever a frequency does.
#pragma once

#include <optional>
#include <vector>

#include "solver/case/schema/schema.hpp"
#include "solver/case/schema/value.hpp"
#include "solver/run/model.hpp"

namespace stencilsim::fdtd {

/// The keys `frequency` and `wavelength`. `help` describes the first.
schema::Keys frequency_keys(const std::string& help);
std::optional<double> find_frequency(const Value& record, double light_speed);
/// Like find_frequency(), but throws if neither key is given.
double read_frequency(const Value& record, double light_speed);

struct Frequencies {
  std::vector<double> values;
  /// Empty unless the user gave wavelengths.
  std::vector<double> wavelengths;

  /// A table's column names: `frequency`, the results, and `wavelength` if the user gave wavelengths.
  [[nodiscard]] std::vector<std::string> columns(const std::vector<std::string>& results) const;
  /// A chart's horizontal axis: the wavelength if the user gave wavelengths, else the frequency.
  [[nodiscard]] ChartAxis axis(const OutputSpec& spec) const;
  void add_row(std::size_t index, const std::vector<double>& results, std::vector<double>& rows) const;
};

/// The keys `frequencies` and `wavelengths`.
schema::Keys frequencies_keys();
Frequencies read_frequencies(const Value& record, double light_speed);

}  // namespace stencilsim::fdtd
