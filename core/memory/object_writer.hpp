// Fills in a new tuple or part of a map, field by field.
#pragma once

#include <span>

#include "core/memory/heap.hpp"

namespace clause {

class ObjectWriter {
  public:
    /// Exactly `size` fields must follow.
    ObjectWriter(Heap &heap, Kind kind, std::size_t size) : object_(heap.allocate(1 + size)) {
        *object_ = Header(kind, size).word();
    }

    /// For an object that has its header and nothing else.
    explicit ObjectWriter(Term object) : object_(object.object()) {}

    ObjectWriter &add(Term field) {
        *next_++ = field.word();
        return *this;
    }
    /// A loop, since for a few words WebAssembly's memory.copy is several times slower.
    ObjectWriter &add(const Term *first, const Term *last) {
        Word *next = next_;
#pragma clang loop vectorize(disable) unroll(disable)
        for (; last - first >= 2; first += 2, next += 2)
            __builtin_memcpy_inline(next, first, 2 * sizeof(Word));
        next_ = next;
        return first == last ? *this : add(*first);
    }
    ObjectWriter &add(std::span<const Term> fields) {
        return add(fields.data(), fields.data() + fields.size());
    }

    Term finish() const { return Term::boxed_at(object_); }

  private:
    Word *object_;
    Word *next_ = object_ + 1;
};

/// A copy of `object` in which `inserted` stands for the `removed` fields from `place` on.
CLAUSE_INLINE Term splice_object(Heap &heap, Term object, const Term *place, std::size_t removed,
                                 std::initializer_list<Term> inserted) {
    const Header header = object.header();
    ObjectWriter writer(heap, header.kind(), header.size() - removed + inserted.size());
    writer.add(object.fields(), place);
    for (const Term field : inserted) writer.add(field);
    return writer.add(place + removed, object.fields() + header.size()).finish();
}

CLAUSE_INLINE Term clone_object(Heap &heap, Term object) {
    const Header header = object.header();
    return ObjectWriter(heap, header.kind(), header.size()).add({object.fields(), header.size()}).finish();
}

/// A copy of `object` with `value` in the field at `place`.
CLAUSE_INLINE Term replace_field(Heap &heap, Term object, const Term *place, Term value) {
    const Term copy = clone_object(heap, object);
    copy.fields()[place - object.fields()] = value;
    return copy;
}

}  // namespace clause
