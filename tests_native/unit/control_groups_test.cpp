#include "native/control_groups.hpp"

#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>

namespace clause {
namespace {

class ControlGroups : public testing::Test {
  protected:
    void SetUp() override { ASSERT_NE(mkdtemp(root.data()), nullptr); }
    void TearDown() override { std::filesystem::remove_all(root); }

    void write(const std::string &path, const char *text) const {
        std::filesystem::create_directories(std::filesystem::path(root + path).parent_path());
        std::ofstream(root + path) << text;
    }

    std::string root = testing::TempDir() + "clause-groups-XXXXXX";
};

TEST_F(ControlGroups, TheLowestLimitOnTheWayUpCounts) {
    write("/slice/memory.max", "3000\n");
    write("/slice/service/memory.max", "max\n");
    write("/other/memory.max", "1000\n");
    EXPECT_EQ(control_group_memory("0::/slice/service\n", root), 3000);
    EXPECT_EQ(control_group_memory("0::/\n", root), UINT64_MAX);
}

TEST_F(ControlGroups, AContainerOfVersion1SeesItsGroupAsTheRoot) {
    write("/memory/memory.limit_in_bytes", "5000\n");
    EXPECT_EQ(control_group_memory("5:cpu:/docker/a\n4:memory:/docker/a\n0::/\n", root), 5000);
}

}  // namespace
}  // namespace clause
