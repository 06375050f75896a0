// Counted references to resources, from C++ and from a heap.
#pragma once

#include <memory>

#include "core/memory/heap.hpp"

namespace clause::ets {

struct Release {
    void operator()(SharedObject *object) const { object->release(); }
};
/// One counted reference to a shared object.
template <class T>
using Retained = std::unique_ptr<T, Release>;

template <class T>
Retained<T> retain(T &object) {
    object.retain();
    return Retained<T>(&object);
}

/// A new reference to `resource`, as a term.
inline Term share_resource(Heap &heap, Resource &resource) {
    resource.retain();
    return heap.adopt_resource(resource);
}

}  // namespace clause::ets
