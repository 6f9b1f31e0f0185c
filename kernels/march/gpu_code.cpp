#include "kernels/march/gpu_code.hpp"

#include <algorithm>
#include <locale>
#include <set>
#include <sstream>

#include "kernels/core/launch.hpp"
#include "kernels/expression/cuda_text.hpp"

namespace stencilsim::march {
namespace {

class BodyWriter {
 public:
  BodyWriter(const RuleProgram& program, int variant, const Pipeline& line,
             const std::vector<int>& loaded_fields)
      : program_(program), variant_(variant), line_(line), loaded_fields_(loaded_fields) {
    text_.imbue(std::locale::classic());
  }

  std::string write(const MarchShape& shape) {
    write_types(shape);
    text_ << "template <class M> __device__ __forceinline__ static void fetch(M& m, const Arguments& a, int "
             "r) {\n";
    for_loads([&](int, const std::string& call) { text_ << "m.template fetch" << call; });
    text_ << "}\ntemplate <class M> __device__ __forceinline__ void show(M& m) const {\n";
    for (int i = 0; const auto [sheet, age] : edges_)
      text_ << "m.template show<" << i++ << ">(" << plane(sheet, age) << ");\n";
    text_ << "}\n__device__ __forceinline__ void grow_older() {\n";
    for (std::size_t s = 0; s < line_.sheets.size(); ++s) text_ << "s" << s << ".grow_older();\n";
    text_
        << "}\ntemplate <class M> __device__ __forceinline__ void work(M& m, const Arguments& a, int r) {\n";
    for_loads([&](int sheet, const std::string& call) {
      text_ << plane(sheet, 0) << "[r] = m.template take" << call;
    });
    for (const Stage& stage : line_.stages) write_stage(stage, shape.columns);
    for (int i = 0; const int sheet : line_.results) {
      text_ << "m.template store<" << lag_and_layout(sheet) << ", " << (i == 0) << ">(a.out[" << i << "], r, "
            << plane(sheet, 0) << "[r]);\n";
      ++i;
    }
    text_ << "}\n};\n";
    return text_.str();
  }

 private:
  static std::string plane(int sheet, int age) {
    return "s" + std::to_string(sheet) + ".aged[" + std::to_string(age) + "]";
  }

  [[nodiscard]] std::string lag_and_layout(int sheet) const {
    const Sheet& one = line_.sheets[sheet];
    return std::to_string(one.lag) + ", " + std::to_string(layout_index(program_.fields[one.field].feature));
  }

  [[nodiscard]] std::size_t numbers_before(int step) const {
    return program_.arguments.outputs.size() + step * program_.step_values.outputs.size();
  }

  void write_types(const MarchShape& shape) {
    // Two turns of a long rule would compile slowly, and not stay in the cache.
    constexpr int most_unrolled_work = 1500;
    const int steps = line_.stages.back().step + 1;
    const bool is_short =
        program_.work[variant_].step * steps * shape.rows * shape.columns <= most_unrolled_work;
    text_ << "using namespace expression;\nstruct GeneratedMarch {\nusing T = "
          << (program_.is_wide ? "double" : "float")
          << ";\nusing Real = " << (program_.value_bytes == sizeof(double) ? "double" : "float")
          << ";\nusing Row = march::Pack<Real, " << shape.columns
          << ">;\nstatic constexpr march::MarchShape shape{";
    for (const int number : {shape.value_bytes, shape.columns, shape.rows, shape.warps, shape.piece,
                             shape.rim, shape.lag, shape.loads, shape.ahead, shape.edges})
      text_ << number << ", ";
    text_ << shape.spills << "};\nstatic constexpr int unrolled_turns = " << (is_short ? 2 : 1) << ";\n"
          << "struct Arguments { const Real* in[" << std::max<std::size_t>(loaded_fields_.size(), 1)
          << "]; Real* out[" << line_.results.size() << "]; T numbers[" << numbers_before(steps) + 1
          << "]; };\n";
    for (int s = 0; const Sheet& sheet : line_.sheets)
      text_ << "march::Planes<Row, " << shape.rows << ", " << sheet.oldest << "> s" << s++ << ";\n";
  }

