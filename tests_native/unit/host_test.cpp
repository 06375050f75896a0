#include "core/host/host.hpp"

#include <gtest/gtest.h>

#include <cstdlib>
#include <ctime>

#include "core/boot/command_line.hpp"
#include "core/host/mounts.hpp"
#include "core/host/zone_rule.hpp"
#include "posix/embedded_library.hpp"

namespace clause {
namespace {

CommandLine parse(std::initializer_list<std::string_view> sources) {
    CommandLine line;
    for (const std::string_view source : sources) line.add(split_words(source));
    return line;
}

TEST(CommandLine, SplitsWordsAsErlDoes) {
    EXPECT_EQ(split_words(R"( -a "x y" 'p\q "r' b\ c e"f g"h '' )"),
              (Words{"-a", "x y", R"(p\q "r)", "b c", "ef gh", ""}));
    EXPECT_EQ(split_words("a # comment\r\nb '#' \"open"), (Words{"a", "b", "#", "open"}));
}

TEST(CommandLine, FindsTheScript) {
    for (const char *source : {"x.erl -s --help", "+S 1 +Bd x.erl", "-pa a b x.erl c",
                               "--gc-stress -noshell x.erl", "-eval ok x.erl", "+P100000 x.erl"}) {
        EXPECT_EQ(parse({source}).script, "x.erl") << source;
    }
    for (const char *source :
         {"-run m f x.erl", "-app file x.erl", "-extra x.erl", "-pa a b/c", "-pa a .", "-- x.erl"}) {
        EXPECT_EQ(parse({source}).script, std::nullopt) << source;
    }
    EXPECT_EQ(parse({"- a"}).script, "-");
    EXPECT_EQ(parse({"", "-pa a tool.escript b"}).script, "tool.escript");
    EXPECT_EQ(parse({"", "-pa a shop b"}).script, "shop");
}

TEST(CommandLine, LeavesAScriptItsArguments) {
    const CommandLine line = parse({"tool -extra +S --help", "-pa a"});
    EXPECT_EQ(line.request, CommandLine::Request::run);
    EXPECT_EQ(line.init_arguments(),
              split_words("-noshell -boot $ROOT/no_dot_erlang -pa a -- -s clause_script start "
                          "-extra tool -extra +S --help"));
}

TEST(CommandLine, GathersTheExtraArgumentsOfAllSources) {
    EXPECT_EQ(parse({"-noinput -extra a +S", "-app key 1 -extra b"}).init_arguments(),
              split_words("-noshell -noinput -- -app key 1 -- -extra a +S b"));
}

TEST(CommandLine, ReadsSettings) {
    const CommandLine line = parse({"--tier=compiled +pc unicode +Wi +fnl +sbwt none -env A b"});
    EXPECT_EQ(line.error, "");
    EXPECT_EQ(line.tier, Tier::compiled);
    EXPECT_TRUE(line.emulator.prints_unicode && line.emulator.has_latin1_names);
    EXPECT_EQ(line.emulator.warning_level, WarningLevel::info);
    EXPECT_EQ(line.environment.at(0).name + line.environment.at(0).value, "Ab");
    EXPECT_EQ(line.init_arguments(), Words());
}

TEST(CommandLine, NamesWhatIsWrong) {
    EXPECT_EQ(parse({"--fast"}).error, "unknown option --fast");
    EXPECT_EQ(parse({"-eval"}).error, "-eval needs a value");
    EXPECT_EQ(parse({"+S many"}).error, "bad value for +S: many");
    for (const char *source : {"+", "--tier=jit", "-sname a", "-args_file /otp/missing", "+W x", "-env A"}) {
        EXPECT_NE(parse({source}).error, "") << source;
    }
}

TEST(CommandLine, ReadsTheFlagsOfAnEscript) {
    EXPECT_EQ(emulator_words_of_script("#!/bin/x\r\n%%! +S 1\r\nmain"), (Words{"+S", "1"}));
    EXPECT_EQ(emulator_words_of_script("#!/bin/x\n%% comment\n%%!-pa  a"), (Words{"-pa", "a"}));
    EXPECT_EQ(emulator_words_of_script("#!/bin/x\n%\n%\n%%! late\n"), Words());
}

TEST(Mounts, PutTheLibraryAmongTheHostsFiles) {
    ASSERT_TRUE(mount_library(Archive::open(embedded_library())));
    EXPECT_EQ(locate("/otp//lib/./x/../y/").path, "lib/y");
    EXPECT_EQ(locate("/otp/../otp/bin").path, "bin");
    EXPECT_EQ(locate("/otp/lib/../../tmp").path, "/tmp");
    EXPECT_EQ(locate("/otpx").files, &host());

    const Location boot_file = locate("/otp/bin/start.boot");
    EXPECT_EQ(boot_file.files->open(boot_file.path.c_str(), open_flags::kWrite).error(), HostError::erofs);
    EXPECT_EQ(boot_file.files->remove_file(boot_file.path.c_str()), HostError::erofs);
    std::string start;
    EXPECT_EQ(read_regular_file("/otp/bin/start.boot", start, 1), HostError::none);
    EXPECT_EQ(start, "\x83");
}

TEST(ZoneRule, AgreesWithTheCLibrary) {
    constexpr std::time_t kStartOf2023 = 1'672'531'200;
    constexpr std::time_t kHalfHour = 1800;
    for (const char *rule : {"CET-1CEST,M3.5.0,M10.5.0/3", "<+1030>-10:30<+11>-11,M10.1.0,M4.1.0", "ABC+3:30",
                             "ABC5DEF,J60/-1,300/26"}) {
        setenv("TZ", rule, 1);
        tzset();
        for (std::time_t moment = kStartOf2023; moment < kStartOf2023 + kHalfHour * 48 * 731;
             moment += kHalfHour) {
            const LocalZone zone = zone_by_rule(rule, moment).value_or(LocalZone{-1, false});
            const LocalZone expected = host().local_zone_at(moment);
            ASSERT_EQ(zone.seconds_east, expected.seconds_east) << rule << " at " << moment;
            ASSERT_EQ(zone.is_daylight_saving, expected.is_daylight_saving) << rule << " at " << moment;
        }
    }
    unsetenv("TZ");
}

TEST(ZoneRule, LeavesAnythingElseToTheHost) {
    for (const char *text :
         {"", "UTC", "Europe/Paris", "Etc/GMT+1", "EST5EDT", "<AB", "CET-1CEST,M13.1.0,M1.1.0"}) {
        EXPECT_FALSE(zone_by_rule(text, 0).has_value()) << text;
    }
}

}  // namespace
}  // namespace clause
