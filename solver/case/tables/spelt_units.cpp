#include "solver/case/tables/spelt_units.hpp"

#include <algorithm>
#include <numbers>
#include <string>
#include <utility>

#include "solver/case/text/words.hpp"

namespace stencilsim {
namespace {

using Spellings = std::initializer_list<std::pair<std::string_view, std::string_view>>;

/// Normalises a unit to lower-case symbols without blanks, with a slash in place of a negative power:
/// "kv/cm", "1/cm".
std::string in_symbols(std::string_view text) {
  // \xB5 is the micro sign as Excel saves it on Windows. Mega keeps its capital, to tell it from milli.
  const Spellings prefixes{{"femto", "f"},   {"pico", "p"},  {"nano", "n"},   {"microns", "um"},
                           {"micron", "um"}, {"micro", "u"}, {"\u00B5", "u"}, {"\u03BC", "u"},
                           {"\xB5", "u"},    {"milli", "m"}, {"centi", "c"},  {"kilo", "k"},
                           {"mega", "M"},    {"giga", "g"},  {"tera", "t"}};
  const Spellings bases{{"seconds", "s"}, {"second", "s"},   {"secs", "s"},   {"sec", "s"},
                        {"meters", "m"},  {"meter", "m"},    {"metres", "m"}, {"metre", "m"},
                        {"hertz", "hz"},  {"electron", "e"}, {"volts", "v"},  {"volt", "v"},
                        {"amperes", "a"}, {"ampere", "a"},   {"amps", "a"},   {"amp", "a"}};
  const Spellings signs{{"_per_", "/"}, {"per", "/"},    {"_", "/"}, {"inverse", "1/"},
                        {"^", ""},      {"\u2212", "-"}, {"⁻", "-"}, {"¹", "1"},
                        {"²", "2"},     {"·", " "},      {"*", " "}};
  std::string symbols = lower_case(text);
  for (const Spellings& spellings : {prefixes, bases, signs}) {
    for (const auto& [word, letters] : spellings) symbols = replaced(symbols, word, letters);
  }
  if (symbols.ends_with("-1") || symbols.ends_with("-2")) {
    symbols.erase(symbols.size() - 2, symbols.back() == '1' ? 2 : 1);
    symbols.insert(symbols.rfind(' ') + 1, "/");
  }
  std::erase(symbols, ' ');
  return symbols.starts_with('/') ? '1' + symbols : symbols;
}

/// The power of ten of a unit that is `base` alone, or with one of the prefixes.
std::optional<int> prefix_power(std::string_view symbol, std::string_view base, std::string_view prefixes) {
  if (symbol == base) return 0;
  if (symbol.empty() || symbol.substr(1) != base || prefixes.find(symbol[0]) == std::string_view::npos)
    return std::nullopt;
  const char prefix = symbol[0] == 'g' ? 'G' : symbol[0] == 't' ? 'T' : symbol[0];
  return find_unit(std::string{prefix, 's'})->power_of_ten;
}

std::optional<int> length_power(std::string_view symbol) { return prefix_power(symbol, "m", "pnumc"); }

bool is_angstrom(std::string_view text) {
  // Å may be the letter, the ångström sign, or the letter as Excel saves it on Windows.
  const std::string word = replaced(replaced(lower_case(text), "\u00C5", "a"), "å", "a");
  return is_any_of(text, {"A", "\u00C5", "\u212B", "\xC5"}) || word == "ang" || word.starts_with("angstr");
}

std::optional<Unit> spectral_unit(std::string_view text) {
  if (text.find_first_of(" _/") == std::string_view::npos && is_angstrom(text))
    return Unit{dimension::length, 1, -10};
  if (const auto exact = find_unit(text); exact && exact->dimension == dimension::frequency) return exact;
  const std::string symbols = in_symbols(text);
  if (const auto power = length_power(symbols)) return Unit{dimension::length, 1, *power};
  if (const auto power = prefix_power(replaced(symbols, "mhz", "Mhz"), "hz", "kMgt"))
    return Unit{dimension::frequency, 1, *power};
  if (const auto power = prefix_power(symbols, "ev", "mk"))
    return Unit{dimension::frequency, find_unit("eV")->factor, *power};
  if (symbols == "rad/s") return Unit{dimension::frequency, 1 / (2 * std::numbers::pi)};
  if (const auto power = symbols.starts_with("1/") ? length_power(symbols.substr(2)) : std::nullopt)
    return Unit{wavenumber, 1, -*power};
  return std::nullopt;
}

std::optional<Unit> signal_unit(std::string_view text) {
  if (text == "Pa" || text == "NA") return std::nullopt;
  std::string symbols = in_symbols(text);
  // As in "mVpp". After a single letter, the ending is more likely part of a word, such as "app" or "arms".
  for (const std::string_view ending : {"pp", "p-p", "pk", "peak", "rms", "dc", "ac"}) {
    if (symbols.ends_with(ending) &&
        (symbols.size() > ending.size() + 1 || is_any_of(symbols, {"vpp", "vrms"})))
      symbols.resize(symbols.size() - ending.size());
  }
  // Restore the slash that a program has dropped, as in "kVcm".
  if (const std::size_t volt = symbols.find('v');
      volt != std::string::npos && length_power(symbols.substr(volt + 1)))
    symbols.insert(volt + 1, "/");
  const std::size_t stroke = std::min(symbols.find('/'), symbols.size());
  if (text.starts_with("MA") || text.starts_with("MV") || text.starts_with("Ma") || text.starts_with("Mv"))
    symbols[0] = 'M';
  const std::string above = replaced(symbols.substr(0, stroke), "v", "a");
  const std::optional<int> power = prefix_power(above, "a", "pnumkMg");
  if (!power) return std::nullopt;
  if (stroke == symbols.size()) return Unit{.power_of_ten = *power};
  const bool is_per_area = symbols.ends_with('2');
  if (is_per_area) symbols.pop_back();
  const std::optional<int> below = length_power(symbols.substr(stroke + 1));
  if (!below) return std::nullopt;
  return Unit{.power_of_ten = *power - (is_per_area ? 2 : 1) * *below};
}

}  // namespace

std::optional<Unit> unit_spelt(std::string_view text, UnitKind kind) {
  if (kind == UnitKind::spectrum) return spectral_unit(text);
  if (kind == UnitKind::signal) return signal_unit(text);
  const std::optional<int> power = prefix_power(in_symbols(text), "s", "afpnum");
  return power ? std::optional(Unit{dimension::time, 1, *power}) : std::nullopt;
}

bool is_spelt_unit(std::string_view text) {
  return unit_spelt(text, UnitKind::time) || spectral_unit(text) || signal_unit(text);
}

bool says_no_unit(std::string_view text) {
  std::string word = lower_case(text);
  std::erase_if(word, [](char c) { return c == '.' || c == ' ' || c == '-' || c == '='; });
  return is_any_of(word, {"", "1", "au", "n/a", "none", "dimensionless", "unitless", "rel", "relative"}) ||
         word.starts_with("arb") || word.starts_with("norm");
}

bool is_percent(std::string_view text) {
  const std::string word = replaced(lower_case(text), " ", "");
  return word.ends_with('%') || word.ends_with("percent");
}

bool is_foreign_unit(std::string_view text, UnitKind kind) {
  const std::string word = lower_case(text);
  if (kind == UnitKind::time)
    return is_any_of(word, {"min", "mins", "minutes", "h", "hours", "samples", "steps", "ticks", "periods"});
  if (kind == UnitKind::spectrum)
    return is_any_of(word, {"mil", "mils", "inch", "rad", "hartree", "ry", "joule"});
  return word.starts_with("db") ||
         is_any_of(word, {"%", "percent", "mt", "ut", "nt", "gauss", "oe", "mw", "uw", "kw"}) || text == "NA";
}

}  // namespace stencilsim
