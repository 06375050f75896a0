#include "builtins/ets/batch.hpp"

#include "core/builtin/builtin.hpp"

namespace clause::ets {

void Batch::add(Object &object) {
    if (first_ == nullptr && insertion_ == Insertion::if_new) unchecked_ = &object;
    (first_ == nullptr ? first_ : last_->next) = &object;
    last_ = &object;
}

bool Batch::insert_into(Store &store, std::int64_t &units) {
    constexpr std::int64_t kUnitsPerObject = 16;
    for (; first_ != nullptr; units -= kUnitsPerObject) {
        if (units <= 0 || (store.has_chores() && !store.do_chores(units))) return false;
        if (unchecked_ != nullptr) {
            if (store.find(store.key_of(*unchecked_)) != nullptr) state_ = State::refused;
            unchecked_ = state_ == State::refused ? nullptr : unchecked_->next;
            continue;
        }
        Object &object = *first_;
        first_ = std::exchange(object.next, nullptr);
        if (state_ != State::sound) {
            object.destroy();
        } else if (!store.insert(object)) {
            state_ = State::out_of_memory;
        }
    }
    return true;
}

Result Batch::outcome() const {
    return state_ == State::out_of_memory ? out_of_memory() : Term::boolean(state_ == State::sound);
}

}  // namespace clause::ets
