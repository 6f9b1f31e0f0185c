#include "solver/geometry/arrays/hdf5_values.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <vector>

#include "solver/case/tables/csv_lines.hpp"
#include "solver/case/tables/spelt_units.hpp"
#include "solver/case/text/words.hpp"
#include "solver/geometry/arrays/array_file.hpp"
#include "solver/output/hdf5_handle.hpp"

namespace stencilsim {
namespace {

using hdf5::checked;
using hdf5::Handle;

hssize_t count_in(hid_t attribute) {
  return checked(H5Sget_simple_extent_npoints(Handle(H5Aget_space(attribute), H5Sclose)));
}

/// The names of the attributes that are one of `spellings`, but for letter case and word breaks.
std::vector<std::string> attributes_spelt(hid_t object, std::initializer_list<std::string_view> spellings) {
  std::vector<std::string> names;
  const auto add = [](hid_t /*object*/, const char* name, const H5A_info_t* /*about*/,
                      void* found) -> herr_t {
    static_cast<std::vector<std::string>*>(found)->emplace_back(name);
    return 0;
  };
  checked(H5Aiterate2(object, H5_INDEX_NAME, H5_ITER_INC, nullptr, add, &names));
  std::erase_if(names, [&](const std::string& name) {
    return !is_any_of(fmt::format("{}", fmt::join(split_words(lower_case(name), "_- "), "")), spellings);
  });
  return names;
}

/// An attribute's value, if that is one number, stored as such or as text.
std::optional<double> lone_number(hid_t object, const std::string& name) {
  const Handle attribute(H5Aopen(object, name.c_str(), H5P_DEFAULT), H5Aclose);
  if (count_in(attribute) != 1) return std::nullopt;
  double value = 0;
  if (H5Aread(attribute, H5T_NATIVE_DOUBLE, &value) >= 0) return value;
  return csv::number_in(text_attribute(object, name.c_str()));
}

/// Refuses an attribute that is like the `standard` one, unless that is there too. A `gain` may multiply or
/// divide, a `scale` may be a pixel's size, and either may have been applied already.
void refuse_lookalikes(hid_t dataset, const std::string& standard, double neutral,
                       std::initializer_list<std::string_view> spellings) {
  if (!attributes_spelt(dataset, {replaced(standard, "_", "")}).empty()) return;
  for (const std::string& name : attributes_spelt(dataset, spellings)) {
    if (const double value = lone_number(dataset, name).value_or(neutral); value != neutral) {
      throw ArrayFileError(fmt::format(
          "its attribute {} is {}, which may or may not apply to the values; rename it {} if it does, and "
          "otherwise delete it",
          in_quotes(name), value, standard));
    }
  }
}

/// How a dataset's numbers are stored.
class Packing {
 public:
  explicit Packing(hid_t dataset)
      : dataset_(dataset),
        type_(H5Dget_type(dataset), H5Tclose),
        is_float32_(H5Tget_class(type_) == H5T_FLOAT && H5Tget_size(type_) == sizeof(float)),
        wrap_(H5Tget_class(type_) == H5T_INTEGER && lower_case(text_attribute(dataset, "_Unsigned")) == "true"
                  ? std::ldexp(1.0, 8 * static_cast<int>(H5Tget_size(type_)))
                  : 0),
        scale_(in_any_spelling("scalefactor").value_or(1)),
        offset_(in_any_spelling("addoffset").value_or(0)),
        missing_(numbers("missing_value")) {
    if (const std::optional<double> fill = single("_FillValue") ? single("_FillValue") : default_fill())
      missing_.push_back(*fill);
    for (const std::string& name :
         attributes_spelt(dataset, {"fillvalue", "missingvalue", "nodata", "nodatavalue", "nodatavals"})) {
      if (const std::optional<double> value = lone_number(dataset, name)) missing_.push_back(*value);
    }
    const std::vector<double> range = numbers("valid_range");
    if (!range.empty() && range.size() != 2)
      throw ArrayFileError("its attribute valid_range is not two numbers");
    lowest_ = as_stored(range.empty() ? single("valid_min").value_or(-HUGE_VAL) : range[0]);
    highest_ = as_stored(range.empty() ? single("valid_max").value_or(HUGE_VAL) : range[1]);
    for (double& value : missing_) value = as_stored(value);
  }

  [[nodiscard]] double unpacked(double read) const {
    const double value = as_stored(read);
    if (value < lowest_ || value > highest_ || std::ranges::count(missing_, value) > 0) return NAN;
    return scale_ == 1 && offset_ == 0 ? value : value * scale_ + offset_;
  }

 private:
  /// Converts a number to the dataset's stored type, since an attribute may have another type than the values
  /// that it is compared with.
  [[nodiscard]] double as_stored(double value) const {
    if (is_float32_) return static_cast<float>(value);
    return value < 0 ? value + wrap_ : value;
  }

