#include "solver/fdtd/monitors/loss_meter.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>
#include <numeric>
#include <tuple>
#include <utility>

#include "solver/fdtd/grid/grid_waves.hpp"
#include "solver/fdtd/media/node_edges.hpp"

namespace stencilsim::fdtd {
namespace {

Window window_around(const std::vector<LossyRun>& runs) {
  int first = runs.front().first.x;
  int end = 0;
  for (const LossyRun& run : runs) {
    first = std::min(first, run.first.x);
    end = std::max(end, run.first.x + run.count);
  }
  const int bottom = runs.front().first.y;
  return {first, bottom, 1, {end - first, runs.back().first.y + 1 - bottom}};
}

/// An edge of a node, and the channel for the curl of H there. That of an edge that is held at 0 is empty.
std::pair<YeePoint, Channel> curl_at(const LossyNode& node, const EdgeAtNode& edge, Setup& setup) {
  const Space& space = setup.space;
  const int axis = 1 - edge.axis;
  const std::array at{node.x, node.y};
  const int along = at[edge.axis] + (edge.sign > 0 ? 0 : -1);
  const YeePoint point = space.point(space.polarization->partner(axis), axis, at[axis], along);
  // On a magnetic wall the edge has half a cell, and Hz stays 0 beyond it.
  const double share = space.grid.live_share(*point.component, point.x, point.y);
  Channel channel;
  for (int side = 0; share > 0 && side < 2; ++side) {
    const YeePoint main = space.point(space.main(), axis, at[axis] - 1 + side, along);
    channel.push_back({setup.recording.channel_at(main, space.grid).front().column, (2 * side - 1) / share});
  }
  return {point, channel};
}

}  // namespace

/// The powers at one frequency. Each row of the grid has sums of its own, so that ranks do not change the
/// result.
class LossMeter::Tally {
 public:
  Tally(const std::vector<Label>& labels, double frequency, const Space& space)
      : labels_(labels),
        frequency_(frequency),
        space_(space),
        admittance_(grid_omega(frequency, space.clock.step) * space.vacuum.permittivity()),
        sums_(space.grid.points().height * labels.size()) {}

  void add_field(const Loss& loss, int row, double field_squared) {
    const auto lossiness = [&](const Permittivity& of) { return stepped(of).imag(); };
    double of_parts = 0;
    for (const Loss::Part& part : loss.parts) of_parts += lossiness(part.permittivity);
    const double per_cell =
        admittance_ * lossiness(loss.permittivity) * field_squared * space_.mesh().cell_area() / 2;
    for (const auto& [label, permittivity, area] : loss.parts) {
      const auto column = std::ranges::lower_bound(labels_, label) - labels_.begin();
      sums_[row * labels_.size() + column] += per_cell * area * lossiness(permittivity) / of_parts;
    }
  }

  void add_current(const Loss& loss, int row, std::complex<double> current) {
    add_field(loss, row, std::norm(current / (admittance_ * stepped(loss.permittivity))));
  }

  std::vector<double> total(Team& team) {
    team.add_up(sums_);
    std::vector<double> powers(labels_.size());
    for (std::size_t i = 0; i < sums_.size(); ++i) powers[i % powers.size()] += sums_[i];
    return powers;
  }

 private:
  [[nodiscard]] std::complex<double> stepped(const Permittivity& permittivity) const {
    return permittivity.as_stepped(frequency_, space_.clock.step, space_.vacuum.permittivity());
  }

