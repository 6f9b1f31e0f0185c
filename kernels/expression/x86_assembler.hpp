// The few vector instructions of x86-64 that a NativeLoop needs, in their AVX2 and AVX-512 encodings.
#pragma once

#include <cstdint>
#include <variant>
#include <vector>

#include "kernels/core/device.hpp"
#include "kernels/expression/row_place.hpp"

namespace stencilsim::expression {

/// Writes a function f(banks, bytes) whose body runs for each vector of the banks' rows.
class X86Assembler {
 public:
  using Register = int;
  using Source = std::variant<Register, RowPlace>;

  // Each enumerator's value is its opcode, or the predicate's number.
  enum class Arithmetic : std::uint8_t {
    bit_and = 0x54,
    bit_and_not = 0x55,
    bit_xor = 0x57,
    add = 0x58,
    multiply = 0x59,
    subtract = 0x5C,
    divide = 0x5E
  };
  /// A fused multiply-add overwrites one of its operands.
  enum class Fused : std::uint8_t {
    to_times_b_plus_a = 0x98,
    to_times_a_plus_b = 0xA8,
    a_times_b_plus_to = 0xB8
  };
  enum class Comparison : std::uint8_t { equal, less, less_or_equal, unordered, not_equal };

  X86Assembler(InstructionSet vectors, int value_bytes);

  /// AVX2 keeps its last register for the result of a comparison.
  [[nodiscard]] int register_count() const { return is_avx512_ ? 32 : 15; }
  [[nodiscard]] int vector_bytes() const { return is_avx512_ ? 64 : 32; }

  /// What has been assembled so far runs only once, before the loop.
  void begin_loop() { loop_start_ = code_.size(); }

  void load(Register to, Source from);
  void store(RowPlace to, Register from);
  void arithmetic(Arithmetic what, Register to, Register a, Source b);
  void fused(Fused form, Register to, Register a, Source b);
  void square_root(Register to, Source a);
  void floor(Register to, Source a);
  void compare(Comparison how, Register a, Source b);
  /// Takes `chosen` where the last comparison held.
  void blend(Register to, Register otherwise, Source chosen);

  [[nodiscard]] std::vector<std::uint8_t> finish();

 private:
  /// The three tables of opcodes: 0F, 0F38 and 0F3A.
  enum class Map : std::uint8_t { basic = 1, second, third };

  void emit(std::initializer_list<int> bytes);
  void emit_word(int word);
  void encode(Map map, int opcode, Register reg, Register first, Source second, bool is_masked = false);

  bool is_avx512_;
  int value_bytes_;
  std::vector<std::uint8_t> code_;
  std::size_t loop_start_ = 0;
};

}  // namespace stencilsim::expression