  [[nodiscard]] std::vector<double> numbers(const char* name) const {
    if (checked(H5Aexists(dataset_, name)) == 0) return {};
    const Handle attribute(H5Aopen(dataset_, name, H5P_DEFAULT), H5Aclose);
    std::vector<double> values(count_in(attribute));
    if (values.empty() || H5Aread(attribute, H5T_NATIVE_DOUBLE, values.data()) < 0)
      throw ArrayFileError(fmt::format("its attribute {} is not a number", name));
    return values;
  }

  [[nodiscard]] std::optional<double> single(const char* name) const {
    const std::vector<double> values = numbers(name);
    if (values.size() > 1) throw ArrayFileError(fmt::format("its attribute {} is not one number", name));
    return values.empty() ? std::nullopt : std::optional(values[0]);
  }

  [[nodiscard]] std::optional<double> in_any_spelling(std::string_view spelling) const {
    std::optional<double> value;
    for (const std::string& name : attributes_spelt(dataset_, {spelling})) {
      if (value && value != single(name.c_str()))
        throw ArrayFileError(
            fmt::format("it has the attribute {} in two spellings, with different values", name));
      value = single(name.c_str());
    }
    return value;
  }

  /// What the netCDF library leaves where nothing was written. Bytes have no value to spare for that.
  [[nodiscard]] std::optional<double> default_fill() const {
    if (H5Aexists_by_name(dataset_, "/", "_NCProperties", H5P_DEFAULT) <= 0 || H5Tget_size(type_) == 1)
      return std::nullopt;
    double fill = 0;
    H5Pget_fill_value(Handle(H5Dget_create_plist(dataset_), H5Pclose), H5T_NATIVE_DOUBLE, &fill);
    return fill == 0 ? std::nullopt : std::optional(fill);
  }

  hid_t dataset_;
  Handle type_;
  bool is_float32_;
  /// What to add to a negative value, if unsigned integers are stored in a signed type. Otherwise 0.
  double wrap_;
  double scale_;
  double offset_;
  std::vector<double> missing_;
  double lowest_ = 0;
  double highest_ = 0;
};

}  // namespace

std::string text_attribute(hid_t object, const char* name) {
  if (checked(H5Aexists(object, name)) == 0) return "";
  const Handle attribute(H5Aopen(object, name, H5P_DEFAULT), H5Aclose);
  const Handle type(H5Aget_type(attribute), H5Tclose);
  const std::size_t count = count_in(attribute);
  if (H5Tget_class(type) != H5T_STRING || count == 0) return "";
  std::vector<std::string> texts;
  if (checked(H5Tis_variable_str(type)) == 0) {
    const std::size_t size = H5Tget_size(type);
    std::string padded(count * size, '\0');
    checked(H5Aread(attribute, type, padded.data()));
    for (std::size_t i = 0; i < count; ++i)
      texts.emplace_back(&padded[i * size], strnlen(&padded[i * size], size));
  } else {
    std::vector<char*> allocated(count);
    checked(H5Aread(attribute, type, static_cast<void*>(allocated.data())));
    for (char* text : allocated) {
      texts.emplace_back(text == nullptr ? "" : text);
      H5free_memory(text);
    }
  }
  return fmt::format("{}", fmt::join(texts, ","));
}

bool holds_real_numbers(hid_t dataset) {
  const H5T_class_t kind = H5Tget_class(Handle(H5Dget_type(dataset), H5Tclose));
  // MATLAB keeps its text and its objects as integers.
  const std::string of_matlab = text_attribute(dataset, "MATLAB_class");
  return (kind == H5T_FLOAT || kind == H5T_INTEGER || kind == H5T_ENUM) &&
         (is_any_of(of_matlab, {"", "double", "single", "logical"}) || of_matlab.starts_with("int") ||
          of_matlab.starts_with("uint"));
}

void read_unpacked(hid_t dataset, std::span<double> values) {
  const Packing packing(dataset);
  checked(H5Dread(dataset, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, values.data()));
  for (double& value : values) value = packing.unpacked(value);
}

void read_quantity(hid_t dataset, std::span<double> values) {
  refuse_lookalikes(dataset, "scale_factor", 1,
                    {"scale", "scaling", "scalingfactor", "gain", "slope", "multiplier"});
  refuse_lookalikes(dataset, "add_offset", 0, {"offset", "intercept"});
  read_unpacked(dataset, values);
  const auto says_percent = [&](const std::string& name) {
    return is_percent(text_attribute(dataset, name.c_str()));
  };
  if (std::ranges::none_of(attributes_spelt(dataset, {"unit", "units"}), says_percent)) return;
  for (double& value : values) value /= 100;
}

}  // namespace stencilsim
