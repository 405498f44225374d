// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

namespace gr::cureduce {

/// Runs one task at a time, always on the same thread so that its caches stay warm. The thread
/// starts with the first task. Tasks must not throw.
class worker_thread
{
public:
    ~worker_thread() { end(); }

    /// Finishes the task and ends the thread, which a forked child would wait for in vain.
    void end()
    {
        change([&] { d_ending = true; });
        if (d_thread.joinable())
            d_thread.join();
        d_ending = false;
    }

    /// The task before it must have been waited for.
    void start(std::function<void()> task)
    {
        if (!d_thread.joinable())
            d_thread = std::thread([this] { serve(); });
        change([&] { d_task = std::move(task); });
    }

    void wait()
    {
        wait_until([&] { return !d_task; });
    }

private:
    template <class Change>
    void change(Change make_change)
    {
        {
            const std::lock_guard<std::mutex> lock(d_mutex);
            make_change();
        }
        d_changed.notify_all();
    }

    /// Says whether there is then a task.
    template <class Condition>
    bool wait_until(Condition holds)
    {
        std::unique_lock<std::mutex> lock(d_mutex);
        d_changed.wait(lock, holds);
        return d_task != nullptr;
    }

    void serve()
    {
        for (; wait_until([&] { return d_task || d_ending; }); change([&] { d_task = nullptr; }))
            d_task();
    }

    std::mutex d_mutex;
    std::condition_variable d_changed;
    std::function<void()> d_task;
    bool d_ending = false;
    std::thread d_thread;
};

} // namespace gr::cureduce
