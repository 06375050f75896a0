#include "core/compiler/wasm_encoder.hpp"

#include <array>

namespace clause::wasm {
namespace {

class Encoder {
  public:
    Encoder(const Code &code, std::uint32_t given_count)
        : code_(code), given_count_(given_count), depths_(code.scope_count()) {}

    void run(Bytes &bodies, Bytes &all_hints) {
        body_.reserve(code_.steps().size() * 3);
        body_.add_unsigned(code_.locals().size());
        for (const Type type : code_.locals()) body_.add({{1, std::uint8_t(type)}});
        for (const Step &step : code_.steps()) encode(step);
        body_.push_back(kEnd);
        bodies.add_sized(body_);
        all_hints.add_unsigned(hint_count_);
        all_hints.add(hints_);
    }

  private:
    void with_index(std::uint8_t opcode, std::uint32_t index) {
        body_.push_back(opcode);
        body_.add_unsigned(index);
    }
    void constant(std::uint8_t opcode, std::int64_t value) {
        body_.push_back(opcode);
        body_.add_signed(value);
    }
    /// Of no particular alignment.
    void access(std::uint8_t opcode, std::uint32_t offset) {
        body_.push_back(opcode);
        with_index(0, offset);
    }
    std::uint32_t distance_to(std::uint32_t scope) const { return depth_ - depths_[scope]; }

    void encode(const Step &step) {
        if (step.hint != Hint::none) {
            ++hint_count_;
            hints_.add_unsigned(body_.size());
            hints_.add({{1, std::uint8_t(step.hint)}});
        }
        switch (step.opcode) {
            case kBlock:
            case kLoop:
            case kIf:
                depths_[step.index] = ++depth_;
                return with_index(step.opcode, std::uint8_t(step.type));
            case kEnd:
                --depth_;
                return body_.push_back(kEnd);
            case kBranch:
            case kBranchIf:
                return with_index(step.opcode, distance_to(step.index));
            case kBranchTable:
                with_index(kBranchTable, code_.table(step).size() - 1);
                for (const Scope scope : code_.table(step)) body_.add_unsigned(distance_to(scope.number));
                return;
            case kCall:
            case kTailCall:
                return with_index(step.opcode, step.is_given ? step.index : given_count_ + step.index);
            case kCallIndirect:
            case kTailCallIndirect:
                with_index(step.opcode, step.index);
                return body_.push_back(0);
            case kGet:
            case kSet:
            case kTee:
                return with_index(step.opcode, step.index);
            case kI32:
                return constant(kI32, std::int32_t(step.value));
            case kI64:
                return constant(kI64, std::int64_t(step.value));
            case kF64:
                body_.push_back(kF64);
                return body_.add(std::bit_cast<std::array<std::uint8_t, 8>>(step.value));
            default:
                if (step.opcode >= swap_bytes) return expand(step);
                return step.opcode >= i32_load && step.opcode <= i64_store ? access(step.opcode, step.index)
                                                                           : body_.push_back(step.opcode);
        }
    }

    /// A step that wasm lacks.
    void expand(const Step &step) {
        switch (step.opcode) {
            case swap_bytes:
                // i64x2.splat, v128.const, i8x16.swizzle, i64x2.extract_lane
                return body_.add({{0xFD, 0x12, 0xFD, 0x0C, 7, 6, 5, 4,    3,    2,    1,    0, 0,
                                   0,    0,    0,    0,    0, 0, 0, 0xFD, 0x0E, 0xFD, 0x1D, 0}});
            case copy_memory:
                return body_.add({{0xFC, 10, 0, 0}});
            case any_value:
                return constant(kI64, 0);
            case int32_load:
                return access(i32_load, step.index);
            case kMachine:
                return constant(kI32, std::int32_t(step.index));
            case kCountDown:
                body_.add({{kI32, 0, kI32, 0}});
                access(i32_load, step.index);
                body_.add({{kI32, 1, i32_sub}});
                with_index(kTee, step.value);
                access(i32_store, step.index);
                with_index(kGet, step.value);
                return body_.add({{kI32, 0, i32_lt_s}});
            default:
                return;  // Widening.
        }
    }

    const Code &code_;
    std::uint32_t given_count_;
    std::vector<std::uint32_t> depths_;
    std::uint32_t depth_ = 0;
    Bytes body_;
    Bytes hints_;
    std::uint32_t hint_count_ = 0;
};

}  // namespace

void encode(const Code &code, std::uint32_t given_count, Bytes &bodies, Bytes &hints) {
    Encoder(code, given_count).run(bodies, hints);
}

}  // namespace clause::wasm
