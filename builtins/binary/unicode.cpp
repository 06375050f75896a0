// Character data to UTF-8 and to lists. One walk checks and measures the data, a second one writes UTF-8,
// and a list is decoded from that. Data that fails the check is walked anew, to see where it goes wrong.
#include <algorithm>
#include <array>

#include "builtins/binary/characters.hpp"
#include "builtins/binary/families.hpp"
#include "builtins/binary/part.hpp"
#include "core/bits/portions.hpp"
#include "core/term/utf8.hpp"

namespace clause {
namespace {

enum class Input : std::uint8_t { utf8, latin1 };
enum class Output : std::uint8_t { binary, list };

/// Whether there are fewer `bytes` than the first one announces.
bool is_cut_short(std::span<const std::uint8_t> bytes) {
    const auto size = std::size_t(std::countl_one(bytes[0]));
    return size <= kMaxUtf8Size && bytes.size() < size;
}

/// What a sequence that is cut short is called. OTP judges its form, not the value that it leads to.
Atom verdict_on(std::span<const std::uint8_t> bytes) {
    const bool may_go_on =
        std::ranges::all_of(bytes.subspan(1), [](std::uint8_t byte) { return (byte & 0xC0) == 0x80; });
    return may_go_on ? "incomplete"_atom : "error"_atom;
}

/// Finds the size as UTF-8 of the valid characters at the start of the data.
struct Measurer {
    Heap *heap = nullptr;
    Input input{};
    std::uint64_t size = 0;
    /// A character may begin in one binary and end in another.
    std::uint8_t unfinished[kMaxUtf8Size]{};
    std::uint8_t unfinished_size = 0;
    /// The bytes of a refused binary that were good.
    std::size_t accepted = 0;

    static constexpr std::uint64_t cost(std::uint64_t bits) { return bits / 32; }
    bool integer(Term character) {
        const std::int64_t code = character.small_value();
        if (!character.is_small() || unfinished_size != 0) return false;
        if (input == Input::latin1 ? !is_byte(character) : !is_code_point(code)) return false;
        size += utf8_size(code);
        return true;
    }
    bool bitstring(Bitstring leaf) {
        accepted = 0;
        const std::optional<Bytes> bytes = bytes_of(*heap, leaf);
        if (!bytes) return false;
        if (input == Input::latin1) {
            size +=
                bytes->size() + std::ranges::count_if(*bytes, [](std::uint8_t byte) { return byte >= 0x80; });
            return true;
        }
        if (unfinished_size != 0 && !continue_character(*bytes)) return false;
        const std::size_t valid = valid_prefix_size(bytes->subspan(accepted));
        size += valid;
        accepted += valid;
        const std::span<const std::uint8_t> rest = bytes->subspan(accepted);
        if (rest.empty()) return true;
        if (!is_cut_short(rest)) return false;
        std::ranges::copy(rest, unfinished);
        unfinished_size = rest.size();
        return true;
    }

    bool continue_character(std::span<const std::uint8_t> bytes) {
        const std::size_t taken =
            std::min<std::size_t>(std::countl_one(unfinished[0]) - unfinished_size, bytes.size());
        std::copy_n(bytes.begin(), taken, unfinished + unfinished_size);
        const std::span<const std::uint8_t> joined(unfinished, unfinished_size + taken);
        if (is_cut_short(joined)) {
            unfinished_size = joined.size();
        } else if (decode_utf8(joined.data(), joined.size()).size != 0) {
            size += joined.size();
            unfinished_size = 0;
        } else {
            return false;
        }
        accepted = taken;
        return true;
    }
};

/// Writes as much as a Measurer has counted, and refuses what comes after.
struct Encoder {
    Input input{};
    std::uint64_t size = 0;
    std::uint8_t *bytes = nullptr;
    std::size_t written = 0;

