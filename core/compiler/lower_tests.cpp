// Type tests and comparisons.
#include "core/compiler/function_compiler.hpp"
#include "core/interpreter/op.hpp"
#include "core/term/pausable_compare.hpp"

namespace clause {

using namespace wasm;

namespace {

using enum ValueType::Bit;
constexpr unsigned kAlwaysBoxed = kBitstring | kFun | kMap | kReference | kTuple | kRecord;

constexpr std::uint32_t header_byte(Kind kind) { return std::uint8_t(Header(kind, 0).word()); }

/// Whether a value of this type is =:= to no word but its own.
bool is_immediate(ValueType type) {
    return type.is_only(kAtom | kNil | (type.has_small_range() ? kInteger : 0));
}

}  // namespace

Hint FunctionCompiler::hint_for(Label fail) const {
    const std::span<const Instruction> block = graph_.instructions(fail);
    return !block.empty() && block.back().opcode == Opcode::raise && block.size() <= 4 &&
                   block.front().fail == 0
               ? Hint::unlikely
               : Hint::none;
}

Code &FunctionCompiler::push_has_tag(const Operand &operand, std::uint32_t mask, std::uint32_t tag,
                                     bool is_wanted) {
    return push_low(operand).i32(mask, i32_and).i32(tag, is_wanted ? i32_eq : i32_ne);
}

void FunctionCompiler::test_boxed(const Operand &source, Label fail, Hint hint) {
    if (type(source).is_only(kAlwaysBoxed)) return;
    push_has_tag(source, 7, Term::kBoxedTag, false);
    jump_if(fail, hint);
}

void FunctionCompiler::lower_type_test(TypeTest test, const Operand &source, Label fail) {
    const TestedTypes tested = types_passing(test);
    const ValueType before = type(source);
    if (tested.is_exact && before.is_only(tested.bits)) return learn(source, {});
    // Every jump below is a failure, and takes this knowledge with it.
    if (tested.is_exact) learn(source, {std::uint16_t(kAny & ~tested.bits)});
    const Hint hint = hint_for(fail);
    const Scope pass = code_.block();
    const auto fail_unless_tag = [&](std::uint32_t mask, std::uint32_t tag) {
        push_has_tag(source, mask, tag, false);
        jump_if(fail, hint);
    };
    const auto pass_if_tag = [&](std::uint32_t mask, std::uint32_t tag) {
        push_has_tag(source, mask, tag).br_if(pass);
    };
    const auto kinds = [&](Kind first, Kind last) {
        if (!before.is_only(kAlwaysBoxed)) fail_unless_tag(7, Term::kBoxedTag);
        push_low(source).memory(i32_load8, kObject).i32(header_byte(first), i32_sub);
        code_.i32(header_byte(last) - header_byte(first), first == last ? i32_ne : i32_gt_u);
        jump_if(fail, hint);
    };
    switch (test) {
        case TypeTest::atom:
            fail_unless_tag(0xFF, Term::kAtomTag);
            break;
        case TypeTest::boolean:
            fail_unless_tag(~(1U << Term::kImmediateShift), Term::kAtomTag);
            break;
        case TypeTest::list:
            pass_if_tag(7, Term::kConsTag);
            [[fallthrough]];
        case TypeTest::nil:
            push(source).i64(Term::kNilWord, i64_ne);
            jump_if(fail, hint);
            break;
        case TypeTest::cons:
            fail_unless_tag(7, Term::kConsTag);
            break;
        case TypeTest::integer:
        case TypeTest::float_:
        case TypeTest::number:
            if (test != TypeTest::float_) pass_if_tag(15, 0);
            if (test != TypeTest::integer) pass_if_tag(3, 3);
            kinds(test == TypeTest::integer ? Kind::bignum : Kind::boxed_float,
                  test == TypeTest::float_ ? Kind::boxed_float : Kind::bignum);
            break;
        case TypeTest::pid:
            pass_if_tag(0xFF, Term::kPidTag);
            kinds(Kind::external_pid, Kind::external_pid);
            break;
        case TypeTest::port:
            pass_if_tag(0xFF, Term::kPortTag);
            kinds(Kind::external_port, Kind::external_port);
            break;
        case TypeTest::reference:
            kinds(Kind::reference, Kind::resource);
            break;
        case TypeTest::binary:
            if (!before.is_only(kBitstring)) kinds(Kind::slice, Kind::heap_bits);
            push_bit_size(source).op(i32_wrap).i32(7, i32_and);
            jump_if(fail, hint);
            break;
        case TypeTest::bitstring:
            kinds(Kind::slice, Kind::heap_bits);
            break;
        case TypeTest::tuple:
            kinds(Kind::tuple, Kind::tuple);
            break;
        case TypeTest::map:
            kinds(Kind::flat_map, Kind::hash_map);
            break;
        case TypeTest::fun:
            kinds(Kind::fun, Kind::fun);
            break;
        case TypeTest::record:
            kinds(Kind::record, Kind::record);
            break;
    }
    code_.end();
    known_.set(source, both(before, {tested.bits}));
}

void FunctionCompiler::lower_header_test(const Instruction &test, Sources sources) {
    const Operand &source = sources[0];
    const Hint hint = hint_for(test.fail);
    test_boxed(source, test.fail, hint);
    push_low(source).memory(i64_load, kObject).i64(test.number, i64_ne);
    jump_if(test.fail, hint);
    learn(source, {kTuple});
    if (sources.size() == 1) return;
    push_low(source).memory(i64_load, field_offset(0)).i64(sources[1].value, i64_ne);
    jump_if(test.fail, hint);
}

Code &FunctionCompiler::push_is_not_fun_header(const Operand &source, unsigned arity) {
    constexpr Word kSizeBits = Word{UINT32_MAX} << Header::kSizeShift;
    return push_low(source)
        .memory(i64_load, kObject)
        .i64(~kSizeBits, i64_and)
        .i64(Header(Kind::fun, 0, arity).word(), i64_ne);
}

void FunctionCompiler::lower_fun_test(const Instruction &test, const Operand &source) {
    test_boxed(source, test.fail, hint_for(test.fail));
    push_is_not_fun_header(source, test.number);
    jump_if(test.fail, hint_for(test.fail));
    learn(source, {kFun});
}

bool FunctionCompiler::require_smalls(const Operand &left, const Operand &right, Scope otherwise, Hint hint) {
    const bool checks_left = !type(left).is_small();
    const bool checks_right = !type(right).is_small() && !right.same_place(left);
    if (checks_left) push_low(left);
    if (checks_right) push_low(right);
    if (checks_left && checks_right) code_.op(i32_or);
    if (checks_left || checks_right) code_.i32(15, i32_and).br_if(otherwise, hint);
    return checks_left || checks_right;
}

/// A constant bounds the work by its own size.
bool FunctionCompiler::may_take_long(const Operand &left, const Operand &right) const {
    return left.is_register() && right.is_register() &&
           (type(left).bits & type(right).bits & (kCons | kFun | kMap | kTuple | kRecord)) != 0;
}

Code &FunctionCompiler::call_pausable(const Instruction &test, int (*attempt)(Term, Term)) {
    if (live_x_.empty()) live_x_ = live_x_registers(decoded_);
    const RegisterSet &live = live_x_[index_of(test)];
    call_runtime(attempt).tee(address_temporary()).i32(kUndecided, i32_eq).if_(Hint::unlikely);
    for (std::size_t index = 0; index < kXRegisters; ++index) {
        if (live[index]) spill(index, index + 1);
    }
    code_.get(kStack);
    push(Link::op, test);
    return call_runtime(runtime_calls::leave_comparison).op(return_).end().get(address_temporary());
}

void FunctionCompiler::lower_equality(const Instruction &test, const Operand &left, const Operand &right) {
    const auto relation = Relation(test.variant);
    const bool wants_equal = relation == Relation::equal || relation == Relation::exactly_equal;
    const ValueType left_type = type(left);
    const ValueType right_type = type(right);
    const bool is_exact = relation >= Relation::exactly_equal ||
                          (left_type.is_only(kInteger | kAtom) && right_type.is_only(kInteger | kAtom));
    if (is_exact && (right.is_immediate() || is_immediate(left_type) || is_immediate(right_type))) {
        push(left);
        push(right).op(wants_equal ? i64_ne : i64_eq);
        jump_if(test.fail, hint_for(test.fail));
        return;
    }
    const Scope pass = code_.block();
    const auto conclude_if = [&](bool are_equal) {
        are_equal == wants_equal ? void(code_.br_if(pass)) : jump_if(test.fail, hint_for(test.fail));
    };
    push(left);
    push(right).op(i64_eq);
    conclude_if(true);
    // Different words are different terms if either is no pointer, or for ==, if both are small integers.
    push_low(left);
    if (is_exact) {
        code_.i32(1, i32_xor);
        push_low(right).i32(1, i32_xor).op(i32_or).i32(3, i32_and);
    } else {
        push_low(right).op(i32_or).i32(15, i32_and).op(i32_eqz);
    }
    conclude_if(false);
    push(left);
    push(right);
    const bool tells_difference = may_take_long(left, right);
    tells_difference
        ? call_pausable(test, is_exact ? try_exact_equality : try_equality)
        : call_runtime(is_exact ? compare_detail::exactly_equal_objects : compare_detail::equal_terms);
    if (wants_equal != tells_difference) code_.op(i32_eqz);
    jump_if(test.fail, hint_for(test.fail));
    code_.end();
}

void FunctionCompiler::lower_order(const Instruction &test, const Operand &left, const Operand &right) {
    const bool fails_if_less = Relation(test.variant) == Relation::greater_or_equal;
    const Hint hint = hint_for(test.fail);
    const bool expects_floats =
        (hint_of(test) & kSawFloat) != 0 && (type(left).bits & type(right).bits & kFloat) != 0;
    const Scope pass = code_.block();
    const Scope not_small = code_.block();
    const bool may_be_other =
        require_smalls(left, right, not_small, expects_floats ? Hint::none : Hint::unlikely);
    push(left);
    push(right).op(fails_if_less ? i64_lt_s : i64_ge_s);
    jump_if(test.fail, hint);
    code_.br(pass).end();
    if (expects_floats) {
        push_low(left);
        push_low(right).op(i32_and).i32(3, i32_and).i32(3, i32_eq).if_(Hint::likely);
        push(left);
        decode_float();
        push(right);
        decode_float().op(fails_if_less ? f64_lt : f64_ge);
        jump_if(test.fail, hint);
        code_.br(pass).end();
    }
    if (may_be_other) {
        push(left);
        push(right);
        may_take_long(left, right) ? call_pausable(test, try_order)
                                   : call_runtime(compare_detail::compare_terms);
        code_.i32(0, fails_if_less ? i32_lt_s : i32_ge_s);
        jump_if(test.fail, hint);
    }
    code_.end();
}

}  // namespace clause
