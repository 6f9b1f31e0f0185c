#include "solver/equations/typed_system.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "kernels/core/philox.hpp"
#include "solver/case/formula/lexer.hpp"
#include "solver/case/text/words.hpp"
#include "solver/equations/keys.hpp"

namespace stencilsim::equations {
namespace {

using Kind = Symbol::Kind;
using Place = FormulaReader::Place;

/// Visits each of so many items after all that it uses. A cycle goes to on_cycle(its items, from the first
/// one back to that).
void in_order_of_use(int count, const std::function<std::vector<int>(int)>& uses,
                     const std::function<void(int)>& visit,
                     const std::function<void(const std::vector<int>&)>& on_cycle) {
  std::vector<bool> is_done(count);
  std::vector<int> path;
  const std::function<void(int)> enter = [&](int item) {
    if (is_done[item]) return;
    if (const auto earlier = std::ranges::find(path, item); earlier != path.end()) {
      std::vector cycle(earlier, path.end());
      cycle.push_back(item);
      return on_cycle(cycle);
    }
    path.push_back(item);
    for (const int used : uses(item)) enter(used);
    path.pop_back();
    is_done[item] = true;
    visit(item);
  };
  for (int item = 0; item < count; ++item) enter(item);
}

}  // namespace

TypedSystem::TypedSystem(const Value& root, const Mesh& mesh, Diagnostics& diagnostics)
    : formulas(system.symbols, root["params"], mesh.dimensions()), root_(root), mesh_(mesh) {
  for (const Value& keys : root["fields"].items()) attempt(diagnostics, [&] { declare_field(keys); });
  // Without all fields, their names would be reported as unknown.
  if (has_failed_) throw AlreadyReported();
  formulas.allow(Kind::rate);
  if (root["energy"].kind() != Value::Kind::absent) formulas.allow(Kind::mu);
  read_lets(diagnostics);
  attempt(diagnostics, [&] { read_energy(); });
  for (int field = 0; field < std::ssize(fields); ++field) {
    // The other members of a family would repeat its mistakes.
    if (!has_failed_ || !fields[field].member || fields[field].member->number == 1)
      read_terms(field, diagnostics);
  }
  if (has_failed_) throw AlreadyReported();
  check_rates_for_cycles();
  if (std::ranges::none_of(system.fields, &FieldLaw::changes))
    root["fields"].fail("has none that changes; give one of them conserved, relaxes, rate or velocity");
}

void TypedSystem::claim_name(const Value& keys, const std::string& name) const {
  constexpr std::size_t longest = 64;
  if (!is_formula_name(name) || name.size() > longest)
    keys.fail(
        fmt::format("needs a name of up to {} letters, digits and '_' that begins with a letter", longest));
  if (is_any_of(name, {"x", "y", "z", "t", "time", "pi", "inf"}))
    keys.fail(fmt::format("cannot be called {}, which has a meaning already", in_quotes(name)));
  if (formulas.knows(name))
    keys.fail(fmt::format("takes the name {}, which a param, a field or a let has too", in_quotes(name)));
}

void TypedSystem::declare_field(const Value& keys) {
  const auto add = [&](const std::string& name, std::optional<FormulaReader::Member> member) {
    if (fields.size() == most_fields) keys.fail(fmt::format("brings the fields to over {}", most_fields));
    claim_name(keys, name);
    formulas.define(name, system.field(static_cast<int>(fields.size())));
    system.fields.push_back({name});
    fields.push_back({keys, member});
  };
  if (!keys["count"]) return add(keys.key(), std::nullopt);
  claim_name(keys, keys.key());
  if (families.empty() && formulas.knows("i"))
    keys.fail("is a family, whose members are numbered by 'i'; rename the param or the field 'i'");
  formulas.define(families.emplace_back(FormulaReader::Family{keys.key(), static_cast<int>(fields.size()),
                                                              static_cast<int>(keys["count"].integer())}));
  for (int number = 1; number <= families.back().count; ++number)
    add(keys.key() + std::to_string(number),
        FormulaReader::Member{static_cast<int>(families.size()) - 1, number});
}

void TypedSystem::read_lets(Diagnostics& diagnostics) {
  const std::span<const Value> all = root_["let"].items();
  if (all.size() > most_lets) root_["let"].fail(fmt::format("has over {} formulas", most_lets));
  std::map<std::string, int> numbers;
  for (const Value& let : all) {
    claim_name(let, let.key());
    formulas.define(let.key(), std::nullopt);
    numbers.emplace(let.key(), numbers.size());
  }
  std::vector<std::optional<Expr>> values(all.size());
  const auto uses = [&](int let) {
    std::vector<int> found;
    if (all[let].kind() == Value::Kind::failed) return found;
    for (const Reference& reference : all[let].formula().references()) {
      if (reference.arguments == 0 && numbers.contains(reference.name))
        found.push_back(numbers[reference.name]);
    }
    return found;
  };
  const auto read = [&](int let) {
    attempt(diagnostics,
            [&] { formulas.define(all[let].key(), values[let] = formulas.read_as_written(all[let])); });
  };
  in_order_of_use(static_cast<int>(all.size()), uses, read, [&](const std::vector<int>& cycle) {
    std::vector<std::string> names;
    for (const int let : cycle) names.push_back(all[let].key());
    const std::vector<Reference>& references = all[cycle[0]].formula().references();
    attempt(diagnostics, [&] {
      all[cycle[0]].fail_at(std::ranges::find(references, names[1], &Reference::name)->offset,
                            fmt::format("it depends on itself, in the cycle {}", fmt::join(names, " -> ")));
    });
  });
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (values[i]) lets.push_back({all[i], *values[i]});
  }
}

