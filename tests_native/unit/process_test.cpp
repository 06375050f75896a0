// The structures under processes, each against a plain model.
#include <gtest/gtest.h>

#include <array>
#include <map>
#include <random>
#include <vector>

#include "core/process/word_table.hpp"
#include "core/scheduler/timer.hpp"

namespace clause {
namespace {

struct Entry {
    Word key = 0;
    Word value = 0;
};

TEST(WordTable, AgreesWithAMapAsItGrowsAndShrinks) {
    std::mt19937_64 random(1);  // NOLINT(*-random-generator-seed)
    WordTable<Entry> table;
    std::map<Word, Word> model;
    for (Word round = 0; round < 200'000; ++round) {
        const Word key = random() % 2000 + 1;
        Entry *found = table.find(key);
        ASSERT_EQ(found != nullptr, model.contains(key));
        if (found != nullptr) ASSERT_EQ(found->value, model[key]);
        const bool is_filling = round / 20'000 % 2 == 0;
        if (random() % 100 < (is_filling ? 80 : 1)) {
            table.find_or_add(key).value = model[key] = round;
        } else if (found != nullptr) {
            table.erase(*found);
            model.erase(key);
        }
        ASSERT_EQ(table.size(), model.size());
    }
}

std::vector<Word> fired;

void note_firing(Word index) { fired.push_back(index); }

TEST(Timer, ExpiresByDeadlineAndThenByAge) {
    std::mt19937 random(2);  // NOLINT(*-random-generator-seed)
    std::array<Timer, 1000> timers;
    std::multimap<std::int64_t, Word> model;
    for (Word index = 0; index < timers.size(); ++index) {
        const std::int64_t time = model.emplace(random() % 100 + 1, index)->first;
        if (index % 2 == 0) {
            timers[index].start_at(time, note_firing, index);
        } else {
            timers[index].start_after(time, note_firing, index);
        }
    }
    std::vector<Word> expected;
    for (const auto [time, index] : model) {
        if (index % 3 == 0) timers[index].reset();
        if (index % 3 != 0) expected.push_back(index);
    }
    fired.clear();
    Timer::expire_until(0);
    EXPECT_EQ(Timer::expire_until(100), INT64_MAX);
    EXPECT_EQ(fired, expected);
}

TEST(Timer, CountsADurationFromTheNextLookAtTheClock) {
    Timer timer;
    timer.start_after(10, note_firing, 0);
    EXPECT_EQ(Timer::expire_until(1000), 1010);
    Timer::expire_until(1009);
    EXPECT_FALSE(timer.has_expired());
    Timer::expire_until(1010);
    EXPECT_TRUE(timer.has_expired());
}

}  // namespace
}  // namespace clause
