// The instructions of a .beam file that the compilers of OTP 26 to 29 emit, and how their operands are read.
#pragma once

#include <array>
#include <string_view>

#include "core/code/compact_reader.hpp"
#include "core/code/instruction.hpp"

// Operand kinds:  n number    s register or constant    r register    c constant    f float register
//   l label    o label or 0    e a function's label    i import    u fun    w heap need    * anything
//   [ a list of anything, which comes last
// clang-format off
#define CLAUSE_BEAM_OPCODES(X) \
    X(1, label, "n") X(2, func_info, "ccn") X(3, int_code_end, "") X(4, call, "ne") X(5, call_last, "nen") \
    X(6, call_only, "ne") X(7, call_ext, "ni") X(8, call_ext_last, "nin") X(9, bif0, "ir") \
    X(10, bif1, "oisr") X(11, bif2, "oissr") X(12, allocate, "nn") X(13, allocate_heap, "nwn") \
    X(16, test_heap, "wn") X(18, deallocate, "n") X(19, return_, "") X(20, send, "") \
    X(21, remove_message, "") X(22, timeout, "") X(23, loop_rec, "lr") X(24, loop_rec_end, "l") \
    X(25, wait, "l") X(26, wait_timeout, "ls") X(39, is_lt, "lss") X(40, is_ge, "lss") X(41, is_eq, "lss") \
    X(42, is_ne, "lss") X(43, is_eq_exact, "lss") X(44, is_ne_exact, "lss") X(45, is_integer, "ls") \
    X(46, is_float, "ls") X(47, is_number, "ls") X(48, is_atom, "ls") X(49, is_pid, "ls") \
    X(50, is_reference, "ls") X(51, is_port, "ls") X(52, is_nil, "ls") X(53, is_binary, "ls") \
    X(55, is_list, "ls") X(56, is_nonempty_list, "ls") X(57, is_tuple, "ls") X(58, test_arity, "lsn") \
    X(59, select_val, "sl[") X(60, select_tuple_arity, "sl[") X(61, jump, "l") X(62, catch_, "rl") \
    X(63, catch_end, "r") X(64, move, "sr") X(65, get_list, "srr") X(66, get_tuple_element, "snr") \
    X(67, set_tuple_element, "ssn") X(69, put_list, "ssr") X(72, badmatch, "s") X(73, if_end, "") \
    X(74, case_end, "s") X(75, call_fun, "n") X(77, is_function, "ls") X(78, call_ext_only, "ni") \
    X(96, fmove, "**") X(97, fconv, "sf") X(98, fadd, "offf") X(99, fsub, "offf") X(100, fmul, "offf") \
    X(101, fdiv, "offf") X(102, fnegate, "off") X(104, try_, "rl") X(105, try_end, "r") \
    X(106, try_case, "r") X(107, try_case_end, "s") X(108, raise, "ss") X(112, apply, "n") \
    X(113, apply_last, "nn") X(114, is_boolean, "ls") X(115, is_function2, "lss") \
    X(117, bs_get_integer2, "lrnsnnr") X(118, bs_get_float2, "lrnsnnr") X(119, bs_get_binary2, "lrnsnnr") \
    X(120, bs_skip_bits2, "lrsnn") X(121, bs_test_tail2, "lrn") X(124, gc_bif1, "onisr") \
    X(125, gc_bif2, "onissr") X(129, is_bitstr, "ls") X(131, bs_test_unit, "lrn") \
    X(132, bs_match_string, "lrnn") X(133, bs_init_writable, "") X(136, trim, "nn") \
    X(138, bs_get_utf8, "lrnnr") X(139, bs_skip_utf8, "lrnn") X(140, bs_get_utf16, "lrnnr") \
    X(141, bs_skip_utf16, "lrnn") X(142, bs_get_utf32, "lrnnr") X(143, bs_skip_utf32, "lrnn") \
    X(149, on_load, "") X(152, gc_bif3, "onisssr") X(153, line, "n") X(154, put_map_assoc, "osrn[") \
    X(155, put_map_exact, "osrn[") X(156, is_map, "ls") X(157, has_map_fields, "ls[") \
    X(158, get_map_elements, "ls[") X(159, is_tagged_tuple, "lsnc") X(160, build_stacktrace, "") \
    X(161, raw_raise, "") X(162, get_hd, "sr") X(163, get_tl, "sr") X(164, put_tuple2, "r[") \
    X(165, bs_get_tail, "rrn") X(166, bs_start_match3, "osnr") X(167, bs_get_position, "rrn") \
    X(168, bs_set_position, "rs") X(169, swap, "rr") X(170, bs_start_match4, "*nsr") \
    X(171, make_fun3, "ur[") X(172, init_yregs, "[") X(173, recv_marker_bind, "ss") \
    X(174, recv_marker_clear, "s") X(175, recv_marker_reserve, "r") X(176, recv_marker_use, "s") \
    X(177, bs_create_bin, "ownnr[") X(178, call_fun2, "*ns") X(179, nif_start, "") X(180, badrecord, "s") \
    X(181, update_record, "cnsr[") X(182, bs_match, "lr[") X(183, executable_line, "nn") \
    X(184, debug_line, "*nnn") X(185, bif3, "oisssr") X(186, is_any_native_record, "ls") \
    X(187, is_native_record, "lscc") X(188, get_record_elements, "ls[") X(189, put_record, "ocsrn[") \
    X(190, is_record_accessible, "lsc") X(191, get_record_field, "oscsr")