    static constexpr std::uint64_t cost(std::uint64_t bits) { return Measurer::cost(bits); }
    bool integer(Term character) {
        if (written == size) return false;
        written += encode_utf8(character.small_value(), bytes + written);
        return true;
    }
    bool bitstring(Bitstring leaf) {
        const BitSpan bits = leaf.bits();
        const std::size_t count = std::min(bits.size / 8, size - written);
        if (input == Input::utf8) {
            copy_bits(bytes + written, 0, bits.subspan(0, std::uint64_t{count} * 8));
            written += count;
            return true;
        }
        for (std::size_t index = 0; index < count; ++index) {
            const unsigned next = bits.offset == 0 ? 0 : bits.data[index + 1];
            const std::uint8_t byte = (bits.data[index] << 8 | next) >> (8 - bits.offset);
            written += encode_utf8(byte, bytes + written);
        }
        return true;
    }
};

/// What the error tuple holds after `measurer` has refused a leaf.
Term unconverted(Heap &heap, DeepListWalk &walk, const Measurer &measurer) {
    const Term rest = walk.rest();
    if (measurer.unfinished_size != 0) {
        return heap.list({make_binary(heap, {measurer.unfinished, measurer.unfinished_size}),
                          walk.nested_remainder(heap, rest)});
    }
    const Term leaf = rest.is_cons() ? rest.head() : rest;
    if (!leaf.is_bitstring()) return walk.nested_remainder(heap, rest);
    const Part bad{measurer.accepted, std::size_t(Binary(leaf).size() - measurer.accepted)};
    const Term suffix = bad.cut_from(heap, Bitstring(leaf));
    return walk.nested_remainder(heap, rest.is_cons() ? heap.cons(suffix, rest.tail()) : suffix);
}

/// `fault` is [] or {Tag, Unconverted}.
Term with_fault(Heap &heap, Term converted, Term fault) {
    return fault.is_nil() ? converted : heap.tuple(Tuple(fault)[0], converted, Tuple(fault)[1]);
}

/// Decodes the first `end` bytes of valid UTF-8, from the back.
Result prepend_characters(Context &context, Bytes utf8, std::int64_t end, Term tail, Term fault) {
    WorkBudget budget;
    std::int64_t start = end - std::min(end, budget.left());
    while (start > 0 && (utf8[start] & 0xC0) == 0x80) --start;
    budget.spend(end - start);
    ListBuilder characters(context.heap);
    for (std::string_view text = utf8.text().substr(start, end - start); !text.empty();) {
        characters.add(Term::small(take_utf8(text)));
    }
    const Term list = characters.finish(tail);
    if (start == 0) return with_fault(context.heap, list, fault);
    return trap<prepend_characters>(context, utf8.term, Term::small(start), list, fault);
}

Result deliver(Context &context, Term utf8, Output output, Term fault = Term::nil()) {
    if (output == Output::binary) return with_fault(context.heap, utf8, fault);
    const std::optional<Bytes> bytes = bytes_of(context.heap, utf8);
    return bytes ? prepend_characters(context, *bytes, std::ssize(*bytes), Term::nil(), fault)
                 : out_of_memory();
}

/// It keeps [Result | Fault].
struct Encoding : Encoder {
    Output output{};

    void attach(Heap & /*heap*/, Term kept) { bytes = unfinished_bytes(kept.head()); }
    Result finish(Context &context, WalkEnd /*end*/, Term kept) const {
        return deliver(context, kept.head(), output, kept.tail());
    }
};

/// Converts the characters that `measured` has accepted.
Result encode(Context &context, const Measurer &measured, Output output, Term data, Term fault) {
    if (measured.size > Bitstring::kMaxBits / 8) return system_limit();
    const Term result = TRY(allocate_bitstring(context.heap, measured.size * 8).term);
    return walk_in_portions(context, Encoding{{.input = measured.input, .size = measured.size}, output}, data,
                            context.heap.cons(result, fault));
}

/// The error tuple keeps the nesting of the data, so this walk splits no binary and flattens nothing.
struct Locating : Measurer {
    Output output{};

