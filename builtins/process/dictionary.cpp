// The process dictionary.
#include "builtins/process/families.hpp"
#include "core/builtin/builtin.hpp"
#include "core/process/process.hpp"
#include "core/term/compare.hpp"

namespace clause {
namespace {

Term get(Process &process, Term key) { return process.dictionary.get(key); }
Term put(Process &process, Term key, Term value) { return process.dictionary.put(key, value); }
Term erase(Process &process, Term key) { return process.dictionary.erase(key); }

Term get_all(Process &process) { return process.dictionary.to_list(process.heap); }

Term erase_all(Process &process) {
    const Term pairs = get_all(process);
    process.dictionary.clear();
    return pairs;
}

/// All keys if `wanted` is none.
Term keys_with_value(Process &process, Term wanted) {
    ListBuilder keys(process.heap);
    process.dictionary.for_each([&](Term key, Term value) {
        if (wanted.is_none() || exactly_equal(value, wanted)) keys.add(key);
    });
    return keys.finish();
}

Term all_keys(Process &process) { return keys_with_value(process, Term::none()); }

}  // namespace

BuiltinTable dictionary_builtins() {
    static constexpr BuiltinEntry entries[] = {
        bif<get>("erlang", "get"),
        bif<get_all>("erlang", "get"),
        bif<put>("erlang", "put"),
        bif<erase>("erlang", "erase"),
        bif<erase_all>("erlang", "erase"),
        bif<all_keys>("erlang", "get_keys"),
        bif<keys_with_value>("erlang", "get_keys"),
    };
    return entries;
}

}  // namespace clause
