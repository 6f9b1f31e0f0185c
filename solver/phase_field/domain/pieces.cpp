#include "solver/phase_field/domain/pieces.hpp"

#include <queue>

namespace stencilsim::phase_field {

DomainPieces::DomainPieces(const Mesh& mesh, const Walls& walls)
    : walls_(walls), extent_(mesh.extent()), labels_(extent_.cells(), -1) {
  std::queue<Walls::Cell> front;
  const auto reach = [&](Walls::Cell cell) {
    int& label = labels_[std::int64_t{cell[1]} * extent_.width + cell[0]];
    if (label >= 0) return;
    label = count() - 1;
    capacities_.back() += walls.capacity(cell[0], cell[1]);
    front.push(cell);
  };
  for (std::int64_t place = 0; place < extent_.cells(); ++place) {
    const Walls::Cell seed{static_cast<int>(place % extent_.width), static_cast<int>(place / extent_.width)};
    if (labels_[place] >= 0 || !walls.contains(seed)) continue;
    capacities_.push_back(0);
    for (reach(seed); !front.empty(); front.pop()) {
      const Walls::Cell cell = front.front();
      const std::array apertures = walls.apertures(cell);
      for (const int face : all_faces) {
        if (apertures[face] > 0) reach(*walls.beyond(cell, face));
      }
    }
  }
}

std::vector<double> DomainPieces::means(const std::function<double(int x, int y)>& value) const {
  std::vector<double> means(count());
  for (int y = 0; y < extent_.height; ++y) {
    for (int x = 0; x < extent_.width; ++x) {
      if (const int piece = of(x, y); piece >= 0) means[piece] += walls_.capacity(x, y) * value(x, y);
    }
  }
  for (int piece = 0; piece < count(); ++piece) means[piece] /= capacities_[piece];
  return means;
}

}  // namespace stencilsim::phase_field
