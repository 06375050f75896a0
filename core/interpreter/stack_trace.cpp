// A raw trace is {Kind, Frames, Arguments, Details, Address...}: finished frames, then the addresses of
// more, of which the first takes the arguments (if they are a list) and the details.
#include "core/interpreter/stack_trace.hpp"

#include <algorithm>

#include "core/builtin/registry.hpp"
#include "core/code/module.hpp"
#include "core/interpreter/exception.hpp"
#include "core/interpreter/function_code.hpp"
#include "core/interpreter/machine.hpp"
#include "core/interpreter/stack_word.hpp"
#include "core/map/map.hpp"
#include "core/term/utf8.hpp"

namespace clause {
namespace {

enum TraceField : std::uint8_t { kKind, kFrames, kArguments, kDetails, kAddresses };

Atomic<unsigned> depth_setting{8};

/// A return address is just past its call, which may be the last op of its line.
const void *call_before(Term return_word) {
    return reinterpret_cast<const std::uint32_t *>(return_target(return_word)) - 1;
}

Term address_term(const void *address) { return Term::small(std::int64_t(std::uintptr_t(address))); }

/// Adds the return addresses on the stack, less repetitions, until there are `depth`.
std::size_t add_callers(const Context &context, Term *addresses, std::size_t count, std::size_t depth) {
    Term previous = Term::none();
    for (const Term word : context.stack.used()) {
        if (count >= depth) break;
        if (!is_return_address(word) || word == previous) continue;
        addresses[count++] = address_term(call_before(word));
        previous = word;
    }
    return count;
}

/// The item {file, Name} of the latest frame, which the next is likely to have too.
struct FileItem {
    const void *file = nullptr;
    Term item = Term::nil();
};

Term location_items(Heap &heap, const Function &function, const void *address, Term details,
                    FileItem &latest) {
    const Module &module = *function.owner;
    const std::uint32_t index = location_at(function, address);
    if (index >= module.locations.size() || module.locations[index].line == 0) return details;
    const SourceLocation location = module.locations[index];
    if (const auto &file = module.files[location.file]; &file != latest.file)
        latest = {&file, heap.tuple("file"_atom, make_characters(heap, file))};
    return heap.cons(latest.item, heap.cons(heap.tuple("line"_atom, Term::small(location.line)), details));
}

void add_frames(Heap &heap, ListBuilder &frames, std::span<const Term> addresses, Term arguments,
                Term details) {
    FileItem latest;
    for (const Term term : addresses) {
        const auto *address = reinterpret_cast<const void *>(std::uintptr_t(term.small_value()));
        const Function *function = function_containing(address);
        if (function == nullptr || function->builtin != nullptr) continue;
        frames.add(heap.tuple(function->module, function->name,
                              arguments.is_list() ? arguments : Term::small(function->arity),
                              location_items(heap, *function, address, details, latest)));
        arguments = Term::none();
        details = Term::nil();
    }
}

/// The module whose format_error/2 explains the errors of the builtins of `module`.
Term explaining_module(std::string_view module) {
    for (const std::string_view name :
         {"erlang", "erts_internal", "atomics", "counters", "persistent_term"}) {
        if (module == name) return "erl_erts_errors"_atom;
    }
    for (const std::string_view name : {"code", "os", "erl_ddll"}) {
        if (module == name) return "erl_kernel_errors"_atom;
    }
    for (const std::string_view name : {"binary", "ets", "lists", "maps", "math", "re", "unicode"}) {
        if (module == name) return "erl_stdlib_errors"_atom;
    }
    return Term::none();
}

Term builtin_frame(Heap &heap, const BuiltinEntry &builtin, const Term *arguments, Term cause) {
    Term location = Term::nil();
    if (const Term explainer = explaining_module(builtin.module); !explainer.is_none()) {
        const Term pairs[] = {"module"_atom, explainer, "cause"_atom, cause};
        const Term info = make_map(heap, std::span(pairs).first(cause.is_none() ? 2 : 4));
        location = heap.list({heap.tuple("error_info"_atom, info)});
    }
    return heap.tuple(Atom::intern(builtin.module), Atom::intern(builtin.name),
                      heap.make_list({arguments, builtin.arity}), location);
}

/// OTP writes apply/2 in Erlang, so it has a frame unless the call of it became an instruction.
bool is_in_apply(const Origin &origin) {
    return origin.site == nullptr && origin.builtin != nullptr && origin.builtin->arity == 2 &&
           std::string_view(origin.builtin->name) == "apply";
}

}  // namespace

unsigned backtrace_depth() { return depth_setting.load(); }
void set_backtrace_depth(unsigned depth) { depth_setting.store(std::min(depth, kMaxBacktraceDepth)); }

Term capture_trace(Context &context, const Exception &exception, const Origin &origin) {
    if (!exception.trace.is_none()) return exception.trace;
    Term fields[kAddresses + kMaxBacktraceDepth];
    fields[kKind] = exception.kind;
    fields[kArguments] = exception.arguments.is_list() ? exception.arguments : Term("undefined"_atom);
    fields[kDetails] = exception.details;
    std::size_t depth = std::max(backtrace_depth(), 1U);
    Heap &heap = context.heap;
    ListBuilder frames(heap);
    if (exception.blames_builtin && origin.builtin != nullptr) {
        frames.add(builtin_frame(heap, *origin.builtin, origin.arguments, exception.cause));
        --depth;
    }
    if (is_in_apply(origin) && depth > 0) {
        frames.add(heap.tuple("erlang"_atom, "apply"_atom, Term::small(2), Term::nil()));
        --depth;
    }
    fields[kFrames] = frames.finish();
    std::size_t count = 0;
    if (origin.site != nullptr && depth > 0) fields[kAddresses + count++] = address_term(origin.site);
    count = add_callers(context, fields + kAddresses, count, depth);
    return heap.make_tuple({fields, kAddresses + count});
}

Term make_raw_trace(Heap &heap, Atom kind, Term frames) {
    return heap.tuple(kind, frames, "undefined"_atom, Term::nil());
}

Exception undefined_function(Heap &heap, Term module, Term name, Term arguments) {
    const Term frames = heap.list({heap.tuple(module, name, arguments, Term::nil())});
    return {.reason = "undef"_atom, .trace = make_raw_trace(heap, "error"_atom, frames)};
}

Atom kind_of_trace(Term raw_trace) { return Atom(Tuple(raw_trace)[kKind]); }

Term with_kind(Heap &heap, Term raw_trace, Atom kind) {
    if (kind_of_trace(raw_trace) == kind) return raw_trace;
    const Term copy = heap.make_tuple(Tuple(raw_trace).elements());
    if (!copy.is_none()) copy.fields()[kKind] = kind;
    return copy;
}

Term build_stack_trace(Heap &heap, Term raw_trace) {
    const Tuple trace(raw_trace);
    ListBuilder frames(heap);
    for (Term rest = trace[kFrames]; rest.is_cons(); rest = rest.tail()) frames.add(rest.head());
    add_frames(heap, frames, trace.elements().subspan(kAddresses), trace[kArguments], trace[kDetails]);
    return frames.finish();
}

Term current_stack_trace(Heap &heap, const Context &context, unsigned depth) {
    depth = std::min(depth, kMaxBacktraceDepth);
    ListBuilder frames(heap);
    Term addresses[kMaxBacktraceDepth];
    std::size_t count = 0;
    if (depth == 0) return Term::nil();
    if (context.builtin != nullptr && &context != machine.context) {
        frames.add(heap.tuple(Atom::intern(context.builtin->module), Atom::intern(context.builtin->name),
                              Term::small(context.builtin->arity), Term::nil()));
        --depth;
    } else if (const Function *function = function_containing(context.pc);
               function != nullptr && function->builtin == nullptr) {
        addresses[count++] = address_term(context.pc);
    }
    count = add_callers(context, addresses, count, depth);
    add_frames(heap, frames, {addresses, count}, Term::none(), Term::nil());
    return frames.finish();
}

bool runs_code_of(const Context &context, const Module &module) {
    const auto is_in_module = [&module](const void *address) {
        const Function *function = function_containing(address);
        return function != nullptr && function->owner == &module;
    };
    Term previous = Term::none();
    for (const Term word : context.stack.used()) {
        if (!is_return_address(word) || word == previous) continue;
        if (is_in_module(call_before(word))) return true;
        previous = word;
    }
    return is_in_module(context.pc);
}

}  // namespace clause
