// NIFs that are written in JavaScript. Each goes on as a call of clause_js_native:nif/2.
#include <algorithm>
#include <vector>

#include "core/builtin/builtin.hpp"
#include "core/code/module.hpp"
#include "core/code/nif_library.hpp"
#include "core/memory/counted.hpp"
#include "core/process/process.hpp"
#include "core/term/print.hpp"
#include "wasm_glue/web/bridge.hpp"

namespace clause {
namespace {

constexpr std::int64_t kAnyArity = -1;

struct Declaration {
    Atom module;
    Atom name;
    std::int64_t arity;
    std::uintptr_t number;  ///< By which JavaScript knows the function.
};

std::vector<Declaration> declarations;

class JavaScriptLibrary final : public NifLibrary {
  public:
    explicit JavaScriptLibrary(Atom module) : NifLibrary(module) {}
};

Result call_javascript(Context &context, const Term *arguments) {
    const Nif &nif = called_nif(context);
    ListBuilder list(context.heap);
    for (const Term argument : std::span(arguments, nif.arity)) list.add(argument);
    return context.tail_call("clause_js_native"_atom, "nif"_atom,
                             {Term::small(nif.implementation), TRY(list.finish())});
}

/// Gives the text of a `bad_lib` if the module has no such NIF.
std::optional<std::string> declare(NifLibrary &library, Module &module, const Declaration &wanted) {
    if (wanted.arity != kAnyArity)
        return library.declare(module, wanted.name, wanted.arity, call_javascript, wanted.number);
    std::optional<std::string> complaint =
        "Function not declared as nif " + print_term(module.name) + ":" + std::string(wanted.name.text());
    for (const Function &function : module.functions) {
        if (function.name != wanted.name || !function.is_nif_stub) continue;
        complaint = library.declare(module, wanted.name, function.arity, call_javascript, wanted.number);
        if (complaint) break;
    }
    return complaint;
}

Result load_library(Process &caller, const NifRequest &request) {
    Module &module = request.module;
    if (!std::ranges::contains(declarations, module.name, &Declaration::module)) {
        return nif_error(caller.heap, "load_failed"_atom,
                         "Failed to load NIF library: '" + request.path +
                             ": JavaScript has registered no NIFs for " + print_term(module.name) + "'");
    }
    const auto library = Counted<NifLibrary>::adopt(new JavaScriptLibrary(module.name));
    for (const Declaration &declaration : declarations) {
        if (declaration.module != module.name) continue;
        if (const auto complaint = declare(*library, module, declaration))
            return nif_error(caller.heap, "bad_lib"_atom, *complaint);
    }
    library->retain();
    library->bind(module);
    return "ok"_atom;
}

Atom forget_nifs(Atom module) {
    std::erase_if(declarations, [module](const Declaration &each) { return each.module == module; });
    return "ok"_atom;
}

Atom add_nif(Atom module, Atom name, std::int64_t arity, std::int64_t number) {
    declarations.push_back({module, name, arity, std::uintptr_t(number)});
    set_nif_loader(load_library);
    return "ok"_atom;
}

}  // namespace

BuiltinTable nif_builtins() {
    static constexpr BuiltinEntry kTable[] = {
        nif<forget_nifs>("clause_js_native", "forget_nifs"),
        nif<add_nif>("clause_js_native", "add_nif"),
    };
    return kTable;
}

}  // namespace clause
