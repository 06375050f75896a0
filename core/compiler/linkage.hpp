// How compiled code reaches what lies outside it. Code that is made at run time has addresses in it
// (unit.cpp); code that is made ahead of time reads them from a table (core/image).
#pragma once

#include <optional>

#include "core/compiler/runtime_calls.hpp"
#include "core/compiler/runtime_layout.hpp"
#include "core/compiler/symbol.hpp"
#include "core/compiler/wasm_signature.hpp"

namespace clause {

class Linkage {
  public:
    const RuntimeLayout layout;
    /// Whether the steps become machine code rather than wasm.
    const bool is_native;

    /// Comes first in the entry variant.
    virtual void begin_entry(wasm::Code & /*code*/, const DecodedFunction & /*decoded*/) {}
    /// An i64 for a term, else an i32.
    virtual void push(wasm::Code &code, const DecodedFunction &decoded, Symbol symbol) = 0;
    /// Of a helper or the body of a builtin, whose arguments are on the stack.
    virtual void call(wasm::Code &code, const DecodedFunction &decoded, Symbol symbol) = 0;

    /// One of runtime_functions().
    virtual wasm::Callee runtime_function(AnyFunction function, const wasm::Signature &signature) = 0;
    /// Nothing if it has to be called through its entry.
    virtual std::optional<wasm::Callee> compiled_function(const Callable &callee) = 0;
    virtual std::uint32_t index_of(const wasm::Signature &signature) = 0;

    /// What the instruction at `index` is expected to meet, as in Op::hint.
    virtual std::uint8_t hint(const DecodedFunction &decoded, std::size_t index) = 0;
    /// Of a byte in which it may keep a hint as it runs.
    virtual std::uint64_t hint_address(const DecodedFunction &decoded, std::size_t index) = 0;

  protected:
    Linkage(const RuntimeLayout &runtime_layout, bool is_for_native)
        : layout(runtime_layout), is_native(is_for_native) {}
    ~Linkage() = default;
};

}  // namespace clause