// clang-format on

namespace clause {

struct Module;

enum class BeamOpcode : std::uint8_t {
#define CLAUSE_ENUMERATOR(number, name, operands) name = (number),
    CLAUSE_BEAM_OPCODES(CLAUSE_ENUMERATOR)
#undef CLAUSE_ENUMERATOR
};

/// By opcode; null for one that does not exist.
inline constexpr auto kOperandKinds = [] {
    std::array<const char *, 256> kinds{};
#define CLAUSE_KINDS(number, name, operands) kinds[number] = operands;
    CLAUSE_BEAM_OPCODES(CLAUSE_KINDS)
#undef CLAUSE_KINDS
    return kinds;
}();

/// What follows an operand with Tag::z.
enum class Extended : std::uint8_t { list = 1, float_register, heap_need, literal, typed_register };

/// Reads instructions, and checks each operand against its kind and against the module's tables.
class InstructionReader {
  public:
    /// Gives the term for an integer that is not small, which stands at `offset`; none if there is none.
    using BigIntegerSource = Term (*)(void *owner, const Compact &integer, std::uint32_t offset);

    InstructionReader(const Module &module, std::uint32_t start, std::uint32_t end,
                      std::span<const Term> literals, BigIntegerSource big_integers, void *owner);

    /// False at the end, and if `problem` has been set.
    bool next();
    /// Passes, unchecked, over the instructions that tell nothing of where functions are and have no big
    /// integer. True if one of those was no `line`.
    bool skip_plain_instructions();

    std::uint32_t offset() const { return start_ + reader_.offset(); }
    /// Whether the bytes that follow start with this instruction.
    bool is_followed_by(BeamOpcode opcode) const;

    BeamOpcode opcode = BeamOpcode::label;
    /// A heap need is a number of words, with how many floats they include as its `type`.
    std::array<Operand, 7> operands;
    std::vector<Operand> list;
    const char *problem = nullptr;

  private:
    Operand read_operand();
    Operand read_extended(std::int64_t kind);
    Operand read_heap_need();
    Operand checked(Operand::Kind kind, std::int64_t index, std::size_t limit);
    bool fits(char kind, const Operand &operand) const;

    const Module &module_;
    std::uint32_t start_;
    CompactReader reader_;
    std::span<const Term> literals_;
    BigIntegerSource big_integers_;
    void *owner_;
};

}  // namespace clause
