#include "core/library/archive.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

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
    const size_t index_end = 8 + 20 * files.size();
    std::string body;
    for (const PackedFile &file : files) {
        for (const std::string &part : {file.path, file.data}) {
            append_number(index_end + body.size());
            append_number(part.size());
            body += part;
        }
        append_number(file.size);
    }
    bytes.insert(bytes.end(), body.begin(), body.end());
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