bool TypedSystem::has_wall(int wall) const {
  return wall_exists(wall, mesh_, !root_["domain"].items().empty());
}

void TypedSystem::read_energy() {
  system.thermal_noise = root_["thermal_noise"].number();
  if (root_["energy"]) system.energy = formulas.read(root_["energy"], Place::energy);
  const Value& walls = root_["wall_energy"];
  if (!walls) return;
  if (!root_["energy"]) walls.fail("needs the key 'energy' beside it");
  std::vector<Expr> used;
  std::array<std::optional<Expr>, wall_count> given;
  for (const int wall : possible_walls(mesh_)) {
    given[wall] = formulas.read(at_wall(walls, wall), Place::energy);
    if (has_wall(wall)) used.push_back(*(system.wall_energy[wall] = given[wall]));
  }
  for (const int wall : possible_walls(mesh_)) {
    if (!given[wall]->is_constant(0) && std::ranges::count(used, *given[wall]) == 0)
      at_wall(walls, wall)
          .fail("has no wall to lie on: the sides are periodic there, or the case has no domain");
  }
}

void TypedSystem::read_mobilities(int field) {
  const FieldKeys& own = fields[field];
  const Value& conserved = own.keys["conserved"];
  std::vector<FieldLaw::Drive>& drives = system.fields[field].conserved;
  if (conserved.kind() == Value::Kind::scalar)
    drives.push_back({formulas.read(conserved, Place::rate, own.member), field});
  for (const Value& entry : conserved.items()) {
    const auto driver = std::ranges::find(system.fields, entry.key(), &FieldLaw::name);
    const bool is_own = entry.key() == own.keys.key();
    if (driver == system.fields.end() && !is_own) {
      std::vector<std::string> names;
      for (const FieldLaw& law : system.fields) names.push_back(law.name);
      entry.fail(fmt::format("names no single field{}", suggestion(entry.key(), names)));
    }
    drives.push_back({formulas.read(entry, Place::rate, own.member),
                      is_own ? field : static_cast<int>(driver - system.fields.begin())});
  }
  if (drives.size() == 1 && drives[0].field == field) {
    // A mobility such as c(1 − c) turns negative where c overshoots, and would then unmix without bound.
    if (Expr& mobility = drives[0].mobility; !mobility.is_uniform())
      mobility = apply(expression::Op::max, mobility, system.symbols.constant(0));
  } else if (!drives.empty() && system.thermal_noise > 0) {
    conserved.fail("must be one mobility with thermal_noise; a matrix of them has no noise yet");
  }
}

void TypedSystem::read_walls(int field) {
  const FieldKeys& own = fields[field];
  const Value& boundary = own.keys["boundary"];
  if (!boundary) return;
  bool is_default_used = false;
  for (const int wall : possible_walls(mesh_)) {
    const Value& given = at_wall(boundary, wall);
    if (given && !has_wall(wall)) {
      given.fail(wall == edge_wall
                     ? "needs the top-level key 'domain'"
                     : "lies on an axis that is periodic; make the top-level boundary no-flux there");
    }
    if (!has_wall(wall) || (given && given.kind() == Value::Kind::scalar)) continue;
    is_default_used |= !given;
    const Value* formula = (given ? given : boundary).one_of({"value", "flux"});
    if (formula == nullptr && given) given.fail("needs a value or a flux; or write no-flux");
    if (formula == nullptr) continue;
    WallCondition& condition = system.fields[field].walls[wall];
    const bool is_value = formula->key() == "value";
    (is_value ? condition.value : condition.flux) =
        formulas.read(*formula, is_value ? Place::wall_value : Place::rate, own.member);
  }
  if (const Value* formula = boundary.one_of({"value", "flux"}); formula != nullptr && !is_default_used)
    formula->fail("has no wall left to hold on: the sides are periodic, or have conditions of their own");
}

