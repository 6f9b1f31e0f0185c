#include <fmt/format.h>
#include <fmt/ranges.h>

#include "app/command_line/usage.hpp"
#include "solver/case/examples.hpp"
#include "solver/case/text/words.hpp"

namespace stencilsim::app {
namespace {

/// The words that may follow an option or stand for an argument, where they are few.
std::string choices_of(const Usage& usage, const Usage::Option& option) {
  if (option.value.find('|') != std::string::npos) return replaced(option.value, "|", " ");
  std::string names;
  if (usage.command == "new" && option.is_positional()) {
    for (const Example& example : examples()) names += fmt::format("{} ", example.name);
  }
  return names;
}

std::vector<std::string> command_names(const std::vector<Usage>& usages) {
  std::vector<std::string> names;
  for (const Usage& usage : usages) {
    if (!usage.command.empty()) names.push_back(usage.command);
  }
  return names;
}

std::string bash_branch(const Usage& usage, const std::vector<std::string>& commands) {
  std::string options;
  std::string arguments = usage.command.empty() ? fmt::to_string(fmt::join(commands, " ")) : "";
  std::string values;
  for (const Usage::Option& option : usage.options) {
    if (option.is_positional()) {
      arguments += choices_of(usage, option);
      continue;
    }
    options += fmt::format("{} ", fmt::join(option.names, " "));
    if (!option.value.empty())
      values += fmt::format("        {}) words='{}' ;;\n", fmt::join(option.names, " | "),
                            choices_of(usage, option));
  }
  return fmt::format("    {})\n      case $previous in\n{}        *) [[ $current == -* ]] && words='{}' || "
                     "words='{}' ;;\n      esac ;;\n",
                     usage.command.empty() ? "*" : usage.command, values, options, arguments);
}

std::string for_bash(const std::vector<Usage>& usages) {
  const std::vector<std::string> commands = command_names(usages);
  std::string branches;
  // The command without a name matches anything, so its branch must come last.
  for (const Usage& usage : usages) branches.insert(0, bash_branch(usage, commands));
  return fmt::format(R"(_stencilsim() {{
  local current=${{COMP_WORDS[COMP_CWORD]}} previous=${{COMP_WORDS[COMP_CWORD - 1]}} words
  case ${{COMP_WORDS[1]}} in
{}  esac
  COMPREPLY=($(compgen -W "$words" -- "$current"))
}}
complete -o default -o plusdirs -F _stencilsim stencilsim
)",
                     branches);
}

std::string for_fish(const std::vector<Usage>& usages) {
  const auto quoted = [](const std::string& text) {
    return "'" + replaced(replaced(text, "\\", "\\\\"), "'", "\\'") + "'";
  };
  std::string script;
  for (const Usage& usage : usages) {
    std::string condition = "__fish_seen_subcommand_from " + usage.command;
    if (usage.command.empty()) {
      condition = fmt::format("not {}{}", condition, fmt::join(command_names(usages), " "));
    } else {
      script += fmt::format("complete -c stencilsim -n __fish_use_subcommand -a {} -d {}\n", usage.command,
                            quoted(usage.purpose));
    }
    for (const Usage::Option& option : usage.options) {
      const std::string choices = choices_of(usage, option);
      if (option.is_positional() && choices.empty()) continue;
      script += "complete -c stencilsim -n " + quoted(condition);
      for (const std::string& name : option.names) {
        if (name.starts_with('-'))
          script += name.starts_with("--") ? " -l " + name.substr(2) : " -s " + name.substr(1);
      }
      if (!option.value.empty()) script += " -r";
      if (!choices.empty()) script += " -f -a " + quoted(choices);
      script += " -d " + quoted(option.help) + '\n';
    }
  }
  return script;
}

}  // namespace

std::string completion_script(const std::vector<Usage>& usages, const std::string& shell) {
  if (shell == "fish") return for_fish(usages);
  return (shell == "zsh" ? "autoload -U +X bashcompinit && bashcompinit\n" : "") + for_bash(usages);
}

}  // namespace stencilsim::app
