// The objects of ets:insert(Table, List), which others must see all at once or not at all.
#pragma once

#include <utility>

#include "builtins/ets/store.hpp"
#include "core/builtin/result.hpp"

namespace clause::ets {

enum class Insertion : std::uint8_t { always, if_new };

class Batch {
  public:
    explicit Batch(Insertion insertion) : insertion_(insertion) {}
    Batch(Batch &&other) noexcept
        : insertion_(other.insertion_),
          state_(other.state_),
          first_(std::exchange(other.first_, nullptr)),
          last_(other.last_),
          unchecked_(other.unchecked_) {}
    ~Batch() { Object::destroy_chain(first_); }

    /// Takes over `object`.
    void add(Object &object);
    /// Works until it is done, which makes it true, or `units` are spent.
    bool insert_into(Store &store, std::int64_t &units);
    bool is_done() const { return first_ == nullptr; }
    /// Once it is done.
    Result outcome() const;

  private:
    enum class State : std::uint8_t { sound, refused, out_of_memory };

    Insertion insertion_;
    State state_ = State::sound;
    Object *first_ = nullptr;
    Object *last_ = nullptr;
    const Object *unchecked_ = nullptr;  ///< The first whose key may yet turn out not to be new.
};

}  // namespace clause::ets
