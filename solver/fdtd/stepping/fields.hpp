#pragma once

#include <complex>
#include <memory>
#include <optional>
#include <span>

#include "kernels/core/device.hpp"
#include "kernels/core/fault.hpp"
#include "kernels/rules/yee_observers.hpp"
#include "solver/fdtd/recording/setup.hpp"
#include "solver/output/archive.hpp"

namespace stencilsim::fdtd {

/// The fields on a device, in whichever polarization and precision.
class Fields {
 public:
  virtual ~Fields() = default;

  [[nodiscard]] virtual const Grid& grid() const = 0;
  /// The rows of the Yee grid that this rank holds.
  [[nodiscard]] virtual Rows own_rows() const = 0;
  /// The steps of one launch: the depth of the temporal blocking.
  [[nodiscard]] virtual int depth() const = 0;
  /// The most steps of one chunk.
  [[nodiscard]] virtual int max_steps() const = 0;
  /// For how many steps the signals are kept.
  [[nodiscard]] int signal_rows() const { return 2 * max_steps(); }

  /// Uploads the sources' signals: a row for each step from this one on.
  virtual void load_signals(std::int64_t first_step, std::span<const double> signals) = 0;
  /// Sets the device to work on a chunk of steps. With `to_observe`, pack() and
  /// energy() may follow.
  virtual void start(std::int64_t first_step, int steps, bool to_observe) = 0;
  /// Waits for the chunk, and fills in a row of the traces for each step.
  virtual std::optional<Fault> finish(std::span<double> traces) = 0;

  /// Writes a component in a window to `out`, interpolated to the points of the main field and the time of E.
  virtual void pack(const Component& component, Part part, const Window& window, std::byte* out) = 0;
  /// The energy outside the absorber, per length along z.
  virtual rules::Energy energy() = 0;
  /// The DFT sums of one of Recording::spectra() at one frequency, in the rule's units. For a map, only those
  /// in this rank's rows.
  virtual std::vector<std::complex<double>> fourier_sums(int request, std::size_t frequency) = 0;
  /// Fetches a stretch of those, from the index `first` on.
  virtual void read_fourier_sums(int request, std::size_t frequency, std::size_t first,
                                 std::span<std::complex<double>> sums) = 0;
  /// The gauge readings of a request, summed over all ranks: by frequency (for a sine, by stretch) and then
  /// by gauge.
  virtual std::vector<std::complex<double>> gauge_sums(int request) = 0;

  virtual void randomize() = 0;
  virtual void serialize(const Archive& archive) = 0;
  /// Serializes what pack() needs beyond serialize() to show the main field before another step.
  virtual void serialize_for_viewing(const Archive& archive) = 0;
};

/// The fewest bytes that the fields of a grid can take on a device.
double least_field_bytes(Extent points, Precision precision);

/// The bytes that the fields take with their materials and spectra, and how many of those a checkpoint holds.
struct FieldBytes {
  double all;
  double state;
};
FieldBytes field_bytes(const Setup& setup, Precision precision, int threads);

std::unique_ptr<Fields> make_fields(const Setup& setup, Precision precision, Device& device);

}  // namespace stencilsim::fdtd
