// Recursive descent, from the loosest binding to the tightest: ?:, or, and, not, comparison, + -, * /, sign,
// power, and a number with its unit.
#include "solver/case/formula/parser.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <optional>

#include "solver/case/formula/lexer.hpp"
#include "solver/case/text/diagnostics.hpp"
#include "solver/case/text/words.hpp"

namespace stencilsim {
namespace {

constexpr int max_depth = 200;

std::map<std::string, NamedNumber, std::less<>> constants(const Vacuum& vacuum) {
  return {{"pi", {std::numbers::pi, {}}},
          {"inf", {HUGE_VAL, {}}},
          {"c0", {vacuum.speed, {{1, -1, 0}}}},
          {"eps0", {vacuum.permittivity(), {{-1, 1, 1}}}},
          {"mu0", {vacuum.permeability, {{-1, 1, -1}}}}};
}

class Parser {
 public:
  Parser(std::string_view text, const Scope& scope, std::span<const Variable> variables, Names names)
      : tokens_(split_formula(text)),
        scope_(scope),
        variables_(variables),
        refers_(names == Names::as_references) {}

  ParsedFormula parse() {
    try {
      conditional();
      if (next().text == ",")
        throw FormulaError("it has a comma outside a function; write decimals with a point");
      if (next().kind != Token::Kind::end) unexpected("an operator");
    } catch (FormulaError& error) {
      error.offset = blamed_.value_or(next().offset);
      throw;
    }
    arguments_.insert(arguments_.begin(), operands_.back().value);
    return {Formula(arguments_, references_), operands_.back().measure, doubt_};
  }

 private:
  struct Operand {
    expression::Expr value;
    Measure measure;
  };

  [[nodiscard]] const Token& next() const { return tokens_[at_]; }

  std::optional<std::string_view> accept(std::initializer_list<std::string_view> texts) {
    if (std::ranges::find(texts, next().text) == texts.end()) return std::nullopt;
    return tokens_[at_++].text;
  }

  [[noreturn]] void unexpected(std::string_view wanted) const {
    if (next().kind != Token::Kind::end) {
      throw FormulaError(fmt::format("expected {}, not {}", wanted, in_quotes(next().text)));
    }
    throw FormulaError(
        fmt::format("it ends where {} should come{}", wanted,
                    wanted == "')'" ? "; inside braces or brackets, quote a formula that has a comma" : ""));
  }

  void expect(std::string_view symbol) {
    if (!accept({symbol})) unexpected(in_quotes(symbol));
  }

  void nested(void (Parser::*part)()) {
    if (++depth_ > max_depth) throw FormulaError(fmt::format("it is nested more than {} deep", max_depth));
    (this->*part)();
    --depth_;
  }

  void push(expression::Expr value, Measure measure) { operands_.push_back({value, measure}); }

  static const Operation* find_operation(std::string_view name, std::optional<int> arity = std::nullopt) {
    const auto found = std::ranges::find_if(operations(), [&](const Operation& operation) {
      return operation.name == name && operation.arity == arity.value_or(operation.arity);
    });
    return found == operations().end() ? nullptr : &*found;
  }

  /// Replaces the last operands by the operation's result.
  void apply(std::string_view name, int arity) {
    const Operation& operation = *find_operation(name, arity);
    std::vector<expression::Expr> values;
    std::vector<Measure> measures;
    for (const auto& [value, measure] : std::span(operands_).last(arity)) {
      values.push_back(value);
      measures.push_back(measure);
    }
    operands_.erase(operands_.end() - arity, operands_.end());
    const expression::Node last = values.back().node();
    push(operation.build(values),
         measure_of(operation, measures, last.is_uniform ? std::optional(last.value) : std::nullopt));
  }

  void chain(std::initializer_list<std::string_view> operators, void (Parser::*operand)()) {
    (this->*operand)();
    while (const auto name = accept(operators)) {
      (this->*operand)();
      apply(*name, 2);
    }
  }

  void conditional() {
    chain({"or"}, &Parser::conjunction);
    if (!accept({"?"})) return;
    nested(&Parser::conditional);
    expect(":");
    nested(&Parser::conditional);
    apply("if", 3);
  }

  void conjunction() { chain({"and"}, &Parser::negation); }

  void negation() {
    if (!accept({"not"})) return comparison();
    nested(&Parser::negation);
    apply("not", 1);
  }

  void comparison() {
    const auto relation = [&] { return accept({"<", "<=", ">", ">=", "==", "!="}); };
    sum();
    const auto name = relation();
    if (!name) return;
    sum();
    apply(*name, 2);
    if (relation()) throw FormulaError("comparisons do not chain; write 'a < b and b < c'");
  }

  void sum() { chain({"+", "-"}, &Parser::product); }
  void product() { chain({"*", "/"}, &Parser::signed_power); }

  void signed_power() {
    if (const auto sign = accept({"+", "-"})) {
      nested(&Parser::signed_power);
      if (*sign == "-") apply("-", 1);
      return;
    }
    primary();
    if (!accept({"^", "**"})) return;
    nested(&Parser::signed_power);
    apply("^", 2);
  }

  void primary() {
    if (accept({"("})) {
      nested(&Parser::conditional);
      expect(")");
    } else if (next().kind == Token::Kind::number) {
      literal(tokens_[at_++].number);
    } else if (is_formula_name(next().text.substr(0, next().text.find('.')))) {
      const Token word = tokens_[at_++];
      accept({"("}) ? call(word) : named(word);
    } else {
      unexpected("a number");
    }
  }