    static constexpr std::uint64_t cost(std::uint64_t /*bits*/) { return 0; }
};

Result locate_fault(Context &context, Bytes frozen, Term rest, Term data) {
    Heap &heap = context.heap;
    auto job = thaw<Locating>(frozen);
    job.heap = &heap;
    std::int64_t granted = WorkBudget().left();
    // The way down to where the last portion ended is extra.
    for (Term inner = rest; inner.is_cons(); inner = inner.head()) ++granted;
    std::int64_t units = granted;
    DeepListWalk walk(rest);
    const WalkEnd end = walk.run(job, units);
    charge_work(granted - units);
    if (end == WalkEnd::paused)
        return trap<locate_fault>(context, TRY(freeze(heap, job)), walk.nested_remainder(heap, walk.rest()),
                                  data);
    return encode(context, job, job.output, data,
                  heap.tuple("error"_atom, TRY(unconverted(heap, walk, job))));
}

/// Accepts anything that has the type of character data.
struct TypeChecking {
    Locating then;

    static constexpr std::uint64_t cost(std::uint64_t /*bits*/) { return 0; }
    static bool integer(Term /*any*/) { return true; }
    static bool bitstring(Bitstring leaf) { return is_binary(leaf); }
    Result finish(Context &context, WalkEnd end, Term data) const {
        if (end != WalkEnd::finished) return badarg();
        return trap<locate_fault>(context, TRY(freeze(context.heap, then)), data, data);
    }
};

struct Measuring : Measurer {
    Output output{};

