#include "kernels/expression/x86_assembler.hpp"

namespace stencilsim::expression {
namespace {

// By the System V calling convention, rdi has the banks and rsi the bytes. rax counts the bytes of the rows.
constexpr int rdi = 7;
/// The register of each bank: rcx, rdx, r8 to r11, and last of all rdi. The caller saves all of them.
constexpr std::array<int, RowPlace::bank_count> bank_registers{1, 2, 8, 9, 10, 11, rdi};
constexpr X86Assembler::Register avx2_mask = 15;
constexpr int avx512_mask = 1;

/// A bit of a register's number, inverted as the prefixes hold it.
constexpr int inverted(int number, int bit) { return ~number >> bit & 1; }

}  // namespace

X86Assembler::X86Assembler(InstructionSet vectors, int value_bytes)
    : is_avx512_(vectors == InstructionSet::avx512), value_bytes_(value_bytes) {
  emit({0xF3, 0x0F, 0x1E, 0xFA});  // endbr64
  for (int bank = 0; const int to : bank_registers)
    emit({0x48 | to >> 3 << 2, 0x8B, 0x40 | (to & 7) << 3 | rdi, 8 * bank++});  // mov to, [rdi + 8·bank]
  emit({0x31, 0xC0});                                                           // xor eax, eax
}

std::vector<std::uint8_t> X86Assembler::finish() {
  emit({0x48, 0x83, 0xC0, vector_bytes()});  // add rax, vector_bytes
  emit({0x48, 0x39, 0xF0, 0x0F, 0x82});      // cmp rax, rsi; jb loop_start
  emit_word(-static_cast<int>(code_.size() + 4 - loop_start_));
  emit({0xC5, 0xF8, 0x77, 0xC3});  // vzeroupper; ret
  return std::move(code_);
}

void X86Assembler::load(Register to, Source from) { encode(Map::basic, 0x10, to, 0, from); }
void X86Assembler::store(RowPlace to, Register from) { encode(Map::basic, 0x11, from, 0, to); }
void X86Assembler::square_root(Register to, Source a) { encode(Map::basic, 0x51, to, 0, a); }

void X86Assembler::arithmetic(Arithmetic what, Register to, Register a, Source b) {
  encode(Map::basic, static_cast<int>(what), to, a, b);
}

void X86Assembler::fused(Fused form, Register to, Register a, Source b) {
  encode(Map::second, static_cast<int>(form), to, a, b);
}

void X86Assembler::floor(Register to, Source a) {
  constexpr int quietly_downward = 9;
  encode(Map::third, value_bytes_ == 8 ? 0x09 : 0x08, to, 0, a);
  emit({quietly_downward});
}

void X86Assembler::compare(Comparison how, Register a, Source b) {
  encode(Map::basic, 0xC2, is_avx512_ ? avx512_mask : avx2_mask, a, b);
  emit({static_cast<int>(how)});
}

void X86Assembler::blend(Register to, Register otherwise, Source chosen) {
  if (is_avx512_) return encode(Map::second, 0x65, to, otherwise, chosen, true);
  encode(Map::third, value_bytes_ == 8 ? 0x4B : 0x4A, to, otherwise, chosen);
  emit({avx2_mask << 4});
}

void X86Assembler::emit(std::initializer_list<int> bytes) {
  for (const int byte : bytes) code_.push_back(static_cast<std::uint8_t>(byte));
}

void X86Assembler::emit_word(int word) { emit({word, word >> 8, word >> 16, word >> 24}); }

/// An instruction without a `first` operand has 0 there.
void X86Assembler::encode(Map map, int opcode, Register reg, Register first, Source second, bool is_masked) {
  const RowPlace* const memory = std::get_if<RowPlace>(&second);
  const int base = memory != nullptr ? bank_registers[memory->bank] : std::get<Register>(second);
  const bool is_double = value_bytes_ == 8;
  const int extensions = inverted(reg, 3) << 7 | inverted(base, 4) << 6 | inverted(base, 3) << 5;
  const int width = is_double && (is_avx512_ || map == Map::second) ? 1 : 0;
  const int selector = width << 7 | (~first & 15) << 3 | 4 | (is_double || map != Map::basic ? 1 : 0);
  if (is_avx512_) {
    emit({0x62, extensions | inverted(reg, 4) << 4 | static_cast<int>(map), selector,
          0x40 | inverted(first, 4) << 3 | (is_masked ? avx512_mask : 0), opcode});
  } else {
    emit({0xC4, extensions | static_cast<int>(map), selector, opcode});
  }
  if (memory == nullptr) return emit({0xC0 | (reg & 7) << 3 | (base & 7)});
  // [base + rax + offset] in a row, and else [base + offset].
  memory->is_row() ? emit({0x84 | (reg & 7) << 3, base & 7}) : emit({0x80 | (reg & 7) << 3 | (base & 7)});
  emit_word(memory->offset * value_bytes_);
}

}  // namespace stencilsim::expression
