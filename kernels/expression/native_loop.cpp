#include "kernels/expression/native_loop.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <cstring>
#include <new>

#include "kernels/expression/vector_code.hpp"

namespace stencilsim::expression {
namespace {

/// Spells a job's operations, as operation.hpp defines them, in steps that a vector unit has.
class VectorCoder {
  using Kind = VectorStep::Kind;
  using Arithmetic = X86Assembler::Arithmetic;
  using Comparison = X86Assembler::Comparison;
  using enum Comparison;

 public:
  explicit VectorCoder(const NativeLoop::Job& job) : job_(job) {}

  std::vector<VectorStep> run() {
    std::vector<VectorStep> late_stores;
    std::multimap<int, RowPlace> early_stores;
    for (const auto [node, place] : job_.stores) {
      if (is_own(node) && !is_read(place)) early_stores.emplace(node, place);
    }
    for (const int id : job_.nodes) {
      values_[id] = spell(job_.function.nodes[id]);
      for (auto [store, end] = early_stores.equal_range(id); store != end; ++store)
        add({Kind::store, {values_[id]}, store->second});
    }
    for (const auto [node, place] : job_.stores) {
      if (is_own(node) && !is_read(place)) continue;
      // A given value is loaded now, since a store that comes before its own may overwrite it.
      const bool is_overwritten =
          !is_own(node) && std::ranges::count(job_.stores, job_.places[node], &NativeLoop::Store::place) > 0;
      const int value = value_of(node);
      late_stores.push_back(
          {Kind::store, {is_overwritten ? work(Arithmetic::bit_and, value, value) : value}, place});
    }
    steps_.insert(steps_.end(), late_stores.begin(), late_stores.end());
    return without_unused();
  }

 private:
  [[nodiscard]] bool is_own(int node) const { return std::ranges::binary_search(job_.nodes, node); }
  [[nodiscard]] bool is_read(RowPlace place) const {
    return place.bank < RowPlace::scratch && std::ranges::count(job_.places, place) > 0;
  }

  int add(VectorStep step) {
    steps_.push_back(std::move(step));
    return static_cast<int>(steps_.size()) - 1;
  }
  int given(RowPlace place) {
    const auto [entry, is_new] = given_.try_emplace({place.bank, place.offset}, steps_.size());
    return is_new ? add({Kind::given, {}, place}) : entry->second;
  }
  int value_of(int node) { return is_own(node) ? values_.at(node) : given(job_.places[node]); }
  int number(double value) { return given(job_.constant(value)); }
  int work(Arithmetic what, int a, int b) { return add({Kind::arithmetic, {a, b}, {}, what}); }
  int select(int a, Comparison how, int b, int chosen, int otherwise) {
    return add({Kind::select, {a, b, chosen, otherwise}, {}, {}, how});
  }
  int if_nan(int a, int otherwise) { return select(a, unordered, a, a, otherwise); }
  int unless_nan(int a, int b, int result) { return select(a, unordered, b, number(NAN), result); }
  int truth(int a, Comparison how, int b) {
    return unless_nan(a, b, select(a, how, b, number(1), number(0)));
  }

  /// `chosen` where the flag of a has_flag node is set.
  int by_flag(const Node& flag, int chosen, int otherwise) {
    const double scale =
        job_.value_bytes == 8 ? Floating<double>::integer_scale : Floating<float>::integer_scale;
    const int bits = work(Arithmetic::add, value_of(flag.operands[0]), number(scale));
    const int mask = number(scale + job_.function.nodes[flag.operands[1]].value);
    return select(work(Arithmetic::bit_and, bits, mask), not_equal, number(scale), chosen, otherwise);
  }

