// With u the main field, m its inertia, a the partners' inverse inertias and b what split nodes share, a wave
// exp(i·kx·x) obeys, in the row j,
//   c[j − 1]·u[j − 1] + d[j]·u[j] + c[j]·u[j + 1] = 0,
//   c[j] = ay[j]/dy² − Kx²·b[j],   d[j] = Ω²·m[j] − Kx²·ax[j] − (ay[j − 1] + ay[j])/dy².
// The ratios of neighbouring rows follow from the far half-space backward, and so never overflow.
#include "solver/fdtd/space/stack_optics.hpp"

#include <algorithm>
#include <cmath>

#include "solver/fdtd/grid/grid_waves.hpp"

namespace stencilsim::fdtd {
namespace {

/// The factor from row to row of a wave that leaves through a half-space, from its sin²(ky·dy/2).
std::complex<double> outgoing_factor(std::complex<double> squared_sine) {
  const std::complex<double> half =
      std::sqrt(1.0 - squared_sine) + std::complex(0.0, 1.0) * std::sqrt(squared_sine);
  return std::norm(half) > 1 + 1e-12 ? 1.0 / (half * half) : half * half;
}

}  // namespace

void StackWave::column_factors(int first, std::span<std::complex<double>> factors) const {
  const std::complex<double> step = std::polar(1.0, phase_steps[0]);
  std::complex<double> next = std::polar(1.0, first * phase_steps[0]);
  for (std::complex<double>& factor : factors) {
    factor = next;
    next *= step;
  }
}

StackOptics::StackOptics(const LayerStack& stack, double frequency, const Space& space)
    : stack_(stack), space_(space), omega_(grid_omega(frequency, space.clock.step)) {
  const auto value = [&](const InverseInertia& inverse) {
    return inverse.at(frequency, space.clock.step, space.vacuum);
  };
  for (const StackRow& kind : stack.kinds()) {
    kinds_.push_back({kind.main.terms.empty() ? 0 : 1.0 / value(kind.main),
                      {value(kind.partners[0]), value(kind.partners[1])},
                      value(kind.shared)});
  }
}

const StackOptics::Values& StackOptics::row(int index) const {
  return kinds_[stack_.kind_of(std::clamp(index, 0, stack_.row_count() - 1))];
}

std::vector<std::complex<double>> StackOptics::main_field(double along, double phase_step) const {
  const int rows = stack_.row_count();
  const int way = phase_step >= 0 ? 1 : -1;
  const int entry = way > 0 ? 0 : rows;
  const int exit = rows - entry;
  const std::complex<double> incident = std::polar(1.0, std::abs(phase_step));
  // Until the last loop, each row holds its ratio to the one before it.
  std::vector<std::complex<double>> field(rows + 1, incident);
  field[entry] = 1;
  if (!stack_.is_uniform()) {
    const double per_area = std::pow(space_.mesh().y().spacing, -2);
    const auto link = [&](int j) { return row(j).partners[1] * per_area - along * along * row(j).shared; };
    const auto own = [&](int j) {
      return omega_ * omega_ * row(j).inertia - along * along * row(j).partners[0];
    };
    std::complex<double> ratio = link(exit) == 0.0 ? 0 : outgoing_factor(own(exit) / (4.0 * link(exit)));
    for (int j = exit; j != entry; j -= way) {
      const std::complex<double> behind = link(way > 0 ? j - 1 : j);
      const std::complex<double> load = own(j) - (row(j - 1).partners[1] + row(j).partners[1]) * per_area +
                                        link(way > 0 ? j : j - 1) * ratio;
      field[j] = ratio =
          row(j).inertia == 0.0 || behind == 0.0 ? 0 : -behind * std::conj(load) / std::norm(load);
    }
    field[entry] = (incident - std::conj(incident)) / (ratio - std::conj(incident));
  }
  for (int j = entry; j != exit; j += way) field[j + way] *= field[j];
  return field;
}

std::optional<StackWave> StackOptics::wave(Point heading) const {
  const Mesh& mesh = space_.mesh();
  const int rows = stack_.row_count();
  const int entry = heading[1] >= 0 ? 0 : rows;
  const double inertia = row(entry).inertia.real();
  const double inverse = row(entry).partners[1].real();
  if (stack_.entrance(heading).has_losses() || !(inertia * inverse > 0)) return std::nullopt;
  const double nominal = omega_ * std::sqrt(inertia / inverse);
  if (!is_carried(nominal, mesh)) return std::nullopt;

  const double k = true_wavenumber(nominal, heading, mesh);
  StackWave wave{k, {}, 1 / std::sqrt(inertia * inverse), 0, stack_.first_row(), {}};
  for (int axis = 0; axis < 2; ++axis) {
    const double spacing = mesh.axes[axis].spacing;
    wave.phase_steps[axis] = k * heading[axis] * spacing;
    wave.intensity += heading[axis] * std::sin(wave.phase_steps[axis]) / spacing * inverse / (2 * omega_);
  }
  const double along = differenced(k * heading[0], mesh.x().spacing);
  std::vector<std::complex<double>> main = main_field(along, wave.phase_steps[1]);
  const std::complex<double> at_entry = std::polar(1.0, (stack_.first_row() + entry) * wave.phase_steps[1]);
  for (std::complex<double>& value : main) value *= at_entry;

  const Polarization& polarization = *space_.polarization;
  // The partner along x lies half a cell from the main point that has its index.
  const std::complex<double> of_beside =
      polarization.signs[0] * along / omega_ *
      std::polar(1.0, (polarization.is_tm() ? 0.5 : -0.5) * wave.phase_steps[0]);
  const std::complex<double> of_above(0, -polarization.signs[1] / (omega_ * mesh.y().spacing));
  std::vector<std::complex<double>>& beside = wave.profiles[polarization.partner(0).field];
  std::vector<std::complex<double>>& above = wave.profiles[polarization.partner(1).field];
  beside.resize(rows + 1);
  above.resize(rows + 1);
  for (int j = 0; j < rows; ++j) {
    const Values& here = row(j);
    beside[j] = of_beside * (beside[j] + here.partners[0] * main[j] + here.shared * main[j + 1]);
    beside[j + 1] = here.shared * main[j];
    above[polarization.partner_index(j, 1)] = of_above * here.partners[1] * (main[j + 1] - main[j]);
  }
  wave.profiles[polarization.main().field] = std::move(main);
  return wave;
}

double StackOptics::crossing_time() const {
  double slowness = 0;
  for (int j = 0; j < stack_.row_count(); ++j) {
    if (row(j).partners[0] == 0.0) continue;
    const std::complex<double> square = row(j).inertia / row(j).partners[0];
    if (square.real() > std::abs(square.imag())) slowness += std::sqrt(square.real());
  }
  return slowness * space_.mesh().y().spacing;
}

}  // namespace stencilsim::fdtd
