// The bodies of the instructions that both tiers run through call_helper. A comment lists the operands;
// `count` is a small integer that says how many follow.
#pragma once

#include "core/interpreter/context.hpp"

namespace clause::helpers {

template <class T>
T &pointee(Term operand) {
    return *reinterpret_cast<T *>(std::uintptr_t(operand.word()));
}

using Body = Result(Context &context, const Term *operands);

// Errors.
Body raise_reason;           ///< reason
Body raise_tagged;           ///< tag, value
Body raise_function_clause;  ///< count, arguments
Body reraise;                ///< raw trace, reason
Body raise_with_kind;        ///< kind, reason, raw trace; gives badarg if there is no such kind
Body stack_trace;            ///< raw trace

// Dynamic calls. Their operands are the X registers, which they rearrange; they give a Callable.
Body find_function;   ///< arguments, module, function; the arity is in the decoder's X register
Body apply_fun;       ///< fun, list of arguments
Body apply_function;  ///< module, function, list of arguments
/// For a call of `fun` that has failed its check.
Result bad_fun_call(Context &context, Term fun, std::span<const Term> arguments);

// Receive.
Body self;
Body enter_loop;
Body peek;
Body remove;
Body skip;
Body end_by_timeout;
Body must_wait;  ///< timeout; gives a boolean
Body reserve_marker;
Body bind_marker;   ///< marker, reference
Body use_marker;    ///< reference
Body clear_marker;  ///< reference

/// Moves `list` on by as many cells as the time slice allows, and gives their number.
std::int64_t skip_cells(Term &list);
Body short_length;  ///< list; fails unless it is proper and can be counted in this time slice

// Maps and native records.
Body put_map_keys;        ///< map, count, keys and values
Body update_map_keys;     ///< map, count, keys and values
Body is_fun_of_arity;     ///< term, arity
Body is_named_record;     ///< term, module, name
Body check_record_scope;  ///< Module, record, scope
Body find_field;          ///< record, name
Body get_field;           ///< record, id, name
Body put_record;          ///< Module, id, source or [], count, names and values

// Bit syntax. Those that match take a context first, and fail by giving none.
Body construct;      ///< count, Segments, operands
Body writable;       ///< size
Body match_integer;  ///< context, size, unit, flags
Body match_float;    ///< context, size, unit, flags
Body match_binary;   ///< context, size, unit
Body match_skip;     ///< context, size, unit
Body match_string;   ///< context, bits, Module, offset in its strings
Body match_tail;     ///< context
Body match_rest;     ///< context; as match_tail, but it moves to the end
Body match_utf8;     ///< context
Body match_utf16;    ///< context, flags
Body match_utf32;    ///< context, flags

/// A match context at the start of `bitstring`, which is not one itself.
Term new_match_context(Heap &heap, Term bitstring);

/// The value of the immediate `key` in `map`, or none. In a flat map its index is left in `hint`.
Term find_and_hint(Term map, Term key, std::uint8_t *hint);

}  // namespace clause::helpers
