#include "solver/phase_field/monitors/monitors.hpp"

#include <fmt/format.h>

#include "solver/run/snapshots.hpp"

namespace stencilsim::phase_field {

int MonitorSetup::quantity_of(const Value& monitor) {
  const Value* name = monitor.find("field");
  const std::vector<int> named = name != nullptr ? fields_named(*name, spec) : std::vector{0};
  if (named.size() > 1)
    name->fail(fmt::format("is a family; name a member, such as {}, or a let of their sum",
                           spec.fields[named[0]].name));
  needs.quantities.insert(named.front());
  return named.front();
}

schema::Keys pattern_keys(FieldChoice choice, bool has_threshold) {
  using namespace schema;
  if (choice == FieldChoice::main_field) return schedule_keys();
  Keys keys{optional("field", text(), "The field or the let to look at. The default is the first field.")};
  if (has_threshold) {
    keys.push_back(optional(
        "threshold", number(),
        "The level of the interfaces, above which drops lie. The default is midway between the extremes."));
  }
  return keys + schedule_keys();
}

std::optional<double> threshold_of(const Value& monitor) {
  const Value* threshold = monitor.find("threshold");
  return threshold != nullptr ? std::optional(threshold->number()) : std::nullopt;
}

schema::Type field_names() { return schema::either({schema::text(), schema::list(schema::text(), 1)}); }

}  // namespace stencilsim::phase_field
