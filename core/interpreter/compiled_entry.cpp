#include "core/interpreter/compiled_entry.hpp"

#include <algorithm>

#include "core/compiler/machine_code.hpp"
#include "core/compiler/runtime_calls.hpp"
#include "core/interpreter/op_list.hpp"

namespace clause {
namespace {

Term call(CompiledCode code, Term *stack, Term last) {
    if constexpr (kIsWasm) {
        return code(stack, machine.x[0], machine.x[1], machine.x[2], last);
    } else {
        return clause_enter_machine_code(&machine, code, stack, last);
    }
}

/// Runs `code`, and then the compiled code of each frame that it returns to. `pc` is where to try again.
const Op *run_compiled(Context &context, const Function *function, CompiledCode code, Term last,
                       const Op *pc) {
    Stack &stack = context.stack;
    for (;;) {
        const std::size_t room = stack.top - stack.limit();
        if (room < function->decoded->stack_words)
            return Transfer::grow_stack(context, function->decoded->stack_words, pc);
        machine.stack_limit = stack.top - std::min(room, kDepthBudgetWords);
        machine.frame_base = stack.top;
        const Term result = call(code, stack.top, last);
        if (result.is_none()) return machine.next;

        machine.x[0] = result;
        pc = return_target(*machine.frame_base);
        stack.top = machine.frame_base + 1;
        if (machine.fuel <= 0) return Transfer::safepoint(context, pc, 1);
        if (pc->opcode != ops::header_of<ops::Resume>().opcode) return pc;
        const auto &point = *static_cast<const ops::Resume *>(pc);
        function = *point.function;
        code = function->decoded->resume.load();
        if (code == nullptr) return pc;
        last = Term::from_word(point.index);
    }
}

}  // namespace

const Op *run_compiled_entry(Context &context, Function &function) {
    if (machine.fuel <= 0) return Transfer::safepoint(context, function.entry.load(), function.arity);
    return run_compiled(context, &function, function.code.load(), machine.x[3], function.entry.load());
}

const Op *run_compiled_resume(Context &context, const ops::Resume &point) {
    const Function *function = *point.function;
    return run_compiled(context, function, function->decoded->resume.load(), Term::from_word(point.index),
                        &point);
}

}  // namespace clause
