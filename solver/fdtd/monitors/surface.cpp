#include "solver/fdtd/monitors/surface.hpp"

#include <algorithm>
#include <cmath>

namespace stencilsim::fdtd {
namespace {

/// How much of a point's cell lies before a node.
double part_before(double node, double point) { return std::clamp(node - point + 0.5, 0.0, 1.0); }

/// Like part_before(), but for any position: linear between the nodes around it, as a side between two node
/// lines is.
double weight_before(double position, double point) {
  const double node = std::floor(position);
  return std::lerp(part_before(node, point), part_before(node + 1, point), position - node);
}

}  // namespace

Surface::Surface(const Section& section, const Space& space) { add_side(section, 1, space); }

Surface::Surface(const Box& box, const Space& space) {
  for (int axis = 0; axis < 2; ++axis) {
    add_side({axis, box[axis].low, box[1 - axis]}, -1, space);
    add_side({axis, box[axis].high, box[1 - axis]}, 1, space);
  }
}

void Surface::add_side(const Section& section, int outward, const Space& space) {
  const Axis& across = space.mesh().axes[section.normal];
  const Axis& along = space.mesh().axes[1 - section.normal];
  const double offset = offset_of(space.main().lattice[0]);
  const double below = std::floor(section.position);
  for (const auto& [line, share] :
       {std::pair{below, 1 - (section.position - below)}, {below + 1, section.position - below}}) {
    for (auto i = static_cast<int>(section.span.low); share > 0 && i <= std::ceil(section.span.high); ++i) {
      const double weight =
          weight_before(section.span.high, i + offset) - weight_before(section.span.low, i + offset);
      if (weight <= 0) continue;
      Point position{across.position(line), along.position(i + offset)};
      if (section.normal == 1) std::swap(position[0], position[1]);
      elements_.push_back({position, section.normal, outward, share * weight * along.spacing});
    }
  }
}

std::vector<YeePoint> Surface::points(const Space& space) const {
  std::vector<YeePoint> found;
  for (const Element& element : elements_) {
    const WeightedPoint nearest = space.grid.nearest(space.main(), element.position);
    found.push_back({&space.main(), nearest.x, nearest.y});
  }
  return found;
}

void Surface::check(const Value& keys, const Study& study, Diagnostics& diagnostics) const {
  const std::vector<YeePoint> all = points(study.space());
  const std::size_t warnings = diagnostics.warnings().size();
  for (std::size_t first = 0, end = 0; first < all.size() && diagnostics.warnings().size() == warnings;
       first = end) {
    const auto is_same_side = [&](const Element& other) {
      return other.axis == elements_[first].axis && other.outward == elements_[first].outward;
    };
    while (end < all.size() && is_same_side(elements_[end])) ++end;
    check_placement(keys, {all.data() + first, all.data() + end}, study.usual_frequency(), study.space(),
                    diagnostics);
  }
}

void Surface::require_one_side_of_plane_waves(const Value& keys, const Study& study) const {
  const std::vector<YeePoint> all = points(study.space());
  for (const Source& source : study.main.sources) {
    if (!source.illumination) continue;
    const auto is_lit = [&box = source.illumination->box](const YeePoint& point) {
      return point.x >= box[0].low && point.x <= box[0].high && point.y >= box[1].low &&
             point.y <= box[1].high;
    };
    if (std::ranges::any_of(all, is_lit) && !std::ranges::all_of(all, is_lit))
      keys.fail("crosses the edge of a plane wave's box, and would take a part of the incident wave for "
                "radiated light. Put it wholly outside that box");
  }
}

int Surface::record(const Spectrum& spectrum, Setup& setup, double leverage) const {
  const Space& space = setup.space;
  std::vector<Channel> channels;
  std::vector<Gauge> gauges;
  for (const Element& element : elements_) {
    for (const Component* component : {&space.main(), &space.polarization->partner(element.axis)}) {
      gauges.push_back({{std::ssize(channels), std::sqrt(element.length) * gauge_weight(*component, space)}});
      channels.push_back(setup.recording.channel_at(*component, element.position, space.grid));
    }
  }
  SpectrumRequest request = spectrum.request(gauges);
  request.channels = std::move(channels);
  request.gauging.leverage = leverage;
  return setup.recording.add_spectrum(std::move(request), space.grid);
}

std::vector<std::complex<double>> Surface::factors(const Spectrum& spectrum, std::size_t frequency,
                                                   std::complex<double> source_sum,
                                                   const Space& space) const {
  const Polarization& polarization = *space.polarization;
  const auto factor = [&](const Component& component) {
    return spectrum.factor(component, frequency, source_sum, space);
  };
  const std::complex<double> of_main = factor(polarization.main());
  const std::array of_partner{factor(polarization.partner(0)), factor(polarization.partner(1))};
  std::vector<std::complex<double>> all;
  for (const Element& element : elements_)
    all.insert(all.end(), {of_main, of_partner[element.axis] *
                                        (1.0 * polarization.signs[element.axis] * element.outward)});
  return all;
}

std::vector<Surface::Phasors> Surface::phasors(const Spectrum& spectrum, int request,
                                               WaveModel& model) const {
  const std::vector<std::complex<double>> source = spectrum.source_sums(model);
  std::vector<Phasors> all(spectrum.size());
  for (std::size_t f = 0; f < all.size(); ++f) {
    const std::vector<std::complex<double>> sums = model.fields().fourier_sums(request, f);
    const std::vector<std::complex<double>> factor = factors(spectrum, f, source[f], model.setup().space);
    for (std::size_t i = 0; i < factor.size(); ++i)
      (i % 2 == 0 ? all[f].main : all[f].partner).push_back(sums[i] * factor[i]);
  }
  return all;
}

std::vector<Observable> Surface::powers(const Spectrum& spectrum, int request, WaveModel& model) const {
  const std::vector<std::complex<double>> source = spectrum.source_sums(model);
  std::vector<Observable> all;
  for (const Phasors& own : phasors(spectrum, request, model)) {
    const std::vector<std::complex<double>> factor =
        factors(spectrum, all.size(), source[all.size()], model.setup().space);
    Observable& flux = all.emplace_back(Observable{power(own)});
    for (int i = 0; i < std::ssize(factor); ++i) {
      const std::complex<double> other = (i % 2 == 0 ? own.partner : own.main)[i / 2];
      flux.slopes.push_back({request, i, factor[i] * std::conj(other) * (elements_[i / 2].length / 2)});
    }
  }
  return all;
}

double Surface::power(const Phasors& phasors) const {
  double sum = 0;
  for (std::size_t i = 0; i < elements_.size(); ++i)
    sum += (phasors.main[i] * std::conj(phasors.partner[i])).real() * elements_[i].length;
  return sum / 2;
}

}  // namespace stencilsim::fdtd
