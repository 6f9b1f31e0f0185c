#include "kernels/march/pipeline.hpp"

#include <algorithm>
#include <ranges>
#include <set>
#include <span>

namespace stencilsim::march {
namespace {

/// The turns by which a stage has to trail what a tap reads.
int lead_of(Input tap) { return tap.is_of_neighbour() && tap.dz >= 0 ? 1 : 0; }

std::vector<Input> taps_of(const RuleProgram& program, const RuleProgram::Pass& pass, int variant) {
  std::set<Input> taps;
  for (const expression::Function& function : std::span(pass.of_variant).first(variant + 1)) {
    for (const expression::Node& node : function.nodes) {
      if (node.op == expression::Op::variable && program.inputs[node.operands[0]].kind == Input::Kind::tap)
        taps.insert(program.inputs[node.operands[0]]);
    }
  }
  return {taps.begin(), taps.end()};
}

/// Each field is loaded as late as its readers allow.
void add_loads(Pipeline& line) {
  std::map<int, int> loads;
  for (Stage& stage : line.stages) {
    for (const Input tap : stage.taps) {
      if (!stage.sheet_of.contains(tap.index)) {
        const auto [load, is_new] = loads.try_emplace(tap.index, line.sheets.size());
        if (is_new) line.sheets.push_back({tap.index, true, stage.lag});
        stage.sheet_of[tap.index] = load->second;
      }
      if (Sheet& sheet = line.sheets[stage.sheet_of[tap.index]]; sheet.is_loaded)
        sheet.lag = std::min(sheet.lag, stage.lag - lead_of(tap));
    }
  }
}

void find_ages_and_rims(Pipeline& line) {
  std::vector<int> rims(line.sheets.size());
  for (Stage& stage : line.stages | std::views::reverse) {
    for (const int sheet : stage.writes) stage.rim = std::max(stage.rim, std::min(rims[sheet], line.rim));
    for (const Input tap : stage.taps) {
      const int sheet = stage.sheet_of.at(tap.index);
      rims[sheet] = std::max(rims[sheet], stage.rim + (tap.is_of_neighbour() ? 1 : 0));
      line.sheets[sheet].oldest = std::max(line.sheets[sheet].oldest, line.age_of(stage, tap));
      line.sheets[sheet].is_read_along_x |= tap.dx != 0;
      line.sheets[sheet].is_read_by_neighbours |= tap.is_of_neighbour();
    }
  }
}

}  // namespace

Pipeline::Pipeline(const RuleProgram& program, int variant, int steps) : rim(steps * program.reach.widest()) {
  std::map<int, int> latest;
  for (int step = 0; step < steps; ++step) {
    for (const RuleProgram::Pass& pass : program.passes) {
      Stage stage{&pass, step, 0, taps_of(program, pass, variant)};
      for (const Input tap : stage.taps) {
        const auto written = latest.find(tap.index);
        if (written != latest.end()) stage.sheet_of.insert(*written);
        stage.lag =
            std::max(stage.lag, (written != latest.end() ? sheets[written->second].lag : 0) + lead_of(tap));
      }
      for (const int field : pass.writes) {
        stage.writes.push_back(latest[field] = static_cast<int>(sheets.size()));
        sheets.push_back({field, false, stage.lag});
      }
      lag = std::max(lag, stage.lag);
      stages.push_back(std::move(stage));
    }
  }
  for (const auto& [field, sheet] : latest) {
    if (program.fields[field].stored()) results.push_back(sheet);
  }
  add_loads(*this);
  find_ages_and_rims(*this);
}

}  // namespace stencilsim::march
