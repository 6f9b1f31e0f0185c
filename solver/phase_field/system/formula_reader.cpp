#include "solver/phase_field/system/formula_reader.hpp"

#include <fmt/format.h>

#include "solver/case/formula/unit_check.hpp"
#include "solver/case/text/words.hpp"

namespace stencilsim::phase_field {
namespace {

using Kind = Symbol::Kind;

struct Operator {
  std::string_view name;
  Kind kind;
  int arguments = 1;
};

constexpr std::array<Operator, 12> operator_table{{{"ddx", Kind::ddx},
                                                   {"ddy", Kind::ddy},
                                                   {"ddz", Kind::ddz},
                                                   {"lap", Kind::lap},
                                                   {"grad2", Kind::grad2},
                                                   {"diffuse", Kind::diffuse, 2},
                                                   {"mu", Kind::mu},
                                                   {"rate", Kind::rate},
                                                   {"integral", Kind::integral},
                                                   {"mean", Kind::mean},
                                                   {"minimum", Kind::minimum},
                                                   {"maximum", Kind::maximum}}};

[[noreturn]] void refuse_function(const std::string& name) {
  if (name.starts_with("lapla"))
    throw FormulaError(fmt::format("there is no function {}; write 'lap'", in_quotes(name)));
  std::vector<std::string> names{"sum"};
  for (const Operator& known : operator_table) names.emplace_back(known.name);
  for (const Operation& known : operations()) names.emplace_back(known.name);
  throw FormulaError(fmt::format("there is no function {}{}", in_quotes(name), suggestion(name, names)));
}

}  // namespace

std::string_view operator_name(Kind kind) {
  const auto found = std::ranges::find(operator_table, kind, &Operator::kind);
  return found == operator_table.end() ? "" : found->name;
}

FormulaReader::FormulaReader(Symbols& symbols, const Value& params, int dimensions)
    : symbols_(symbols),
      dimensions_(dimensions),
      names_{{"x", symbols.make(Kind::x)}, {"y", symbols.make(Kind::y)}, {"t", symbols.make(Kind::t)}} {
  for (const Value& param : params.items()) params_.push_back(param.key());
  if (dimensions == 3) define("z", symbols.make(Kind::z));
}

void FormulaReader::define(const Family& family) {
  define(family.name, symbols_.make(Kind::member, static_cast<int>(families_.size())));
  define("i", symbols_.make(Kind::member_number));
  families_.push_back(family);
}

bool FormulaReader::knows(const std::string& name) const {
  return names_.contains(name) || std::ranges::count(params_, name) > 0;
}

Expr FormulaReader::for_member(Expr value, int number, const std::function<bool(int)>& is_bound) {
  return symbols_.rewritten(value, [&](const Symbol& symbol) -> std::optional<Expr> {
    if (symbol.kind == Kind::member_number) return symbols_.constant(number);
    if (symbol.kind != Kind::member || !is_bound(symbol.index)) return std::nullopt;
    return symbols_.make(Kind::field, families_[symbol.index].first_field + number - 1);
  });
}

Expr FormulaReader::sum(Expr term) {
  const std::vector<Expr> members = symbols_.all_in(term, {Kind::member});
  if (members.empty()) throw FormulaError("sum() needs a family in it: a field that has a count");
  const Family& first = families_[symbols_.find(members.front())->index];
  for (const Expr member : members) {
    if (const Family& other = families_[symbols_.find(member)->index]; other.count != first.count) {
      throw FormulaError(fmt::format("sum() goes through {} and {} together, but their counts differ",
                                     in_quotes(first.name), in_quotes(other.name)));
    }
  }
  Expr total = symbols_.constant(0);
  for (int number = 1; number <= first.count; ++number)
    total = plus(total, for_member(term, number, [](int) { return true; }));
  return total;
}

Expr FormulaReader::meaning_of(const Reference& reference, const std::vector<Expr>& arguments) {
  const std::string& name = reference.name;
  if (dimensions_ == 2 && name == (arguments.empty() ? "z" : "ddz"))
    throw FormulaError(fmt::format("'{}' needs three dimensions, and the grid has two", name));
  if (arguments.empty()) {
    const auto found = names_.find(name);
    if (found != names_.end() && !found->second) throw AlreadyReported();
    if (found != names_.end()) return *found->second;
    std::vector<std::string> known = params_;
    for (const auto& entry : names_) known.push_back(entry.first);
    throw FormulaError(fmt::format("nothing is called {}{}", in_quotes(name), suggestion(name, known)));
  }
  const auto known = std::ranges::find(operator_table, name, &Operator::name);
  if (known == operator_table.end() && name != "sum") refuse_function(name);
  if (const int wanted = name == "sum" ? 1 : known->arguments; wanted != std::ssize(arguments))
    throw FormulaError(
        fmt::format("{} takes {} argument(s), not {}", in_quotes(name), wanted, arguments.size()));
  if (name == "sum") return sum(arguments.front());
  if (known->kind == Kind::mu || known->kind == Kind::rate) {
    if (std::ranges::count(allowed_, known->kind) == 0)
      throw FormulaError(name == "mu" ? "mu() needs the key 'energy' of 'model: equations'"
                                      : "rate() needs 'model: equations'");
    const Symbol* field = symbols_.find(arguments.front());
    if (field == nullptr || (field->kind != Kind::field && field->kind != Kind::member))
      throw FormulaError(fmt::format("{}() takes the name of a field", name));
  }
  return symbols_.make(known->kind, 0, arguments);
}

Expr FormulaReader::read_as_written(const Value& formula) {
  return within_limits(formula, [&] {
    expression::Graph own;
    const std::vector<Reference>& references = formula.formula().references();
    std::vector<Expr> variables;
    for (int n = 0; n < std::ssize(references); ++n) variables.push_back(own.variable(n));
    const std::vector<Expr> outputs = own.call(formula.formula().function(), variables);
    std::vector<Expr> meanings;
    expression::Substitution resolved(symbols_.graph(), [&](Expr part) {
      return part.node().op == expression::Op::variable ? std::optional(meanings[part.node().operands[0]])
                                                        : std::nullopt;
    });
    for (auto output = outputs.begin() + 1; const Reference& reference : references) {
      std::vector<Expr> arguments;
      for (int i = 0; i < reference.arguments; ++i) arguments.push_back(resolved(*output++));
      try {
        meanings.push_back(meaning_of(reference, arguments));
      } catch (const FormulaError& error) {
        formula.fail_at(reference.offset, error.what());
      }
    }
    return resolved(outputs.front());
  });
}

std::optional<std::string> FormulaReader::objection(Expr value, Place place) {
  const auto first_of = [&](std::initializer_list<Kind> kinds) {
    const std::vector<Expr> found = symbols_.all_in(value, kinds);
    return found.empty() ? nullptr : symbols_.find(found.back());
  };
  if (const Symbol* member = first_of({Kind::member})) {
    return fmt::format("'{0}' is a family; name a member, such as {0}1, or write sum(...) around it",
                       families_[member->index].name);
  }
  if (first_of({Kind::member_number}) != nullptr)
    return "'i' has a value only within sum(), and in a family's own keys";
  if (place == Place::values) {
    for (const int variable : variables_in(value)) {
      if (const Kind kind = symbols_.of_variable(variable).kind; kind != Kind::t && kind < Kind::integral)
        return "all that varies over the grid must lie within integral(), mean(), minimum() or maximum()";
    }
    return std::nullopt;
  }
  if (const Symbol* found = first_of({Kind::integral, Kind::mean, Kind::minimum, Kind::maximum}))
    return fmt::format("{}() works only in a monitor of the type 'values'", operator_name(found->kind));
  if (const Symbol* found = first_of({Kind::mu, Kind::rate, Kind::diffuse});
      found != nullptr && place == Place::energy)
    return fmt::format("an energy cannot hold {}()", operator_name(found->kind));
  const bool is_local = first_of({Kind::field, Kind::ddx, Kind::ddy, Kind::ddz, Kind::lap, Kind::grad2,
                                  Kind::diffuse}) == nullptr;
  if (place == Place::wall_value && !is_local)
    return "a wall's value may depend on position and t, but on no field or derivative";
  if (place == Place::initial && !is_local)
    return "an initial value may depend on position, but on no field or derivative; share a formula through "
           "'let'";
  return std::nullopt;
}

Expr FormulaReader::read(const Value& formula, Place place, std::optional<Member> member) {
  const auto bound = [&](Expr value) {
    return member ? for_member(value, member->number, [&](int family) { return family == member->family; })
                  : value;
  };
  const Expr value = within_limits(formula, [&] { return bound(read_as_written(formula)); });
  const std::optional<std::string> problem = objection(value, place);
  if (!problem) return value;
  // Point at the first name or operator that brings the problem along.
  const std::vector<Reference>& references = formula.formula().references();
  const auto culprit = std::ranges::find_if(references, [&](const Reference& reference) {
    if (reference.arguments > 0)
      return problem->find(reference.name + "()") != std::string::npos && place != Place::values;
    return objection(bound(*names_.at(reference.name)), place) == problem;
  });
  formula.fail_at(culprit == references.end() ? 0 : culprit->offset, *problem);
}

}  // namespace stencilsim::phase_field
