#include "solver/case/schema/key_wording.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "solver/case/text/words.hpp"

namespace stencilsim::schema {
namespace {

std::string in_words(const Type& type);

std::string quantity_in_words(Dimension of) {
  if (of == dimension::none) return "a number";
  for (const char* symbol : {"m", "s", "Hz", "S/m"}) {
    if (find_unit(symbol)->dimension == of) return fmt::format("{} ({})", of.describe(), symbol);
  }
  return of.describe();
}

std::string limits_in_words(const Limits& limits) {
  const auto shown = [](double limit) { return fmt::format("{:.16g}", limit); };
  std::string words;
  if (std::isfinite(limits.low)) words = (limits.low_excluded ? " > " : " >= ") + shown(limits.low);
  if (std::isfinite(limits.high)) words += (words.empty() ? " <= " : " and <= ") + shown(limits.high);
  return words + (limits.may_be_infinite ? " or inf" : "");
}

std::string number_in_words(const Type& type) {
  if (type.names == Names::as_references) return "a number" + limits_in_words(type.limits) + ", or a formula";
  std::vector<std::string_view> variables;
  for (const Variable& variable : type.variables) variables.push_back(variable.name);
  return quantity_in_words(type.dimension) + limits_in_words(type.limits) +
         (type.takes_wavelength ? ", or a wavelength with its unit" : "") +
         (variables.empty() ? ""
                            : fmt::format(", or a formula of {}{}{}",
                                          fmt::join(variables.begin(), variables.end() - 1, ", "),
                                          variables.size() > 1 ? " and " : "", variables.back()));
}

std::string list_in_words(const Limits& length) {
  if (length.low == length.high) return length.low == 2 ? "a pair" : fmt::format("a list of {}", length.low);
  if (std::isfinite(length.high))
    return fmt::format("a list of {} {} {}", length.low, length.high == length.low + 1 ? "or" : "to",
                       length.high);
  return length.low > 1 ? fmt::format("a list of {} or more", length.low) : "a list";
}

std::string alternatives_in_words(const Type& type) {
  const std::string first = in_words(type.parts.front());
  std::string words = first;
  for (const Type& part : std::span(type.parts).subspan(1)) {
    const bool repeats_first = part.form == Type::Form::list && in_words(part.parts.front()) == first;
    words += ", or " + (repeats_first ? list_in_words(part.limits) + " of them" : in_words(part));
  }
  return words;
}

std::string in_words(const Type& type) {
  using enum Type::Form;
  switch (type.form) {
    case number:
      return number_in_words(type);
    case integer:
      return "a whole number" + limits_in_words(type.limits);
    case boolean:
      return "true or false";
    case text:
      return "a single value";
    case file:
      return "a path, from the case file's folder";
    case choice:
      return listed(names_of(type.keys));
    case list:
      return list_in_words(type.limits) + ", each " + in_words(type.parts.front());
    case named:
      return "names of your own, each with " + in_words(type.parts.front());
    case record:
      return type.shorthand.empty()
                 ? "a mapping"
                 : fmt::format("a mapping, or one value for its {}", fmt::join(type.shorthand, ", "));
    case tagged:
      return fmt::format("a mapping whose keys depend on its {}{}", type.tag,
                         type.default_tag.empty() ? "" : " (by default " + type.default_tag + ")");
    case either:
      return alternatives_in_words(type);
    case anything:
      return "any value";
  }
  return "";
}

}  // namespace

std::string what_it_takes(const Key& key) {
  const std::string takes = "Takes " + in_words(key.type);
  if (key.presence == Key::Presence::required) return takes + "; required.";
  const bool shows_default = !key.default_value.empty() && key.default_value != "{}";
  return takes + (shows_default ? "; default: " + key.default_value : "") + '.';
}

}  // namespace stencilsim::schema
