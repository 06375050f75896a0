#include "wasm_glue/web/assets/extensions.hpp"

#include <cstdlib>
#include <deque>

#include "core/interpreter/stack_trace.hpp"
#include "wasm_glue/web/assets/gate.hpp"

namespace clause {
namespace {

class Extension final : public Asset {
  public:
    explicit Extension(std::string_view name)
        : Asset(std::string(name) + ".wasm"), module(Atom::intern(name)) {}

    const Atom module;

  private:
    bool accept(std::string_view /*bytes*/) override { return true; }
};

std::deque<Extension> *extensions = nullptr;

Asset *extension_for(Heap & /*heap*/, Term module) {
    for (Extension &extension : *extensions) {
        if (extension.module == module) return &extension;
    }
    return nullptr;
}

/// Every boot has prim_tty compile a pattern for UTF-8, which it only ever hands to re:run, and mostly never
/// does. re:run also takes the source of a pattern, so that is what it gets, and PCRE2 stays where it is.
Result compile_before_re_arrives(Process &process, Term source, Term options) {
    Heap &heap = process.heap;
    const Term callers = TRY(current_stack_trace(heap, process, 1));
    if (callers.is_cons() && Tuple(callers.head())[0] == "prim_tty"_atom) {
        return heap.tuple("ok"_atom, heap.list({make_binary(heap, "(*UTF)"), source}));
    }
    const Availability availability = extension_for(heap, "re"_atom)->request(process.pid());
    if (availability == Availability::pending)
        return park<compile_before_re_arrives>(process, source, options);
    if (availability == Availability::failed) return Result::error("undef"_atom);
    const Term arguments[] = {source, options};
    return find_builtin("re"_atom, "compile"_atom, 2)->function(process, arguments);
}

}  // namespace

void expect_extensions() {
    extensions = new std::deque<Extension>;
    for (const std::string_view name : {"clause_linker", "crypto", "re", "zstd"})
        extensions->emplace_back(name);
    Gate<extension_for, "nofile", 2>::put_before("erts_internal"_atom, "prepare_loading"_atom);
    static constexpr BuiltinEntry kCompile = bif<compile_before_re_arrives>("re", "compile");
    replace_builtin(kCompile);
}

void adopt_extension(BuiltinFamilies families) {
    for (const auto family : families) {
        for (const BuiltinEntry &entry : family()) add_late_builtin(entry);
    }
}

/// For the data of a side module.
[[clang::export_name("clause_allocate")]] void *allocate_for_javascript(std::size_t size,
                                                                        std::size_t alignment) {
    return std::aligned_alloc(alignment, (size + alignment - 1) & -alignment);
}

}  // namespace clause
