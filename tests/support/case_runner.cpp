#include "tests/support/case_runner.hpp"

#include <hdf5_hl.h>

#include <cmath>
#include <cstdlib>
#include <sstream>

#include "kernels/dispatch.hpp"
#include "solver/models.hpp"
#include "solver/output/folder.hpp"
#include "solver/output/hdf5_handle.hpp"
#include "solver/run/run.hpp"

namespace stencilsim {

namespace fs = std::filesystem;

Table Results::table(const std::string& monitor) const {
  std::istringstream lines(read_file(folder->path() / (monitor + ".csv")));
  Table table;
  std::vector<std::string> names;
  for (std::string line; getline(lines, line);) {
    const bool is_header = names.empty();
    std::istringstream cells(line);
    std::size_t column = 0;
    for (std::string cell; getline(cells, cell, ','); ++column) {
      if (is_header) names.push_back(cell);
      Column& values = table[names.at(column)];
      if (!is_header) values.push_back(std::strtod(cell.c_str(), nullptr));
    }
  }
  return table;
}

int Results::frame_count() const {
  int count = 0;
  while (exists(folder->path() / file_names::frame(count))) ++count;
  return count;
}

Column Results::dataset(const std::string& file, const std::string& name) const {
  const hdf5::Handle opened(H5Fopen((folder->path() / file).c_str(), H5F_ACC_RDONLY, H5P_DEFAULT), H5Fclose);
  const hdf5::Handle data(H5Dopen2(opened, name.c_str(), H5P_DEFAULT), H5Dclose);
  Column values(H5Sget_simple_extent_npoints(hdf5::Handle(H5Dget_space(data), H5Sclose)));
  hdf5::checked(H5Dread(data, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, values.data()));
  return values;
}

Frame Results::frame(const std::string& field, int index) const {
  const std::string file = file_names::frame(index < 0 ? frame_count() + index : index);
  return {dataset(file, "time").at(0), dataset(file, "x"), dataset(file, "y"), dataset(file, field)};
}

Case read_for_cpu(const std::string& yaml, const Overrides& overrides) {
  static const std::unique_ptr<Device> cpu = open_device(DeviceKind::cpu);
  return read_case(yaml, "case.yaml", overrides, models(), []() -> Device& { return *cpu; });
}

Results run_on(Device& device, const std::string& yaml, const Overrides& overrides,
               const std::string& source) {
  const auto folder = std::make_shared<Scratch>();
  return {folder, run_case(read_case(yaml, source, overrides, models(), [&]() -> Device& { return device; }),
                           device, {.folder = folder->path()})};
}

std::string errors_of(const std::string& yaml, const Overrides& overrides) {
  try {
    const Case job = read_for_cpu(yaml, overrides);
    const std::unique_ptr<Device> device = open_device(DeviceKind::cpu);
    const Simulation simulation = job.problem->set_up(*device);
    return "";
  } catch (const InputError& error) {
    return error.what();
  }
}

std::string warnings_of(const std::string& yaml, const Overrides& overrides) {
  const Case job = read_for_cpu(yaml, overrides);
  std::string text;
  for (const std::string& warning : job.diagnostics.warnings()) text += warning + '\n';
  const std::unique_ptr<Device> device = open_device(DeviceKind::cpu);
  const Simulation simulation = job.problem->set_up(*device);
  for (const std::string& warning : simulation.remarks.warnings()) text += warning + '\n';
  return text;
}

double largest_magnitude(std::span<const double> values) {
  return largest_difference(values, Column(values.size()));
}

double largest_difference(std::span<const double> a, std::span<const double> b) {
  double largest = a.size() == b.size() && !a.empty() ? 0 : HUGE_VAL;
  for (std::size_t i = 0; i < std::min(a.size(), b.size()); ++i) {
    largest = std::max(largest, std::isnan(a[i] - b[i]) ? HUGE_VAL : std::abs(a[i] - b[i]));
  }
  return largest;
}

Results CaseTest::run(const std::string& yaml, const Overrides& overrides) {
  return run_on(*open(), yaml, overrides);
}

Results CaseTest::run_on_reference(const std::string& yaml, const Overrides& overrides) {
  return run_on(*open_device(DeviceKind::reference), yaml, overrides);
}

Results run_example_on(Device& device, const std::string& name, const Overrides& overrides) {
  const fs::path file = fs::path(STENCILSIM_CONFIGS) / (name + ".yaml");
  return run_on(device, read_file(file), overrides, file);
}

Results CaseTest::run_example(const std::string& name, const Overrides& overrides) {
  return run_example_on(*open(), name, overrides);
}

}  // namespace stencilsim
