// Typed views of terms, and the layout of each boxed object. Bitstrings are in bitstring.hpp.
#pragma once

#include <span>

#include "core/term/atom.hpp"
#include "core/term/term.hpp"

namespace clause {

struct Callable;

/// Header, then the elements.
class Tuple : public TermView<Tuple> {
  public:
    static constexpr std::size_t kMaxArity = (1 << 24) - 1;

    using TermView::TermView;
    static bool matches(Term term) { return term.is_tuple(); }
    static bool has_arity(Term term, std::size_t arity) {
        return term.is_boxed() && *term.object() == Header(Kind::tuple, arity).word();
    }

    std::size_t arity() const { return header().size(); }
    /// Zero-based. Writable only while the tuple is being built.
    Term &operator[](std::size_t index) const {
        CLAUSE_ASSERT(index < arity());
        return fields()[index];
    }
    std::span<Term> elements() const { return {fields(), arity()}; }
};

/// A list cell or []; the rest is not checked.
class List : public TermView<List> {
  public:
    using TermView::TermView;
    static bool matches(Term term) { return term.is_list(); }
};

/// The number of cells, or -1 if the list is improper.
inline std::int64_t list_length(Term list) {
    std::int64_t length = 0;
    for (; list.is_cons(); list = list.tail()) ++length;
    return list.is_nil() ? length : -1;
}

class Number : public TermView<Number> {
  public:
    using TermView::TermView;
    static bool matches(Term term) { return term.is_number(); }
};

class Integer : public TermView<Integer> {
  public:
    using TermView::TermView;
    static bool matches(Term term) { return term.is_integer(); }
};

/// Header (extra: 1 if negative), then the magnitude, least significant limb first. The top limb is
/// never zero, and the value never fits a small integer.
class Bignum : public TermView<Bignum> {
  public:
    using TermView::TermView;
    static bool matches(Term term) { return term.is_bignum(); }

    bool is_negative() const { return header().extra() != 0; }
    std::span<const Word> limbs() const { return {object() + 1, header().size()}; }
};

/// A map of up to kMaxSize keys: header, a tuple of the keys in map-key order, then the values.
/// Larger maps are hash maps, whose first field is their size as a small integer.
class FlatMap : public TermView<FlatMap> {
  public:
    static constexpr std::size_t kMaxSize = 32;

    using TermView::TermView;
    static bool matches(Term term) { return term.is(Kind::flat_map); }

    std::size_t size() const { return header().size() - 1; }
    Tuple keys() const { return Tuple(fields()[0]); }
    std::span<Term> values() const { return {fields() + 1, size()}; }
};

class Map : public TermView<Map> {
  public:
    using TermView::TermView;
    static bool matches(Term term) { return term.is_map(); }

    bool is_flat() const { return header().kind() == Kind::flat_map; }
    std::size_t size() const { return is_flat() ? FlatMap(*this).size() : fields()[0].small_value(); }
};

/// Header (extra: the arity), the Lambda or Export that it calls, then the captured values.
class Fun : public TermView<Fun> {
  public:
    using TermView::TermView;
    static bool matches(Term term) { return term.is_fun(); }

    unsigned arity() const { return header().extra(); }
    Callable &callable() const { return *reinterpret_cast<Callable *>(std::uintptr_t(object()[1])); }
    std::span<Term> environment() const { return {fields() + 1, header().size() - 1}; }
};

/// A native record: header, its definition, then the values as declared. The definition is the tuple
/// {Module, Name, IsExported, {FieldName...}}, so a record outlives the module that declared it.
class Record : public TermView<Record> {
  public:
    using TermView::TermView;
    static bool matches(Term term) { return term.is_record(); }

    Tuple definition() const { return Tuple(fields()[0]); }
    Atom module() const { return Atom(definition()[0]); }
    Atom name() const { return Atom(definition()[1]); }
    bool is_exported() const { return definition()[2].is_true(); }
    Tuple field_names() const { return Tuple(definition()[3]); }
    std::span<Term> values() const { return {fields() + 1, header().size() - 1}; }
};

/// A process or port of this node: an immediate with a 56-bit number.
template <Word kTag>
class LocalId : public TermView<LocalId<kTag>> {
  public:
    using TermView<LocalId>::TermView;
    static constexpr bool matches(Term term) { return (term.word() & 0xFF) == kTag; }
    static constexpr LocalId from_number(Word number) {
        return LocalId(Term::from_word(number << Term::kImmediateShift | kTag));
    }
    constexpr Word number() const { return this->word() >> Term::kImmediateShift; }
};
using Pid = LocalId<Term::kPidTag>;
using PortId = LocalId<Term::kPortTag>;

/// A reference of this node: header, a unique number, then the pid that it is an alias of, or [].
/// The number alone identifies it. Resources (core/memory/shared_object.hpp) draw on the same numbers.
class Reference : public TermView<Reference> {
  public:
    static constexpr std::size_t kWords = 3;

    using TermView::TermView;
    static bool matches(Term term) { return term.is(Kind::reference); }
    static Word next_number();

    Word number() const { return object()[1]; }
    Term owner() const { return fields()[1]; }
};

/// A pid, port or reference of another node: header, node, creation, then the 32-bit identifiers of
/// its external form, one to a word.
class External : public TermView<External> {
  public:
    using TermView::TermView;
    static bool matches(Term term) {
        return term.is(Kind::external_reference) || term.is_between(Kind::external_pid, Kind::external_port);
    }

    Atom node() const { return Atom(fields()[0]); }
    std::uint32_t creation() const { return object()[2]; }
    std::span<const Word> identifiers() const { return {object() + 3, header().size() - 2}; }
};

}  // namespace clause