  const std::vector<Label>& labels_;
  double frequency_;
  const Space& space_;
  /// Ω·ε₀.
  double admittance_;
  std::vector<double> sums_;
};

LossMeter::LossMeter(LossRegion region, const Spectrum& spectrum, Setup& setup) : region_(std::move(region)) {
  const Space& space = setup.space;
  if (!region_.runs.empty()) {
    SpectrumRequest request =
        spectrum.request(space.polarization->electric(), window_around(region_.runs), space);
    request.is_staggered = true;
    map_ = setup.recording.add_spectrum(std::move(request), space.grid);
  }
  if (region_.nodes.empty()) return;
  // The branches' own E is not recorded, but it follows from the currents at the edges.
  std::vector<Channel> channels;
  std::vector<Gauge> gauges;
  for (const LossyNode& node : region_.nodes) {
    for (const EdgeAtNode& edge : node_edges) {
      auto [point, channel] = curl_at(node, edge, setup);
      gauges.push_back({{std::ssize(channels), gauge_weight(space.main(), space)}});
      edges_.push_back(point);
      channels.push_back(std::move(channel));
    }
  }
  SpectrumRequest request = spectrum.request(gauges);
  request.channels = std::move(channels);
  curls_ = setup.recording.add_spectrum(std::move(request), space.grid);
}

std::vector<int> LossMeter::requests() const {
  std::vector<int> all;
  for (const std::optional<int> request : {map_, curls_}) {
    if (request) all.push_back(*request);
  }
  return all;
}

std::vector<std::vector<double>> LossMeter::powers(const std::vector<Label>& labels, const Spectrum& spectrum,
                                                   WaveModel& model) const {
  const Space& space = model.setup().space;
  const std::vector<std::complex<double>> source = spectrum.source_sums(model);
  const std::vector<std::vector<std::complex<double>>> fed = fed_currents(spectrum, model);
  std::vector<std::vector<double>> all;
  for (std::size_t f = 0; f < spectrum.size(); ++f) {
    Tally tally(labels, spectrum.frequencies().values[f], space);
    if (map_) tally_runs(spectrum, f, source[f], model, tally);
    std::vector<std::complex<double>> currents = curls_ ? model.fields().fourier_sums(*curls_, f) : fed[f];
    const std::complex<double> factor = spectrum.factor(space.main(), f, source[f], space);
    for (std::size_t i = 0; i < edges_.size(); ++i) {
      const int axis = 1 - edges_[i].component->direction;
      currents[i] = current_per_field(space, axis, 1) * factor * currents[i] - fed[f][i];
    }
    for (std::size_t n = 0; n < region_.nodes.size(); ++n) {
      const LossyNode& node = region_.nodes[n];
      if (!model.own_rows().contains(node.y)) continue;
      for (const auto& [weights, loss] : node.branches)
        tally.add_current(
            loss, node.y,
            std::inner_product(weights.begin(), weights.end(), &currents[4 * n], std::complex<double>()));
    }
    all.push_back(tally.total(model.fields().grid().team()));
  }
  return all;
}

void LossMeter::tally_runs(const Spectrum& spectrum, std::size_t f, std::complex<double> source_sum,
                           WaveModel& model, Tally& tally) const {
  const Space& space = model.setup().space;
  const SpectrumRequest& request = model.setup().recording.spectra()[*map_];
  const Window own = request.window.within(model.own_rows());
  const std::vector<std::complex<double>> sums = model.fields().fourier_sums(*map_, f);
  for (const auto& [first, count, loss] : region_.runs) {
    if (!model.own_rows().contains(first.y)) continue;
    const auto plane = std::ranges::find(request.components, first.component) - request.components.begin();
    const auto start = (plane * own.points.height + first.y - own.y) * own.points.width + first.x - own.x;
    double squares = 0;
    for (const std::complex<double> sum : std::span(sums).subspan(start, count)) squares += std::norm(sum);
    tally.add_field(loss, first.y,
                    squares * std::norm(spectrum.factor(*first.component, f, source_sum, space)));
  }
}

std::vector<std::vector<std::complex<double>>> LossMeter::fed_currents(const Spectrum& spectrum,
                                                                       const WaveModel& model) const {
  const Bloch& bloch = model.setup().space.grid.bloch;
  std::multimap<std::tuple<const Component*, int, int>, std::size_t> places;
  for (std::size_t i = 0; const YeePoint& edge : edges_)
    places.emplace(std::tuple(edge.component, edge.x, edge.y), i++);
  std::vector all(spectrum.size(), std::vector<std::complex<double>>(edges_.size()));
  for (const Source& source : model.setup().sources) {
    if (source.is_hard) continue;
    std::vector<Feed> feeds;
    std::vector<std::size_t> fed_edges;
    for (const auto& [point, signal, weight] : source.feeds) {
      const auto [first, end] = places.equal_range({point.component, point.x, point.y});
      for (const auto& [key, i] : std::ranges::subrange(first, end)) {
        feeds.push_back(
            {point, signal, weight * bloch.phase(edges_[i].periods) / bloch.phase(point.periods)});
        fed_edges.push_back(i);
      }
    }
    if (feeds.empty()) continue;
    const std::vector<std::vector<std::complex<double>>> currents = spectrum.currents(feeds, source, model);
    for (std::size_t f = 0; f < all.size(); ++f) {
      for (std::size_t i = 0; i < feeds.size(); ++i) all[f][fed_edges[i]] += currents[f][i];
    }
  }
  return all;
}

}  // namespace stencilsim::fdtd
