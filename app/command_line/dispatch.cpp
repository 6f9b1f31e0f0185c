#include "app/command_line/dispatch.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <sstream>

#include "app/command_line/options.hpp"
#include "app/command_line/usage.hpp"
#include "app/commands/build_facts.hpp"
#include "app/commands/console.hpp"
#include "solver/case/text/diagnostics.hpp"
#include "solver/case/text/words.hpp"

namespace stencilsim::app {
namespace {

constexpr const char* closing_help = R"(Examples:
  stencilsim new ground_radar > radar.yaml
  stencilsim check radar.yaml -o setup
  stencilsim radar.yaml grid.spacing=1mm 'sources.0.position=[0.1,0.17]' -o out/fine
  stencilsim sweep radar.yaml materials.sand.epsilon=4,6,9 radius=5mm:20mm:5mm
  stencilsim radar.yaml --resume --max-minutes 55

Exit status: 0 finished, 1 the machine failed it or a run of a sweep failed, 2 bad input,
3 the solution blew up, 4 stopped with a checkpoint.)";

std::string footer() {
  std::string text = "Commands, each with its own --help:\n";
  for (const Command& command : named_commands())
    text += fmt::format("  {:<10}{}\n", command.name, command.purpose);
  return text + '\n' + closing_help;
}

std::vector<Usage> usages();

/// Defines a command's options, and adds those that every command has.
Action define(const Command& command, CLI::App& parser) {
  Action act = command.define(parser);
  parser.set_version_flag(
      "--version", fmt::format("stencilsim {} (commit {})\nback ends: {}", version(), commit(), back_ends()));
  if (!command.name.empty()) return act;
  parser.footer(footer());

  parser.add_flag_callback(
      "--man", [] { throw CLI::CallForVersion(man_page(usages(), closing_help), 0); }, "Print the man page");
  parser
      .add_option_function<std::string>(
          "--completion",
          [](const std::string& shell) { throw CLI::CallForVersion(completion_script(usages(), shell), 0); },
          "Print a script that completes commands in this shell")
      ->check(CLI::IsMember({"bash", "zsh", "fish"}).description(""))
      ->type_name("bash|zsh|fish");
  return act;
}

Usage usage_of(const Command& command) {
  CLI::App parser;
  define(command, parser);
  Usage usage{std::string(command.name), std::string(command.purpose)};
  for (const CLI::Option* option : parser.get_options()) {
    Usage::Option& own = usage.options.emplace_back();
    for (const std::string& name : option->get_snames()) own.names.push_back("-" + name);
    for (const std::string& name : option->get_lnames()) own.names.push_back("--" + name);
    if (own.names.empty()) own.names = {option->get_name()};
    if (option->get_items_expected_max() > 0) own.value = option->get_type_name();
    own.help = option->get_description();
    own.is_required = option->get_required();
  }
  return usage;
}

std::vector<Usage> usages() {
  std::vector<Usage> all{usage_of(run_a_case())};
  for (const Command& command : named_commands()) all.push_back(usage_of(command));
  return all;
}

/// Options may stand before the command's name.
std::vector<std::string>::iterator first_positional(std::vector<std::string>& words) {
  CLI::App parser;
  const Action unused = run_a_case().define(parser);
  auto word = words.begin();
  for (; word != words.end() && word->starts_with('-'); ++word) {
    const CLI::Option* option = parser.get_option_no_throw(*word);
    if (option != nullptr && option->get_items_expected_max() > 0 && word + 1 != words.end()) ++word;
  }
  return word;
}

void refuse_mistyped_command(const std::string& word) {
  std::error_code failure;
  if (word.find_first_of("./") != std::string::npos || std::filesystem::exists(word, failure)) return;
  std::vector<std::string> names;
  for (const Command& command : named_commands()) names.emplace_back(command.name);
  if (const auto guess = closest(word, names))
    throw InputError(
        {}, fmt::format("{} is neither a file nor a command; did you mean '{}'?", in_quotes(word), *guess));
}

void require_same_words(const std::vector<std::string>& words, Team& team) {
  const std::size_t own = std::hash<std::string>()(fmt::to_string(fmt::join(words, "\n")));
  if (team.from_leader(own) != own)
    throw InputError({}, "all ranks share one run or sweep, so they need the same command line");
}

}  // namespace

ExitStatus dispatch(int count, const char* const* arguments, const Join& join) {
  std::vector<std::string> words(arguments + std::min(count, 1), arguments + count);
  const auto join_if_alike = [&, typed = words]() -> Launch& {
    Launch& launch = join();
    require_same_words(typed, launch.team());
    return launch;
  };
  const auto name = first_positional(words);
  const std::span commands = named_commands();
  const auto named =
      name == words.end() ? commands.end() : std::ranges::find(commands, *name, &Command::name);
  const Command& command = named == commands.end() ? run_a_case() : *named;
  if (command.name.empty() && name != words.end()) refuse_mistyped_command(*name);
  if (!command.name.empty()) words.erase(name);
  if (!command.is_shared && !is_first_rank()) return ExitStatus::finished;

  const std::string usage = command.name.empty() ? "stencilsim" : fmt::format("stencilsim {}", command.name);
  CLI::App parser(std::string(command.purpose), usage);
  const Action act = define(command, parser);
  // From CLI11 2.6 on, a missing case would be refused before these options are looked at.
  const auto needs_no_case = [](const std::string& word) {
    return word == "--man" || word.starts_with("--completion");
  };
  if (command.name.empty() && std::ranges::any_of(words, needs_no_case))
    parser.get_option("CASE")->required(false);
  try {
    // CLI11 takes the words from the back.
    std::ranges::reverse(words);
    parser.parse(words);
  } catch (const CLI::Success& request) {
    std::ostringstream answer;
    parser.exit(request, answer);
    if (is_first_rank()) print_answer(answer.str());
    return ExitStatus::finished;
  } catch (const CLI::ParseError& error) {
    throw InputError({}, fmt::format("{}; see '{} --help'", error.what(), usage));
  }
  return act(join_if_alike);
}

}  // namespace stencilsim::app
