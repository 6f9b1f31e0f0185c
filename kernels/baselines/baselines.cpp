#include "kernels/baselines/baselines.hpp"

#include <memory>

#include "kernels/baselines/maps.hpp"
#include "kernels/core/field.hpp"
#include "kernels/core/maps.hpp"
#include "kernels/core/philox.hpp"
#include "kernels/rules/cahn_hilliard_steps.hpp"
#include "kernels/rules/tm.hpp"

namespace stencilsim {
namespace {

/// Runs the rule's passes `First` and `First + 1`, each as a kernel of its own.
template <int First, class Rule>
Work pass_by_pass(Device& device, int side, const Rule& rule) {
  using Real = typename Rule::Real;
  // The western border is a whole cache line wide, so that the rows stay aligned.
  constexpr int margin = 32;
  struct Storage {
    Grid grid;
    std::array<Field<Real>, field_count<Rule>> fields = {};
  };
  const std::shared_ptr<Storage> storage(new Storage{{device, FeatureMap({margin + side + 1, side + 2})}});
  const int pitch = storage->grid.layout(0).pitch;
  PlainPass<Rule, First> first{rule, {}, pitch};
  PlainPass<Rule, First + 1> second{rule, {}, pitch};
  for (int f = 0; f < field_count<Rule>; ++f) {
    if (Rule::fields[f].feature != 0) continue;
    Field<Real>& field = storage->fields[f] = Field<Real>(storage->grid);
    field.fill([&](int x, int y) { return 0.02 + 0.2 * uniform_noise(f, x, y); });
    first.fields[f] = second.fields[f] = field.data() + pitch + margin;
  }
  return [storage, side, first, second] {
    for_each(storage->grid.device(), {side, side}, first);
    for_each(storage->grid.device(), {side, side}, second);
  };
}

}  // namespace

template <class Real>
Work two_pass_waves(Device& device, int side) {
  return pass_by_pass<1>(device, side, rules::Tm<Real>{{.aspect = 1}, {}});
}

template <class Real>
Work two_pass_mixture(Device& device, int side) {
  return pass_by_pass<0>(device, side, rules::EulerStep<Real>{{{}, {0, 1}, 1, 1}, Real{1} / 128});
}

Work plain_copy(Device& device, std::size_t bytes) {
  using Word = CopyWords::Word;
  constexpr int row = 4096;
  const auto rows = static_cast<int>(bytes / sizeof(Word) / row);
  const auto words = std::make_shared<Buffer<Word>>(device, std::size_t{2} * row * rows);
  std::vector<Word> noise(row);
  for (int i = 0; i < row; ++i) {
    for (int part = 0; part < 4; ++part) noise[i].parts[part] = static_cast<float>(uniform_noise(0, i, part));
  }
  for (std::size_t y = 0; y < static_cast<std::size_t>(rows); ++y) words->upload(noise, y * row);
  return [&device, words, rows] {
    for_each(device, {row, rows}, CopyWords{words->data(), words->data() + words->size() / 2, row});
  };
}

template Work two_pass_waves<float>(Device&, int);
template Work two_pass_waves<double>(Device&, int);
template Work two_pass_mixture<float>(Device&, int);
template Work two_pass_mixture<double>(Device&, int);

}  // namespace stencilsim
