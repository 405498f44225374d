// SPDX-License-Identifier: GPL-3.0-or-later

#include "threads.h"

#include "../interruption.h"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/version.h>
#include <pthread.h>

#include <cmath>
#include <fstream>
#include <shared_mutex>

// ThreadSanitizer cannot see inside oneTBB, so it is told what that orders.
extern "C" __attribute__((weak)) void __tsan_acquire(void*); // NOLINT(bugprone-reserved-identifier)
extern "C" __attribute__((weak)) void __tsan_release(void*); // NOLINT(bugprone-reserved-identifier)

namespace gr::cureduce::kernels::cpu {

namespace {

// Nanoseconds of work. The pool's threads take long to wake, and spin before they sleep again, so a
// loop must be long to be worth that. One that follows it finds them awake.
constexpr double worth_waking = 300e3;
constexpr double worth_sharing = 30e3;
// Ranges are short enough to even out the threads' ends, and to notice an interruption soon.
constexpr double shortest_range = 10e3;
constexpr double longest_range = 1e6;
constexpr double ranges_a_thread = 8;

thread_local std::uint32_t most_threads = 1;
thread_local bool pool_is_awake = false;
/// Each caller has its own, so that it never waits while it helps another block.
thread_local std::unique_ptr<tbb::task_arena> own_arena;

/// A forked child has none of the pool's threads. So they are ended before a fork, and start again
/// when either process needs them. If other threads keep them alive, the child works alone.
class fork_guard
{
public:
    /// It owns its lock if the pool may be used.
    static std::shared_lock<std::shared_mutex> enter()
    {
        [[maybe_unused]] static const int registered = pthread_atfork(before, after, in_child);
        return is_lost ? std::shared_lock<std::shared_mutex>()
                       : std::shared_lock(*in_use, std::try_to_lock);
    }

private:
    static void before()
    {
        is_locked = !is_lost && in_use->try_lock();
        if (!is_locked)
            return;
        own_arena.reset();
#if TBB_INTERFACE_VERSION >= 12060 // earlier ones cannot end their threads
        if (tbb::task_scheduler_handle pool{tbb::attach{}}; tbb::finalize(pool, std::nothrow))
            return;
#endif
        after();
    }

    static void after()
    {
        if (std::exchange(is_locked, false))
            in_use->unlock();
    }

    static void in_child()
    {
        is_lost = !std::exchange(is_locked, false);
        in_use = new std::shared_mutex; // the old one belongs to a thread of the parent
        static_cast<void>(own_arena.release());
    }

    static inline std::shared_mutex* in_use = new std::shared_mutex;
    static inline thread_local bool is_locked = false;
    static inline bool is_lost = false;
};

void tell_sanitizer(void (*event)(void*), void* place)
{
    if (event)
        event(place);
}

void run_in_pool(std::uint32_t threads, std::uint64_t count, std::uint64_t range, loop_body body,
                 const void* state)
{
    if (!own_arena || own_arena->max_concurrency() != int(threads))
        own_arena = std::make_unique<tbb::task_arena>(threads);
    char begun = 0, done = 0;
    const auto take = [&](const tbb::blocked_range<std::uint64_t>& items) {
        tell_sanitizer(__tsan_acquire, &begun);
        interruptible::check();
        body(state, items.begin(), items.end());
        tell_sanitizer(__tsan_release, &done);
    };
    // Helpers round as the caller does, who may have been told to flush tiny numbers to zero.
    tbb::task_group_context like_caller(tbb::task_group_context::isolated,
                                        tbb::task_group_context::fp_settings);
    tell_sanitizer(__tsan_release, &begun);
    own_arena->execute([&] {
        tbb::parallel_for(tbb::blocked_range<std::uint64_t>(0, count, range), take,
                          tbb::simple_partitioner(), like_caller);
    });
    tell_sanitizer(__tsan_acquire, &done);
}

/// Version 2 of control groups has both numbers in one file, and "max" for no quota.
double quota_of(const std::filesystem::path& group)
{
    double quota = 0, period = 0;
    if (!(std::ifstream(group / "cpu.max") >> quota >> period)) {
        std::ifstream(group / "cpu.cfs_quota_us") >> quota;
        std::ifstream(group / "cpu.cfs_period_us") >> period;
    }
    return quota > 0 && period > 0 ? quota / period : HUGE_VAL;
}

} // namespace

double quota_in_cores(const std::filesystem::path& root)
{
    double least = HUGE_VAL;
    std::ifstream groups(root / "proc/self/cgroup");
    for (std::string number, kinds, path; std::getline(groups, number, ':') &&
                                          std::getline(groups, kinds, ':') &&
                                          std::getline(groups, path);) {
        // Each group is bound by those above it, and a container sees its own at the top.
        std::filesystem::path group = root / "sys/fs/cgroup" / kinds;
        least = std::min(least, quota_of(group));
        for (const std::filesystem::path& name : std::filesystem::path(path).relative_path())
            least = std::min(least, quota_of(group /= name));
    }
    return least;
}

std::uint32_t usable_cores()
{
    static const std::uint32_t cores = [] {
        const int allowed = tbb::info::default_concurrency();
        const auto paid_for = int(std::ceil(std::min<double>(quota_in_cores(), allowed)));
        if (paid_for < allowed) // it binds all blocks together, until the process ends
            new tbb::global_control(tbb::global_control::max_allowed_parallelism, paid_for);
        return paid_for;
    }();
    return cores;
}

thread_limit::thread_limit(std::uint32_t most) : d_outer(std::exchange(most_threads, most))
{
    pool_is_awake = false;
}

thread_limit::~thread_limit() { most_threads = d_outer; }

void share(std::uint64_t count, double nanoseconds_each, loop_body body, const void* state)
{
    const double all = double(count) * nanoseconds_each;
    const auto items_in = [&](double time) { return std::uint64_t(time / nanoseconds_each) + 1; };
    const std::uint32_t threads = most_threads;
    if (threads > 1 && count > 1 && all >= (pool_is_awake ? worth_sharing : worth_waking))
        if (const auto pool = fork_guard::enter()) {
            const thread_limit inner_loops(1);
            const double range = all / threads / ranges_a_thread;
            run_in_pool(threads, count, items_in(std::clamp(range, shortest_range, longest_range)),
                        body, state);
            pool_is_awake = true;
            return;
        }
    const std::uint64_t range = all <= longest_range ? count : items_in(longest_range);
    for (std::uint64_t from = 0; from < count; from += range) {
        if (from > 0)
            interruptible::check();
        body(state, from, std::min(from + range, count));
    }
}

} // namespace gr::cureduce::kernels::cpu
