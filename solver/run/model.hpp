// All that the time loop knows of an equation.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "kernels/core/device.hpp"
#include "solver/geometry/mesh.hpp"
#include "solver/output/archive.hpp"
#include "solver/output/frame_file.hpp"
#include "solver/output/summary.hpp"
#include "solver/pictures/sketch.hpp"
#include "solver/run/timetable.hpp"

namespace stencilsim {

/// The solution stopped being finite, or grows without bound.
class BlowUp : public std::runtime_error {
 public:
  BlowUp(double time, std::optional<Point> place, std::string_view cause);
};

/// A state on a device. The ranks of the device's team share it, and all of them make each call.
class Model {
 public:
  virtual ~Model() = default;

  [[nodiscard]] virtual Counters counters() const = 0;
  /// Of the outline's points.
  [[nodiscard]] virtual Rows own_rows() const = 0;
  /// How many it is streamed in.
  [[nodiscard]] virtual int slabs() const = 0;
  [[nodiscard]] virtual std::optional<std::string> method() const { return std::nullopt; }

  /// Goes toward a time that the timeline lands on, with about `effort` updates of the grid at most. Returns
  /// whether it is there, and can be looked at. The effort changes no result. Throws BlowUp.
  virtual bool advance_toward(double stop, int effort) = 0;

  /// Whether it has reached an end of its own before the timeline's. It can then be looked at.
  [[nodiscard]] virtual bool has_ended_early() const { return false; }

  /// Has the device write a window of one of OutputSpec::fields to its own memory. The window lies in
  /// own_rows().
  virtual void pack(int field, const Window& window, std::byte* out) = 0;

  /// For benchmarks: fills a state that starts at 0 with noise. Zeros take less power, and can run faster.
  virtual void randomize() {}

  /// All that it needs, beside its case, to go on with the same bits. It may be called after any advance.
  virtual void serialize(const Archive& archive) = 0;
};

/// What a monitor has to say once the run is over.
struct Findings {
  std::vector<double> rows = {};
  std::vector<WholeFile> files = {};
  std::optional<PlanesFile> planes = {};
  std::vector<std::string> warnings = {};
};

/// Writes one table.
class Monitor {
 public:
  explicit Monitor(TableFormat table) : table_(std::move(table)) {}
  virtual ~Monitor() = default;

  [[nodiscard]] const TableFormat& table() const { return table_; }

  /// When the model has to stop for it next. One that lives on taps needs no stop.
  [[nodiscard]] virtual std::optional<double> next_stop() const { return std::nullopt; }
  /// Appends its new rows. It is called after every advance, with the time up to which all is known.
  virtual void collect(double /*now*/, std::vector<double>& /*rows*/) {}
  /// After the last step: whether long work is left before finish().
  [[nodiscard]] virtual bool has_work() const { return false; }
  /// Does a short part of it, which serialize() then stores.
  virtual void work(int /*threads*/) {}
  /// It changes nothing that serialize() stores.
  virtual Findings finish() { return {}; }

  /// A resumed run's table already has the rows up to this time.
  virtual void skip_until(double /*time*/) {}
  virtual void serialize(const Archive& /*archive*/) {}

 private:
  TableFormat table_;
};

struct Simulation {
  std::unique_ptr<Model> model;
  std::vector<std::unique_ptr<Monitor>> monitors;
  /// Warnings and notes that only the set-up could find.
  Diagnostics remarks;
};

/// A run that comes first, on the same timeline. It writes nothing, and leaves its results with the problem.
struct ReferenceRun {
  std::function<Simulation(Device&)> set_up;
  std::function<void(const Archive&)> serialize_results;
};

/// What a model's output looks like.
struct OutputSpec {
  Mesh mesh;
  Timeline timeline;
  Precision precision = Precision::float32;
  /// The main one is first.
  std::vector<Quantity> fields;
  /// Where in a cell they lie: 0 on nodes, ½ at centres.
  double offset = 0;
  /// What setup.h5 holds.
  Quantity setup;
  std::string length_unit = "1";
  std::string time_unit = "1";
  /// Whether the fields swing around 0.
  bool has_waves = false;
  std::vector<TableFormat> tables;

  /// The SI unit in a case that has units, and otherwise "1".
  [[nodiscard]] std::string unit(const char* si) const { return time_unit == "s" ? si : "1"; }
  [[nodiscard]] ChartAxis time_axis() const { return {{"time"}, time_unit}; }
};

/// What a run would be like.
struct Estimate {
  /// In words.
  std::string step;
  std::string resolution;
  /// What the model takes on its device, and how much of that a checkpoint holds.
  double device_bytes = 0;
  double state_bytes = 0;
  /// As in Simulation.
  Diagnostics remarks = {};
  /// The main field at t = 0, for a model that does not start at rest.
  std::optional<pictures::Plane> initial = {};
  /// What else follows from the case: a name, and words.
  std::vector<std::pair<std::string, std::string>> facts = {};
};

/// A valid case of one model.
class Problem {
 public:
  virtual ~Problem() = default;

  [[nodiscard]] virtual const OutputSpec& output_spec() const = 0;
  /// Throws DeviceError if it does not fit, and InputError for what only the grid's values show.
  [[nodiscard]] virtual Simulation set_up(Device& device) const = 0;
  [[nodiscard]] virtual std::vector<ReferenceRun> reference_runs() const { return {}; }
  /// What has been corrected in this case's equations since a format of checkpoint, such as "the absorber". A
  /// state from before then is no start for them.
  [[nodiscard]] virtual std::optional<std::string> corrected_since(std::int64_t /*format*/) const {
    return std::nullopt;
  }
  /// Gives OutputSpec::setup at any point, on any thread.
  [[nodiscard]] virtual std::function<float(int x, int y)> setup_values(int threads) const = 0;
  /// Adds what lies at a window's points, if the model has materials.
  virtual void sketch_materials(const Window& /*window*/, pictures::Sketch& /*sketch*/) const {}
  /// Does the work of set_up() that allocates no fields, and throws as that would. The initial field is
  /// at the window's points.
  [[nodiscard]] virtual Estimate estimate(const Window& window, const Device& device) const = 0;
};

}  // namespace stencilsim
