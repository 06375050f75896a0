#include "core/compiler/runtime_calls.hpp"

#include <cstring>
#include <limits>

#include "core/builtin/registry.hpp"
#include "core/image/precompiled.hpp"
#include "core/interpreter/function_code.hpp"
#include "core/interpreter/helpers.hpp"
#include "core/interpreter/long_comparison.hpp"
#include "core/interpreter/machine.hpp"
#include "core/interpreter/operators.hpp"
#include "core/interpreter/transfer.hpp"
#include "core/map/map.hpp"
#include "core/number/arithmetic.hpp"
#include "core/process/receive.hpp"
#include "core/term/pausable_compare.hpp"

namespace clause {
namespace {

Context &context_at(Term *stack) {
    machine.context->stack.top = stack;
    return *machine.context;
}

Term go_on_at(const Op *pc) {
    machine.next = pc;
    return Term::none();
}

}  // namespace

// The sanitizer would look for a signature in front of machine code.
[[clang::no_sanitize("function")]] Term call_unlinked(Term *stack, Term x0, Term x1, Term x2, Term x3) {
    Callable &callee = *machine.callee;
    const Function *function = callee.target;
    if (function != nullptr && function->is_compiled()) {
        const CompiledCode code =
            callee.arity == function->arity ? function->code.load() : function->decoded->closure;
        callee.code.store(code);
        [[clang::musttail]] return code(stack, x0, x1, x2, x3);
    }
    machine.x[0] = x0;
    machine.x[1] = x1;
    machine.x[2] = x2;
    machine.x[3] = x3;
    Context &context = context_at(stack);
    if (function == nullptr || function->builtin == nullptr) return go_on_at(Transfer::call(context, callee));

    // A NIF finds itself by its op.
    const Op *entry = function->entry.load();
    context.pc = entry != nullptr ? entry : system_ops::kReturn;
    const Result result = function->builtin->function(context, machine.x);
    if (result.failed()) return runtime_calls::fail_call(stack, result, nullptr, function->builtin, nullptr);
    machine.x[0] = result.value();
    return machine.fuel > 0 || runtime_calls::pause_at_return(stack) ? machine.x[0] : Term::none();
}

namespace runtime_calls {

Term leave(Term *stack, const Op *pc) {
    Context &context = context_at(stack);
    // A failed instruction is run again to raise its error, and must not succeed the second time.
    return go_on_at(machine.out_of_memory ? Transfer::exit(context, Stop::out_of_memory, Term::nil()) : pc);
}

Term fail_call(Term *stack, Result failure, const Op *site, const BuiltinEntry *blamed, const Op *return_to) {
    return go_on_at(Transfer::fail(context_at(stack), failure, {site, blamed, machine.x}, return_to));
}

Term leave_comparison(Term *stack, const Op *site) {
    return go_on_at(pause_comparison(context_at(stack), site));
}

bool pause_at_entry(Term *stack, const Function *function) {
    machine.next = function->entry.load();
    Context &context = context_at(stack);
    return stack - function->decoded->stack_words >= machine.stack_limit &&
           Transfer::refuel(context, function->arity);
}

bool pause_at_return(Term *stack) {
    machine.next = system_ops::kReturn;
    return Transfer::refuel(context_at(stack), 1);
}

Word *extend_heap(std::uint32_t words) {
    Heap &heap = machine.context->heap;
    heap.extend(words);
    return heap.take_reserved(0);
}

Term box_float(double value) { return machine.context->heap.make_float(value); }

double convert_to_float(Term number) {
    return to_double(number).value_or(std::numeric_limits<double>::infinity());
}

Term start_match(Term bitstring) { return helpers::new_match_context(machine.context->heap, bitstring); }

Word read_exactly(const std::uint8_t *bytes, Word position, std::uint32_t count) {
    Word word = 0;
    std::memcpy(&word, bytes, (position % 8 + count + 7) / 8);
    return word;
}

}  // namespace runtime_calls

// These are constants to the linker, so that they can be read from a runtime that is not running.
const AnyFunction kRuntimeFunctions[] = {
    reinterpret_cast<AnyFunction>(enter_unlinked),
    reinterpret_cast<AnyFunction>(runtime_calls::leave),
    reinterpret_cast<AnyFunction>(runtime_calls::fail_call),
    reinterpret_cast<AnyFunction>(runtime_calls::pause_at_entry),
    reinterpret_cast<AnyFunction>(runtime_calls::pause_at_return),
    reinterpret_cast<AnyFunction>(runtime_calls::extend_heap),
    reinterpret_cast<AnyFunction>(runtime_calls::box_float),
    reinterpret_cast<AnyFunction>(runtime_calls::convert_to_float),
    reinterpret_cast<AnyFunction>(runtime_calls::start_match),
    reinterpret_cast<AnyFunction>(self_of),
    reinterpret_cast<AnyFunction>(map_find),
    reinterpret_cast<AnyFunction>(helpers::find_and_hint),
    reinterpret_cast<AnyFunction>(compare_detail::exactly_equal_objects),
    reinterpret_cast<AnyFunction>(compare_detail::equal_terms),
    reinterpret_cast<AnyFunction>(compare_detail::compare_terms),
    reinterpret_cast<AnyFunction>(try_exact_equality),
    reinterpret_cast<AnyFunction>(try_equality),
    reinterpret_cast<AnyFunction>(try_order),
    reinterpret_cast<AnyFunction>(runtime_calls::leave_comparison),
    reinterpret_cast<AnyFunction>(add),
    reinterpret_cast<AnyFunction>(subtract),
    reinterpret_cast<AnyFunction>(multiply),
    reinterpret_cast<AnyFunction>(divide),
    reinterpret_cast<AnyFunction>(integer_divide),
    reinterpret_cast<AnyFunction>(OperatorFunction{remainder}),
    reinterpret_cast<AnyFunction>(bit_and),
    reinterpret_cast<AnyFunction>(bit_or),
    reinterpret_cast<AnyFunction>(bit_xor),
    reinterpret_cast<AnyFunction>(shift_left),
    reinterpret_cast<AnyFunction>(shift_right),
};

std::span<const AnyFunction> runtime_functions() { return kRuntimeFunctions; }

}  // namespace clause
