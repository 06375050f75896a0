// A pointer that holds one reference to a SharedObject.
#pragma once

#include <utility>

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
    T *get() const { return object_; }
    T &operator*() const { return *object_; }
    T *operator->() const { return object_; }

  private:
    T *object_ = nullptr;
};

}  // namespace clause
