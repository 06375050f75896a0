// The decoded form of a function, which the interpreter and the compiler both translate.
//
// It is much smaller than BEAM's instruction set. What is rare becomes call_helper, and a guard BIF with
// a short fast path becomes plain tests, whose failure leads to a block that raises the BIF's error.
// No instruction collects: only calls, returns and receives are safepoints, so none has a live count.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "core/code/function.hpp"
#include "core/code/value_type.hpp"
#include "core/interpreter/context.hpp"

namespace clause {

/// Numbered within the function; 0 is no label.
using Label = std::uint32_t;

struct Operand {
    enum class Kind : std::uint8_t { none, x, y, float_register, constant, number, label, list };

    static constexpr std::uint32_t kPointerMark = UINT32_MAX;  ///< As the type of a constant.

    Kind kind = Kind::none;
    std::uint32_t type = 0;  ///< An index into Module::types; the first says nothing.
    Word value = 0;          ///< A register's index, a term, a number, a label or a list's length.

    static Operand x(Word index) { return {Kind::x, 0, index}; }
    static Operand constant(Term term) { return {Kind::constant, 0, term.word()}; }
    static Operand small(std::int64_t value) { return constant(Term::small(value)); }
    /// For helpers' static data. It is 8-aligned, so it passes for an immediate.
    static Operand pointer(const void *data) { return {Kind::constant, kPointerMark, std::uintptr_t(data)}; }

    bool is_register() const { return kind == Kind::x || kind == Kind::y; }
    bool is_constant() const { return kind == Kind::constant; }
    bool is_immediate() const { return is_constant() && term().is_immediate(); }
    bool has_address() const { return is_constant() && (type == kPointerMark || term().is_pointer()); }
    bool is_small() const { return is_constant() && term().is_small(); }
    bool is(Term other) const { return is_constant() && term() == other; }
    bool same_place(const Operand &other) const { return kind == other.kind && value == other.value; }
    Term term() const { return Term::from_word(value); }
};

/// Each comment names the fields that the instruction uses; s0, s1... are its sources. One with a `fail`
/// label goes there, without writing its destination, if it does not succeed.
enum class Opcode : std::uint8_t {
    label,         ///< target
    jump,          ///< target
    select,        ///< s0, then pairs of word and label, ascending; fail. With `variant`, on s0's header.
    move,          ///< s0, destination
    swap,          ///< s0, s1
    allocate,      ///< number of Y registers
    deallocate,    ///< number of Y registers
    reserve_heap,  ///< number of words for the put instructions that follow; unit: floats among them
    push_catch,    ///< destination, target; variant: CatchKind

    call,          ///< variant: CallKind; number of X registers; callee or helper; target to return to
    tail_call,     ///< As call, without a target.
    call_builtin,  ///< blamed; number of X registers; target to return to if it traps
    return_,
    call_helper,   ///< helper on the sources; destination if any; variant: Helper. Without `fail` it raises.
    raise,         ///< helper on the sources, which always fails
    receive_next,  ///< target: back to the start of a receive
    count_cells,   ///< The length of the list in X register `number`, the first that is dead, plus the
                   ///< integer in the next; destination, target, fail. It may yield.
    wait,          ///< target, at which it goes on when woken

    test_type,    ///< s0, fail; variant: TypeTest
    test_header,  ///< s0, fail; number: the header; s1, if there, is what the first field must be
    test_fun,     ///< s0, fail; number: the arity
    compare,      ///< s0, s1, fail; variant: Relation. It may yield: see long_comparison.hpp.

    get_head,       ///< s0, destination
    get_tail,       ///< s0, destination
    get_field,      ///< s0, destination; number: the field's index
    set_field,      ///< s0, s1; number: the field's index
    element,        ///< s0 (a position), s1 (a tuple), destination, fail
    size_of,        ///< s0, destination; variant: Size
    map_get,        ///< s0 (a map), s1, destination, fail
    put_list,       ///< s0, s1, destination
    put_object,     ///< the fields, destination; number: the header
    update_record,  ///< s0, pairs of index and value, destination; number: the arity; variant: may be in
                    ///< place

    arithmetic,        ///< s0, s1, destination; variant: Operator. Without `fail` it raises.
    float_load,        ///< s0 (a float, or a float register), destination
    float_convert,     ///< s0, destination, fail
    float_store,       ///< s0, destination
    float_arithmetic,  ///< s0, s1, destination, fail; variant: Operator