Formula TypedSystem::initial_formula(const Value& formula, int field) {
  expression::Graph graph;
  return Formula(expression::Substitution(graph, [&](Expr part) -> std::optional<Expr> {
    const Symbol* symbol = system.symbols.find(part);
    if (symbol == nullptr) return std::nullopt;
    return symbol->kind == Kind::t ? graph.constant(0) : graph.variable(symbol->axis());
  })(formulas.read(formula, Place::initial, fields[field].member)));
}

void TypedSystem::read_terms(int field, Diagnostics& diagnostics) {
  FieldKeys& own = fields[field];
  FieldLaw& law = system.fields[field];
  const auto read = [&](const Value& formula) { return formulas.read(formula, Place::rate, own.member); };
  for (const char* key : {"conserved", "relaxes"}) {
    attempt(diagnostics, [&] {
      if (own.keys[key] && !root_["energy"]) own.keys[key].fail("needs the top-level key 'energy'");
    });
  }
  attempt(diagnostics, [&] { read_mobilities(field); });
  for (const auto& [key, term] : {std::pair{"relaxes", &law.relaxes}, {"rate", &law.rate}}) {
    attempt(diagnostics, [&, formula = &own.keys[key], to = term] {
      if (*formula) *to = read(*formula);
    });
  }
  attempt(diagnostics, [&] {
    mesh_.check_axes(own.keys["velocity"]);
    std::ranges::transform(own.keys["velocity"].items(), std::back_inserter(law.velocity), read);
  });
  attempt(diagnostics, [&] { read_walls(field); });
  attempt(diagnostics, [&] {
    const Value& initial = own.keys["initial"];
    // A field's thermal noise takes the next stream too.
    own.initial.emplace(
        own.member ? initial.members()[own.member->number - 1] : initial,
        stream_key(root_["seed"].integer(), 2 * field), mesh_,
        [&](const Value& formula) { return initial_formula(formula, field); }, diagnostics);
  });
}

std::vector<Expr> TypedSystem::terms_of(int field) const {
  const FieldLaw& law = system.fields[field];
  std::vector<std::optional<Expr>> given{law.relaxes, law.rate};
  for (const WallCondition& wall : law.walls) given.insert(given.end(), {wall.value, wall.flux});
  std::vector<Expr> terms = law.velocity;
  for (const FieldLaw::Drive& drive : law.conserved) terms.push_back(drive.mobility);
  for (const std::optional<Expr>& term : given) {
    if (term) terms.push_back(*term);
  }
  return terms;
}

void TypedSystem::check_rates_for_cycles() {
  const auto uses = [&](int field) {
    std::vector<int> found;
    for (const Expr term : terms_of(field)) {
      for (const Expr rate : system.symbols.all_in(term, {Kind::rate}))
        found.push_back(system.symbols.field_under(*system.symbols.find(rate)));
    }
    return found;
  };
  in_order_of_use(
      static_cast<int>(fields.size()), uses, [](int) {},
      [&](const std::vector<int>& cycle) {
        std::vector<std::string> names;
        for (const int field : cycle) names.push_back("rate(" + system.fields[field].name + ")");
        const Value& keys = fields[cycle[0]].keys;
        (keys["rate"] ? keys["rate"] : keys)
            .fail(fmt::format("depends on itself, in the cycle {}", fmt::join(names, " -> ")));
      });
}

Domain::Edge TypedSystem::edge() const {
  const std::optional<Expr>& energy = system.wall_energy[edge_wall];
  if (energy && system.symbols.has(*energy, {Kind::field})) return Domain::Edge::cut;
  const auto has_flux = [](const FieldLaw& law) { return law.walls[edge_wall].flux.has_value(); };
  return (energy && !energy->is_constant(0)) || std::ranges::any_of(system.fields, has_flux)
             ? Domain::Edge::measured
             : Domain::Edge::staircase;
}

std::vector<Expr> TypedSystem::formulas_of_time() const {
  std::vector<Expr> all{system.energy};
  for (const std::optional<Expr>& energy : system.wall_energy) all.push_back(energy.value_or(system.energy));
  for (int field = 0; field < std::ssize(fields); ++field)
    std::ranges::copy(terms_of(field), std::back_inserter(all));
  std::erase_if(all, [&](Expr formula) { return !system.symbols.has(formula, {Kind::t}); });
  return all;
}

}  // namespace stencilsim::equations
