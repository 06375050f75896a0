#include "builtins/ets/object.hpp"

#include <new>
#include <utility>

#include "core/builtin/portions.hpp"
#include "core/memory/allocator.hpp"

namespace clause::ets {

Object *Object::allocate(std::size_t words) {
    void *memory = try_allocate_memory(sizeof(Object) + words * Word{sizeof(Word)});
    return memory == nullptr ? nullptr : new (memory) Object(words);
}

Object *Object::create(Tuple tuple, std::size_t most_words) {
    const std::optional<std::size_t> words = copy_size(tuple, Literals::copy, most_words);
    Object *object = words ? allocate(*words) : nullptr;
    if (object == nullptr) return nullptr;
    const Term root = copy_to_block(tuple, object->first_word(), object->holders_, Literals::copy);
    CLAUSE_ASSERT(root == object->tuple());
    charge_work(object->words_);
    return object;
}

Object *Object::create(LongCopy &copy) {
    const std::optional<std::size_t> words = copy.size();
    Object *object = words ? allocate(*words) : nullptr;
    if (object != nullptr) copy.begin(object->first_word(), object->holders_);
    return object;
}

void Object::destroy() {
    this->~Object();
    free_memory(this);
}

void Object::destroy_chain(Object *first) {
    while (first != nullptr) std::exchange(first, first->next)->destroy();
}

}  // namespace clause::ets
