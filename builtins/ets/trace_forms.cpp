#include "builtins/ets/trace_forms.hpp"

#include <algorithm>

#include "builtins/system/flags.hpp"
#include "core/interpreter/stack_trace.hpp"
#include "core/term/bitstring.hpp"
#include "core/term/print.hpp"

namespace clause::ets {
namespace {

template <AtomText kText>
Result answer(Context & /*context*/, const Term * /*arguments*/) {
    return operator""_atom < kText>();
}

Result no_token(Context & /*context*/, const Term * /*arguments*/) { return Term::nil(); }

Result control_word(Context &context, const Term * /*arguments*/) {
    return read_system_flag(context.heap, "trace_control_word"_atom);
}

Result stack_trace(Context &context, const Term *arguments) {
    const Word wanted = arguments[0].is_small() ? arguments[0].small_value() : backtrace_depth();
    return current_stack_trace(context.heap, context, std::min<Word>(wanted, backtrace_depth()));
}

Result process_dump(Context &context, const Term * /*arguments*/) {
    Heap &heap = context.heap;
    return make_binary(heap, print_term(current_stack_trace(heap, context, kMaxBacktraceDepth)));
}

constexpr TraceForm kForms[] = {
    {"caller", 0, 0, answer<"undefined">},
    {"caller_line", 0, 0, answer<"undefined">},
    {"current_stacktrace", 0, 1, stack_trace},
    {"disable_trace", 1, 2, answer<"true">},
    {"display", 1, 1, answer<"true">},
    {"enable_trace", 1, 2, answer<"true">},
    {"exception_trace", 0, 0, answer<"true">, false, TraceForm::kExceptionTrace},
    {"get_seq_token", 0, 0, no_token},
    {"get_tcw", 0, 0, control_word, true},
    {"is_seq_trace", 0, 0, answer<"false">, true},
    {"message", 1, 1, answer<"true">, false, TraceForm::kMessage},
    {"process_dump", 0, 0, process_dump},
    {"return_trace", 0, 0, answer<"true">, false, TraceForm::kReturnTrace},
    {"set_seq_token", 2, 2, no_token},
    {"set_tcw", 1, 1, control_word},
    {"silent", 1, 1, answer<"true">},
    {"trace", 2, 3, answer<"false">},
};

}  // namespace

const TraceForm *find_trace_form(Atom name) {
    const TraceForm *form = std::ranges::find(kForms, name.text(), &TraceForm::name);
    return form == std::end(kForms) ? nullptr : form;
}

}  // namespace clause::ets
