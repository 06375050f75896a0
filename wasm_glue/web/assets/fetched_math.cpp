// Stands in for builtins/number/transcendental.cpp. The first call of any of its builtins fetches math.wasm.
#include "builtins/number/math.hpp"
#include "core/process/process.hpp"
#include "wasm_glue/web/assets/asset.hpp"

namespace clause {
namespace {

class MathModule final : public Asset {
  public:
    MathModule() : Asset("math.wasm") {}

  private:
    bool accept(std::string_view /*bytes*/) override { return true; }
};

[[clang::no_destroy]] MathModule math_module;

Result await_math(Process &process, Atom name, Term first, Term second) {
    const Availability availability = math_module.request(process.pid());
    if (availability == Availability::pending) return park<await_math>(process, name, first, second);
    if (availability == Availability::failed) return Result::error("undef"_atom);
    const Term arguments[] = {first, second};
    const BuiltinEntry *unary = find_builtin("math"_atom, name, 1);
    return (unary != nullptr ? unary : find_builtin("math"_atom, name, 2))->function(process, arguments);
}

/// Code that was decoded before the module came goes on calling this.
template <AtomText kName, unsigned kArity>
Result stand_in(Context &context, const Term *arguments) {
    static BuiltinFunction fetched = nullptr;
    if (fetched != nullptr) return fetched(context, arguments);
    if (math_module.is_present()) fetched = find_builtin("math"_atom, kInternedAtom<kName>, kArity)->function;
    return await_math(static_cast<Process &>(context), kInternedAtom<kName>, arguments[0],
                      arguments[kArity - 1]);
}

template <AtomText kName, unsigned kArity = 1>
constexpr BuiltinEntry kEntry = {"math", kName.text, stand_in<kName, kArity>, kArity, BuiltinKind::bif};

}  // namespace

BuiltinTable transcendental_builtins() {
    static constexpr BuiltinEntry entries[] = {
        kEntry<"acos">,  kEntry<"acosh">, kEntry<"asin">,  kEntry<"asinh">,    kEntry<"atan">,
        kEntry<"atanh">, kEntry<"cos">,   kEntry<"cosh">,  kEntry<"erf">,      kEntry<"erfc">,
        kEntry<"exp">,   kEntry<"log">,   kEntry<"log10">, kEntry<"log2">,     kEntry<"sin">,
        kEntry<"sinh">,  kEntry<"tan">,   kEntry<"tanh">,  kEntry<"atan2", 2>, kEntry<"pow", 2>,
    };
    return entries;
}

}  // namespace clause
