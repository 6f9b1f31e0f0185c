// A wavelength in vacuum may stand wherever a frequency does.
#pragma once

#include <optional>
#include <vector>

#include "solver/case/schema/schema.hpp"
#include "solver/case/schema/value.hpp"
#include "solver/run/model.hpp"

namespace stencilsim::fdtd {

/// `frequency` and `wavelength`.
schema::Keys frequency_keys(const std::string& help);
std::optional<double> find_frequency(const Value& record, double light_speed);
/// One of the two is required.
double read_frequency(const Value& record, double light_speed);

struct Frequencies {
  std::vector<double> values;
  /// As the user gave them, or empty.
  std::vector<double> wavelengths;

  /// A table's columns, from `frequency` on.
  [[nodiscard]] std::vector<std::string> columns(const std::vector<std::string>& results) const;
  /// In wavelength, if the user gave wavelengths.
  [[nodiscard]] ChartAxis axis(const OutputSpec& spec) const;
  void add_row(std::size_t index, std::initializer_list<double> results, std::vector<double>& rows) const;
};

/// `frequencies` and `wavelengths`.
schema::Keys frequencies_keys();
Frequencies read_frequencies(const Value& record, double light_speed);

}  // namespace stencilsim::fdtd
