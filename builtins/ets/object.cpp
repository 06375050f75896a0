#include "builtins/ets/object.hpp"

#include <new>
#include <utility>

#include "core/builtin/portions.hpp"
#include "core/memory/allocator.hpp"

namespace clause::ets {

Object *Object::create(Tuple tuple) {
    const std::optional<std::size_t> words = copy_size(tuple, Literals::copy);
    void *memory = try_allocate_memory(words ? sizeof(Object) + *words * Word{sizeof(Word)} : UINT64_MAX);
    if (memory == nullptr) return nullptr;
    auto *object = new (memory) Object(*words);
    const Term root =
        copy_to_block(tuple, reinterpret_cast<Word *>(object + 1), object->holders_, Literals::copy);
    CLAUSE_ASSERT(root == object->tuple());
    charge_work(*words);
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
