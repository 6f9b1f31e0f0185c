#include "solver/fdtd/grid/frequency.hpp"

#include <cmath>

namespace stencilsim::fdtd {
namespace {

constexpr double max_frequencies = 1e5;

schema::Type several(Dimension of) {
  using namespace schema;
  const Type one = number(of, positive);
  return either(
      {one, list(one, 1, max_frequencies),
       record({required("from", one, "The first value of the range."),
               required("to", one, "The last value of the range."),
               required("count", integer(1, max_frequencies), "The number of evenly spaced values.")})});
}

std::vector<double> read_several(const Value& value) {
  if (value.kind() == Value::Kind::scalar) return {value.number()};
  std::vector<double> numbers;
  if (value.kind() == Value::Kind::list) {
    for (const Value& item : value.items()) numbers.push_back(item.number());
    return numbers;
  }
  const double count = value["count"].number();
  if (count == 1 && value["from"].number() != value["to"].number())
    value["count"].fail("must be at least 2, to include both ends");
  for (int i = 0; i < count; ++i)
    numbers.push_back(std::lerp(value["from"].number(), value["to"].number(), i == 0 ? 0 : i / (count - 1)));
  return numbers;
}

}  // namespace

schema::Keys frequency_keys(const std::string& help) {
  using namespace schema;
  return {optional("frequency", number(dimension::frequency, positive), help),
          optional("wavelength", number(dimension::length, positive),
                   "The wavelength in vacuum, in place of frequency.")};
}

std::optional<double> find_frequency(const Value& record, double light_speed) {
  const Value* given = record.one_of({"frequency", "wavelength"});
  if (given == nullptr) return std::nullopt;
  return given->key() == "frequency" ? given->number() : light_speed / given->number();
}

double read_frequency(const Value& record, double light_speed) {
  if (const std::optional<double> frequency = find_frequency(record, light_speed)) return *frequency;
  record.fail("needs a frequency or a wavelength");
}

std::vector<std::string> Frequencies::columns(const std::vector<std::string>& results) const {
  std::vector<std::string> names{"frequency"};
  names.insert(names.end(), results.begin(), results.end());
  if (!wavelengths.empty()) names.emplace_back("wavelength");
  return names;
}

ChartAxis Frequencies::axis(const OutputSpec& spec) const {
  if (wavelengths.empty()) return {{"frequency"}, spec.unit("Hz")};
  return {{"wavelength"}, spec.length_unit};
}

void Frequencies::add_row(std::size_t index, const std::vector<double>& results,
                          std::vector<double>& rows) const {
  rows.push_back(values[index]);
  rows.insert(rows.end(), results.begin(), results.end());
  if (!wavelengths.empty()) rows.push_back(wavelengths[index]);
}

schema::Keys frequencies_keys() {
  return {schema::optional("frequencies", several(dimension::frequency),
                           "The frequencies of the DFT: one, a list, or {from, to, count}."),
          schema::optional("wavelengths", several(dimension::length),
                           "The wavelengths in vacuum, in place of frequencies.")};
}

Frequencies read_frequencies(const Value& record, double light_speed) {
  const Value* given = record.one_of({"frequencies", "wavelengths"});
  if (given == nullptr) record.fail("needs frequencies or wavelengths");
  if (given->key() == "frequencies") return {read_several(*given), {}};
  Frequencies frequencies{{}, read_several(*given)};
  for (const double wavelength : frequencies.wavelengths)
    frequencies.values.push_back(light_speed / wavelength);
  return frequencies;
}

}  // namespace stencilsim::fdtd
