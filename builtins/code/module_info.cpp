// What is loaded or could be, and what it says about itself.
#include "core/builtin/builtin.hpp"
#include "core/code/loader.hpp"
#include "core/code/module.hpp"
#include "core/code/module_table.hpp"
#include "core/external/external.hpp"

namespace clause {
namespace {

bool module_loaded(Atom name) { return current_module(name) != nullptr; }

/// {ok, Module}, or {error, Text} with what loading it would only log.
Result check_beam(Heap &heap, Bytes beam) {
    charge_reductions(beam.size() / WorkBudget::kUnitsPerReduction);
    const PreparedModule prepared = prepare_module(beam, BeamOrigin::file);
    if (prepared.module != nullptr) return heap.tuple("ok"_atom, prepared.module->name);
    return heap.tuple("error"_atom, TRY(heap.make_string(prepared.error)));
}

/// The latest first.
template <bool kOnlyPreloaded>
Term loaded(Heap &heap) {
    Term names = Term::nil();
    for (const Module *module : current_modules()) {
        if (!kOnlyPreloaded || module->is_preloaded) names = heap.cons(module->name, names);
    }
    return names;
}

bool function_exported(Atom module, Atom name, std::int64_t arity) {
    const Export *entry = Word(arity) <= kMaxArity ? find_export(module, name, arity) : nullptr;
    return entry != nullptr && entry->target != nullptr;
}

bool is_builtin(Atom module, Atom name, std::int64_t arity) {
    const BuiltinEntry *entry = Word(arity) <= kMaxArity ? find_builtin(module, name, arity) : nullptr;
    return entry != nullptr && entry->kind == BuiltinKind::bif;
}

Term name_and_arity(Heap &heap, const Function &function) {
    return heap.tuple(function.name, Term::small(function.arity));
}

Term exports_of(Heap &heap, const Module &module) {
    Term list = Term::nil();
    for (const Function *function : module.exports) list = heap.cons(name_and_arity(heap, *function), list);
    return list;
}

Term functions_of(Heap &heap, const Module &module, bool only_nifs) {
    ListBuilder list(heap);
    for (const Function &function : module.functions) {
        const bool is_nif = function.is_nif_stub && function.builtin != nullptr;
        if (is_nif || !only_nifs) list.add(name_and_arity(heap, function));
    }
    return list.finish();
}

Term list_in_chunk(Heap &heap, std::span<const std::uint8_t> chunk) {
    const Term list = decode_external(heap, chunk);
    return list.is_none() ? Term::nil() : list;
}

Result module_item(Heap &heap, Atom name, Atom item) {
    const Module *module = current_module(name);
    if (module == nullptr) return badarg();
    if (item == "module"_atom) return name;
    if (item == "md5"_atom) return make_binary(heap, module->md5);
    if (item == "exports"_atom) return exports_of(heap, *module);
    if (item == "functions"_atom || item == "nifs"_atom)
        return functions_of(heap, *module, item == "nifs"_atom);
    if (item == "attributes"_atom) return list_in_chunk(heap, module->attributes);
    if (item == "compile"_atom) return list_in_chunk(heap, module->compile_info);
    if (item == "native"_atom) return Term::boolean(false);
    if (item == "native_addresses"_atom) return Term::nil();
    return badarg();
}

Result module_items(Heap &heap, Atom name) {
    ListBuilder items(heap);
    for (const Atom item : {"module"_atom, "exports"_atom, "attributes"_atom, "compile"_atom, "md5"_atom}) {
        items.add(heap.tuple(item, TRY(module_item(heap, name, item))));
    }
    return items.finish();
}

// As on an OTP without its JIT, there is no native coverage: `cover` then instruments the source.

bool coverage_support() { return false; }

template <class... Arguments>
Result needs_coverage(Arguments... /*arguments*/) {
    return badarg();
}

/// What OTP answers unless its debugger was enabled at start-up.
Result get_debug_info(Atom name) { return module_loaded(name) ? Result("none"_atom) : badarg(); }

}  // namespace

BuiltinTable module_info_builtins() {
    static constexpr BuiltinEntry entries[] = {
        bif<module_loaded>("erlang", "module_loaded"),
        bif<loaded<false>>("erlang", "loaded"),
        bif<loaded<true>>("erlang", "pre_loaded"),
        bif<has_old_code>("erlang", "check_old_code"),
        bif<function_exported>("erlang", "function_exported"),
        bif<is_builtin>("erlang", "is_builtin"),
        bif<module_items>("erlang", "get_module_info"),
        bif<module_item>("erlang", "get_module_info"),
        bif<check_beam>("clause", "check_beam"),
        bif<coverage_support>("code", "coverage_support"),
        bif<&needs_coverage<>>("code", "get_coverage_mode"),
        bif<&needs_coverage<Term>>("code", "get_coverage_mode"),
        bif<&needs_coverage<Term>>("code", "set_coverage_mode"),
        bif<&needs_coverage<Term>>("code", "reset_coverage"),
        bif<&needs_coverage<Term, Term>>("code", "get_coverage"),
        bif<get_debug_info>("code", "get_debug_info"),
    };
    return entries;
}

}  // namespace clause
