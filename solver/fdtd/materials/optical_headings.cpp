#include "solver/fdtd/materials/optical_headings.hpp"

#include <algorithm>

#include "solver/case/text/words.hpp"

namespace stencilsim::fdtd {
namespace {

using Tokens = std::vector<std::string>;

/// Splits a title into runs of letters and of digits, in lower case. Primes become digits: ε″ is "eps", "2".
Tokens tokens_of(std::string_view title) {
  std::string text = lower_case(title);
  for (const auto& [spelling, plain] :
       std::initializer_list<std::pair<const char*, const char*>>{{"ε", " eps "},
                                                                  {"ϵ", " eps "},
                                                                  {"′", "'"},
                                                                  {"’", "'"},
                                                                  {"″", "''"},
                                                                  {"”", "''"},
                                                                  {"\"", "''"},
                                                                  {"''", " 2 "},
                                                                  {"'", " 1 "},
                                                                  {"₁", " 1 "},
                                                                  {"₂", " 2 "},
                                                                  {"wave length", "wavelength"},
                                                                  {"wave number", "wavenumber"},
                                                                  {"dielectric function", "eps"},
                                                                  {"dielectric constant", "eps"}}) {
    text = replaced(text, spelling, plain);
  }
  const auto class_of = [](char c) {
    return c >= '0' && c <= '9' ? 1 : (c >= 'a' && c <= 'z') || (c & 0x80) != 0 ? 2 : 0;
  };
  Tokens tokens;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (class_of(text[i]) == 0) continue;
    if (i == 0 || class_of(text[i - 1]) != class_of(text[i])) tokens.emplace_back();
    tokens.back() += text[i];
  }
  return tokens;
}

bool has_any(const Tokens& tokens, std::initializer_list<std::string_view> words) {
  return std::ranges::any_of(tokens, [&](const std::string& token) { return is_any_of(token, words); });
}

bool is_other_quantity(const std::string& word) {
  for (const char* stem :
       {"reflect", "transmi", "absor", "conduct", "permeab", "suscept", "intens", "temp"}) {
    if (word.starts_with(stem)) return true;
  }
  return is_any_of(
      word, {"psi",       "Ψ",    "ψ",     "delta", "del",   "Δ",     "δ",    "tan",   "cos",   "tand",
             "tandelta",  "df",   "rho",   "ρ",     "alpha", "α",     "beta", "β",     "sigma", "σ",
             "chi",       "χ",    "mu",    "loss",  "phase", "angle", "aoi",  "theta", "θ",     "depth",
             "thickness", "time", "group", "ng",    "dn",    "dk",    "abs",  "pseudo"});
}

Optical axis_named(const std::string& word) {
  if (is_any_of(word, {"wavelength", "wavelengths", "wl", "wvl", "lambda", "λ"})) return Optical::wavelength;
  if (is_any_of(word, {"angular", "omega", "ω"})) return Optical::angular_frequency;
  const bool is_frequency =
      is_any_of(word, {"frequency", "freq", "energy", "hν", "ħω", "wavenumber", "wavenumbers"});
  return is_frequency ? Optical::frequency : Optical::unknown;
}

/// The optical constant that token `i` names. It is the real part, unless another token marks it as
/// imaginary.
Optical constant_named(const Tokens& tokens, std::size_t i) {
  const std::string& word = tokens[i];
  // As in ε_r″, where r is for "relative".
  const std::size_t after = i + (i + 2 < tokens.size() && tokens[i + 1] == "r" ? 2 : 1);
  const std::string next = after < tokens.size() ? tokens[after] : "";
  const bool is_imaginary = has_any(tokens, {"im", "imag", "img", "imaginary"}) || next == "i";
  const bool has_part = is_imaginary || has_any(tokens, {"re", "real"}) || is_any_of(next, {"1", "2", "r"});
  if (is_any_of(word, {"epsi", "epsim", "epsimag", "imeps"})) return Optical::e2;
  if (word.starts_with("eps") || word.starts_with("permittiv") || is_any_of(word, {"er", "reeps"}) ||
      (word == "e" && has_part))
    return is_imaginary || next == "2" ? Optical::e2 : Optical::e1;
  // n2 is the nonlinear index, or the square.
  if (word == "n" && next == "2") return Optical::other;
  if (is_any_of(word, {"n", "index"}))
    return is_imaginary || (word == "index" && next == "k") ? Optical::k : Optical::n;
  const bool is_kelvin = i > 0 && (tokens[i - 1] == "t" || tokens[i - 1].find_first_of("0123456789") == 0);
  const bool is_k = is_any_of(word, {"extinction", "kappa", "κ"}) || (word == "k" && !is_kelvin) ||
                    (word.starts_with("absorption") && has_any(tokens, {"index", "k"}));
  return is_k ? Optical::k : Optical::unknown;
}

/// The quantity that the first recognised word names.
Optical quantity_by_words(const Tokens& tokens) {
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (const Optical axis = axis_named(tokens[i]); axis != Optical::unknown) return axis;
    if (const Optical constant = constant_named(tokens, i); constant != Optical::unknown) return constant;
    if (is_other_quantity(tokens[i])) return Optical::other;
  }
  return Optical::unknown;
}

