// What can be called: a function of a module, and the two indirections that survive reloading.
// Exports and lambdas are never freed, so code and funs point straight at them.
#pragma once

#include <array>
#include <cstdint>

#include "core/support/target.hpp"
#include "core/term/atom.hpp"

namespace clause {

struct BuiltinEntry;
struct Function;
struct FunctionCode;
struct Module;
struct Op;

/// The convention of compiled code: the stack top and the first X registers; the rest are in the machine.
/// Gives the function's result, or none once all is set for the interpreter to take over.
using CompiledCode = Term (*)(Term *stack, Term x0, Term x1, Term x2, Term x3);

/// Where compiled code lands when its callee (machine.callee) has not been linked to compiled code.
Term call_unlinked(Term *stack, Term x0, Term x1, Term x2, Term x3);

struct alignas(8) Callable {
    enum class Role : std::uint8_t { function, exported, lambda };

    Atomic<CompiledCode> code{call_unlinked};
    Function *target = nullptr;  ///< Null while there is no code for it.
    Atom module = "undefined"_atom;
    Atom name = "undefined"_atom;
    std::uint8_t arity = 0;  ///< For a lambda, without what it captures.
    Role role = Role::function;

    /// Only while the other schedulers are paused, or before they start.
    void bind(Function *function) {
        target = function;
        code.store(call_unlinked);
    }
};

/// module:name/arity as remote calls see it.
struct Export : Callable {};

/// One `fun` expression of one version of a module. `name` is that of the function that holds its body.
struct Lambda : Callable {
    std::uint32_t index = 0;
    std::uint32_t old_uniq = 0;
    std::uint8_t captured = 0;
    std::array<std::uint8_t, 16> module_md5{};
};

/// It is its own target, so it must not move.
struct Function : Callable {
    Function() { target = this; }
    Function(const Function &) = delete;
    Function &operator=(const Function &) = delete;
    ~Function();

    bool is_compiled() const { return code.load() != call_unlinked; }

    Atomic<const Op *> entry;  ///< Null until its first call. It is set after `decoded`.
    Module *owner = nullptr;   ///< Null for a BIF.
    const BuiltinEntry *builtin = nullptr;
    FunctionCode *decoded = nullptr;
    Lambda *lambda = nullptr;      ///< The fun whose body it is, if any.
    std::uint32_t code_start = 0;  ///< Its bytes in the module's Code chunk.
    std::uint32_t code_end = 0;
    std::uint32_t first_label = 0;
    std::uint32_t entry_label = 0;
    bool is_nif_stub = false;  ///< It holds nif_start.
};

/// These create the entry if it is new.
Export &export_for(Atom module, Atom name, unsigned arity);
Lambda &lambda_for(Atom module, const std::array<std::uint8_t, 16> &md5, std::uint32_t index,
                   std::uint32_t old_uniq, unsigned arity, unsigned captured);

/// Null if nothing has named it yet.
Export *find_export(Atom module, Atom name, unsigned arity);

}  // namespace clause
