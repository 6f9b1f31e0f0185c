#include "solver/phase_field/stepping/workspace.hpp"

namespace stencilsim::phase_field {
namespace {

Slab slab_of(const Mesh& mesh, const Device& device) {
  // A plane is far more to store and to send than a row.
  const int halo = mesh.z ? generated::widest_reach * mesh.plane_rows() : usual_halo;
  return Slab::part_of(mesh.extent().height, device.team().rank(), device.team().size(), halo,
                       mesh.plane_rows());
}

double checked_field_bytes(const Mesh& mesh, const Domain& domain, Precision precision, int fields,
                           const Device& device) {
  const double bytes = GridPlan::bytes_of_field(mesh, precision, device);
  // How much of a volume its domain fills is not known yet, but the host has to map that.
  constexpr double bytes_to_map_a_cell = 0.25;
  if (mesh.z && !domain.is_whole_grid()) {
    device.require_memory(mesh.describe(), 0,
                          bytes_to_map_a_cell * static_cast<double>(mesh.extent().cells()));
  } else {
    device.place_fields(mesh.describe(), bytes * fields);
  }
  return bytes;
}

}  // namespace

double GridPlan::bytes_of_field(const Mesh& mesh, Precision precision, const Device& device) {
  return static_cast<double>(Grid::field_size({mesh.x().cells, slab_of(mesh, device).stored().count})) *
         bytes_of(precision);
}

GridPlan::GridPlan(const Mesh& of, const Domain& domain, Precision precision, int least_fields,
                   const Device& device)
    : mesh(of),
      has_domain(!domain.is_whole_grid()),
      slab(slab_of(mesh, device)),
      field_bytes(checked_field_bytes(mesh, domain, precision, least_fields, device)),
      walls(std::make_shared<const Walls>(mesh, domain, device.options().threads)),
      features(walls->features(slab)) {
  const auto bytes_with = [&](Features feature) {
    return static_cast<double>(Grid::field_size(features, feature)) * bytes_of(precision);
  };
  wall_field_bytes = bytes_with(generated::at_walls);
  if (walls->is_sparse()) field_bytes = bytes_with(generated::filled);
}

double GridPlan::bytes_of_constants(const std::vector<const RuleProgram*>& rules) const {
  double bytes = 2 * wall_field_bytes;
  std::vector<std::pair<expression::Function, Features>> seen;
  for (const RuleProgram* rule : rules) {
    for (const auto& [field, definition] : rule->fixed_fields) {
      const std::pair key(definition, rule->fields[field].feature);
      if (std::ranges::count(seen, key) == 0)
        bytes += seen.emplace_back(key).second == generated::at_walls ? wall_field_bytes : field_bytes;
    }
  }
  return bytes;
}

template <class Real>
Workspace<Real>::Workspace(Device& device, const GridPlan& plan, Memory memory)
    : mesh_(plan.mesh),
      has_domain_(plan.has_domain),
      walls_(plan.walls),
      mean_offset_(plan.mean_offset),
      grid_(device, plan.features, 0, {plan.slab, memory}) {
  wall_flags_.fill([&](int x, int y) { return carrying<Real>(walls_->wall_flags(x, y)); });
  capacities_.fill([&](int x, int y) { return fact(CellFact::capacity, x, y); });
}

template <class Real>
double Workspace<Real>::fact(int number, int x, int y) const {
  return number == CellFact::mean_offset ? mean_offset_(x, y) : walls_->fact(number, x, y);
}

template <class Real>
const Field<Real>& Workspace<Real>::fixed_field(const expression::Function& definition,
                                                FieldSpec spec) const {
  for (const Fixed& known : fixed_) {
    if (known.definition == definition && known.feature == spec.feature) return known.values;
  }
  std::vector<int> facts;
  for (const expression::Node& node : definition.nodes) {
    if (node.op == expression::Op::variable) facts.push_back(node.operands[0]);
  }
  Field<Real>& values = fixed_.emplace_back(Fixed{definition, spec.feature, Field<Real>(grid_, spec)}).values;
  values.fill([&](int x, int y) {
    std::array<double, CellFact::exposure + wall_count> given{};
    for (const int number : facts) given[number] = fact(number, x, y);
    double value = 0;
    definition.at(given.data(), &value);
    return value;
  });
  return values;
}

template <class Real>
State<Real> Workspace<Real>::make_state(std::size_t fields) const {
  State<Real> state;
  while (state.size() < fields) state.emplace_back(grid_, everywhere());
  return state;
}

template <class Real>
std::unique_ptr<generated::GeneratedEngine<Real>> Workspace<Real>::make_engine(const RuleProgram& program,
                                                                               int max_steps,
                                                                               std::uint64_t seed) const {
  std::vector<const Field<Real>*> fixed;
  for (const auto& [field, definition] : program.fixed_fields)
    fixed.push_back(&fixed_field(definition, program.fields[field]));
  return std::make_unique<generated::GeneratedEngine<Real>>(grid_, program, fixed, max_steps, seed);
}

template <class Real>
std::vector<Range> Workspace<Real>::ranges_of(const State<Real>& state) const {
  std::vector<Range> ranges;
  for (const Field<Real>& field : state) ranges.push_back(range_of(field));
  return ranges;
}

template <class Real>
BlowUp Workspace<Real>::blow_up(double time, const std::optional<Fault>& fault,
                                std::string_view cause) const {
  return {time, fault ? mesh_.describe_place(fault->x, fault->y) : "", cause};
}

template <class Real>
void Observer<Real>::run(const Inputs& inputs, std::span<const double> numbers,
                         std::span<Field<Real>> results) {
  if (!engine_) engine_ = space_.make_engine(program_, 1);
  std::vector<FieldBinding<Real>> bindings;
  for (int f = 0; program_.fields[f].role != Role::result; ++f)
    bindings.push_back({program_.fields[f].loaded() ? &inputs(f) : nullptr});
  for (Field<Real>& result : results) bindings.push_back({nullptr, &result});
  engine_->advance(bindings, 1, [&](int, std::span<double> wanted) {
    std::copy_n(numbers.begin(), wanted.size(), wanted.begin());
  });
}

template class Workspace<float>;
template class Workspace<double>;
template class Observer<float>;
template class Observer<double>;

}  // namespace stencilsim::phase_field
