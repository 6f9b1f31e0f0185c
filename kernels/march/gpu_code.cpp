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
  BodyWriter(const RuleProgram& program, int variant, const Pipeline& line)
      : program_(program), variant_(variant), line_(line) {
    text_.imbue(std::locale::classic());
  }

  std::string write(const MarchShape& shape) {
    write_types(shape);
    text_ << "template <class M> __device__ __forceinline__ static void fetch(M& m, const Arguments& a, int "
             "r) {\n";
    for_loads([&](int sheet) { text_ << "m.template fetch<L" << sheet << ">(a, r);\n"; });
    text_ << "}\ntemplate <class M> __device__ __forceinline__ void show(M& m) const {\n";
    for (int i = 0; const auto [sheet, age] : edges_)
      text_ << "m.template show<" << i++ << ">(" << plane(sheet, age) << ");\n";
    text_ << "}\n__device__ __forceinline__ void grow_older() {\n";
    for (std::size_t s = 0; s < line_.sheets.size(); ++s) {
      if (!is_parked(line_.sheets[s])) text_ << "s" << s << ".grow_older();\n";
    }
    text_
        << "}\ntemplate <class M> __device__ __forceinline__ void work(M& m, const Arguments& a, int r) {\n";
    for_loads([&](int sheet) {
      if (!is_parked(line_.sheets[sheet])) text_ << plane(sheet, 0) << "[r] = " << taken(sheet, 0);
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

  static std::string taken(int sheet, int age) {
    return "m.template take<L" + std::to_string(sheet) + ", " + std::to_string(age) + ">(a, r);\n";
  }

  [[nodiscard]] int layout_of(int sheet) const {
    return layout_index(program_.fields[line_.sheets[sheet].field].feature);
  }
  [[nodiscard]] std::string lag_and_layout(int sheet) const {
    return std::to_string(line_.sheets[sheet].lag) + ", " + std::to_string(layout_of(sheet));
  }

  [[nodiscard]] std::size_t numbers_before(int step) const {
    return program_.arguments.outputs.size() + step * program_.step_values.outputs.size();
  }

  void write_types(const MarchShape& shape) {
    const int steps = line_.stages.back().step + 1;

    text_ << "using namespace expression;\nstruct GeneratedMarch {\nusing T = "
          << (program_.is_wide ? "double" : "float")
          << ";\nusing Real = " << (program_.value_bytes == sizeof(double) ? "double" : "float")
          << ";\nusing Row = march::Pack<Real, " << shape.columns
          << ">;\nstatic constexpr march::MarchShape shape{";
    for (const int number : {shape.value_bytes, shape.columns, shape.rows, shape.warps, shape.piece,
                             shape.rim, shape.lag, shape.loads, shape.ahead, shape.parked, shape.edges})
      text_ << number << ", ";
    text_ << shape.spills << "};\nstatic constexpr int watched_layout = " << layout_of(line_.results.front())
          << ";\n"
          << "struct Arguments { const Real* in[" << std::max(shape.loads, 1) << "]; Real* out["
          << line_.results.size() << "]; T numbers[" << numbers_before(steps) + 1 << "]; };\n";
    for (int s = 0, array = 0, first_plane = 0; s < std::ssize(line_.sheets); ++s) {
      const Sheet& sheet = line_.sheets[s];
      if (!is_parked(sheet))
        text_ << "march::Planes<Row, " << shape.rows << ", " << sheet.oldest << "> s" << s << ";\n";
      if (!sheet.is_loaded) continue;
      const int planes = shape.ahead + (is_parked(sheet) ? sheet.oldest : 0);
      text_ << "using L" << s << " = march::Load<" << array++ << ", " << lag_and_layout(s) << ", "
            << first_plane << ", " << planes << ">;\n";
      first_plane += planes;
    }
  }

  template <class Visit>
  void for_loads(const Visit& visit) const {
    for (int s = 0; s < std::ssize(line_.sheets); ++s) {
      if (line_.sheets[s].is_loaded) visit(s);
    }
  }

  void write_stage(const Stage& stage, int columns) {
    text_ << "{\n";
    for (int i = 0; const Input tap : stage.taps) {
      const Edge read{stage.sheet_of.at(tap.index), line_.age_of(stage, tap)};
      text_ << "const Row t" << i++ << " = ";
      if (is_parked(line_.sheets[read.sheet])) {
        text_ << taken(read.sheet, read.age);
        continue;
      }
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

std::string gpu_source(const RuleProgram& program, int variant, const Pipeline& line,
                       const MarchShape& shape) {
  return BodyWriter(program, variant, line).write(shape);
}

}  // namespace stencilsim::march