  void literal(double value) {
    if (next().kind != Token::Kind::word || next().text == "and" || next().text == "or")
      return push(graph_.constant(value), {});
    const std::string_view word = next().text;
    const std::optional<Unit> unit = find_unit(word);
    if (!unit) {
      throw FormulaError(fmt::format("{} is not a unit (such as mm, um, ns or GHz); to multiply, write '*'",
                                     in_quotes(word)));
    }
    if (!scope_.has_units) {
      throw FormulaError(fmt::format("the unit {} needs an FDTD case with 'units: si'", in_quotes(word)));
    }
    ++at_;
    push(graph_.constant(unit->to_si(value)), {unit->dimension, Measure::Certainty::written});
  }

  /// Replaces the last operands by a reference that has them as its arguments.
  void refer(const Token& word, int count) {
    const auto is_same = [&](const Reference& other) {
      return count + other.arguments == 0 && other.name == word.text;
    };
    const auto number = static_cast<int>(std::ranges::find_if(references_, is_same) - references_.begin());
    if (number == std::ssize(references_))
      references_.push_back({std::string(word.text), count, word.offset});
    for (const Operand& operand : std::span(operands_).last(count)) arguments_.push_back(operand.value);
    operands_.erase(operands_.end() - count, operands_.end());
    push(graph_.variable(number), {});
  }

  void call(const Token& word) {
    const std::string_view name = word.text;
    const Operation* function = find_operation(name);
    if (function == nullptr && !refers_) {
      std::vector<std::string> names;
      for (const Operation& known : operations()) names.emplace_back(known.name);
      throw FormulaError(fmt::format("there is no function {}{}", in_quotes(name), suggestion(name, names)));
    }
    const bool folds = name == "min" || name == "max" || name == "hypot";
    int count = 0;
    for (bool more = true; more; more = accept({","}).has_value()) {
      nested(&Parser::conditional);
      if (++count > 2 && folds) {
        apply(name, 2);
        --count;
      }
    }
    expect(")");
    if (function == nullptr) return refer(word, count);
    if (count != function->arity) {
      blamed_ = word.offset;
      if (refers_ && folds && name != "hypot")
        throw FormulaError(
            fmt::format("{0}() compares several values; over the domain, write {0}imum()", name));
      throw FormulaError(
          fmt::format("{} takes {} argument(s), not {}", in_quotes(name), function->arity, count));
    }
    apply(name, count);
  }

  void named(const Token& word) {
    const std::string_view name = word.text;
    const auto variable = std::ranges::find(variables_, name, &Variable::name);
    const auto param = scope_.params.find(name);
    if (variable != variables_.end() && !(variable->yields_to_param && param != scope_.params.end())) {
      if (param != scope_.params.end()) {
        blamed_ = word.offset;
        throw FormulaError(
            fmt::format("{} is both a param and a variable here; rename the param", in_quotes(name)));
      }
      if (refers_) return refer(word, 0);
      return push(graph_.variable(static_cast<int>(variable - variables_.begin())), {variable->dimension});
    }
    if (param != scope_.params.end()) {
      if (param->second.failed) throw AlreadyReported();
      return push(graph_.argument(name, param->second.value), param->second.measure);
    }
    // In a phase field, c0 is far likelier a slip than the speed of light.
    const bool is_of_vacuum = name != "pi" && name != "inf";
    if (refers_ && is_of_vacuum) return refer(word, 0);
    const auto built_in = constants(scope_.vacuum);
    if (const auto constant = built_in.find(name); constant != built_in.end()) {
      if (is_of_vacuum && !scope_.is_electromagnetic) {
        doubt_ = fmt::format("takes {} for the vacuum's constant, {:.4g}, since no param has that name",
                             in_quotes(name), constant->second.value);
      }
      return push(graph_.constant(constant->second.value), constant->second.measure);
    }
    if (scope_.has_units && (name == "V" || name == "W"))
      throw FormulaError(fmt::format("{} is neither a param nor a unit; write a plain number, in SI units",
                                     in_quotes(name)));
    throw FormulaError(
        fmt::format("there is no param {}{}", in_quotes(name), suggestion(name, known_names())));
  }

  [[nodiscard]] std::vector<std::string> known_names() const {
    constexpr std::size_t most_compared = 1000;
    std::vector<std::string> names;
    for (const Variable& variable : variables_) names.emplace_back(variable.name);
    for (const auto& [name, number] : scope_.params) {
      if (names.size() == most_compared) break;
      names.push_back(name);
    }
    for (const auto& [name, number] : constants(scope_.vacuum)) names.push_back(name);
    return names;
  }

  std::vector<Token> tokens_;
  std::size_t at_ = 0;
  int depth_ = 0;
  std::string doubt_;
  const Scope& scope_;
  std::span<const Variable> variables_;
  bool refers_;
  std::vector<Reference> references_;
  std::vector<expression::Expr> arguments_;
  /// Where an error lies, if not at the next token.
  std::optional<std::size_t> blamed_;
  expression::Graph graph_;
  std::vector<Operand> operands_;
};

}  // namespace

ParsedFormula parse_formula(std::string_view text, const Scope& scope, std::span<const Variable> variables,
                            Names names) {
  return Parser(text, scope, variables, names).parse();
}

}  // namespace stencilsim
