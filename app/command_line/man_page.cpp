#include <fmt/format.h>
#include <fmt/ranges.h>

#include "app/command_line/usage.hpp"
#include "solver/case/text/words.hpp"
#include "solver/output/summary.hpp"

namespace stencilsim::app {
namespace {

/// A line that starts with a dot or a quote would be a request.
std::string in_roff(const std::string& text) {
  const std::string plain = replaced(replaced(replaced(text, "\\", "\\e"), "-", "\\-"), "'", "\\(aq");
  return "\\&" + replaced(plain, "\n.", "\n\\&.");
}

std::string synopsis(const Usage& usage) {
  std::string line =
      usage.command.empty() ? "\\fBstencilsim\\fR" : fmt::format("\\fBstencilsim {}\\fR", usage.command);
  for (const Usage::Option& option : usage.options) {
    if (!option.is_positional()) continue;
    const std::string name =
        fmt::format("\\fI{}\\fR", option.value.empty() ? option.names.front() : option.value + " ...");
    line += option.is_required ? " " + name : " [" + name + "]";
  }
  return line + " [\\fIOPTIONS\\fR]\n.br\n";
}

std::string section_of(const Usage& usage) {
  std::string text = usage.command.empty()
                         ? ".SH RUNNING A CASE\n"
                         : fmt::format(".SH \"stencilsim {}\"\n{}.\n", usage.command, in_roff(usage.purpose));
  for (const Usage::Option& option : usage.options) {
    text += fmt::format(".TP\n\\fB{}\\fR \\fI{}\\fR\n{}\n",
                        in_roff(fmt::to_string(fmt::join(option.names, ", "))), in_roff(option.value),
                        in_roff(option.help));
  }
  return text;
}

}  // namespace

std::string man_page(const std::vector<Usage>& usages, const std::string& closing) {
  std::string page =
      fmt::format(".TH STENCILSIM 1 \"\" \"stencilsim {}\"\n.SH NAME\nstencilsim \\- {}\n.SH SYNOPSIS\n",
                  version(), in_roff(usages.front().purpose));
  for (const Usage& usage : usages) page += synopsis(usage);
  for (const Usage& usage : usages) page += section_of(usage);
  return page + fmt::format(".SH NOTES\n.nf\n{}\n.fi\n.SH SEE ALSO\nThe manual, in share/doc/stencilsim.\n",
                            in_roff(closing));
}

}  // namespace stencilsim::app
