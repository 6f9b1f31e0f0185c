#include <gmock/gmock.h>

#include <functional>

#include "kernels/dispatch.hpp"
#include "solver/case/document.hpp"
#include "solver/fdtd/media/sparse_rows.hpp"
#include "solver/fdtd/stepping/coefficients.hpp"
#include "solver/fdtd/stepping/variations.hpp"
#include "solver/fdtd/study_reader.hpp"
#include "solver/models.hpp"
#include "tests/support/case_runner.hpp"

namespace stencilsim::fdtd {
namespace {

/// Has something of all that can make a cell differ from its neighbour, also within the absorber.
const std::string jumble = R"(model: fdtd
units: normalized
grid: {cells: [150, 60], spacing: 0.1}
materials:
  glass: {epsilon: 3.4}
  ferrite: {epsilon: 2, mu: 3, conductivity: 0.1}
  graded: {epsilon: 2 + x / 9}
  plasma: {drude: [{frequency: 2, damping: 0.05}]}
geometry:
  - {shape: rectangle, min: [-inf, 4.03], max: [inf, 4.52], material: plasma}
  - {shape: ring, center: [2.27, 1.7], radii: [0.32, 0.82], material: glass}
  - {shape: circle, center: [4.38, 2.35], radius: 0.44, material: pec}
  - {shape: rectangle, min: [6.03, 0.4], max: [7.5, 2.04], material: pec}
  - {shape: circle, center: [8.9, 2.6], radius: 0.5, material: plasma}
  - {shape: rectangle, min: [10, 1], max: [11.2, 2], material: ferrite}
  - {shape: circle, center: [12.4, 2.6], radius: 0.6, material: graded}
  - {shape: rectangle, min: [-inf, 3.22], max: [inf, 3.47], material: glass}
sources: [{type: point, hard: true, position: [5.2, 3.45], waveform: {type: gaussian, frequency: 0.6, bandwidth: 1}}]
time: {steps: 2}
)";

std::vector<double> coefficients_of_cell(const Coefficients& from, const Space& space, int x, int y) {
  std::vector<double> all;
  for (const Component& component : space.polarization->components) {
    if (component.is_electric) {
      const auto [e_coefficient, conductance, pole_set, shared_drive] = from.electric(component, x, y);
      all.insert(all.end(), {e_coefficient, conductance, 1.0 * pole_set, shared_drive,
                             component.direction == 2 ? 0 : from.coupling({&component, x, y})});
    } else {
      all.push_back(from.reluctance(component, x, y));
    }
  }
  return all;
}

void expect_equal_runs(const Setup& setup) {
  const Coefficients from(setup, Precision::float32);
  const BlochAxis& stored = from.layout().x();
  const int rows = setup.space.grid.points().height;
  std::int64_t runs = 0;
  for (int y = 0; y < rows; ++y) {
    int next = 0;
    for (const auto [first, end, x] : from.equal_cells().runs(y)) {
      ASSERT_EQ(first, next);
      for (++runs; next < end; ++next) {
        ASSERT_EQ(coefficients_of_cell(from, setup.space, stored.point(next), y),
                  coefficients_of_cell(from, setup.space, x, y))
            << "in column " << next << " of row " << y;
      }
    }
    ASSERT_EQ(next, stored.size());
  }
  EXPECT_LT(runs, stored.size() * rows * 2 / 3);
}

/// Calls check(study) for the jumble in each polarization, between several kinds of sides.
void for_jumbles(const std::function<void(Study&)>& check) {
  const auto device = open_device(DeviceKind::cpu, {});
  const schema::Type keys = key_table(models());
  for (const char* polarization : {"polarization=tm", "polarization=te"}) {
    for (Overrides words :
         {Overrides{}, {"smoothing=false"}, {"boundary=pmc"}, {"boundary=periodic", "bloch=[0.02, 0.03]"}}) {
      words.emplace_back(polarization);
      SCOPED_TRACE(testing::PrintToString(words));
      Diagnostics diagnostics;
      Value root = read_document(jumble, "jumble.yaml", words, keys, diagnostics);
      Study study = read_study(root, [&]() -> Device& { return *device; }, diagnostics);
      check(study);
    }
  }
}

TEST(EqualCells, HaveEqualCoefficients) {
  for_jumbles([](Study& study) {
    expect_equal_runs(study.main);
    const MaterialMap whole = study.space().materials;
    for (const int axis : {0, 1}) {
      study.main.space.materials = whole.extruded(axis, 22);
      expect_equal_runs(study.main);
    }
  });
}

TEST(Variations, AreMarkedJustWhereACellDiffersFromItsNeighbours) {
  for_jumbles([](const Study& study) {
    const Coefficients from(study.main, Precision::float32);
    const Extent extent = from.layout().extent();
    FeatureMap features(extent, 1);
    mark_variations(features, from, Slab::whole(extent.height), 2);
    const auto at = [&](const Component* component, int x, int y) {
      return from.electric(*component, from.layout().x().point(wrapped(x, extent.width)),
                           from.layout().y().point(wrapped(y, extent.height)));
    };
    const std::vector<const Component*> components = from.polarization().electric();
    for (int i = 0; i < extent.cells(); ++i) {
      const int x = i % extent.width;
      const int y = i / extent.width;
      Variations expected;
      for (const Component* component : components) {
        const Coefficients::Electric own = at(component, x, y);
        for (const Coefficients::Electric& other : {at(component, x - 1, y), at(component, x, y - 1)}) {
          expected.of_base |= component == components[0] && own.e_coefficient != other.e_coefficient;
          expected.of_features |= own.conductance != other.conductance || own.pole_set != other.pole_set;
        }
      }
      ASSERT_EQ(features.variations(x, y).of_base, expected.of_base) << x << ", " << y;
      ASSERT_EQ(features.variations(x, y).of_features, expected.of_features) << x << ", " << y;
    }
  });
}

TEST(SparseRows, FindValuesAmongAnyGaps) {
  constexpr int width = 8;
  for (unsigned held = 0; held < 1U << width; ++held) {
    SparseRows<int> values(1);
    for (const int x : {3, 0, 7, 5, 1, 6, 2, 4}) {
      if ((held >> x & 1U) != 0) values(x, 0) = x;
    }
    for (int x = 0; x < width; ++x) {
      const int* const found = values.find(x, 0);
      ASSERT_EQ(found != nullptr ? *found : -1, (held >> x & 1U) != 0 ? x : -1) << held;
    }
  }
}

}  // namespace
}  // namespace stencilsim::fdtd
