#include "solver/output/chart.hpp"

#include <algorithm>

namespace stencilsim {

Chart plain_chart(const std::vector<std::string>& columns) {
  if (columns.empty()) return {};
  Chart chart{.x = {{columns.front()}}};
  for (std::size_t i = 1; i < columns.size(); ++i) chart.panels.push_back({{columns[i]}});
  return chart;
}

std::string label_of(const ChartAxis& axis) {
  if (!axis.label.empty()) return axis.label;
  std::string label = axis.columns.front();
  std::ranges::replace(label, '_', ' ');
  return label;
}

}  // namespace stencilsim
