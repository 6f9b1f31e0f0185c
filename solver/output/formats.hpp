// What the output needs to know about a run's numbers.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "solver/output/chart.hpp"
#include "solver/output/destination.hpp"

namespace stencilsim {

/// The format number that every stored file carries. Checkpoints have their own.
inline constexpr int format_version = 1;

/// A file could not be written.
class OutputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

enum class Precision : std::uint8_t { float32, float64 };

constexpr int bytes_of(Precision precision) { return precision == Precision::float32 ? 4 : 8; }

struct Quantity {
  std::string name;
  std::string unit;
};

/// Evenly spaced points along one axis.
struct Scale {
  int count = 0;
  double first = 0;
  double step = 0;

  [[nodiscard]] double at(int index) const { return first + index * step; }
  [[nodiscard]] std::vector<double> points() const {
    std::vector<double> all(count);
    for (int i = 0; i < count; ++i) all[i] = at(i);
    return all;
  }
};

struct FrameFormat {
  std::vector<Quantity> fields;
  Precision precision = Precision::float32;
  Scale x;
  Scale y;
  std::string length_unit;
  std::string time_unit;
  bool compress = false;
  std::optional<Scale> z = {};

  /// The scales by their names, from the slowest axis of a dataset to the fastest.
  [[nodiscard]] std::vector<std::pair<const char*, Scale>> scales() const {
    if (z) return {{"z", *z}, {"y", y}, {"x", x}};
    return {{"y", y}, {"x", x}};
  }
  [[nodiscard]] int rows() const { return y.count * (z ? z->count : 1); }
  [[nodiscard]] std::size_t field_bytes() const {
    return std::size_t{1} * x.count * rows() * bytes_of(precision);
  }
  [[nodiscard]] std::size_t frame_bytes() const { return field_bytes() * fields.size(); }

  /// The format of another quantity on the same points.
  [[nodiscard]] FrameFormat holding(const Quantity& quantity, Precision stored_as) const {
    FrameFormat other = *this;
    other.fields = {quantity};
    other.precision = stored_as;
    return other;
  }
};

/// What a monitor writes.
struct TableFormat {
  std::string name;
  /// A monitor without columns has no CSV file.
  std::vector<std::string> columns;
  /// The endings of the monitor's other files, such as ".h5".
  std::vector<std::string> other_suffixes = {};
  Chart chart = {};
  /// Roughly how many bytes the monitor's files will take.
  double bytes = 0;

  [[nodiscard]] std::string file() const { return name + ".csv"; }
  [[nodiscard]] std::string picture() const { return name + ".png"; }
};

/// A file that is written whole, by a function that is told where.
struct WholeFile {
  std::string name;
  std::function<void(const Destination&)> write;
};

}  // namespace stencilsim
