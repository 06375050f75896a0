// Making external funs, and looking into funs of both kinds.
#include "core/builtin/builtin.hpp"
#include "core/code/function.hpp"

namespace clause {
namespace {

Result make_external_fun(Heap &heap, Atom module, Atom name, std::int64_t arity) {
    if (Word(arity) > kMaxArity) return badarg();
    const Term fun = TRY(heap.try_object(Kind::fun, 1, arity));
    fun.object()[1] = std::uintptr_t(static_cast<Callable *>(&export_for(module, name, arity)));
    return fun;
}

/// The name of a local fun is known only while its code is loaded.
Term name_of(const Callable &callable) {
    return callable.role == Callable::Role::lambda && callable.target == nullptr ? Term::nil()
                                                                                 : Term(callable.name);
}

Result fun_item(Heap &heap, Fun fun, Atom item) {
    const Callable &callable = fun.callable();
    const auto *lambda =
        callable.role == Callable::Role::lambda ? static_cast<const Lambda *>(&callable) : nullptr;
    if (item == "type"_atom) return lambda != nullptr ? "local"_atom : "external"_atom;
    if (item == "module"_atom) return callable.module;
    if (item == "name"_atom) return name_of(callable);
    if (item == "arity"_atom) return Term::small(fun.arity());
    if (item == "env"_atom) return heap.make_list(fun.environment());

    const Result undefined = "undefined"_atom;
    if (item == "index"_atom || item == "new_index"_atom)
        return lambda ? Term::small(lambda->index) : undefined;
    if (item == "uniq"_atom) return lambda ? Term::small(lambda->old_uniq) : undefined;
    if (item == "new_uniq"_atom) return lambda ? make_binary(heap, lambda->module_md5) : undefined;
    // OTP no longer tracks these two, and answers with init's pid and a count of one.
    if (item == "pid"_atom) return lambda ? Pid::from_number(0) : undefined;
    if (item == "refc"_atom) return lambda ? Term::small(1) : undefined;
    return badarg();
}

Result fun_info(Heap &heap, Fun fun, Atom item) { return heap.tuple(item, TRY(fun_item(heap, fun, item))); }

Term fun_info_mfa(Heap &heap, Fun fun) {
    return heap.tuple(fun.callable().module, name_of(fun.callable()), Term::small(fun.arity()));
}

}  // namespace

BuiltinTable fun_builtins() {
    static constexpr BuiltinEntry entries[] = {
        bif<make_external_fun>("erlang", "make_fun"),
        bif<fun_info>("erlang", "fun_info"),
        bif<fun_info_mfa>("erlang", "fun_info_mfa"),
    };
    return entries;
}

}  // namespace clause
