#include "wasm_glue/web/assets/beam_columns.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "core/code/beam_opcodes.hpp"

namespace clause {
namespace {

constexpr std::size_t kColumns = 256;
constexpr std::size_t kOpcodeColumn = 0;
constexpr std::size_t kPieceColumn = 192;
constexpr std::size_t kWidestTable = 6;
constexpr std::uint32_t kModuleAtom = 1;

/// Unsigned, as a damaged block can hold any number.
using Code = std::uint64_t;

enum class Coding : std::uint8_t { bytes, instructions, lines, table_of_three, table_of_six };
/// The codes of a label. From kRelative on they give its distance from the current one.
enum LabelCode : std::uint8_t { kNoLabel, kFunctionInfo, kFunctionEntry, kSameAsLast, kRelative };

/// Codes 0, 1, 2, 3... stand for 0, -1, 1, -2...
std::uint32_t signed_of(Code code) { return std::uint32_t(code >> 1) ^ -std::uint32_t(code & 1); }

/// Indexes into a table that the compiler fills in the order of first use.
class Indexes {
  public:
    explicit Indexes(std::uint32_t first_unused) : unused_(first_unused) {}

    /// Code 0 is for the first that is unused.
    std::uint32_t absolute(Code code) { return use(code == 0 ? unused_ : code - 1); }
    std::uint32_t relative(Code code) { return use(unused_ + signed_of(code)); }

    /// Code 0 is as above; the others give the distance from `last`.
    std::uint32_t near(std::uint32_t last, Code code) {
        return use(code == 0 ? unused_ : last + signed_of(code - 1));
    }

  private:
    std::uint32_t use(std::uint32_t index) {
        unused_ = std::max(unused_, index + 1);
        return index;
    }

    std::uint32_t unused_;
};

/// What a module's instructions so far say of the next.
struct CodeState {
    Indexes atoms{kModuleAtom + 1};
    Indexes imports{0};
    Indexes literals{0};
    Indexes types{1};
    Indexes lines{1};
    std::uint32_t label = 0;
    std::uint32_t entry = 0;
    std::uint32_t last_target = 0;
    std::uint32_t function_name = 0;
};

class Joiner {
  public:
    Joiner(std::span<const std::uint8_t> block, std::span<std::uint8_t> output)
        : next_(output.data()), end_(next_ + output.size()) {
        CompactReader reader(block);
        std::array<std::size_t, kColumns> sizes{};
        for (std::size_t &size : sizes) size = reader.next_below(Tag::u, block.size());
        columns_.reserve(kColumns);
        for (const std::size_t size : sizes) columns_.emplace_back(reader.bytes(size));
    }

    bool join() {
        CompactReader &pieces = columns_[kPieceColumn];
        while (!pieces.at_end()) {
            const auto coding = Coding(pieces.byte());
            const std::size_t column = pieces.byte();
            join_piece(coding, column, pieces.next_below(Tag::u, end_ - next_ + 1));
        }
        return !failed_ && next_ == end_ && std::ranges::none_of(columns_, &CompactReader::failed);
    }

  private:
    void join_piece(Coding coding, std::size_t column, std::size_t size) {
        const std::uint8_t *const end = next_ + size;
        switch (coding) {
            case Coding::bytes:
                return put(columns_[column].bytes(size));
            case Coding::instructions:
                return join_instructions(end);
            case Coding::lines:
                return join_lines(columns_[column], end);
            case Coding::table_of_three:
                return join_table(column, 3, size);
            case Coding::table_of_six:
                return join_table(column, kWidestTable, size);
        }
        failed_ = true;
    }

    /// Rows of 32-bit numbers, each given by its difference from the one above.
    void join_table(std::size_t first_column, std::size_t width, std::size_t size) {
        std::array<std::uint32_t, kWidestTable> row{};
        for (std::size_t index = 0; index < size / sizeof row[0]; ++index) {
            const std::size_t field = index % width;
            row[field] += signed_of(columns_[(first_column + field) % kColumns].next().value);
            put_big_endian(row[field], sizeof row[0]);
        }
    }

    /// A line is given by its difference from the one before; a change of file is as it was.
    void join_lines(CompactReader &column, const std::uint8_t *end) {
        for (std::uint32_t line = 0; next_ < end;) {
            const Compact item = column.next();
            put(item.tag, item.tag == Tag::i ? line += signed_of(item.value) : item.value);
        }
    }

