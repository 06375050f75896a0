// The helpers for errors, dynamic calls and receives.
#include "core/interpreter/helpers.hpp"

#include "core/builtin/registry.hpp"
#include "core/code/function.hpp"
#include "core/interpreter/exception.hpp"
#include "core/interpreter/machine.hpp"
#include "core/process/receive.hpp"

namespace clause::helpers {
namespace {

Term as_operand(Callable &callee) { return Term::from_word(std::uintptr_t(&callee)); }

/// Stands for a function that no code has named, on its way to the error handler. Exports are never freed, so
/// a call that may fail must not make one.
Callable &unknown_function(Atom module, Atom name, std::size_t arity) {
    static CLAUSE_THREAD_LOCAL constinit Export unknown{{.role = Callable::Role::exported}};
    unknown.module = module;
    unknown.name = name;
    unknown.arity = arity;
    return unknown;
}

/// The arguments are in the X registers. What raises does so at once, so that even after a tail call the
/// stack trace starts with the caller.
Result find_export_to_call(Context &context, Atom module, Atom name, std::size_t arity) {
    Export *callee = find_export(module, name, arity);
    if (callee == nullptr) [[unlikely]]
        return as_operand(unknown_function(module, name, arity));
    const bool raises =
        module == "erlang"_atom && is_exception_kind(name) && (arity == 1 || name == "error"_atom);
    return raises && callee->target != nullptr ? callee->target->builtin->function(context, machine.x)
                                               : as_operand(*callee);
}

bool can_apply(Term fun, Term arguments) {
    return fun.is_fun() && Fun(fun).arity() == list_length(arguments);
}

void spread(Term list) {
    for (Term *next = machine.x; list.is_cons(); list = list.tail()) *next++ = list.head();
}

Result bad_fun(Context &context, Term fun, Term arguments) {
    Heap &heap = context.heap;
    return raise({.reason = fun.is_fun() ? heap.tuple("badarity"_atom, heap.tuple(fun, arguments))
                                         : heap.tuple("badfun"_atom, fun)});
}

}  // namespace

Result raise_reason(Context & /*context*/, const Term *operands) { return raise({.reason = operands[0]}); }

Result raise_tagged(Context &context, const Term *operands) {
    return raise({.reason = context.heap.tuple(operands[0], operands[1])});
}

Result raise_function_clause(Context &context, const Term *operands) {
    const Term arguments =
        TRY(context.heap.make_list({operands + 1, std::size_t(operands[0].small_value())}));
    return raise({.reason = "function_clause"_atom, .arguments = arguments});
}

Result reraise(Context & /*context*/, const Term *operands) {
    return raise({.kind = kind_of_trace(operands[0]), .reason = operands[1], .trace = operands[0]});
}

Result raise_with_kind(Context &context, const Term *operands) {
    if (!is_exception_kind(operands[0])) return "badarg"_atom;
    const Atom kind(operands[0]);
    return raise(
        {.kind = kind, .reason = operands[1], .trace = TRY(with_kind(context.heap, operands[2], kind))});
}

Result stack_trace(Context &context, const Term *operands) {
    return build_stack_trace(context.heap, operands[0]);
}

Result find_function(Context &context, const Term *operands) {
    const std::size_t arity = machine.x[kXRegisters].small_value();
    const Term module = operands[arity];
    const Term name = operands[arity + 1];
    if (module.is_atom() && name.is_atom())
        return find_export_to_call(context, Atom(module), Atom(name), arity);
    // The error is that of apply/3, whose arguments the stack trace takes from the X registers.
    machine.x[2] = TRY(context.heap.make_list({operands, arity}));
    machine.x[0] = module;
    machine.x[1] = name;
    return badarg();
}

Result apply_fun(Context &context, const Term *operands) {
    const Term fun = operands[0];
    const Term arguments = operands[1];
    const std::int64_t count = list_length(arguments);
    if (count < 0) return badarg();
    if (!fun.is_fun() || Fun(fun).arity() != count) return bad_fun(context, fun, arguments);
    spread(arguments);
    machine.x[count] = fun;
    return as_operand(Fun(fun).callable());
}

Result apply_function(Context &context, const Term *operands) {
    const Term module = operands[0];
    const Term name = operands[1];
    const Term arguments = operands[2];
    const std::int64_t count = list_length(arguments);
    if (!module.is_atom() || !name.is_atom() || count < 0) return badarg();
    if (count > kMaxArity) return raise(undefined_function(context.heap, module, name, arguments));
    spread(arguments);
    // Every process that is spawned with a fun starts so. What will fail goes by apply/2, for the stack
    // trace.
    if (module == "erlang"_atom && name == "apply"_atom && count == 2 &&
        can_apply(machine.x[0], machine.x[1]))
        return apply_fun(context, machine.x);
    return find_export_to_call(context, Atom(module), Atom(name), count);
}

Result bad_fun_call(Context &context, Term fun, std::span<const Term> arguments) {
    return bad_fun(context, fun, TRY(context.heap.make_list(arguments)));
}

Result self(Context &context, const Term * /*operands*/) { return self_of(context); }

Result enter_loop(Context &context, const Term *operands) {
    enter_server_loop(context, operands[0].small_value(), operands + 1);
    return Term::nil();
}

Result peek(Context &context, const Term * /*operands*/) { return peek_message(context); }

Result remove(Context &context, const Term * /*operands*/) {
    remove_message(context);
    return Term::nil();
}

Result skip(Context &context, const Term * /*operands*/) {
    skip_message(context);
    return Term::nil();
}

Result end_by_timeout(Context &context, const Term * /*operands*/) {
    end_receive_by_timeout(context);
    return Term::nil();
}

Result must_wait(Context &context, const Term *operands) {
    const Wait outcome = wait_with_timeout(context, operands[0]);
    if (outcome != Wait::bad_timeout) return Term::boolean(outcome == Wait::wait);
    end_receive_by_timeout(context);
    return Result::error("timeout_value"_atom);
}

Result reserve_marker(Context &context, const Term * /*operands*/) { return reserve_receive_marker(context); }

Result bind_marker(Context &context, const Term *operands) {
    bind_receive_marker(context, operands[0], operands[1]);
    return Term::nil();
}

Result use_marker(Context &context, const Term *operands) {
    use_receive_marker(context, operands[0]);
    return Term::nil();
}

Result clear_marker(Context &context, const Term *operands) {
    clear_receive_marker(context, operands[0]);
    return Term::nil();
}

}  // namespace clause::helpers
