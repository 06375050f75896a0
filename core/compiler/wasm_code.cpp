#include "core/compiler/wasm_code.hpp"

#include <array>
#include <bit>

namespace clause::wasm {
namespace {

constexpr std::uint8_t kV128Const = 0x0C;
constexpr std::uint8_t kSwizzle = 0x0E;
constexpr std::uint8_t kSplat64 = 0x12;
constexpr std::uint8_t kExtractLane64 = 0x1D;
constexpr std::uint8_t kPaddedIndex[] = {0x80, 0x80, 0x00};

}  // namespace

Local Code::new_local(Type type) {
    locals_.push_back(type);
    return {std::uint32_t(parameter_count_ + locals_.size() - 1)};
}

Code &Code::i32(std::uint32_t value) {
    byte(0x41).bytes_.add_signed(std::int32_t(value));
    return *this;
}

Code &Code::i64(std::uint64_t value) {
    byte(0x42).bytes_.add_signed(std::int64_t(value));
    return *this;
}

Code &Code::f64(double value) {
    byte(0x44).bytes_.add(std::bit_cast<std::array<std::uint8_t, 8>>(value));
    return *this;
}

Code &Code::memory(Access access, std::uint32_t offset) { return byte(access).with_index(0, offset); }

Code &Code::swap_bytes() {
    constexpr std::uint8_t kOrder[16] = {7, 6, 5, 4, 3, 2, 1, 0};
    simd(kSplat64).simd(kV128Const).bytes_.add(kOrder);
    return simd(kSwizzle).simd(kExtractLane64).byte(0);
}

Scope Code::open(std::uint8_t opcode, Type result) {
    byte(opcode).byte(std::uint8_t(result));
    return {++depth_};
}

Code &Code::end() {
    --depth_;
    return byte(0x0B);
}

Code &Code::note(Hint hint) {
    if (hint != Hint::none) hints_.push_back({std::uint32_t(bytes_.size()), std::uint32_t(hint)});
    return *this;
}

Code &Code::br_table(std::span<const Scope> scopes, Scope otherwise) {
    with_index(0x0E, scopes.size());
    for (const Scope scope : scopes) bytes_.add_unsigned(depth_ - scope.depth);
    bytes_.add_unsigned(depth_ - otherwise.depth);
    return *this;
}

Code &Code::call(Callee callee, bool is_tail) {
    const std::uint8_t opcode = is_tail ? 0x12 : 0x10;
    if (callee.is_given) return with_index(opcode, callee.index);
    byte(opcode);
    own_calls_.push_back({std::uint32_t(bytes_.size()), callee.index});
    bytes_.add(kPaddedIndex);
    return *this;
}

Code &Code::call_indirect(std::uint32_t signature, bool is_tail) {
    return with_index(is_tail ? 0x13 : 0x11, signature).byte(0);
}

void Code::finish(std::uint32_t given_count, Bytes &bodies, Bytes &hints) {
    for (const Note call : own_calls_) {
        for (std::size_t part = 0; part < sizeof kPaddedIndex; ++part) {
            bytes_[call.offset + part] |= (given_count + call.value) >> (7 * part) & 0x7F;
        }
    }
    byte(0x0B);
    Bytes declarations;
    declarations.add_unsigned(locals_.size());
    for (const Type type : locals_) declarations.add({{1, std::uint8_t(type)}});
    bodies.add_unsigned(declarations.size() + bytes_.size());
    bodies.add(declarations);
    bodies.add(bytes_);

    hints.add_unsigned(hints_.size());
    for (const Note hint : hints_) {
        hints.add_unsigned(declarations.size() + hint.offset);
        hints.add({{1, std::uint8_t(hint.value)}});
    }
}

}  // namespace clause::wasm
