// Puts a wait for an asset in front of a builtin. Neither the builtin nor the other targets know of it.
#pragma once

#include "core/builtin/builtin.hpp"
#include "core/builtin/replacement.hpp"
#include "core/process/process.hpp"
#include "wasm_glue/web/assets/asset.hpp"

namespace clause {

/// `kNeeded` gives the asset that a call with this first argument needs, or null. `kFailure` is the
/// reason, as in {error, Reason}, that the call gives if that cannot be fetched.
template <Asset *(*kNeeded)(Heap &heap, Term first), AtomText kFailure, unsigned kArity>
class Gate {
  public:
    static void put_before(Atom module, Atom name) {
        guarded = find_builtin(module, name, kArity);
        entry = *guarded;
        entry.function = call;
        replace_builtin(entry);
    }

  private:
    static Result call(Context &context, const Term *arguments) {
        Asset *const asset = kNeeded(context.heap, arguments[0]);
        const Availability availability =
            asset == nullptr ? Availability::present : asset->request(static_cast<Process &>(context).pid());
        if (availability == Availability::present) return guarded->function(context, arguments);
        if (availability == Availability::failed)
            return context.heap.tuple("error"_atom, kInternedAtom<kFailure>);
        return [&]<std::size_t... kIndexes>(std::index_sequence<kIndexes...>) {
            return context.continue_with(call, {arguments[kIndexes]...}, Stop::parked);
        }(std::make_index_sequence<kArity>());
    }

    static inline const BuiltinEntry *guarded;
    static inline BuiltinEntry entry;
};

}  // namespace clause
