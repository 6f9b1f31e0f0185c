#include "kernels/expression/cuda_text.hpp"

#include <bit>

namespace stencilsim::expression {

std::string cuda_statements(const Function& function, bool is_wide,
                            const std::function<std::optional<std::string>(const Node&)>& leaf) {
  std::string text;
  std::vector<bool> is_printed(function.nodes.size());
  const auto print = [&](int id, const std::string& value) {
    text += "  const T v" + std::to_string(id) + " = " + value + ";\n";
    is_printed[id] = true;
  };
  const auto print_if_leaf = [&](int id) {
    if (is_printed[id]) return;
    const Node& node = function.nodes[id];
    const std::uint64_t bits =
        is_wide ? std::bit_cast<std::uint64_t>(node.value) : tag_in(static_cast<float>(node.value));
    print(id, leaf(node).value_or("carrying<T>(" + std::to_string(bits) + "U)"));
  };
  for (int id = 0; id < std::ssize(function.nodes); ++id) {
    const Node& node = function.nodes[id];
    if (node.op == Op::variable || node.is_uniform) continue;
    std::string call = "evaluate<Op{" + std::to_string(static_cast<int>(node.op)) + "}>(";
    for (int i = 0; i < arity(node.op); ++i) {
      print_if_leaf(node.operands[i]);
      call += (i > 0 ? ", v" : "v") + std::to_string(node.operands[i]);
    }
    // A flag is never NaN, which spares a choice half of its work.
    const Node& first = function.nodes[node.operands[0]];
    if (node.op == Op::choose && first.op == Op::has_flag && !first.is_uniform) {
      const auto name = [](int operand) { return "v" + std::to_string(operand); };
      print(id, "has_flag(" + name(first.operands[0]) + ", " + name(first.operands[1]) + ") ? " +
                    name(node.operands[1]) + " : " + name(node.operands[2]));
    } else {
      print(id, call + ")");
    }
  }
  for (const int output : function.outputs) print_if_leaf(output);
  return text;
}

}  // namespace stencilsim::expression