    void attach(Heap &own_heap, Term /*data*/) { heap = &own_heap; }
    std::uint64_t bytes_needed() const { return size; }
    Result finish(Context &context, WalkEnd end, Term data) const {
        if (end != WalkEnd::finished)
            return walk_in_portions(context, TypeChecking{{{.input = input}, output}}, data, data);
        if (unfinished_size != 0) {
            const std::span<const std::uint8_t> begun(unfinished, unfinished_size);
            return encode(context, *this, output, data,
                          context.heap.tuple(verdict_on(begun), make_binary(context.heap, begun)));
        }
        if (data.is_bitstring() && Binary(data).size() == size) return deliver(context, data, output);
        return encode(context, *this, output, data, Term::nil());
    }
};

/// Whether `data` is a flat list of characters, as far as one portion can tell.
bool is_string(Term data, Input input) {
    WorkBudget budget;
    for (; data.is_cons() && budget.spend(); data = data.tail()) {
        const Term head = data.head();
        if (!is_byte(head) &&
            (input == Input::latin1 || !head.is_small() || !is_code_point(head.small_value()))) {
            return false;
        }
    }
    return data.is_nil();
}

template <Output kOutput>
Result convert(Context &context, Term data, Term encoding) {
    if (encoding != "unicode"_atom && encoding != "utf8"_atom && encoding != "latin1"_atom) {
        const Atom general =
            kOutput == Output::list ? "characters_to_list_int"_atom : "characters_to_binary_int"_atom;
        return context.tail_call("unicode"_atom, general, {data, encoding});
    }
    const Input input = encoding == "latin1"_atom ? Input::latin1 : Input::utf8;
    if (kOutput == Output::list && is_string(data, input)) return data;
    if (kOutput == Output::binary && data.is_cons() && data.tail().is_nil() && data.head().is_bitstring()) {
        data = data.head();
    }
    if (data.is_cons()) {
        const std::optional<Bytes> flat = flatten_if_short(context.heap, data, Integers::utf8);
        if (flat &&
            (input == Input::utf8 ? valid_prefix_size(*flat) == flat->size() : is_ascii(flat->text()))) {
            return deliver(context, flat->term, kOutput);
        }
    }
    return walk_in_portions(context, Measuring{{.input = input}, kOutput}, data, data);
}

bool bin_is_7bit(Heap &heap, Term term) {
    const std::optional<Bytes> bytes = bytes_of(heap, term);
    if (!bytes) return false;
    WorkBudget().spend(std::int64_t(BitCopier::cost(bytes->term.bit_size())));
    return is_ascii(bytes->text());
}

/// The states of an automaton that accepts UTF-8. Each is the place of its successor in a word of
/// kSuccessors, so a step is one shift, and no branch depends on the text.
enum Utf8State : std::uint8_t {
    kRefused = 0,
    kBetween = 6,
    kNeedsOne = 12,
    kNeedsTwo = 18,
    kNeedsThree = 24,
    kAfterE0 = 30,
    kAfterED = 36,
    kAfterF0 = 42,
    kAfterF4 = 48,
};

constexpr auto kSuccessors = [] {
    std::array<Word, 256> successors{};
    const auto add = [&](Utf8State from, unsigned first, unsigned last, Utf8State to) {
        for (unsigned byte = first; byte <= last; ++byte)
            successors[byte] = (successors[byte] & ~(Word{63} << from)) | Word{to} << from;
    };
    add(kBetween, 0x00, 0x7F, kBetween);
    add(kBetween, 0xC2, 0xDF, kNeedsOne);
    add(kBetween, 0xE1, 0xEF, kNeedsTwo);
    add(kBetween, 0xF1, 0xF3, kNeedsThree);
    add(kBetween, 0xE0, 0xE0, kAfterE0);
    add(kBetween, 0xED, 0xED, kAfterED);
    add(kBetween, 0xF0, 0xF0, kAfterF0);
    add(kBetween, 0xF4, 0xF4, kAfterF4);
    add(kNeedsOne, 0x80, 0xBF, kBetween);
    add(kNeedsTwo, 0x80, 0xBF, kNeedsOne);
    add(kNeedsThree, 0x80, 0xBF, kNeedsTwo);
    add(kAfterE0, 0xA0, 0xBF, kNeedsOne);
    add(kAfterED, 0x80, 0x9F, kNeedsOne);
    add(kAfterF0, 0x90, 0xBF, kNeedsTwo);
    add(kAfterF4, 0x80, 0x8F, kNeedsTwo);
    return successors;
}();

/// Goes by whole blocks, and stops between two characters.
std::size_t skip_valid_blocks(std::span<const std::uint8_t> bytes) {
    constexpr Word kTopBits = 0x8080808080808080;
    std::size_t size = 0;
    Word state = kBetween;
    for (Word block = 0; size + sizeof block <= bytes.size(); size += sizeof block) {
        std::memcpy(&block, &bytes[size], sizeof block);
        if (state == kBetween && (block & kTopBits) == 0) continue;
        Word next = state;
        for (std::size_t index = 0; index < sizeof block; ++index)
            next = kSuccessors[bytes[size + index]] >> (next & 63);
        if ((next & 63) == kRefused) break;
        state = next & 63;
    }
    if (state == kBetween) return size;
    while ((bytes[--size] & 0xC0) == 0x80) {
    }
    return size;
}

}  // namespace

std::size_t valid_prefix_size(std::span<const std::uint8_t> bytes) {
    std::size_t size = skip_valid_blocks(bytes);
    while (const unsigned character = decode_utf8(bytes.data() + size, bytes.size() - size).size)
        size += character;
    return size;
}

Result characters_to_code_points(Heap &heap, Term binary) {
    const std::optional<Bytes> bytes = bytes_of(heap, binary);
    if (!bytes) return out_of_memory();
    const std::size_t valid = valid_prefix_size(*bytes);
    const Term characters = TRY(make_characters(heap, bytes->text().substr(0, valid)));
    const std::span<const std::uint8_t> rest = bytes->subspan(valid);
    if (rest.empty()) return characters;
    return heap.tuple(is_cut_short(rest) ? verdict_on(rest) : "error"_atom, characters,
                      Part{valid, rest.size()}.cut_from(heap, bytes->term));
}

BuiltinTable unicode_builtins() {
    static constexpr BuiltinEntry kEntries[] = {
        bif<convert<Output::binary>>("unicode", "characters_to_binary"),
        bif<convert<Output::list>>("unicode", "characters_to_list"),
        bif<bin_is_7bit>("unicode", "bin_is_7bit"),
    };
    return kEntries;
}

}  // namespace clause