    start_match,    ///< s0 (a bitstring), destination
    get_position,   ///< s0 (a match context, as for all below), destination
    set_position,   ///< s0, s1
    ensure_bits,    ///< s0, fail; at least number bits, the rest a multiple of unit, or none if unit is 0
    read_integer,   ///< s0, destination; number of bits, which fit a small integer; variant: the flags
    match_integer,  ///< s0, s1, fail; number of bits, which fit a small integer
    skip_bits,      ///< s0; number of bits
};

enum class CatchKind : std::uint8_t { catch_, try_ };

enum class CallKind : std::uint8_t {
    direct,
    fun,      ///< The fun is in the last of the X registers.
    dynamic,  ///< The helper rearranges the X registers and gives the Callable.
};

/// What the tiers may assume of a helper, and fast paths that they may put before it.
enum class Helper : std::uint8_t { general, never_fails, self, length, match_utf8, map_update, construct };

enum class TypeTest : std::uint8_t {
    atom,
    boolean,
    nil,
    cons,
    list,
    integer,
    float_,
    number,
    pid,
    port,
    reference,
    binary,
    bitstring,
    tuple,
    map,
    fun,
    record,
};

enum class Relation : std::uint8_t {
    less,
    greater_or_equal,
    equal,
    not_equal,
    exactly_equal,
    not_exactly_equal
};

enum class Size : std::uint8_t { tuple, map, bytes, bits };

enum class Operator : std::uint8_t {
    add,
    subtract,
    multiply,
    divide,
    integer_divide,
    remainder,
    bit_and,
    bit_or,
    bit_xor,
    shift_left,
    shift_right,
};

struct Instruction {
    Opcode opcode;
    std::uint8_t variant = 0;
    Label fail = 0;
    Label target = 0;
    Operand destination{};
    std::int64_t number = 0;
    std::int64_t unit = 0;
    Callable *callee = nullptr;
    BuiltinFunction helper = nullptr;
    const BuiltinEntry *blamed = nullptr;  ///< The BIF that heads the stack trace if it raises.
    std::uint32_t location = 0;            ///< An index into Module::locations.
    std::uint32_t first_source = 0;
    std::uint32_t source_count = 0;

    /// Whether control never goes on to the next instruction.
    bool ends_flow() const {
        using enum Opcode;
        return opcode == jump || opcode == select || opcode == tail_call || opcode == return_ ||
               opcode == raise || opcode == receive_next || opcode == count_cells || opcode == wait;
    }
};

struct LabelInfo {
    std::uint32_t position = 0;  ///< Of its instruction.
    /// Nonzero where a process can go on after its wasm activation is gone: after a call, in a handler and
    /// in a receive. No more than x0 to x2 are live there.
    std::uint32_t resume_index = 0;
};

/// Static data that instructions point to. Whoever makes code from them keeps it.
using Attachments = std::vector<std::unique_ptr<Word[]>>;

struct DecodedFunction {
    Function *function = nullptr;
    std::vector<Instruction> instructions;
    std::vector<Operand> operands;
    std::vector<LabelInfo> labels;
    Attachments attachments;
    Label entry = 0;
    std::uint32_t resume_count = 0;
    /// The most that it adds to the stack: its largest frame and a return address.
    std::uint32_t stack_words = 0;

    /// A function of one instruction.
    static DecodedFunction of(Function &function, const Instruction &only,
                              std::vector<Operand> operands = {});

    std::span<const Operand> sources(const Instruction &instruction) const {
        return std::span(operands).subspan(instruction.first_source, instruction.source_count);
    }
    /// Calls `visit` with each label that a test, a jump or a select may go to.
    template <class Visit>
    void for_each_jump(const Instruction &instruction, Visit visit) const {
        if (instruction.fail != 0) visit(instruction.fail);
        if (instruction.opcode == Opcode::jump) visit(instruction.target);
        if (instruction.opcode != Opcode::select) return;
        for (const Operand &operand : sources(instruction)) {
            if (operand.kind == Operand::Kind::label) visit(Label(operand.value));
        }
    }
};

/// The same function always decodes to the same instructions. One whose instructions do not fit together
/// decodes to code that raises `bad_code`.
DecodedFunction decode(Function &function);

}  // namespace clause
