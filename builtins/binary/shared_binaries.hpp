// What process_info and ets:info tell of the large binaries that a heap or an object keeps alive.
#pragma once

#include "core/memory/heap.hpp"

namespace clause {

/// Adds {Identity, Bytes, References} for each blob among `holders`.
inline void list_shared_binaries(Heap &heap, const HolderList &holders, ListBuilder &list) {
    for (const Holder *holder = holders.first(); holder != nullptr; holder = holder->next) {
        if (Header(holder->header).kind() != Kind::blob_holder) continue;
        const SharedObject &blob = *holder->object;
        list.add(heap.tuple(heap.make_unsigned(std::uintptr_t(&blob)), heap.make_unsigned(blob.footprint()),
                            Term::small(blob.references())));
    }
}

}  // namespace clause
