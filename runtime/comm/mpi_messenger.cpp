#include <fmt/core.h>

#include <condition_variable>
#include <limits>
#include <list>
#include <thread>

#include <furl/error.hpp>

#include "comm/mpi_library.hpp"
#include "core/backoff.hpp"
#include "core/messenger.hpp"
#include "core/pool.hpp"

namespace furl::comm {
namespace {

struct Message {
  detail::Envelope envelope;
  bool is_send;
  detail::Handle data;
  core::Messenger::Done done;
  MPI_Request request = MPI_REQUEST_NULL;
  int count = 0;
};

void start(Message& message) {
  const detail::Envelope& to = message.envelope;
  MPI_Datatype type = MPI_Type_f2c(to.datatype);
  MPI_Comm comm = MPI_Comm_f2c(to.communicator);
  int type_bytes = 0;
  check(MPI_Type_size(type, &type_bytes), "MPI_Type_size");
  const Index count = message.data->extent.bytes() / type_bytes;
  if (count > std::numeric_limits<int>::max()) {
    throw Error(fmt::format("MPI cannot count {} entries", count));
  }
  message.count = static_cast<int>(count);
  void* const entries = message.data->host.data;
  if (message.is_send) {
    check(MPI_Isend(entries, message.count, type, to.rank, to.tag, comm, &message.request),
          "MPI_Isend");
  } else {
    check(MPI_Irecv(entries, message.count, type, to.rank, to.tag, comm, &message.request),
          "MPI_Irecv");
  }
}

bool has_ended(Message& message) {
  int ended = 0;
  MPI_Status status;
  check(MPI_Test(&message.request, &ended, &status), message.is_send ? "MPI_Isend" : "MPI_Irecv");
  if (ended == 0 || message.is_send) return ended != 0;
  int count = 0;
  MPI_Get_count(&status, MPI_Type_f2c(message.envelope.datatype), &count);
  if (count == message.count) return true;
  throw Error(fmt::format("the one from rank {} with tag {} has {} entries, and its tile {}",
                          status.MPI_SOURCE, status.MPI_TAG, count, message.count));
}

// A send cannot be cancelled, and may be matched at any later time. So its copy is never freed.
void abandon(Message& message) {
  if (message.request == MPI_REQUEST_NULL) return;
  if (message.is_send) {
    MPI_Request_free(&message.request);
    static_cast<void>(message.data.release());
  } else {
    MPI_Cancel(&message.request);
    MPI_Wait(&message.request, MPI_STATUS_IGNORE);
  }
}

class MpiMessenger final : public core::Messenger {
 public:
  MpiMessenger(core::Pool& pool, std::function<void()> while_waiting)
      : pool_(pool), while_waiting_(std::move(while_waiting)) {
    const std::lock_guard lock(mpi_lock());
    int level = 0;
    check(MPI_Query_thread(&level), "MPI_Query_thread");
    if (level == MPI_THREAD_MULTIPLE) thread_ = std::thread([this] { poll(); });
  }

  ~MpiMessenger() override {
    if (!thread_.joinable()) return;
    {
      const std::lock_guard lock(lock_);
      is_stopping_ = true;
    }
    news_.notify_one();
    thread_.join();
  }

  void send(const detail::Envelope& envelope, detail::Handle data, Done done) override {
    queue({envelope, true, std::move(data), std::move(done)});
  }

  void receive(const detail::Envelope& envelope, detail::Handle data, Done done) override {
    Message message{envelope, false, std::move(data), std::move(done)};
    try {
      const std::lock_guard lock(mpi_lock());
      start(message);
    } catch (...) {
      pool_.fail_with_current("a message failed");
    }
    queue(std::move(message));
  }

  [[nodiscard]] bool needs_polling() const override { return !thread_.joinable(); }

  bool progress() override {
    std::unique_lock lock(lock_);
    const bool has_new = !queued_.empty();
    moving_.splice(moving_.end(), queued_);
    lock.unlock();
    const auto ended = moving_.remove_if([&](Message& message) { return advance(message); });
    if (!moving_.empty()) while_waiting_();
    return ended > 0 || has_new;
  }

 private:
  void queue(Message message) {
    const std::lock_guard lock(lock_);
    queued_.push_back(std::move(message));
    news_.notify_one();
  }

  // True if it is over.
  bool advance(Message& message) {
    {
      const std::lock_guard lock(mpi_lock());
      try {
        if (!pool_.has_failed() && message.request == MPI_REQUEST_NULL) start(message);
        if (!pool_.has_failed() && !has_ended(message)) return false;
      } catch (...) {
        pool_.fail_with_current("a message failed");
      }
      abandon(message);
    }
    message.data.reset();
    message.done();
    return true;
  }

  void poll() {
    for (core::Backoff backoff;;) {
      if (progress()) backoff.something_happened();
      std::unique_lock lock(lock_);
      const auto has_news = [&] { return is_stopping_ || !queued_.empty(); };
      if (moving_.empty()) {
        news_.wait(lock, has_news);
      } else {
        news_.wait_for(lock, backoff.sleep_time(), has_news);
      }
      if (is_stopping_) return;
    }
  }

  core::Pool& pool_;
  std::function<void()> while_waiting_;
  std::list<Message> moving_;  ///< Belongs to the one thread that polls.

  // Guards what follows.
  std::mutex lock_;
  std::condition_variable news_;
  std::list<Message> queued_;
  bool is_stopping_ = false;

  std::thread thread_;
};

}  // namespace
}  // namespace furl::comm

std::unique_ptr<furl::core::Messenger> furl::core::make_messenger(
    Pool& pool, const std::function<void()>& while_waiting) {
  return std::make_unique<comm::MpiMessenger>(pool, while_waiting);
}