  int spell(const Node& node) {
    const auto operand = [&](int i) { return i < arity(node.op) ? value_of(node.operands[i]) : 0; };
    const int a = operand(0);
    const int b = operand(1);
    const int c = operand(2);
    const int zero = number(0);
    const Node& first = job_.function.nodes[node.operands[0]];
    switch (node.op) {
      case Op::negate:
        return work(Arithmetic::bit_xor, a, number(-0.0));
      case Op::abs:
        return work(Arithmetic::bit_and_not, number(-0.0), a);
      case Op::floor:
        return add({Kind::floor, {a}});
      case Op::positive_part:
        return select(zero, less, a, a, zero);
      case Op::inverse_or_zero: {
        const double least =
            job_.value_bytes == 8 ? Floating<double>::Limits::min() : Floating<float>::Limits::min();
        return select(a, less, number(least), zero, work(Arithmetic::divide, number(1), a));
      }
      case Op::sqrt:
        return add({Kind::square_root, {a}});
      case Op::add:
        return work(Arithmetic::add, a, b);
      case Op::subtract:
        return work(Arithmetic::subtract, a, b);
      case Op::multiply:
        return work(Arithmetic::multiply, a, b);
      case Op::divide:
        return work(Arithmetic::divide, a, b);
      case Op::chain:
        return select(a, equal, zero, zero, work(Arithmetic::multiply, a, b));
      case Op::min:
        return unless_nan(a, b, select(b, less, a, b, a));
      case Op::max:
        return unless_nan(a, b, select(a, less, b, b, a));
      case Op::less:
        return truth(a, less, b);
      case Op::less_or_equal:
        return truth(a, less_or_equal, b);
      case Op::equal:
        return truth(a, equal, b);
      case Op::has_flag:
        return by_flag(node, number(1), zero);
      case Op::multiply_add:
        return add({Kind::multiply_add, {a, b, c}});
      case Op::choose:
        if (first.op == Op::has_flag && is_own(node.operands[0])) return by_flag(first, b, c);
        return if_nan(a, select(a, not_equal, zero, b, c));
      default:
        return select(c, less, a, number(NAN), select(a, less, b, number(NAN), a));
    }
  }

  /// A step that nothing reads becomes a given one, which costs nothing.
  std::vector<VectorStep> without_unused() {
    std::vector<bool> is_used(steps_.size());
    for (auto i = static_cast<int>(steps_.size()) - 1; i >= 0; --i) {
      if (!is_used[i] && steps_[i].kind != Kind::store) steps_[i] = {Kind::given};
      for (const int operand : steps_[i].operands) is_used[operand] = true;
    }
    return std::move(steps_);
  }

  const NativeLoop::Job& job_;
  std::vector<VectorStep> steps_;
  std::map<int, int> values_;
  std::map<std::pair<int, int>, int> given_;
};

/// Null if the system refuses. The memory is never writable and executable at once.
std::shared_ptr<void> executable_copy(const std::vector<std::uint8_t>& code) {
  const std::size_t size = code.size();
  void* const memory = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) return nullptr;
  const std::shared_ptr<void> copy(memory, [size](void* start) { munmap(start, size); });
  std::memcpy(memory, code.data(), size);
  return mprotect(memory, size, PROT_READ | PROT_EXEC) == 0 ? copy : nullptr;
}

}  // namespace

bool NativeLoop::can_run(InstructionSet vectors) {
  static const bool is_allowed = executable_copy({0}) != nullptr;
  return vectors != InstructionSet::baseline && is_allowed;
}

bool NativeLoop::can_do(Op op) {
  using enum Op;
  constexpr std::array known{
      negate, abs, floor, positive_part, inverse_or_zero, sqrt,  add,      subtract,     multiply, divide,
      chain,  min, max,   less,          less_or_equal,   equal, has_flag, multiply_add, choose,   within};
  return std::ranges::count(known, op) > 0;
}

NativeLoop::NativeLoop(const Job& job) {
  X86Assembler assembler(job.vectors, job.value_bytes);
  spill_blocks_ = assemble(VectorCoder(job).run(), job.first_spill, job.value_bytes, assembler);
  code_ = executable_copy(assembler.finish());
  if (!code_) throw std::bad_alloc();
}

}  // namespace stencilsim::expression
