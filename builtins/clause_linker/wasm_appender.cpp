#include "builtins/clause_linker/wasm_appender.hpp"

#include <algorithm>

#include "core/code/compact_reader.hpp"

namespace clause::wasm {
namespace {

/// The kind of a segment that fills the first table or memory from a constant offset.
constexpr std::uint8_t kActive = 0;

void begin_segment(Bytes &bytes, std::uint32_t offset) {
    bytes.add({{kActive, kI32}});
    bytes.add_signed(std::int32_t(offset));
    bytes.push_back(kEnd);
}

}  // namespace

class Appender::Reader : public CompactReader {
  public:
    using CompactReader::CompactReader;

    /// LEB128. The signed numbers that are read here are never negative.
    std::uint32_t number() {
        std::uint64_t value = 0;
        for (unsigned shift = 0; shift < 64; shift += 7) {
            const std::uint8_t group = byte();
            value |= std::uint64_t{group & 0x7FU} << shift;
            if (group < 0x80) break;
        }
        return value;
    }
    Span sized() { return bytes(number()); }
    std::string_view name() {
        const Span text = sized();
        return {reinterpret_cast<const char *>(text.data()), text.size()};
    }
    void expect(std::uint8_t wanted) {
        if (byte() != wanted) fail();
    }
    std::uint32_t constant() {
        expect(kI32);
        const std::uint32_t value = number();
        expect(kEnd);
        return value;
    }
    Limits limits() {
        const bool has_most = byte() != 0;
        const std::uint32_t least = number();
        return {least, has_most ? std::optional(number()) : std::nullopt};
    }
    void each(auto read_item) {
        for (std::uint32_t count = number(); count != 0 && !failed(); --count) read_item();
    }
};

void Appender::Limits::write(Bytes &bytes) const {
    bytes.push_back(std::uint8_t(most.has_value()));
    bytes.add_unsigned(least);
    if (most) bytes.add_unsigned(std::max(least, *most));
}

std::optional<Appender> Appender::open(Span module) {
    Reader reader(module);
    if (!std::ranges::equal(reader.bytes(sizeof kPreamble), kPreamble)) return std::nullopt;
    Appender appender;
    while (!reader.at_end()) {
        const Part part{reader.byte(), reader.sized()};
        Reader contents(part.contents);
        appender.read_section(part.section, contents);
        if (reader.failed() || contents.failed()) return std::nullopt;
        appender.parts_.push_back(part);
    }
    if (appender.slots_.empty() || appender.segments_.empty()) return std::nullopt;
    return appender;
}

void Appender::read_section(std::uint8_t section, Reader &reader) {
    switch (section) {
        case kTypes:
            definitions = Definitions(reader.number());
            return;
        case kImports:
            return reader.each([&] {
                reader.name();
                reader.name();
                reader.expect(kFunction);
                reader.number();
                ++function_count_;
            });
        case kFunctions:
            function_count_ += reader.number();
            return;
        case kTables:
            reader.expect(1);
            reader.expect(kFunctionReference);
            table_ = reader.limits();
            return;
        case kMemories:
            reader.expect(1);
            memory_ = reader.limits();
            return;
        case kGlobals:
            return reader.each([&] {
                reader.bytes(2);  // Its type, and whether it is mutable.
                globals_.push_back(reader.constant());
            });
        case kExports:
            return reader.each([&] {
                const std::string_view name = reader.name();
                const bool is_global = reader.byte() == kGlobal;
                const std::uint32_t index = reader.number();
                if (is_global && index < globals_.size())
                    exported_globals_.emplace_back(name, globals_[index]);
            });
        case kElements:
            reader.expect(1);
            reader.expect(kActive);
            slots_.resize(std::min<std::size_t>(reader.constant(), reader.remaining()));
            return reader.each([&] { slots_.emplace_back(Callee{true, reader.number()}); });
        case kData:
            return reader.each([&] {
                reader.expect(kActive);
                segments_.push_back({reader.constant(), reader.sized()});
            });
        default:
            return;
    }
}

std::optional<std::uint32_t> Appender::exported_address(std::string_view name) const {
    for (const auto &[exported, address] : exported_globals_) {
        if (exported == name) return address;
    }
    return std::nullopt;
}

void Appender::copy_out(std::uint32_t address, std::span<std::uint8_t> bytes) const {
    for (std::uint8_t &byte : bytes) {
        byte = 0;
        for (const Segment &segment : segments_) {
            if (address - segment.address < segment.bytes.size())
                byte = segment.bytes[address - segment.address];
        }
        ++address;
    }
}

std::optional<Callee> Appender::function_in(std::uint32_t slot) const {
    return slot < slots_.size() ? slots_[slot] : std::nullopt;
}

void Appender::add_data(std::uint32_t address, Span bytes) {
    begin_segment(added_data_.add(), address);
    added_data_.bytes.add_sized(bytes);
    added_end_ = std::max<std::uint32_t>(added_end_, address + bytes.size());
}

Entries Appender::entries_of(Section section) const {
    const auto part = std::ranges::find(parts_, section, &Part::section);
    Reader reader(part == parts_.end() ? Span() : part->contents);
    Entries entries{reader.number(), {}};
    entries.bytes.add(reader.bytes(reader.remaining()));
    return entries;
}

Bytes Appender::finish() {
    Definitions::Sections code{entries_of(kTypes), entries_of(kFunctions), {}, entries_of(kBodies), {}};
    definitions.finish(function_count_, code);

    Entries elements = entries_of(kElements);
    begin_segment(elements.add(), first_slot());
    elements.bytes.add_unsigned(definitions.count());
    for (std::uint32_t own = 0; own < definitions.count(); ++own)
        elements.bytes.add_unsigned(function_count_ + own);

    Entries data = entries_of(kData);
    data.count += added_data_.count;
    data.bytes.add(added_data_.bytes);

    Entries tables;
    tables.add().push_back(kFunctionReference);
    Limits{table_.least + definitions.count(), table_.most}.write(tables.bytes);
    Entries memories;
    Limits{std::max(memory_.least, added_end_ / kPageBytes + 1), memory_.most}.write(memories.add());
    const Entries data_count{data.count, {}};

    const std::pair<Section, const Entries *> replacements[] = {
        {kTypes, &code.types},  {kFunctions, &code.declarations}, {kTables, &tables},
        {kMemories, &memories}, {kElements, &elements},           {kBodies, &code.bodies},
        {kData, &data},         {kDataCount, &data_count}};
    Bytes module;
    module.add(kPreamble);
    for (const Part &part : parts_) {
        if (part.section == kBodies) add_custom_section(module, kBranchHints, code.hints.encoded());
        const auto *replacement =
            std::ranges::find(replacements, part.section, [](auto pair) { return pair.first; });
        add_section(
            module, part.section,
            replacement == std::end(replacements) ? part.contents : Span(replacement->second->encoded()));
    }
    return module;
}

}  // namespace clause::wasm
