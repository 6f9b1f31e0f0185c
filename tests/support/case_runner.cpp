#include "tests/support/case_runner.hpp"

#include <hdf5_hl.h>

#include <cmath>
#include <cstdlib>
#include <sstream>

#include "kernels/dispatch.hpp"
#include "solver/models.hpp"
#include "solver/output/hdf5_handle.hpp"
#include "solver/run/folder_sink.hpp"
#include "solver/run/run.hpp"

namespace stencilsim {

namespace fs = std::filesystem;

namespace {

Column points_of(const Scale& scale) {
  Column points(scale.count);
  for (int i = 0; i < scale.count; ++i) points[i] = scale.first + i * scale.step;
  return points;
}

}  // namespace

Table Results::table(const std::string& monitor) const {
  Table table;
  if (memory) {
    const MemoryTable& rows = memory->tables.at(monitor);
    for (const std::string& column : rows.columns()) table[column] = rows.column(column);
    return table;
  }
  std::istringstream lines(read_file(folder->path() / (monitor + ".csv")));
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
  if (memory) return memory->frames ? static_cast<int>(memory->frames->planes.size()) : 0;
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
  if (index < 0) index += frame_count();
  if (memory) {
    const FieldStack& frames = memory->frames.value();
    const double time = frames.planes.at(index);
    const Column all = frames.values(field);
    const std::ptrdiff_t points = std::ssize(all) / frame_count();
    return {time, points_of(frames.format.x), points_of(frames.format.y),
            Column(all.begin() + index * points, all.begin() + (index + 1) * points)};
  }
  const std::string file = file_names::frame(index);
  return {dataset(file, "time").at(0), dataset(file, "x"), dataset(file, "y"), dataset(file, field)};
}

Case read_for_cpu(const std::string& yaml, const Overrides& overrides) {
  static const std::unique_ptr<Device> cpu = open_device(DeviceKind::cpu);
  return read_case(yaml, "case.yaml", overrides, models(), []() -> Device& { return *cpu; });
}

Summary run_in_folder(const Case& job, Device& device, const FolderChoice& folder,
                      const RunRequest& request) {
  FolderSink sink(job, device.team(), folder, request);
  return run_case(job, device, sink, request);
}

Results run_in_memory(const Case& job, Device& device) {
  MemorySink sink(device.team());
  const Summary summary = run_case(job, device, sink);
  return {nullptr, summary, std::make_shared<RunResults>(std::move(sink.results()))};
}

Results run_on(Device& device, const std::string& yaml, const Overrides& overrides,
               const std::string& source) {
  const auto folder = std::make_shared<Scratch>();
  const Case job = read_case(yaml, source, overrides, models(), [&]() -> Device& { return device; });
  return {folder, run_in_folder(job, device, {folder->path()})};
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
  const std::unique_ptr<Device> device = open_device(DeviceKind::reference);
  return run_in_memory(
      read_case(yaml, "case.yaml", overrides, models(), [&]() -> Device& { return *device; }), *device);
}

Results run_example_on(Device& device, const std::string& name, const Overrides& overrides) {
  const fs::path file = fs::path(STENCILSIM_CONFIGS) / (name + ".yaml");
  return run_on(device, read_file(file), overrides, file);
}

Results CaseTest::run_example(const std::string& name, const Overrides& overrides) {
  return run_example_on(*open(), name, overrides);
}

}  // namespace stencilsim
