// What compiled code needs to know of a function that only the runtime which has loaded it can tell.
#pragma once

#include "core/code/instruction.hpp"

namespace clause {

class Symbol {
  public:
    /// The index is that of an instruction, but for the first and the last.
    enum class Kind : std::uint8_t {
        function,
        op,
        callee,
        blamed,
        builtin_body,
        helper,
        // The rest are terms; the others are addresses.
        return_address,
        catch_mark,
        operand,
    };

    Symbol(Kind kind, std::size_t index) : code_(index << kKindBits | std::uint32_t(kind)) {}

    Kind kind() const { return Kind(code_ & ((1 << kKindBits) - 1)); }
    bool is_term() const { return kind() >= Kind::return_address; }
    std::uint32_t code() const { return code_; }

    /// The function has its ops.
    Word resolve(const DecodedFunction &decoded) const;

  private:
    static constexpr int kKindBits = 4;

    std::uint32_t code_;
};

/// Where the interpreter runs the instruction at `index`.
const Op *op_of(const DecodedFunction &decoded, std::size_t index);

}  // namespace clause
