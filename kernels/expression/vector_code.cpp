#include "kernels/expression/vector_code.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "kernels/core/portable.hpp"

namespace stencilsim::expression {
namespace {

/// When the registers run out, the value that is needed last gives way (Belady's rule).
class RegisterAllocator {
  using Register = X86Assembler::Register;
  using Source = X86Assembler::Source;
  using Kind = VectorStep::Kind;
  using enum X86Assembler::Fused;
  static constexpr int none = -1;

 public:
  RegisterAllocator(const std::vector<VectorStep>& steps, int first_spill, int value_bytes, X86Assembler& out)
      : steps_(steps),
        first_spill_(first_spill),
        value_bytes_(value_bytes),
        out_(out),
        values_(steps.size()),
        holders_(out.register_count(), none) {
    for (auto i = static_cast<int>(steps.size()) - 1; i >= 0; --i) {
      for (const int operand : steps[i].operands) values_[operand].uses.push_back(i);
      if (steps[i].kind == Kind::given) values_[i].home = steps[i].place;
    }
  }

  /// Loads up to so many of the values that are the same in every turn of the loop, and keeps their
  /// registers.
  void pin_uniform_values(int most) {
    for (int i = 0; i < std::ssize(steps_) && pinned_ < most; ++i) {
      if (values_[i].uses.empty() || !values_[i].home || values_[i].home->is_row()) continue;
      values_[i].uses.insert(values_[i].uses.begin(), static_cast<int>(steps_.size()));
      hold(i, pinned_++);
      out_.load(values_[i].held_in, *values_[i].home);
    }
  }

  /// The registers that a run has never needed.
  [[nodiscard]] int spare_registers() const { return out_.register_count() - 1 - highest_; }

  int run() {
    out_.begin_loop();
    for (; now_ < std::ssize(steps_); ++now_) emit(steps_[now_]);
    return ceil_div(spills_ * out_.vector_bytes(), RowPlace::block_bytes);
  }

 private:
  struct Value {
    /// The steps that have yet to read it, with the next one last.
    std::vector<int> uses;
    Register held_in = none;
    std::optional<RowPlace> home;
  };

  void emit(const VectorStep& step) {
    const std::vector<int>& in = step.operands;
    if (step.kind == Kind::given) return;
    if (step.kind == Kind::multiply_add) return emit_fused(in[0], in[1], in[2]);
    if (step.kind == Kind::store) {
      out_.store(step.place, in_register(in[0]));
      return release_operands();
    }
    if (step.kind == Kind::select) {
      const Register compared = in_register(in[0]);
      out_.compare(step.comparison, compared, source(in[1]));
      const Register otherwise = in_register(in[3]);
      const Source chosen = source(in[2]);
      return out_.blend(result(), otherwise, chosen);
    }
    const Register first = in.size() > 1 ? in_register(in[0]) : none;
    const Source last = source(in.back());
    if (step.kind == Kind::arithmetic) return out_.arithmetic(step.arithmetic, result(), first, last);
    step.kind == Kind::floor ? out_.floor(result(), last) : out_.square_root(result(), last);
  }

  void emit_fused(int a, int b, int c) {
    if (!is_held(a) || (ends_in_register(b) && !ends_in_register(a))) std::swap(a, b);
    const bool overwrites_factor = !ends_in_register(c) && ends_in_register(a);
    const int overwritten = overwrites_factor ? a : c;
    const auto form = !overwrites_factor ? a_times_b_plus_to
                      : is_held(c)       ? to_times_b_plus_a
                                         : to_times_a_plus_b;
    const Register first = in_register(!overwrites_factor ? a : form == to_times_b_plus_a ? c : b);
    const Source second = source(form == to_times_a_plus_b ? c : b);
    const Register to = ends_in_register(overwritten) ? values_[overwritten].held_in : free_register();
    if (to != values_[overwritten].held_in) out_.load(to, where(overwritten));
    out_.fused(form, to, first, second);
    release_operands();
    hold(now_, to);
  }

  [[nodiscard]] bool is_held(int value) const { return values_[value].held_in != none; }
  [[nodiscard]] bool is_needed_later(int value) const { return values_[value].uses.front() > now_; }
  [[nodiscard]] bool ends_in_register(int value) const { return is_held(value) && !is_needed_later(value); }
  [[nodiscard]] Source where(int value) const {
    return is_held(value) ? Source(values_[value].held_in) : Source(*values_[value].home);
  }

  /// A row that is read again is loaded, if a register is free. Its load may straddle two cache lines.
  Source source(int value) {
    if (!is_held(value) && is_needed_later(value) && values_[value].home->is_row() &&
        std::ranges::count(holders_, none) > 1)
      return in_register(value);
    return where(value);
  }

  Register in_register(int value) {
    if (!is_held(value)) {
      hold(value, free_register());
      out_.load(values_[value].held_in, *values_[value].home);
    }
    return values_[value].held_in;
  }

  Register result() {
    release_operands();
    hold(now_, free_register());
    return values_[now_].held_in;
  }

  void hold(int value, Register in) {
    holders_[values_[value].held_in = in] = value;
    highest_ = std::max(highest_, in);
  }

  void release_operands() {
    for (const int operand : steps_[now_].operands) {
      Value& value = values_[operand];
      value.uses.pop_back();
      if (value.uses.empty() && is_held(operand)) holders_[std::exchange(value.held_in, none)] = none;
    }
  }

  /// The operands of the present step are needed soonest, so they stay.
  Register free_register() {
    const auto next_use = [&](int value) {
      return value == none ? steps_.size() : values_[value].uses.back();
    };
    const auto chosen = static_cast<Register>(
        std::ranges::max_element(holders_.begin() + pinned_, holders_.end(), {}, next_use) -
        holders_.begin());
    if (holders_[chosen] == none) return chosen;
    Value& value = values_[std::exchange(holders_[chosen], none)];
    if (!value.home) {
      const int bytes = first_spill_ * RowPlace::block_bytes + spills_++ * out_.vector_bytes();
      value.home = {RowPlace::numbers, bytes / value_bytes_};
      out_.store(*value.home, chosen);
    }
    value.held_in = none;
    return chosen;
  }

  const std::vector<VectorStep>& steps_;
  int first_spill_;
  int value_bytes_;
  X86Assembler& out_;
  std::vector<Value> values_;
  /// The value in each register.
  std::vector<int> holders_;
  /// The first registers are pinned.
  int pinned_ = 0;
  Register highest_ = 0;
  int now_ = 0;
  int spills_ = 0;
};

}  // namespace

int assemble(const std::vector<VectorStep>& steps, int first_spill, int value_bytes,
             X86Assembler& assembler) {
  X86Assembler draft = assembler;
  RegisterAllocator trial(steps, first_spill, value_bytes, draft);
  trial.run();
  RegisterAllocator allocator(steps, first_spill, value_bytes, assembler);
  allocator.pin_uniform_values(trial.spare_registers());
  return allocator.run();
}

}  // namespace stencilsim::expression
