#include "solver/equations/keys.hpp"

#include "solver/phase_field/domain/initial.hpp"

namespace stencilsim::equations {
namespace {

using namespace schema;

Key field_boundary_key() {
  const Keys condition{
      optional("value", open_formula(), "The field's value on the wall, which may depend on position and t."),
      optional("flux", open_formula(),
               "The amount of the field that enters through the wall, per time and length, or area in 3D.")};
  const Type side = either({choice({"no-flux"}), record(condition)});
  const Type sides = either({choice({"no-flux"}), record(condition), pair(side)});
  return optional(
      "boundary",
      record(Keys{optional("x", sides, "The field's condition on the left and right sides."),
                  optional("y", sides, "The field's condition on the bottom and top sides."),
                  optional("z", sides, "The field's condition on the two ends of z, on a 3D grid."),
                  optional("domain", side, "The field's condition on the domain's edge.")} +
                 condition,
             {"x", "y", "z"}),
      "The field's conditions on the walls, such as {x: [{value: 1}, no-flux]}. A value or a "
      "flux beside x, y, z and domain holds on all other walls. The default is no-flux.");
}

Type field_type() {
  Type initial = phase_field::initial_type(open_formula(), "the field");
  initial.counted_by = "count";
  return record(
      {optional("count", integer(1, most_members),
                "Makes a family of so many fields, NAME1, NAME2 and so on. In its keys, NAME is the member "
                "and i its number."),
       optional("conserved", either({open_formula(not_negative), named(open_formula())}),
                "The mobility M of the term div(M grad mu(u)) or, as {a: Ma, b: Mb}, one for the mu of each "
                "of several fields."),
       optional("relaxes", open_formula(not_negative), "The rate constant L of the term -L mu(u)."),
       optional("rate", open_formula(), "Any other term of the field's rate of change."),
       optional("velocity", for_each_axis(open_formula()), "The velocity v of the term -div(v u)."),
       with_default("initial", initial, "0", "The field at t = 0, such as {value: 0.5, noise: 0.1}."),
       field_boundary_key(),
       optional("scale", number({}, positive),
                "What time.tolerance is relative to. The default follows the field's range and size as the "
                "run goes.")});
}

}  // namespace

Keys system_keys() {
  Type fields = named(field_type());
  fields.limits.low = 1;
  const Type sides = one_or_pair(open_formula());
  return {
      phase_field::sides_key(),
      phase_field::domain_key(),
      optional("let", named(open_formula()),
               "Named formulas, in any order, for use in other formulas and as output."),
      optional("energy", open_formula(),
               "The density of the free energy F, of which mu(u) is the variational derivative."),
      optional(
          "wall_energy",
          record({with_default("x", sides, "0", "The energy of the left and right sides."),
                  with_default("y", sides, "0", "The energy of the bottom and top sides."),
                  with_default("z", sides, "0", "The energy of the two ends of z, on a 3D grid."),
                  with_default("domain", open_formula(), "0", "The energy of the domain's edge.")},
                 {"x", "y", "z", "domain"}),
          "The part of F that lies on the walls, per length or, in 3D, per area: one formula of the fields, "
          "or one for each side."),
      required("fields", fields,
               "The fields by their names, each with the terms of its rate, such as {c: {conserved: 1}}."),
      with_default("thermal_noise", number({}, not_negative), "0",
                   "The strength kT of the noise in the terms conserved and relaxes."),
      phase_field::seed_key()};
}

}  // namespace stencilsim::equations
