// Where compiled code finds the runtime's data. It is a value, as a native program can compile for a wasm
// one.
#pragma once

#include <cstddef>

#include "core/code/function.hpp"
#include "core/interpreter/context.hpp"
#include "core/interpreter/machine.hpp"

namespace clause {

/// The defaults are those of this program.
struct RuntimeLayout {
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Winvalid-offsetof"
    // In the Context.
    std::uint32_t heap = offsetof(Context, heap);
    std::uint32_t heap_top = heap + offsetof(Heap, top_);
    std::uint32_t heap_limit = heap + offsetof(Heap, limit_);
    std::uint32_t nursery_start = heap + offsetof(Heap, nursery_.start);
    std::uint32_t nursery_words = heap + offsetof(Heap, nursery_.words);
    std::uint32_t stack_top = offsetof(Context, stack) + offsetof(Stack, top);
    std::uint32_t pc = offsetof(Context, pc);

    std::uint32_t blob_capacity = offsetof(SharedObject, footprint_);
    std::uint32_t callable_code = offsetof(Callable, code);
#pragma clang diagnostic pop

    // In the Machine. For wasm, which has only one, `with_machine_at` makes addresses of them.
    std::uint32_t registers = offsetof(Machine, x);
    std::uint32_t operands = offsetof(Machine, operands);
    std::uint32_t fuel = offsetof(Machine, fuel);
    std::uint32_t stack_limit = offsetof(Machine, stack_limit);
    std::uint32_t frame_base = offsetof(Machine, frame_base);
    std::uint32_t callee = offsetof(Machine, callee);
    std::uint32_t context = offsetof(Machine, context);

    std::uint32_t x(std::size_t index) const { return registers + index * sizeof(Term); }

    RuntimeLayout with_machine_at(std::uint32_t address) const {
        RuntimeLayout placed = *this;
        for (std::uint32_t *field : {&placed.registers, &placed.operands, &placed.fuel, &placed.stack_limit,
                                     &placed.frame_base, &placed.callee, &placed.context}) {
            *field += address;
        }
        return placed;
    }
};

}  // namespace clause
