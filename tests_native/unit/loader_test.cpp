#include "core/code/loader.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "core/code/beam_file.hpp"
#include "core/code/compact_reader.hpp"
#include "core/library/archive.hpp"
#include "posix/embedded_library.hpp"

namespace clause {
namespace {

using ::testing::HasSubstr;
using Bytes = std::vector<std::uint8_t>;

const Archive &library() {
    static const Archive archive = Archive::open(embedded_library()).value();
    return archive;
}

Bytes stdlib_module(const std::string &name) {
    return library().read("lib/stdlib-8.0/ebin/" + name + ".beam").value();
}

std::span<std::uint8_t> chunk_of(Bytes &beam, std::string_view name) {
    const BeamFile::Chunk chunk = BeamFile::open(beam).value().chunk(name).value();
    return std::span(beam).subspan(chunk.data() - beam.data(), chunk.size());
}

TEST(CompactReader, ReadsEveryWidth) {
    const Bytes bytes{0x73, 0xE8, 0xFF, 0x19, 0xFF, 0xFE, 0xF9, 0x00, 0xFF, 0x80, 0, 0, 0, 0,
                      0,    0,    0,    0xF9, 0x00, 0x00, 0x80, 0,    0,    0,    0, 0, 0, 0};
    CompactReader reader(bytes);
    EXPECT_EQ(reader.next_below(Tag::x, 8), 7);
    EXPECT_EQ(reader.next().value, 2047);
    EXPECT_EQ(reader.next().value, -2);
    EXPECT_EQ(reader.next().value, INT64_MIN);
    EXPECT_EQ(reader.next().wide.size(), 9);
    EXPECT_TRUE(reader.at_end());
    EXPECT_FALSE(reader.failed());
}

TEST(CompactReader, FailsForGood) {
    const Bytes cut_short{0x19, 0x01};
    const Bytes negative_label{0x1D, 0xFF, 0xFF, 0x10};
    const Bytes lengths_of_lengths(100'000, 0xF8);
    for (const Bytes &bytes : {cut_short, negative_label, lengths_of_lengths}) {
        CompactReader reader(bytes);
        EXPECT_EQ(reader.next().value, 0);
        EXPECT_EQ(reader.byte(), 0);
        EXPECT_TRUE(reader.failed());
    }
}

TEST(Loader, AcceptsAllOfTheLibrary) {
    for (const std::string &application : library().list("lib")) {
        const std::string folder = "lib/" + application + "/ebin/";
        for (const std::string &name : library().list(folder.substr(0, folder.size() - 1))) {
            if (!name.ends_with(".beam")) continue;
            const PreparedModule prepared = prepare_module(library().read(folder + name).value());
            ASSERT_EQ(prepared.error, "") << name;
            EXPECT_EQ(std::string(prepared.module->name.text()) + ".beam", name);
            // The compiler derives each fun's old_uniq from the MD5 that it computed.
            const std::uint32_t uniq = CompactReader(prepared.module->md5).u32() >> 5;
            for (const Lambda *lambda : prepared.module->lambdas) ASSERT_EQ(lambda->old_uniq, uniq) << name;
        }
    }
}

TEST(Loader, ReadsTypesOfOtp27) {
    Bytes beam = stdlib_module("lists");
    // Version 3 with two types: any, and an integer from 1 to 9.
    const Bytes types{0, 0, 0, 3, 0, 0, 0, 2, 0x0F, 0xFF, 0x30, 0x20, 0, 0,
                      0, 0, 0, 0, 0, 1, 0, 0, 0,    0,    0,    0,    0, 9};
    std::ranges::copy(types, chunk_of(beam, "Type").begin());
    const PreparedModule prepared = prepare_module(beam);
    ASSERT_EQ(prepared.error, "");
    EXPECT_EQ(prepared.module->types[0].bits, ValueType::kAny);
    const ValueType digit = prepared.module->types[1];
    EXPECT_EQ(std::tuple(digit.bits, digit.min, digit.max), std::tuple(ValueType::kInteger, 1, 9));
}

TEST(Loader, NamesWhatIsWrong) {
    const auto error_after = [](std::string_view chunk, std::size_t offset, std::uint8_t byte) {
        Bytes beam = stdlib_module("sets");
        chunk_of(beam, chunk)[offset] = byte;
        return prepare_module(beam).error;
    };
    EXPECT_THAT(error_after("AtU8", 5, 0xFF), HasSubstr("not UTF-8"));
    EXPECT_THAT(error_after("Code", 11, 250), HasSubstr("later than OTP 29"));
    EXPECT_THAT(error_after("Code", 11, 100), HasSubstr("too old"));
    EXPECT_THAT(error_after("ImpT", 0, 1), HasSubstr("ImpT chunk is cut short"));
    EXPECT_THAT(error_after("ImpT", 4, 1), HasSubstr("atom that does not exist"));
    EXPECT_THAT(error_after("ExpT", 11, 99), HasSubstr("function that the code does not have"));
    EXPECT_THAT(error_after("FunT", 23, 99), HasSubstr("captures more"));
    EXPECT_THAT(error_after("LitT", 12, 0), HasSubstr("cannot be decoded"));
    EXPECT_THAT(prepare_module({}).error, HasSubstr("not a .beam file"));
}

TEST(Loader, SurvivesDamage) {
    const Bytes sound = stdlib_module("ordsets");
    std::mt19937 random(1);  // NOLINT(*-msc51-cpp, *-random-generator-seed): the test is to repeat.
    for (int round = 0; round < 5000; ++round) {
        Bytes beam = sound;
        for (int count = 0; count <= round % 3; ++count) beam[random() % beam.size()] = random();
        const PreparedModule prepared = prepare_module(beam);
        ASSERT_EQ(prepared.module == nullptr, !prepared.error.empty());
    }
}

}  // namespace
}  // namespace clause
