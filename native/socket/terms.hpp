// The small terms of `socket` and `net`: answers, maps with known keys, and the names of numbers.
#pragma once

#include <cerrno>
#include <optional>
#include <string>

#include "core/builtin/builtin.hpp"
#include "native/inet/wire.hpp"

namespace clause::sockets {

/// Tables hold text, so that only a program that uses sockets pays for the atoms.
struct Name {
    const char *text;
    int number;
};
using Names = std::span<const Name>;

/// The number itself if it has no name.
Term name_or_number(Names names, int number);
/// For a name or a number.
std::optional<int> number_of(Names names, Term term);
/// The names of the bits that are set.
Term make_flags(Heap &heap, Names names, unsigned bits);
/// A list of {Name, Number}.
Term make_pairs(Heap &heap, Names names);

extern const Names kDomains;
extern const Names kTypes;
extern const Names kMessageFlags;
extern const Names kInterfaceFlags;

/// For an integer that fits 32 bits, signed or not.
std::optional<int> to_int(Term term);
/// For a list of bytes.
std::optional<std::string> to_text(Term term);

/// None unless `map` is a map with that key.
Term field(Term map, Atom key);
/// Keys and values alternate.
Term map_of(Heap &heap, std::initializer_list<Term> pairs);

inline Term success(Heap &heap, Term value) {
    return value.is_none() ? value : Term(heap.tuple("ok"_atom, value));
}
inline Term failure(Heap &heap, Term reason) { return heap.tuple("error"_atom, reason); }
inline Term invalid(Heap &heap, Term what) { return heap.tuple("invalid"_atom, what); }
Atom reason_of(int fault);
inline Term system_failure(Heap &heap, int fault = errno) { return failure(heap, reason_of(fault)); }
/// `ok` or {error, Reason}, for what a system call has just given.
inline Term outcome_of(Heap &heap, int result) { return result < 0 ? system_failure(heap) : "ok"_atom; }

using inet::bytes_in;
using inet::object_in;

}  // namespace clause::sockets