    void join_instructions(const std::uint8_t *end) {
        code_ = {};
        while (next_ < end && !failed_) {
            const std::uint8_t opcode = columns_[kOpcodeColumn].byte();
            failed_ = opcode >= kPieceColumn || kOperandKinds[opcode] == nullptr;
            if (!failed_) join_instruction(opcode);
        }
    }

    void join_instruction(std::uint8_t opcode) {
        CompactReader &column = columns_[opcode];
        put(opcode);
        if (BeamOpcode(opcode) == BeamOpcode::label) {
            return put(Tag::u, code_.label += 1 + signed_of(column.next().value));
        }
        if (BeamOpcode(opcode) == BeamOpcode::line)
            return put(Tag::u, code_.lines.relative(column.next().value));
        if (BeamOpcode(opcode) == BeamOpcode::func_info) return join_function_header(column);
        for (const char *kind = kOperandKinds[opcode]; *kind != '\0'; ++kind) {
            if (*kind == 'i') {
                put(Tag::u, code_.imports.absolute(column.next().value));
            } else {
                join_operands(column);
            }
        }
    }

    void join_function_header(CompactReader &column) {
        put(Tag::a, kModuleAtom);
        put(Tag::a, code_.function_name = code_.atoms.near(code_.function_name, column.next().value));
        put(Tag::u, column.next().value);
        code_.entry = code_.label + 1;
    }

    /// An operand, and those that are inside it.
    void join_operands(CompactReader &column) {
        for (std::size_t left = 1; left > 0 && !column.failed(); --left) {
            const CompactReader before = column;
            const Compact operand = column.next();
            if (operand.tag == Tag::a) {
                put(Tag::a, code_.atoms.absolute(operand.value));
            } else if (operand.tag == Tag::f) {
                put(Tag::f, target_of(operand.value));
            } else if (column.offset() == before.offset() + 1) {
                put(operand.tag, operand.value);
                if (operand.tag == Tag::z) left += join_extended(column, Extended(operand.value));
            } else {
                put(CompactReader(before).bytes(column.offset() - before.offset()));
            }
        }
    }

    /// Gives how many operands follow as its parts.
    std::size_t join_extended(CompactReader &column, Extended kind) {
        const Compact first = column.next();
        put(first.tag, kind == Extended::literal ? code_.literals.absolute(first.value) : first.value);
        if (kind == Extended::typed_register) put(Tag::u, code_.types.absolute(column.next().value));
        if (kind == Extended::heap_need) return 2 * std::size_t(first.value);
        return kind == Extended::list ? first.value : 0;
    }

    std::uint32_t target_of(Code code) {
        if (code == kNoLabel) return 0;
        if (code == kFunctionInfo) return code_.entry - 1;
        if (code == kFunctionEntry) return code_.entry;
        if (code != kSameAsLast) code_.last_target = code_.label + signed_of(code - kRelative);
        return code_.last_target;
    }

    [[gnu::always_inline]] void put(std::uint8_t byte) {
        if (next_ == end_) [[unlikely]] {
            failed_ = true;
        } else {
            *next_++ = byte;
        }
    }

    void put(std::span<const std::uint8_t> bytes) {
        failed_ |= std::ssize(bytes) > end_ - next_;
        if (!failed_) next_ = std::ranges::copy(bytes, next_).out;
    }

    void put_big_endian(std::uint64_t value, std::size_t size) {
        while (size-- > 0) put(std::uint8_t(value >> 8 * size));
    }

    /// The shortest compact coding.
    [[gnu::always_inline]] void put(Tag tag, std::uint32_t value) {
        if (value < 0x10) return put(value << 4 | std::uint8_t(tag));
        put_long(std::uint8_t(tag), value);
    }

    void put_long(std::uint8_t tag, std::uint32_t value) {
        if (value < 0x800) return put_big_endian(((value >> 3 & 0xE0) | 0x08 | tag) << 8 | (value & 0xFF), 2);
        const std::size_t size = std::bit_width(value) / 8 + 1;  // With room for a sign.
        put((size - 2) << 5 | 0x18 | tag);
        put_big_endian(value, size);
    }

    std::vector<CompactReader> columns_;
    CodeState code_;
    std::uint8_t *next_;
    std::uint8_t *end_;
    bool failed_ = false;
};

}  // namespace

std::optional<std::vector<std::uint8_t>> join_columns(std::span<const std::uint8_t> block, std::size_t size) {
    std::vector<std::uint8_t> files(size);
    if (!Joiner(block, files).join()) return std::nullopt;
    return files;
}

}  // namespace clause
