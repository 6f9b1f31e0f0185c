#include "solver/pictures/sketch.hpp"

#include <algorithm>
#include <cmath>

namespace stencilsim::pictures {

Corners Sketch::extent() const {
  const auto edge = [](const Scale& scale, int index) { return scale.first + (index - 0.5) * scale.step; };
  return {{{edge(x, 0), edge(y, 0)}, {edge(x, x.count), edge(y, y.count)}}};
}

void Sketch::outline_domain(const Plane& field) {
  areas = {{"the domain"}, {"outside", outside_colour}};
  if (std::ranges::none_of(field.values, [](double value) { return std::isnan(value); })) return;
  for (const double value : field.values) labels.push_back(std::isnan(value) ? 1 : 0);
}

}  // namespace stencilsim::pictures
