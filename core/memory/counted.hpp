// A pointer that holds one reference to a SharedObject.
#pragma once

#include <utility>

#include "core/memory/heap.hpp"

namespace clause {

template <class T>
class Counted {
  public:
    Counted() = default;
    explicit Counted(T *object) : object_(object) {
        if (object_ != nullptr) object_->retain();
    }
    /// Takes over a reference that the caller has.
    static Counted adopt(T *object) {
        Counted counted;
        counted.object_ = object;
        return counted;
    }
    Counted(const Counted &other) : Counted(other.object_) {}
    Counted(Counted &&other) noexcept : object_(std::exchange(other.object_, nullptr)) {}
    Counted &operator=(Counted other) noexcept {
        std::swap(object_, other.object_);
        return *this;
    }
    ~Counted() {
        if (object_ != nullptr) object_->release();
    }

    explicit operator bool() const { return object_ != nullptr; }
    /// Hands its reference to the caller.
    T *take() { return std::exchange(object_, nullptr); }
    T *get() const { return object_; }
    T &operator*() const { return *object_; }
    T *operator->() const { return object_; }

  private:
    T *object_ = nullptr;
};

/// A new reference to `resource`, as a term.
inline Term share_resource(Heap &heap, Resource &resource) {
    resource.retain();
    return heap.adopt_resource(resource);
}

}  // namespace clause
