// Several steps of a rule as one march along z. In each turn, every pass of every step works on one plane,
// and trails those whose results it reads. So a field goes to memory only once for all those steps.
#pragma once

#include <map>
#include <vector>

#include "kernels/generated/rule_program.hpp"

namespace stencilsim::march {

using generated::Input;
using generated::RuleProgram;

/// A field's values between one write and the next. In turn t they are made for the plane t − lag.
struct Sheet {
  int field;
  /// Whether it comes from memory, and not from a stage.
  bool is_loaded;
  int lag;
  /// The most turns after which a plane is still read.
  int oldest = 0;
  bool is_read_along_x = false;
  bool is_read_by_neighbours = false;
};

/// One pass of one step. In turn t it works on the plane t − lag.
struct Stage {
  const RuleProgram::Pass* pass;
  int step;
  int lag = 0;
  std::vector<Input> taps = {};
  /// The sheet of each field that it reads, and of each of the pass's writes.
  std::map<int, int> sheet_of = {};
  std::vector<int> writes = {};
  /// How far beyond a column's own cells its results are needed.
  int rim = 0;
};

struct Pipeline {
  /// It serves the program's variants up to `variant`. Other cells of a plane are read only from the turn
  /// after they were made, so the stages of a turn need not wait for one another's neighbours.
  Pipeline(const RuleProgram& program, int variant, int steps);

  /// The turns that have passed since the plane of a stage's tap was made.
  [[nodiscard]] int age_of(const Stage& stage, Input tap) const {
    return stage.lag - tap.dz - sheets[stage.sheet_of.at(tap.index)].lag;
  }

  std::vector<Sheet> sheets;
  std::vector<Stage> stages;
  /// The sheets that are stored, in the order of their fields.
  std::vector<int> results;
  /// How far all the steps look.
  int rim;
  /// The greatest lag. A column takes as many turns as it has planes, and rim + lag more.
  int lag = 0;
};

}  // namespace stencilsim::march
