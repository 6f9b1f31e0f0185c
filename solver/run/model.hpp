// All that the time loop knows of an equation.
#pragma once

#include <functional>
#include <map>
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
  /// `place` is in words, or empty.
  BlowUp(double time, const std::string& place, std::string_view cause);
};

/// A state on a device. The ranks of the device's team share it, and all of them make each call.
class Model {
 public:
  virtual ~Model() = default;

  [[nodiscard]] virtual Counters counters() const = 0;
  /// This rank's rows of OutputSpec::mesh.
  [[nodiscard]] virtual Rows own_rows() const = 0;
  /// The number of slabs in which the grid is streamed; 1 if it fits on the device.
  [[nodiscard]] virtual int slabs() const = 0;
  [[nodiscard]] virtual std::optional<std::string> method() const { return std::nullopt; }

  /// Steps toward `stop`, a time that the timeline lands on, with about `effort` updates of the grid at most.
  /// Returns true once the model is there and can be sampled. The effort changes no result. Throws BlowUp.
  virtual bool advance_toward(double stop, int effort) = 0;

  /// True if the model has met its own stopping criterion before the timeline's end. It can then be sampled.
  [[nodiscard]] virtual bool has_ended_early() const { return false; }

  /// A guess at when that will happen, for the progress display.
  [[nodiscard]] virtual double expected_end() const { return HUGE_VAL; }

  /// Has the device write a window of one of OutputSpec::fields to its own memory. The window lies in
  /// own_rows().
  virtual void pack(int field, const Window& window, std::byte* out) = 0;

  /// For benchmarks: fills a state that starts at 0 with noise. Zeros take less power, and can run faster.
  virtual void randomize() {}

  /// Stores or loads all that the model needs, beside its case, to go on with the same bits. It may be called
  /// after any advance.
  virtual void serialize(const Archive& archive) = 0;
};

/// What a monitor has to say once the run is over.
struct Findings {
  std::vector<double> rows = {};
  std::vector<WholeFile> files = {};
  std::optional<PlanesFile> planes = {};
  std::vector<std::string> warnings = {};
  /// A design's objective, for the summary.
  std::optional<double> objective = {};
};

/// Writes one table.
class Monitor {
 public:
  explicit Monitor(TableFormat table) : table_(std::move(table)) {}
  virtual ~Monitor() = default;

  [[nodiscard]] const TableFormat& table() const { return table_; }

  /// The next time at which the model must stop for this monitor. A monitor that only reads taps has none.
  [[nodiscard]] virtual std::optional<double> next_stop() const { return std::nullopt; }
  /// Appends the monitor's new rows. Called after every advance, with the time that the model has reached.
  virtual void collect(double /*now*/, std::vector<double>& /*rows*/) {}
  /// True if, after the last step, long work is left to do before finish().
  [[nodiscard]] virtual bool has_work() const { return false; }
  /// Does a short part of that long work, so that a checkpoint can come between two parts.
  virtual void work(int /*threads*/) {}
  /// Returns the final results. It must change nothing that serialize() stores, since a run may be extended.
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

/// A stage that runs before the case's own, on the same timeline. It writes nothing to the sink, and leaves
/// its results with the problem, for later stages.
struct ReferenceRun {
  std::function<Simulation(Device&)> set_up;
  std::function<void(const Archive&)> serialize_results;
};

/// What a model's output looks like.
struct OutputSpec {
  Mesh mesh;
  Timeline timeline;
  Precision precision = Precision::float32;
  /// The fields that frames can hold. The main field is first.
  std::vector<Quantity> fields;
  /// Where in a cell the fields lie: 0 on nodes, ½ at centres.
  double offset = 0;
  /// What setup.h5 holds.
  Quantity setup;
  std::string length_unit = "1";
  std::string time_unit = "1";
  /// Whether the fields swing around 0.
  bool has_waves = false;
  std::vector<TableFormat> tables;
  /// How many of the first fields a frame holds by default.
  int usual_fields = 1;
  /// Names that stand for several of the fields.
  std::map<std::string, std::vector<int>> families = {};
  /// If the run may end long before its timeline does: the time up to which there is most to see.
  std::optional<double> busy_until = {};

  /// The SI unit in a case that has units, and otherwise "1".
  [[nodiscard]] std::string unit(const char* si) const { return time_unit == "s" ? si : "1"; }
  [[nodiscard]] ChartAxis time_axis() const { return {{"time"}, time_unit}; }
};

/// What a run would be like.
struct Estimate {
  /// The time step and the resolution, in words.
  std::string step;
  std::string resolution;
  /// What the model takes on its device.
  double device_bytes = 0;
  /// About the most that a checkpoint takes. It holds whole rows, even of fields that are sparse.
  double state_bytes = 0;
  /// Warnings and notes that only the set-up could find.
  Diagnostics remarks = {};
  /// The main field at t = 0, for a model that does not start at rest.
  std::optional<pictures::Plane> initial = {};
  /// What else follows from the case: a name, and words.
  std::vector<std::pair<std::string, std::string>> facts = {};
};

class Search;

/// A valid case of one model.
class Problem {
 public:
  virtual ~Problem() = default;

  [[nodiscard]] virtual const OutputSpec& output_spec() const = 0;
  /// Throws DeviceError if it does not fit, and InputError for what only the grid's values show.
  [[nodiscard]] virtual Simulation set_up(Device& device) const = 0;
  /// The case's optimisation, which has to be over before set_up(). Null if it has none.
  [[nodiscard]] virtual Search* search() const { return nullptr; }
  [[nodiscard]] virtual std::optional<Extent> design_pixels() const { return std::nullopt; }
  [[nodiscard]] virtual std::vector<ReferenceRun> reference_runs() const { return {}; }
  /// Names what has been corrected in this case's equations since a checkpoint format, such as "the
  /// absorber". A state stored in that format must not be continued.
  [[nodiscard]] virtual std::optional<std::string> corrected_since(std::int64_t /*format*/) const {
    return std::nullopt;
  }
  /// Returns a function that gives OutputSpec::setup at any point, on any thread.
  [[nodiscard]] virtual std::function<float(int x, int y)> setup_values(int threads) const = 0;
  /// Adds what lies at a window's points, if the model has materials.
  virtual void sketch_materials(const Window& /*window*/, pictures::Sketch& /*sketch*/) const {}
  /// Does the part of set_up() that allocates no fields, and throws as set_up() would. The initial field is
  /// sampled at the window's points.
  [[nodiscard]] virtual Estimate estimate(const Window& window, const Device& device) const = 0;
};

}  // namespace stencilsim
