#include "kernels/core/engine.hpp"

#include <stdexcept>

namespace stencilsim {
namespace {

FieldArrays arrays_of(FieldSpec field, const ArrayBinding& binding) {
  FieldArrays arrays{};
  if (field.stored()) {
    arrays.targets[0] = binding.spare != nullptr ? binding.spare : binding.to;
    arrays.targets[1] = binding.to;
  }
  if (field.loaded()) {
    arrays.sources[2] = binding.from;
    for (const int odd : {0, 1})
      arrays.sources[odd] = field.stored() ? arrays.targets[1 - odd] : binding.from;
  }
  return arrays;
}

}  // namespace

void check_binding(FieldSpec field, const void* from, const void* to, const void* spare,
                   bool takes_several_rounds) {
  const bool would_overwrite =
      from == (spare != nullptr ? spare : to) || (field.stored() && takes_several_rounds && spare == nullptr);
  if ((field.loaded() && (from == nullptr || would_overwrite)) || (field.stored() && to == nullptr))
    throw std::invalid_argument("a rule's field lacks a source, a target or a spare");
}

EngineCore::EngineCore(const Grid& grid, const RuleSpec& rule)
    : grid_(grid), rule_(rule), fault_(grid.device(), std::vector{Fault::none}) {
  advance_.arrays.resize(rule.fields.size());
}

bool EngineCore::advance(const void* rule, std::span<const ArrayBinding> bindings, int steps,
                         const SiteTables<void>& tables, const AdvanceOptions& options) {
  if (options.first_step + steps > Fault::last_step)
    throw std::out_of_range("too many steps for one advance");
  if ((options.area_taps.samples != nullptr && !skills().taps_areas) ||
      (options.refills_margins && !skills().refills_margins))
    throw std::invalid_argument("this engine lacks a skill that the advance needs");
  if (steps <= 0) return false;
  const int rounds = ceil_div(steps, depth());
  advance_.rule = rule;
  advance_.refills_margins = options.refills_margins;
  advance_.series = {.extent = grid_.stored_extent(),
                     .layouts = {},
                     .tables = tables,
                     .area_taps = options.area_taps,
                     .fault = fault_.data(),
                     .layers = grid_.layers(),
                     .layer_size = grid_.shape(rule_.fields.back()).layer_size,
                     .first_row = grid_.slab().stored().first,
                     .own_rows = grid_.slab().own_as_stored(),
                     .wanted_rows = options.wanted_rows.value_or(Rows{0, grid_.stored_extent().height}),
                     .start = options.first_step,
                     .rounds = rounds,
                     .steps_per_round = steps / rounds,
                     .longer_rounds = steps % rounds};
  for (std::size_t f = 0; f < rule_.fields.size(); ++f) {
    const FieldSpec field = rule_.fields[f];
    if (field.used_with(rule_.variants.back().features))
      advance_.series.layouts[layout_index(field.feature)] = grid_.layout(field.feature);
    advance_.arrays[f] = arrays_of(field, bindings[f]);
  }
  const ProfiledRange range(grid_.device(), rule_.name.empty() ? "rule" : rule_.name.data());
  run(advance_);
  return rounds % 2 == 1;
}

Fault::Key EngineCore::take_fault() {
  const Fault::Key key = fault_.to_host().front();
  if (key != Fault::none) fault_.upload(std::vector{Fault::none});
  return key;
}

std::array<bool, 2> walls_of(const Grid& grid, const EngineSetup& setup) {
  return {setup.has_walls[0], setup.has_walls[1] && grid.slab().is_whole()};
}

}  // namespace stencilsim