  /// Calls visit(sheet, the end of a call of fetch or take).
  template <class Visit>
  void for_loads(const Visit& visit) const {
    for (int load = 0, s = 0; s < std::ssize(line_.sheets); ++s) {
      if (!line_.sheets[s].is_loaded) continue;
      const auto array = std::ranges::find(loaded_fields_, line_.sheets[s].field) - loaded_fields_.begin();
      visit(s, "<" + std::to_string(load++) + ", " + lag_and_layout(s) + ">(a.in[" + std::to_string(array) +
                   "], r);\n");
    }
  }

  void write_stage(const Stage& stage, int columns) {
    text_ << "{\n";
    for (int i = 0; const Input tap : stage.taps) {
      const Edge read{stage.sheet_of.at(tap.index), line_.age_of(stage, tap)};
      text_ << "const Row t" << i++ << " = ";
      if (tap.dx != 0) text_ << "m.template along_x<" << tap.dx << ">(";
      if (tap.dy != 0)
        text_ << "m.template along_y<" << std::ranges::find(edges_, read) - edges_.begin() << ", " << tap.dy
              << ">(";
      text_ << plane(read.sheet, read.age) << (tap.dx != 0 || tap.dy != 0 ? ", r);\n" : "[r];\n");
    }
    const expression::Function& function = stage.pass->of_variant[variant_];
    text_ << "STENCILSIM_UNROLL for (int k = 0; k < " << columns << "; ++k) {\n"
          << cuda_statements(function, program_.is_wide, [&](const expression::Node& node) {
               return node.is_uniform ? std::nullopt
                                      : std::optional(spelt(stage, program_.inputs[node.operands[0]]));
             });
    for (std::size_t i = 0; i < stage.writes.size(); ++i)
      text_ << "  " << plane(stage.writes[i], 0) << "[r].cells[k] = static_cast<Real>(v"
            << function.outputs[i] << ");\n";
    text_ << "}\n}\n";
  }

  [[nodiscard]] std::string spelt(const Stage& stage, Input input) const {
    using std::to_string;
    if (input.kind == Input::Kind::tap)
      return "t" + to_string(std::ranges::find(stage.taps, input) - stage.taps.begin()) + ".cells[k]";
    if (input.kind == Input::Kind::draw) {
      return "T(m.template draw<" + to_string(stage.lag) + ">(r, k, " + to_string(stage.step + input.dy) +
             ", " + to_string(input.index) + ").numbers[" + to_string(input.dx) + "])";
    }
    return "a.numbers[" +
           to_string((input.kind == Input::Kind::argument ? 0 : numbers_before(stage.step)) + input.index) +
           "]";
  }

  const RuleProgram& program_;
  int variant_;
  const Pipeline& line_;
  const std::vector<int>& loaded_fields_;
  std::vector<Edge> edges_ = edges_of(line_);
  std::ostringstream text_;
};

}  // namespace

std::vector<Edge> edges_of(const Pipeline& line) {
  std::set<Edge> edges;
  for (const Stage& stage : line.stages) {
    for (const Input tap : stage.taps) {
      if (tap.dy != 0) edges.insert({stage.sheet_of.at(tap.index), line.age_of(stage, tap)});
    }
  }
  return {edges.begin(), edges.end()};
}

GpuCode::GpuCode(const RuleProgram& program, int variant, const Pipeline& line, const MarchShape& shape) {
  for (const Sheet& sheet : line.sheets) {
    if (sheet.is_loaded && std::ranges::count(loaded_fields, sheet.field) == 0)
      loaded_fields.push_back(sheet.field);
  }
  source = BodyWriter(program, variant, line, loaded_fields).write(shape);
}

}  // namespace stencilsim::march
