// Moving, reading and building terms.
#include "core/compiler/function_compiler.hpp"
#include "core/interpreter/helpers.hpp"
#include "core/map/map.hpp"
#include "core/term/bitstring.hpp"

namespace clause {

using namespace wasm;

namespace {

ValueType type_of_object(Kind kind) {
    if (kind == Kind::fun) return {ValueType::kFun};
    return {kind == Kind::flat_map ? ValueType::kMap : ValueType::kTuple};
}

}  // namespace

void FunctionCompiler::lower_data(const Instruction &instruction, Sources sources) {
    const Operand &destination = instruction.destination;
    const auto load = [&](std::uint32_t offset) {
        push_low(sources[0]).memory(i64_load, offset);
        assign(destination);
    };
    const auto put_fields = [&](std::uint32_t offset) {
        for (const Operand &field : sources) {
            code_.get(lazy(heap_pointer_, Type::i32));
            push(field).memory(i64_store, offset);
            offset += sizeof(Term);
        }
    };
    switch (instruction.opcode) {
        case Opcode::move:
            push(sources[0]);
            assign(destination, type(sources[0]));
            break;
        case Opcode::swap: {
            const ValueType first = type(sources[0]);
            push(sources[0]);
            push(sources[1]);
            assign(sources[0], type(sources[1]));
            assign(sources[1], first);
            break;
        }
        // A float that has to be boxed finds its own room.
        case Opcode::reserve_heap:
            reserve_heap(instruction.number - 2 * instruction.unit);
            break;
        case Opcode::get_head:
            load(kCell);
            break;
        case Opcode::get_tail:
            load(kCell + sizeof(Term));
            break;
        case Opcode::get_field:
            load(field_offset(instruction.number));
            break;
        case Opcode::set_field:
            push_low(sources[0]);
            push(sources[1]).memory(i64_store, field_offset(instruction.number));
            break;
        case Opcode::element:
            lower_element(instruction, sources[0], sources[1]);
            break;
        case Opcode::size_of:
            lower_size(instruction, sources[0]);
            break;
        case Opcode::map_get:
            lower_map_get(instruction, sources[0], sources[1]);
            break;
        case Opcode::put_list:
            put_fields(0);
            finish_object(Term::kConsTag, 2);
            assign(destination, {ValueType::kCons});
            break;
        case Opcode::put_object:
            code_.get(lazy(heap_pointer_, Type::i32)).i64(instruction.number).memory(i64_store, 0);
            put_fields(sizeof(Term));
            finish_object(Term::kBoxedTag, 1 + sources.size());
            assign(destination, type_of_object(Header(instruction.number).kind()));
            break;
        case Opcode::update_record:
            lower_update_record(instruction, sources);
            break;
        default:
            panic("an instruction cannot be compiled");
    }
}

/// Takes all the words at once. Nothing walks the nursery, so any that stay unwritten do no harm.
void FunctionCompiler::reserve_heap(std::uint32_t words) {
    if (words == 0) return;
    const Local top = lazy(heap_pointer_, Type::i32);
    const Local context = address_temporary();
    push_context().tee(context).memory(i32_load, layout_.heap_limit);
    code_.get(context).memory(i32_load, layout_.heap_top).tee(top).op(i32_sub);
    code_.i32(words * sizeof(Word), i32_lt_u).if_(Hint::unlikely);
    code_.i32(words);
    call_runtime(runtime_calls::extend_heap).set(top);
    push_context().set(context).end();
    code_.get(context).get(top).i32(words * sizeof(Word), i32_add).memory(i32_store, layout_.heap_top);
}

void FunctionCompiler::finish_object(Word tag, std::size_t words) {
    code_.get(heap_pointer_).i32(Term::kPointerBias - tag, i32_sub).op(i64_extend_u);
    code_.get(heap_pointer_).i32(words * sizeof(Word), i32_add).set(heap_pointer_);
}

/// Writes `record` at the heap pointer; the fields that `updates` names may be left out.
void FunctionCompiler::copy_record(const Operand &record, std::size_t arity, Sources updates) {
    constexpr std::size_t kMostUnrolled = 48;
    if (arity > kMostUnrolled) {
        code_.get(heap_pointer_);
        push_low(record).i32(kObject, i32_add).i32((1 + arity) * sizeof(Word)).op(copy_memory);
        return;
    }
    // Word by word: a wider load of words that have just been stored one by one would stall.
    Word updated = 0;
    for (std::size_t index = 0; index < updates.size(); index += 2)
        updated |= Word{1} << updates[index].term().small_value();
    code_.get(heap_pointer_).i64(Header(Kind::tuple, arity).word()).memory(i64_store, 0);
    for (std::size_t index = 0; index < arity; ++index) {
        if ((updated >> index & 1) != 0) continue;
        code_.get(heap_pointer_);
        push_low(record).memory(i64_load, field_offset(index)).memory(i64_store, (1 + index) * sizeof(Term));
    }
}

void FunctionCompiler::lower_update_record(const Instruction &update, Sources sources) {
    const Operand &record = sources[0];
    const Local top = lazy(heap_pointer_, Type::i32);
    const auto write_updates = [&](auto push_object, std::uint32_t first_field) {
        for (std::size_t index = 1; index < sources.size(); index += 2) {
            push_object();
            push(sources[index + 1])
                .memory(i64_store, first_field + sources[index].term().small_value() * sizeof(Term));
        }
    };
    const Scope done = code_.block(Type::i64);
    if (update.variant != 0) {
        push_low(record).i32(kObject, i32_add);
        push_context().memory(i32_load, layout_.nursery_start).op(i32_sub).i32(3, i32_shr_u);
        push_context().memory(i32_load, layout_.nursery_words).op(i32_lt_u).if_(Hint::likely);
        write_updates([&] { push_low(record); }, field_offset(0));
        push(record).br(done).end();
    }
    copy_record(record, update.number, sources.subspan(1));
    write_updates([&] { code_.get(top); }, sizeof(Term));
    finish_object(Term::kBoxedTag, 1 + update.number);
    code_.end();
    assign(update.destination, {ValueType::kTuple});
}

Code &FunctionCompiler::push_header_size(const Operand &object) {
    static_assert(Header::kSizeShift == 8);
    return push_low(object).memory(i64_load32, kObject + 1);
}

Code &FunctionCompiler::push_bit_size(const Operand &bitstring) {
    push_low(bitstring)
        .memory(i32_load8, kObject)
        .i32(std::uint8_t(Slice::kPlain), i32_eq)
        .if_(Hint::none, Type::i64);
    push_low(bitstring).memory(i64_load, kObject + offsetof(Slice, end));
    push_low(bitstring).memory(i64_load, kObject + offsetof(Slice, start)).op(i64_sub).else_();
    return push_low(bitstring).memory(i64_load, kObject + offsetof(HeapBits, size)).end();
}

void FunctionCompiler::lower_element(const Instruction &instruction, const Operand &position,
                                     const Operand &tuple) {
    lower_type_test(TypeTest::tuple, tuple, instruction.fail);
    // Rotating moves the tag of anything but a small integer to the top, out of range.
    push(position).i64(Term::small(1).word(), i64_sub).i64(Term::kSmallShift, i64_rotr).tee(term_temporary());
    push_header_size(tuple).op(i64_ge_u);
    jump_if(instruction.fail, hint_for(instruction.fail));
    learn(position, integer_between(1, Tuple::kMaxArity));
    push_low(tuple)
        .get(term_temporary())
        .op(i32_wrap)
        .i32(3, i32_shl)
        .op(i32_add)
        .memory(i64_load, field_offset(0));
    assign(instruction.destination);
}

void FunctionCompiler::lower_size(const Instruction &instruction, const Operand &source) {
    switch (Size(instruction.variant)) {
        case Size::tuple:
            push_header_size(source);
            break;
        case Size::map:
            push_low(source)
                .memory(i32_load8, kObject)
                .i32(std::uint8_t(Header(Kind::flat_map, 0).word()), i32_eq)
                .if_(Hint::none, Type::i64);
            push_header_size(source).i64(1, i64_sub).else_();
            push_low(source).memory(i64_load, field_offset(0)).i64(Term::kSmallShift, i64_shr_u).end();
            break;
        case Size::bytes:
            push_bit_size(source).i64(7, i64_add).i64(3, i64_shr_u);
            break;
        case Size::bits:
            push_bit_size(source);
            break;
    }
    code_.i64(Term::kSmallShift, i64_shl);
    assign(instruction.destination, integer_between(0, Bitstring::kMaxBits));
}

void FunctionCompiler::lower_map_get(const Instruction &instruction, const Operand &map, const Operand &key) {
    const Scope found = code_.block(Type::i64);
    if (key.is_immediate()) {
        // First look where the key was last time.
        const std::uint64_t hint = linkage_.hint_address(decoded_, index_of(instruction));
        const Local index = address_temporary();
        const Scope search = code_.block();
        push_low(map)
            .memory(i32_load8, kObject)
            .i32(std::uint8_t(Header(Kind::flat_map, 0).word()), i32_ne)
            .br_if(search, Hint::unlikely);
        code_.address(hint).memory(i32_load8, 0).tee(index).i32(1, i32_add);
        push_low(map).memory(i32_load8, kObject + 1).op(i32_ge_u).br_if(search, Hint::unlikely);
        push_low(map).memory(i32_load, field_offset(0)).get(index).i32(3, i32_shl).tee(index).op(i32_add);
        code_.memory(i64_load, field_offset(0)).i64(key.value, i64_ne).br_if(search, Hint::unlikely);
        push_low(map).get(index).op(i32_add).memory(i64_load, field_offset(1)).br(found).end();
        push(map);
        push(key).address(hint);
        call_runtime(helpers::find_and_hint);
    } else {
        push(map);
        push(key);
        call_runtime(map_find);
    }
    check_result(instruction);
    code_.end();
    assign(instruction.destination);
}

}  // namespace clause
