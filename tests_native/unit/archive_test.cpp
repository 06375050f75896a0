#include "core/library/archive.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <zlib.h>

#include "posix/embedded_library.hpp"

namespace clause {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;
using ::testing::StartsWith;
using Bytes = std::vector<uint8_t>;

struct PackedFile {
    std::string path;
    std::string data;
    size_t size = data.size();
};

// Twenty times the letter a, as a raw deflate stream.
constexpr const char *kTwentyLetters = "\x4b\x4c\xc4\x04\x80";

Bytes pack(const std::vector<PackedFile> &files) {
    Bytes bytes{'C', 'L', 'P', '1'};
    const auto append_number = [&](size_t number) {
        for (int shift = 0; shift < 32; shift += 8) bytes.push_back(static_cast<uint8_t>(number >> shift));
    };
    append_number(files.size());
    const size_t index_end = 8 + 24 * files.size() + 4;
    std::string paths;
    std::string data;
    for (const PackedFile &file : files) paths += file.path;
    size_t path_offset = index_end;
    for (const PackedFile &file : files) {
        for (const size_t number : {path_offset, file.path.size(), index_end + paths.size() + data.size(),
                                    file.data.size(), file.size}) {
            append_number(number);
        }
        path_offset += file.path.size();
        data += file.data;
    }
    const auto checksum = [](const std::string &text) {
        return crc32_z(0, reinterpret_cast<const uint8_t *>(text.data()), text.size());
    };
    for (const PackedFile &file : files) append_number(checksum(file.data));
    append_number(checksum(std::string(bytes.begin(), bytes.end()) + paths));
    for (const std::string &part : {paths, data}) bytes.insert(bytes.end(), part.begin(), part.end());
    return bytes;
}

std::optional<std::string> text_of(const Archive &archive, std::string_view path) {
    return archive.read(path).transform(
        [](const Bytes &bytes) { return std::string(bytes.begin(), bytes.end()); });
}

class ArchiveTest : public ::testing::Test {
  protected:
    Bytes bytes_ = pack({{.path = "empty", .data = ""},
                         {.path = "lib/a-b/x", .data = "stored"},
                         {.path = "lib/a/x", .data = kTwentyLetters, .size = 20},
                         {.path = "lib/a/y", .data = "last"}});
    Archive archive_ = Archive::open(bytes_).value();
};

TEST_F(ArchiveTest, ReadsStoredDeflatedAndEmptyFiles) {
    EXPECT_EQ(text_of(archive_, "lib/a-b/x"), "stored");
    EXPECT_EQ(text_of(archive_, "lib/a/x"), std::string(20, 'a'));
    EXPECT_EQ(text_of(archive_, "empty"), "");
}

TEST_F(ArchiveTest, ReadsNeitherDirectoriesNorMissingFiles) {
    EXPECT_FALSE(archive_.read("lib/a"));
    EXPECT_FALSE(archive_.read("lib/a/z"));
}

TEST_F(ArchiveTest, FindsAFileWithItsUnpackedSize) {
    const Archive::Entry entry = archive_.find("lib/a/x").value();
    EXPECT_FALSE(entry.is_directory);
    EXPECT_EQ(entry.size, 20U);
}

TEST_F(ArchiveTest, FindsDirectoriesByWholeNamesOnly) {
    for (const char *path : {"", "lib", "lib/a", "lib/a-b"}) {
        EXPECT_TRUE(archive_.find(path).value().is_directory) << path;
    }
    for (const char *path : {"li", "lib/a-", "lib/a/x/y", "/lib", "zebra"}) {
        EXPECT_FALSE(archive_.find(path)) << path;
    }
}

TEST_F(ArchiveTest, ListsEachChildOnceInOrder) {
    EXPECT_THAT(archive_.list(""), ElementsAre("empty", "lib"));
    EXPECT_THAT(archive_.list("lib"), ElementsAre("a", "a-b"));
    EXPECT_THAT(archive_.list("lib/a"), ElementsAre("x", "y"));
    EXPECT_THAT(archive_.list("lib/a/x"), IsEmpty());
    EXPECT_THAT(archive_.list("missing"), IsEmpty());
}

TEST_F(ArchiveTest, RefusesEveryTruncation) {
    for (size_t size = 0; size < bytes_.size(); ++size) {
        EXPECT_FALSE(Archive::open(std::span(bytes_).first(size))) << size;
    }
}

TEST_F(ArchiveTest, NoticesEveryFlippedBit) {
    for (size_t bit = 0; bit < 8 * bytes_.size(); ++bit) {
        Bytes damaged = bytes_;
        damaged[bit / 8] ^= 1 << bit % 8;
        const std::optional<Archive> archive = Archive::open(damaged);
        EXPECT_FALSE(archive && archive->read("lib/a-b/x") && archive->read("lib/a/x") &&
                     archive->read("lib/a/y"))
            << bit;
    }
}

TEST_F(ArchiveTest, RefusesAnotherFormat) {
    bytes_[3] = '2';
    EXPECT_FALSE(Archive::open(bytes_));
}

TEST(DamagedArchive, RefusesUnsortedOrRepeatedPaths) {
    EXPECT_FALSE(Archive::open(pack({{.path = "b", .data = ""}, {.path = "a", .data = ""}})));
    EXPECT_FALSE(Archive::open(pack({{.path = "a", .data = ""}, {.path = "a", .data = ""}})));
}

TEST(DamagedArchive, RefusesASizeThatTheDataCannotHave) {
    EXPECT_FALSE(Archive::open(pack({{.path = "a", .data = "four", .size = 3}})));
    EXPECT_FALSE(Archive::open(pack({{.path = "a", .data = "four", .size = 0xffffffff}})));
}

TEST(DamagedArchive, ReadsNothingFromDataThatDoesNotInflateToItsSize) {
    const Bytes bytes = pack({{.path = "garbage", .data = "\xff\xff", .size = 20},
                              {.path = "longer", .data = kTwentyLetters, .size = 19},
                              {.path = "shorter", .data = kTwentyLetters, .size = 21}});
    const Archive archive = Archive::open(bytes).value();
    for (const char *path : {"garbage", "longer", "shorter"}) EXPECT_FALSE(archive.read(path)) << path;
}

TEST(EmbeddedLibrary, HoldsTheBootFiles) {
    const Archive archive = Archive::open(embedded_library()).value();
    EXPECT_THAT(archive.list("bin"), ElementsAre("no_dot_erlang.boot", "start.boot", "start_clean.boot"));
}

TEST(EmbeddedLibrary, HoldsStrippedModulesThatKeepTheirAttributes) {
    const Archive archive = Archive::open(embedded_library()).value();
    // The first is loaded at boot and so stored as it is; the second is deflated.
    for (const char *path : {"lib/stdlib-8.0/ebin/lists.beam", "lib/stdlib-8.0/ebin/qlc.beam"}) {
        const std::string beam = text_of(archive, path).value();
        EXPECT_THAT(beam, StartsWith("FOR1"));
        EXPECT_THAT(beam, HasSubstr("Attr"));
        EXPECT_THAT(beam, Not(HasSubstr("Dbgi")));
    }
}

}  // namespace
}  // namespace clause
