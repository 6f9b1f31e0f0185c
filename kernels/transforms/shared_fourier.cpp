#include "kernels/transforms/shared_fourier.hpp"

#include <algorithm>
#include <complex>

#include "kernels/core/buffer.hpp"
#include "kernels/cpu/host_device.hpp"
#include "kernels/transforms/fourier.hpp"
#include "kernels/transforms/mode_maps.hpp"

namespace stencilsim {
namespace {

using Amplitude = std::complex<double>;

/// The transform of one line of real values.
class RealLine {
 public:
  explicit RealLine(int length, bool folds = false)
      : length_(length), folds_(folds), fourier_(make_fourier<double>(*host_, {length, 1})) {}

  /// The amplitudes for k from 0 to length/2.
  std::vector<Amplitude> operator()(const double* values, std::int64_t stride) {
    for (int i = 0; i < length_; ++i)
      samples_.data()[folds_ ? Samples<double>::folded(i, length_) : i] = values[i * stride];
    fourier_->forward(samples_.data(), spectrum_.data());
    const auto* amplitudes = reinterpret_cast<const Amplitude*>(spectrum_.data());
    return {amplitudes, amplitudes + length_ / 2 + 1};
  }

 private:
  std::unique_ptr<Device> host_ = cpu::open_host(DeviceKind::cpu, {});
  int length_;
  bool folds_;
  std::unique_ptr<Fourier<double>> fourier_;
  Buffer<double> samples_{*host_, static_cast<std::size_t>(fourier_->sample_pitch())};
  Buffer<double> spectrum_{*host_, static_cast<std::size_t>(fourier_->spectrum_pitch())};
};

Rows columns_of(int rank, const Team& team, Extent extent) {
  return Rows{0, extent.width / 2 + 1}.part(rank, team.size());
}

/// Transforms this rank's rows along x. Returns a message for each rank, with the columns that are its share.
std::vector<Team::Message> transform_rows(const Team& team, Extent extent, std::span<const double> rows,
                                          int pitch) {
  RealLine along_x(extent.width);
  std::vector<Team::Message> messages(team.size());
  for (std::size_t first_value = 0; first_value < rows.size(); first_value += pitch) {
    const std::vector<Amplitude> row = along_x(&rows[first_value], 1);
    for (int rank = 0; rank < team.size(); ++rank) {
      const auto [first, count] = columns_of(rank, team, extent);
      const std::span bytes = as_bytes(std::span(row).subspan(first, count));
      messages[rank].insert(messages[rank].end(), bytes.begin(), bytes.end());
    }
  }
  return messages;
}

/// Transforms the complex columns of a table with so many rows. The real and imaginary parts are transformed
/// separately, and then combined for k and −k.
void transform_columns(std::span<double> values, int height, RealLine& along_y) {
  const std::int64_t pitch = std::ssize(values) / height;
  for (std::int64_t x = 0; x < pitch; x += 2) {
    const std::vector<Amplitude> real = along_y(&values[x], pitch);
    const std::vector<Amplitude> imaginary = along_y(&values[x + 1], pitch);
    for (int y = 0; y < height; ++y) {
      const int k = std::min(y, height - y);
      const double sign = k == y ? 1 : -1;
      values[y * pitch + x] = real[k].real() - sign * imaginary[k].imag();
      values[y * pitch + x + 1] = sign * real[k].imag() + imaginary[k].real();
    }
  }
}

}  // namespace

SpectrumColumns shared_fourier(Team& team, const ModeAxes& axes, std::span<const double> own_rows,
                               int pitch) {
  const Extent extent = axes.extent();
  std::vector<Team::Message> messages = transform_rows(team, extent, own_rows, pitch);
  for (int rank = 0; rank < team.size(); ++rank) {
    if (rank != team.rank()) team.send(rank, std::move(messages[rank]));
  }
  const auto [first, count] = columns_of(team.rank(), team, extent);
  SpectrumColumns columns{first, count, std::vector<double>(std::size_t{2} * count * extent.height)};
  auto next = as_writable_bytes(std::span(columns.values)).begin();
  for (int rank = 0; rank < team.size(); ++rank)
    next = std::ranges::copy(rank == team.rank() ? std::move(messages[rank]) : team.receive(rank), next).out;
  team.await_sent();
  const std::size_t plane = columns.values.size() / axes.cells[2];
  RealLine along_y(axes.cells[1], axes.walled[1]);
  for (int z = 0; z < axes.cells[2]; ++z)
    transform_columns(std::span(columns.values).subspan(z * plane, plane), axes.cells[1], along_y);
  RealLine along_z(axes.cells[2], axes.walled[2]);
  if (axes.cells[2] > 1) transform_columns(columns.values, axes.cells[2], along_z);
  return columns;
}

}  // namespace stencilsim