/// The quantity that a short symbol names. Within a longer heading such a symbol could be anything, such as
/// an element.
Optical quantity_by_symbol(const CsvHeading& heading, const Tokens& tokens) {
  const std::string& symbol = tokens.front();
  if (is_any_of(heading.title(), {"no", "ne", "nx", "ny", "nz", "nr"})) return Optical::n;
  if (is_any_of(heading.title(), {"ko", "ke", "kx", "ky", "kz", "ni"})) return Optical::k;
  if (is_any_of(symbol, {"e", "f", "nu", "ν"}) &&
      (tokens.size() == 1 || heading.has_unit(UnitKind::spectrum)))
    return Optical::frequency;
  if (is_any_of(symbol, {"r", "t", "rs", "rp", "ts", "tp", "ic", "is", "f", "n²"}) ||
      has_any(tokens, {"re", "real", "im", "imag", "imaginary", "deg", "degrees"})) {
    return Optical::other;
  }
  return heading.has_unit(UnitKind::spectrum) ? Optical::spectrum : Optical::unknown;
}

/// n, k and ε are bare numbers. With a unit, a factor or a power, they are something else.
bool is_bare(const CsvHeading& heading, const Tokens& tokens) {
  const std::string text = replaced(lower_case(heading.title()), " ", "");
  const bool has_unit =
      heading.has_unit(UnitKind::spectrum) && contains_any_of(text + heading.below(), {"/", "-1", "⁻"});
  return !has_unit && !heading.has_factor() && !text.starts_with("n-1") && !text.starts_with("1-n") &&
         !contains_any_of(text, {"^", "%", "f/m", "(n-1", "|"}) &&
         !has_any(tokens, {"err", "error", "std", "uncertainty", "log", "ln", "squared"});
}

}  // namespace

Optical quantity_of(const CsvHeading& heading) {
  const Tokens tokens = tokens_of(replaced(heading.title(), "n''", "k"));
  if (tokens.empty()) return Optical::unknown;
  Optical quantity = quantity_by_words(tokens);
  if (quantity == Optical::unknown) quantity = quantity_by_symbol(heading, tokens);
  return is_spectral(quantity) || is_bare(heading, tokens) ? quantity : Optical::other;
}

std::vector<Optical> constants_named_in(std::string_view remark) {
  constexpr std::size_t longest = 500;
  const std::string text = lower_case(remark.substr(0, longest));
  std::vector<Optical> named;
  std::string_view before;
  for (const std::string_view word : split_words(text, " \t,;:&\"")) {
    const Optical quantity = quantity_by_words(tokens_of(word));
    if (is_any_of(word, {"nk", "n+ik", "n/k"})) {
      named.insert(named.end(), {Optical::n, Optical::k});
    } else if (is_any_of(word, {"e1e2", "e1/e2"})) {
      named.insert(named.end(), {Optical::e1, Optical::e2});
    } else if (is_constant(quantity) &&
               !(quantity == Optical::k && before.find_first_of("0123456789") == 0)) {
      named.push_back(quantity);
    }
    before = word;
  }
  const auto repeated = std::ranges::unique(named);
  named.erase(repeated.begin(), repeated.end());
  return named;
}

}  // namespace stencilsim::fdtd
