#include "comm/outbox.hpp"

#include <memory>

#include "core/broadcast_tree.hpp"
#include "data/temporary.hpp"

namespace furl::comm {
namespace {

// A collection's element takes no memory by waiting, apart from the records on both ranks.
Index cost_of_offering(const detail::Datum& datum) {
  constexpr Index records_bytes = 256;
  return records_bytes + (datum.is_element ? 0 : datum.extent.bytes());
}

}  // namespace

Outbox::Outbox(Channel& channel)
    : channel_(channel), configuration_(channel.pool.engine.configuration()) {}

void Outbox::add(const Activation& activation, std::span<const Index> key,
                 const detail::Handle& data, std::span<const int> below) {
  queue(activation, key, data, below, false);
}

void Outbox::forward(const Activation& activation, std::span<const Index> key,
                     const detail::Handle& data, std::span<const int> below) {
  queue(activation, key, data, below, true);
}

// An exception would leave half an activation in a batch that another thread may post.
void Outbox::queue(Activation activation, std::span<const Index> key, const detail::Handle& data,
                   std::span<const int> below, bool is_forwarded) noexcept try {
  using Payload = Activation::Payload;
  if (data) {
    activation.extent = data->extent;
    const bool is_small = data->extent.bytes() <= largest_inside_bytes;
    activation.payload = is_small ? Payload::inside : Payload::offered;
  }
  const std::lock_guard lock(lock_);
  core::for_each_child(configuration_.broadcast, below,
                       [&](int child, std::span<const int> descendants) {
                         const Index bytes = append(child, activation, key, data, descendants);
                         if (!is_forwarded) return;
                         peers_[child].batches.back().forwarded_bytes += bytes;
                         forwarded_bytes_ += bytes;
                       });
  has_news_.store(true, std::memory_order_relaxed);
} catch (...) {
  core::end_the_job();
}

// Returns the bytes by which the rank's last batch has grown.
Index Outbox::append(int rank, Activation activation, std::span<const Index> key,
                     const detail::Handle& data, std::span<const int> below) {
  std::deque<Batch>& batches = peers_[rank].batches;
  if (batches.empty()) ranks_with_batches_.push_back(rank);
  if (batches.empty() || batches.back().bytes.size() >= full_batch_bytes) {
    batches.emplace_back();
    if (!spare_buffers_.empty()) {
      batches.back().bytes = std::move(spare_buffers_.back());
      spare_buffers_.pop_back();
    }
  }
  Bytes& batch = batches.back().bytes;
  const Index size_before = std::ssize(batch);
  if (batch.empty()) channel_.begin(batch, Kind::activations);
  if (activation.payload == Activation::Payload::offered) {
    activation.offer = ++offers_made_;
    offers_.emplace(activation.offer, Offer{data.share(), rank});
    backlog_.fetch_add(cost_of_offering(*data), std::memory_order_relaxed);
  }
  activation.ranks_below = static_cast<std::int32_t>(below.size());
  write(batch, activation);
  write_all(batch, key);
  write_all(batch, below);
  if (activation.payload == Activation::Payload::inside) {
    std::byte* const room = extend(batch, static_cast<std::size_t>(data->extent.bytes()));
    data::copy_entries(data->extent, data->host, {.data = room, .ld = data->extent.rows});
  }
  backlog_.fetch_add(std::ssize(batch) - size_before, std::memory_order_relaxed);
  tiles_sent_ += data ? 1 : 0;
  bytes_sent_ += activation.extent.bytes();
  return std::ssize(batch) - size_before;
}

void Outbox::accepted(const Accept& accept) { accepted_.push_back(accept); }

void Outbox::credited(int rank, Index bytes) {
  const std::lock_guard lock(lock_);
  peers_[rank].uncredited_bytes -= bytes;
  has_news_.store(true, std::memory_order_relaxed);
}

bool Outbox::post_batches() {
  const std::lock_guard lock(lock_);
  has_news_.store(false, std::memory_order_relaxed);
  bool posted = false;
  std::erase_if(ranks_with_batches_, [&](int rank) {
    Peer& peer = peers_[rank];
    while (!peer.batches.empty() && peer.uncredited_bytes < channel_.credit_bytes()) {
      auto& [batch, forwarded] = peer.batches.front();
      forwarded_bytes_ -= forwarded;
      peer.uncredited_bytes += std::ssize(batch) - Index{sizeof(Header)};
      backlog_.fetch_sub(std::ssize(batch), std::memory_order_relaxed);
      channel_.post(rank, std::move(batch));
      peer.batches.pop_front();
      posted = true;
    }
    return peer.batches.empty();
  });
  // Workers cannot reach the transport's buffers, having no right to call it.
  if (spare_buffers_.empty()) spare_buffers_.push_back(channel_.transport.buffer());
  return posted;
}

void Outbox::send_payload(const Accept& accept) {
  std::unique_lock lock(lock_);
  Offer offer = std::move(offers_.extract(accept.offer).mapped());
  lock.unlock();
  const Index cost = cost_of_offering(*offer.data);
  if (!data::is_contiguous(*offer.data)) offer.data = data::clone(*offer.data);
  const std::span payload(static_cast<const std::byte*>(offer.data->host.data),
                          static_cast<std::size_t>(offer.data->extent.bytes()));
  ++in_flight_;
  channel_.transport.send(
      offer.rank, static_cast<int>(accept.tag), payload,
      [this, cost, held = std::make_shared<detail::Handle>(std::move(offer.data))] {
        held->reset();
        --in_flight_;
        backlog_.fetch_sub(cost, std::memory_order_relaxed);
      });
}

bool Outbox::flush() {
  bool any =
      has_news_.load(std::memory_order_relaxed) && !channel_.pool.has_failed() && post_batches();
  // Also after a failure: the receiver's buffer is in MPI's hands until the payload has come.
  for (; !accepted_.empty() && in_flight_ < configuration_.send_window; accepted_.pop_front()) {
    send_payload(accepted_.front());
    any = true;
  }
  return any;
}

bool Outbox::waits_for_credit() const {
  const std::lock_guard lock(lock_);
  return !ranks_with_batches_.empty();
}

void Outbox::count_sent() const { channel_.pool.engine.count_sent(tiles_sent_, bytes_sent_); }

}  // namespace furl::comm
